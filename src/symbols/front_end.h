/*
 * Checks a C unit without the compiler. The answer is "clean, with this symbol table", or else a
 * reason to ask the compiler: it never reports an error itself. Any thread may call it.
 */
#pragma once

#include "binary/stand_in.h"
#include "source/dialect.h"
#include "symbols/exec_context.h"

typedef struct Preprocessed Preprocessed;
typedef struct FrontEnd FrontEnd;

/* It may write in SCRATCH_DIR. */
FrontEnd *front_end_create(Arena *arena, const char *scratch_dir);
const char *front_end_scratch_dir(const FrontEnd *front_end);

/* Call it, while no unit is being checked, when any file may have changed. */
void front_end_forget_lookups(FrontEnd *front_end);

typedef struct {
    /* Grows whenever a file changes that an earlier unit has looked up. */
    unsigned long generation;
    bool shares_lookups; /* if not, this unit looks each file up for itself */
    bool only_preprocesses;
    /* If it is set, it is given the tokens, which do not last. */
    void (*preprocessed)(void *data, const Preprocessed *unit, const Dialect *dialect);
    void *data;
} FrontEndRequest;

typedef struct {
    const char *refusal; /* why the compiler must be asked; NULL if the unit is clean */
    StandIn stand_in;    /* without its number */
    bool mentions_pic;
    bool is_suspect; /* it is refused for its text, and not for its options or its compiler */
} FrontEndResult;

/* LINE compiles one source, or is nvcc -E. For a clean unit, it writes the file of dependencies
 * that LINE asks for. */
FrontEndResult front_end_check(FrontEnd *front_end, const CommandSetting *exec,
                               const CommandLine *line, const FrontEndRequest *request);
