/*
 * Tables of messages whose cause and fix are always the same, so that they need no rule. To teach
 * cuda-probe such a message, add a row to the *_failures.c file for the tool that prints it:
 *
 *     {{"cannot open license file {name}", "license {name} has expired"},
 *      STAGE_BUILD, CAUSE_NOT_INSTALLED,
 *      "the compiler has no license",              the headline
 *      "{name} is missing or out of date",         why
 *      "renew {name}", NULL,                       the fix, and an alternative
 *      .example = "cc: cannot open license file /opt/cc.lic"},
 *
 * pattern.h explains the patterns. In the texts, {name} stands for the subject that the pattern
 * captured, with whichever field, and {other} for its {other} field. In the two fixes they are
 * quoted for the shell. Each text is one line without a full stop.
 *
 * A match is ignored in source code that a compiler quotes, and in debug output. A pattern of one
 * word, such as an error code, is also ignored in warnings. If several patterns match at the same
 * place, the earliest row wins, and a known failure wins over the patterns in english.c.
 *
 * tests/unit/known_failures.c checks that each example gives its row's finding and no other.
 */
#pragma once

#include "diagnose/messages/diagnostic.h"

enum { MAX_PATTERNS = 12 };

/* How much text belongs to a message. That text is not searched for other messages. */
typedef enum {
    COVERS_MESSAGE, /* only what the pattern matched */
    COVERS_LINE,    /* the rest of the line too */
    COVERS_BLOCK,   /* up to the line of dashes that ends a help text of Open MPI */
} Coverage;

struct KnownFailure {
    const char *patterns[MAX_PATTERNS]; /* alternatives; any one of them identifies the failure */
    Stage stage;
    Cause cause;
    /*
     * The headline. Use NULL for a compiler's error in a source. The finding is then "FILE will not
     * compile", with the compiler's own text as its reason and `why` as a detail. That text also
     * replaces the subject, so such a row can capture only {other}.
     */
    const char *message;
    const char *why, *fix;
    const char *other_fix; /* an alternative, which starts with "or" or "if"; or NULL */
    const char *example;   /* a log that shows this failure and no other */

    /* The rest is optional. */
    Severity severity; /* an error by default */
    Coverage covers;
    bool is_symptom;  /* it has many causes, so report it only if the log shows no other */
    const char *flag; /* a compiler flag that implements `fix`, for a patch or configure to add */
    const char *cxx_standard; /* the C++ standard that `fix` selects, such as "17" */
    const char *cuda_before;  /* the first CUDA version that fails; an older toolkit is suggested */
    /*
     * A row without patterns matches undefined symbols in a log instead. These are space-separated
     * shell patterns for the symbol and, optionally, for the name of the file that refers to it.
     * `stage` then selects between link errors and run-time errors.
     */
    const char *symbols, *referrers;
};

static inline bool is_symptom(const Diagnostic *diagnostic)
{
    return diagnostic->failure && diagnostic->failure->is_symptom;
}

typedef struct {
    const KnownFailure *at;
    size_t len;
} KnownFailures;

extern const KnownFailures compiler_failures, build_failures, run_failures, mpi_failures;

/* An initializer for an array of all the tables, in the order of their precedence. */
#define FAILURE_TABLES                                                                             \
    {                                                                                              \
        &compiler_failures, &build_failures, &run_failures, &mpi_failures                          \
    }
