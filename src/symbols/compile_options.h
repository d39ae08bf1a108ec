/* The options of a compile, as the front end needs them. */
#pragma once

#include "source/preprocessor/preprocess.h"
#include "symbols/exec_context.h"

typedef struct {
    const char *path; /* NULL if none is asked for */
    Strings targets;  /* as make reads them */
    bool has_system_headers, has_phony_headers;
} DependencyFile;

typedef struct {
    const char *refusal; /* the option that only the compiler understands; or NULL */
    /* Those that are not about this unit alone, with which the compiler is questioned. */
    Strings dialect_options;
    UnitInput input;   /* without its dialect and cache, or the compiler's own folders */
    Strings late_dirs; /* which are searched after those */
    DependencyFile dependencies;
} CompileOptions;

/* LINE compiles one source with gcc or clang. */
CompileOptions compile_options_read(const CommandSetting *exec, const CommandLine *line);

/* The FORBID_* of dialect.h that those options ask for. False if they make other warnings errors.
 */
bool compile_options_forbid(const Strings *dialect_options, unsigned *forbidden);

/* Writes a rule on the source and the headers that are not the system's. */
bool dependency_file_write(const CommandSetting *exec, const DependencyFile *file,
                           const Preprocessed *unit, Error *error);
