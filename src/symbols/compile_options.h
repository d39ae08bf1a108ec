/* Translates the options of a compile command into input for the C front end. */
#pragma once

#include "source/preprocessor/preprocess.h"
#include "symbols/exec_context.h"

typedef struct {
    const char *path; /* NULL if the command writes no dependency file */
    Strings targets;  /* quoted for make */
    bool has_system_headers, has_phony_headers;
} DependencyFile;

typedef struct {
    const char *refusal; /* an option that the front end does not support, or NULL */
    /* The options that are not specific to this unit. They select the CompilerProfile. */
    Strings dialect_options;
    UnitInput input;   /* lacks the dialect, the header cache and the compiler's directories */
    Strings late_dirs; /* from -idirafter */
    DependencyFile dependencies;
} CompileOptions;

/* LINE must compile one source with gcc or clang. */
CompileOptions compile_options_read(const ExecContext *exec, const CommandLine *line);

/*
 * Adds to FORBIDDEN the FORBID_* flags (dialect.h) that the -Werror= options call for. Returns
 * false if the options turn any other warning into an error.
 */
bool compile_options_forbid(const Strings *dialect_options, unsigned *forbidden);

/* Writes the make rule that -MD or -MMD would write for UNIT. */
bool dependency_file_write(const ExecContext *exec, const DependencyFile *file,
                           const Preprocessed *unit, Error *error);
