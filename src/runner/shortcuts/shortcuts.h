/* A shortcut produces the outputs of a build command more cheaply than the command itself. */
#pragma once

#include "runner/shortcuts/libtool_script.h"
#include "runner/shortcuts/link.h"

typedef struct {
    const Context *context;
    UnitCompiler *compiler;
    Memo libtool_scripts;
    LinkShortcut links;
} Shortcuts;

/* The command that a held process is about to run. */
typedef struct {
    Arena *arena;
    pid_t pid;
    Strings argv;
    const char *dir;
    BuildStep *step; /* NULL unless it is a compile or a link */
} HeldCommand;

Shortcuts *shortcuts_create(const Context *context, UnitCompiler *compiler);

/* A cheap test of whether shortcuts_run() is worth calling. */
bool shortcuts_may_apply(Shortcuts *shortcuts, const HeldCommand *command);

/* Tries the shortcut for COMMAND. Sets ERROR if the result is SHORTCUT_TIMED_OUT. Thread-safe. */
ShortcutResult shortcuts_run(Shortcuts *shortcuts, const HeldCommand *command, Error *error);
