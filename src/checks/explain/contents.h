/* All that is kept of a log. Its size is bounded, however long the log is. */
#pragma once

#include "checks/explain/commands.h"
#include "checks/explain/shown_symbols.h"
#include "diagnose/configure/log.h"
#include "diagnose/tool_output.h"

typedef struct {
    size_t size; /* in bytes, after decompression */
    bool is_blank;
    bool has_undecoded_part; /* binary data, or text in an encoding that it does not declare */
    /* Excluding those in the tests and the final error of a configure step. */
    Diagnostics diagnostics;
    bool has_overflowed; /* it has more diagnostics than are kept */
    ConfigureLog configure;
    LoggedCommands commands;       /* only those near an undefined symbol */
    ConfigureAdvice configuration; /* includes the --enable-mca-no-build list, if the log has one */
    bool no_build_is_advice;       /* somebody suggests that list, and the build did not use it */
    /* Nvcc made the stubs of kernel templates local to their translation unit. */
    bool has_local_stubs;
    bool has_conda_linker;
    Strings loaded;           /* the libraries that ldd lists near an undefined symbol */
    ShownSymbols definitions; /* the symbols that nm lists, or that a linker suggests */
    const char *cuda_source;  /* a name for a CUDA source that the log mentions, or NULL */
    const char *failure;      /* a line that reports a failure of any kind, or NULL */
    size_t failure_offset;
    /* A line near the end that looks like an unrecognized error, or NULL. */
    const char *last_error_line;
} Log;
