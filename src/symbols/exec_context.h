/* The directory and environment of a build command, for running other commands in its place. */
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
} ExecContext;

/* Runs ARGV. If it cannot be started, its status is STATUS_NOT_FOUND. Returns false on timeout. */
bool exec_run(const ExecContext *exec, Strings argv, Outcome *outcome, Error *error);

/* Returns true if PROGRAM is a script or is not found. */
bool exec_is_script(const ExecContext *exec, const char *program);
/* Returns the path at which the command's shell would find the program NAME, or NULL. */
const char *exec_find_program(const ExecContext *exec, const char *name);
/* Returns the environment variables that can affect a compiler, sorted. */
Strings exec_compiler_variables(const ExecContext *exec);
