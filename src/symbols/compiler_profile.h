/* What a compiler says about itself, asked once for each set of options. For any thread. */
#pragma once

#include "base/map.h"
#include "binary/stand_in.h"
#include "source/dialect.h"
#include "symbols/exec_context.h"

#include <pthread.h>

typedef struct {
    const char *refusal; /* why the front end cannot stand in for it; or NULL */
    bool can_preprocess; /* even so */
    Dialect dialect;
    Strings system_dirs;
    CodeKind code;
} CompilerProfile;

/* A zeroed one, given an arena and a folder for temporary files, is empty. */
typedef struct {
    Arena *arena;
    const char *scratch_dir;
    pthread_mutex_t lock;
    Map by_command;
} CompilerProfiles;

/* That of DRIVER, as SETTING finds it, for C or C++ with OPTIONS. */
const CompilerProfile *compiler_profile(CompilerProfiles *profiles, const CommandSetting *exec,
                                        const char *driver, Language language,
                                        const Strings *options);
