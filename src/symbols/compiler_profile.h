/* What a compiler says about itself, asked once for each set of options. For any thread. */
#pragma once

#include "binary/stand_in.h"
#include "source/dialect.h"
#include "symbols/exec_context.h"
#include "symbols/memo.h"

typedef struct {
    const char *refusal; /* why the front end cannot stand in for it; or NULL */
    bool can_preprocess; /* even so */
    Dialect dialect;
    Strings system_dirs;
    CodeKind code;
} CompilerProfile;

/* That of DRIVER, as SETTING finds it, for C or C++ with OPTIONS. */
const CompilerProfile *compiler_profile(Memo *profiles, const char *scratch_dir,
                                        const CommandSetting *exec, const char *driver,
                                        Language language, const Strings *options);
