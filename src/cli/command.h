/* A subcommand: its options, its help, and the function that runs it. */
#pragma once

#include "checks/check.h"

typedef struct {
    const char *name;
    const char *value; /* the value's placeholder in the help, or NULL if it takes no value */
    const char *help;
} Option;

typedef struct {
    const char *name, *value;
} Setting;

typedef enum { OUTPUT_TEXT, OUTPUT_JSON, OUTPUT_FLAGS, OUTPUT_SARIF, OUTPUT_PATCH } Output;

/* The parsed command line, and what the command decides about how the run ends. */
typedef struct {
    VEC(Setting) settings;
    Strings operands;
    Strings after_dashes;
    Output output;

    /*
     * Set by a command that wraps the user's own, as `link` does. The report then goes to standard
     * error, and the exit status is `transparent_status`.
     */
    bool is_transparent;
    int transparent_status;
} Invocation;

typedef struct {
    const char *name;
    const char *summary;     /* one line for the overview */
    const char *synopsis;    /* what follows the name and the options */
    const char *description; /* a few lines of at most 80 columns */
    const Option *options;   /* terminated by a zeroed Option; may be NULL */
    size_t min_operands, max_operands;
    bool keeps_after_dashes; /* otherwise, what follows "--" is more operands */
    bool makes_patches;
    /* Returns false for wrong usage or an unreadable input, and true whatever the findings are. */
    bool (*run)(const Check *check, Invocation *invocation, Error *error);
} Command;

extern const Command predict_command, toolchain_command, audit_command, link_command, build_command,
    explain_command, diff_command, bare_command;

bool option_given(const Invocation *invocation, const char *name);
/* Returns the last value of the option NAME ("" for a switch), or NULL if it was not given. */
const char *option_value(const Invocation *invocation, const char *name);
/* Returns every value of the option NAME, in order. */
Strings option_values(Arena *arena, const Invocation *invocation, const char *name);
/* Like option_values(), but also splits each value at commas and spaces. */
Strings option_list(Arena *arena, const Invocation *invocation, const char *name);
