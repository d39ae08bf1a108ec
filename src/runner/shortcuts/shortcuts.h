/* Answers some of a build's commands more cheaply than they would, inside a private view. */
#pragma once

#include "runner/shortcuts/libtool_script.h"
#include "runner/shortcuts/link.h"

typedef struct {
    const Context *context;
    UnitCompiler *compiler;
    Memo libtool_scripts;
    LinkShortcut links;
} Shortcuts;

/* What a process is about to run. */
typedef struct {
    Arena *arena;
    pid_t pid;
    Strings argv;
    const char *dir;
    BuildStep *step; /* if it is one */
} HeldCommand;

Shortcuts *shortcuts_create(const Context *context, UnitCompiler *compiler);

/* A quick test, by the look of the command. */
bool shortcuts_may_apply(Shortcuts *shortcuts, const HeldCommand *command);

/* Any thread may call it. ERROR says why it gave up. */
ShortcutResult shortcuts_run(Shortcuts *shortcuts, const HeldCommand *command, Error *error);
