/* Adjusts links that fail only because their units have placeholders or fewer architectures. */
#pragma once

#include "runner/step.h"
#include "symbols/compile.h"

typedef struct {
    UnitCompiler *compiler;
    pthread_mutex_t lock;
    Map undefined_names; /* the symbols left undefined by links with placeholders, mangled */
    bool has_other_architectures; /* a device link's architectures matched no reduced unit */
} LinkShortcut;

bool link_needs_shortcut(LinkShortcut *links, const BuildStep *step);

/*
 * Runs the link of STEP. If any unit has a placeholder, undefined symbols become warnings. A device
 * link is reduced to the one architecture that its units were compiled for.
 */
ShortcutResult link_shortcut_run(LinkShortcut *links, const ExecContext *exec,
                                 const BuildStep *step, Error *error);
