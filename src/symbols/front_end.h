/*
 * Checks a C unit without running the compiler. The result is either the symbol table of a valid
 * unit, or a reason to use the real compiler. The front end never reports an error itself.
 * front_end_check() is thread-safe.
 */
#pragma once

#include "binary/stand_in.h"
#include "source/dialect.h"
#include "symbols/exec_context.h"

typedef struct Preprocessed Preprocessed;
typedef struct FrontEnd FrontEnd;

/* SCRATCH_DIR is a directory for temporary files. */
FrontEnd *front_end_create(Arena *arena, const char *scratch_dir);
const char *front_end_scratch_dir(const FrontEnd *front_end);

/* Discards the cached header lookups. No unit may be being checked at the time. */
void front_end_forget_lookups(FrontEnd *front_end);

typedef struct {
    /* Increases whenever a file changes that an earlier unit has looked up. */
    unsigned long generation;
    bool shares_lookups; /* use the header lookups cached by other units */
    bool only_preprocesses;
    /* An optional callback that receives the tokens. They are valid only during the call. */
    void (*preprocessed)(void *data, const Preprocessed *unit, const Dialect *dialect);
    void *data;
} FrontEndRequest;

typedef struct {
    const char *refusal; /* why the real compiler is needed; NULL if the unit is valid */
    StandIn stand_in;    /* the caller fills in its number */
    bool mentions_pic;
    bool is_suspect; /* refused because of its source text, not its options or compiler */
} FrontEndResult;

/*
 * LINE must compile one source, or be an nvcc -E command. If the unit is valid, this also writes
 * the dependency file that LINE requests.
 */
FrontEndResult front_end_check(FrontEnd *front_end, const ExecContext *exec,
                               const CommandLine *line, const FrontEndRequest *request);
