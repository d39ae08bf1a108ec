/* A subcommand: its options, its help, and the function that runs it. */
#pragma once

#include "checks/check.h"

typedef struct {
    const char *name;
    const char *value; /* what the help calls its value; NULL for a switch */
    const char *help;
} Option;

typedef struct {
    const char *name, *value;
} Setting;

typedef enum { OUTPUT_TEXT, OUTPUT_JSON, OUTPUT_FLAGS, OUTPUT_SARIF, OUTPUT_PATCH } Output;

/* One use of a command: what the user asked for, and how the run should end. */
typedef struct {
    VEC(Setting) settings;
    Strings operands;
    Strings after_dashes;
    Output output;

    /* Set by a command that stands in for another: the report then goes to standard error. */
    bool is_transparent;
    int transparent_status;
} Invocation;

typedef struct {
    const char *name;
    const char *summary;     /* the question that it answers */
    const char *synopsis;    /* what follows the name and the options */
    const char *description; /* a few lines of at most 80 columns */
    const Option *options;   /* ends with a zeroed one; may be NULL */
    size_t min_operands, max_operands;
    bool keeps_after_dashes; /* otherwise, what follows "--" is more operands */
    bool makes_patches;
    /* False for wrong usage, or for a named input that cannot be read. */
    bool (*run)(const Check *check, Invocation *invocation, Error *error);
} Command;

extern const Command predict_command, toolchain_command, audit_command, link_command, build_command,
    explain_command, diff_command, bare_command;

bool option_given(const Invocation *invocation, const char *name);
/* The last value given, or NULL. */
const char *option_value(const Invocation *invocation, const char *name);
/* Every value given, in order. */
Strings option_values(Arena *arena, const Invocation *invocation, const char *name);
/* The same, with each split at its commas. */
Strings option_list(Arena *arena, const Invocation *invocation, const char *name);
