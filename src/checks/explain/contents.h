/* contents */
#pragma once

#include "checks/explain/commands.h"
#include "checks/explain/shown_symbols.h"
#include "diagnose/configure/log.h"
#include "diagnose/diagnostic.h"

typedef struct {
    size_t size; /* in bytes, as it was read */
    bool is_blank;
    bool has_undecoded_part; /* binary data, or text in an encoding that it does not declare */
    Diagnostics diagnostics; /* but for those in the tests and the error of a configure step */
    bool has_overflowed;     /* it has more diagnostics than are kept */
    ConfigureLog configure;
    LoggedCommands commands; /* those near a diagnostic */
    Advice configuration; /* with the no-build list that Open MPI was given, if the log has one */
    bool no_build_is_advice; /* or rather the list that somebody suggests */
    bool has_local_stubs;    /* nvcc kept kernel templates to their own file */
    bool has_conda_linker;
    Strings loaded;           /* the libraries that ldd shows near a diagnostic */
    ShownSymbols definitions; /* that nm lists, or a linker hints at */
    const char *cuda_source;  /* what to call one that the log speaks of, or NULL */
    const char *failure;      /* the first line that reports a failure of any kind, or NULL */
    size_t failure_offset;
    const char *last_error_line; /* a line near its end that may do so in other words, or NULL */
} Log;
