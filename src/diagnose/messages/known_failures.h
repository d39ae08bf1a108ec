/*
 * Messages that say it all: whatever else is in view, the cause and the fix are the same. Each is
 * one row of a table, and tests/unit/known_failures.c runs its example.
 */
#pragma once

#include "diagnose/diagnostic.h"

enum { MOST_PATTERNS = 12 };

/* How much of the text after a message belongs to it, and is not read for other messages. */
typedef enum {
    COVERS_MESSAGE,
    COVERS_LINE,
    COVERS_BLOCK, /* up to the line of dashes with which Open MPI ends its help texts */
} Coverage;

/* In the texts, {name} and {other} stand for the fields of the pattern; see wording.h. */
struct KnownFailure {
    const char *patterns[MOST_PATTERNS];
    Stage stage;
    Cause cause;
    const char *message; /* NULL for an error in a source, which is reported with its place */
    const char *why, *fix;
    const char *other_fix; /* or NULL */
    const char *example;   /* a log that has this failure, and no other */

    /* The rest is optional. */
    Severity severity;
    Coverage covers;
    bool is_symptom;          /* of many causes, so it counts only if the log shows no other */
    const char *flag;         /* for the compiler, which carries out the first fix */
    const char *cxx_standard; /* to which the first fix raises a build */
    const char *cuda_before;  /* the first release with this failure */
    /* In place of patterns: undefined symbols, and the names of the files that need them. */
    const char *symbols, *users;
};

static inline bool is_symptom(const Diagnostic *diagnostic)
{
    return diagnostic->failure && diagnostic->failure->is_symptom;
}

typedef struct {
    const KnownFailure *at;
    size_t len;
} KnownFailures;

/* Of compilers and linkers; build systems; the loader, the driver and CUDA programs; MPI jobs. */
extern const KnownFailures compiler_failures, build_failures, run_failures, mpi_failures;

#define FAILURE_TABLES                                                                             \
    {                                                                                              \
        &compiler_failures, &build_failures, &run_failures, &mpi_failures                          \
    }
