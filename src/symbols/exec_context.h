/* A command of the build that we run in its place. */
#pragma once

#include "base/process.h"
#include "command/command_line.h"

/* The exit status of a shell that cannot find a command. */
enum { STATUS_NOT_FOUND = 127 };

typedef struct {
    const Context *context;
    Arena *arena;
    const char *dir;
    Strings environment;
} CommandSetting;

/* Runs ARGV there. A command that cannot be started has failed; false if it could not be ended. */
bool exec_run(const CommandSetting *exec, Strings argv, Outcome *outcome, Error *error);

/* Whether PROGRAM, as a shell would find it there, is a script or is absent. */
bool exec_is_script(const CommandSetting *exec, const char *program);
/* Where a shell would find the program NAME there, or NULL. */
const char *exec_find_program(const CommandSetting *exec, const char *name);
/* The variables of its environment that may change what a compiler does, sorted. */
Strings exec_compiler_variables(const CommandSetting *exec);
