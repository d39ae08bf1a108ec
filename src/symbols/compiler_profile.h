/* The predefined macros, include directories and language dialect of a compiler. */
#pragma once

#include "binary/stand_in.h"
#include "source/dialect.h"
#include "symbols/exec_context.h"
#include "symbols/memo.h"

typedef struct {
    const char *refusal; /* why the front end cannot replace this compiler, or NULL */
    bool can_preprocess; /* the front end can at least replace its preprocessor */
    Dialect dialect;
    Strings system_dirs;
    CodeKind code;
} CompilerProfile;

/*
 * Returns the profile of DRIVER for LANGUAGE (C or C++) and OPTIONS. The compiler is queried only
 * once for each combination, using temporary files in SCRATCH_DIR. Thread-safe.
 */
const CompilerProfile *compiler_profile(Memo *profiles, const char *scratch_dir,
                                        const ExecContext *exec, const char *driver,
                                        Language language, const Strings *options);
