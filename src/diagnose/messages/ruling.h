/* The rules that give a diagnostic its cause from the messages alone. Private to this folder. */
#pragma once

#include "diagnose/verdict.h"

/* What holds for all the diagnostics of one call. */
typedef struct {
    Arena *arena;
    const Context *context;
    bool is_local; /* the tool ran on this machine, so what is absent here was absent there */
    const Diagnostics *diagnostics;
    Strings library_dirs; /* of this machine's toolkits and loader; set when first needed */
    unsigned searches;
} Hearing;

/* Diagnostics with the same message share a finding, which gathers their details and fixes. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of reading */
    Cause cause;
    const char *message; /* NULL if the diagnostic needs no finding */
    const char *why, *detail;
    const char *fix, *other_fix;
    const char *symbol; /* to list in the finding */
    Severity severity;
} Ruling;

typedef Ruling Judge(Hearing *hearing, const Diagnostic *diagnostic);

/* rulings_library.c: a file was not found, or is the wrong one. */
Judge judge_no_library, judge_no_input, judge_no_needed, judge_no_version, judge_skipped,
    judge_wrong_machine, judge_dso_missing, judge_two_releases, judge_no_component, judge_no_index;
/* rulings_code.c: the objects were compiled in a way that cannot link. */
Judge judge_undefined_device, judge_duplicate, judge_hidden, judge_not_pic, judge_overflow,
    judge_msvc_setting, judge_thread_local;
/* rulings_tool.c: a tool refuses its flags, its compiler or its GPU. */
Judge judge_bad_flag, judge_bad_host_flag, judge_bad_input, judge_gpu_unsupported,
    judge_gpu_mismatch, judge_device_release, judge_host_compiler, judge_no_program;

#define NO_RULING ((Ruling){0})

/* Whether this undefined symbol is one that the MISSING library would have defined. */
bool follows_from_missing(Arena *arena, const Diagnostic *undefined, const Diagnostic *missing);
