/* Links that cannot run as planned, because of what was done to the units that they take. */
#pragma once

#include "runner/step.h"
#include "symbols/compile.h"

typedef struct {
    UnitCompiler *compiler;
    pthread_mutex_t lock;
    Map undefined_names; /* what links with placeholders have left undefined, as the linker spells
                            it */
    bool has_other_architectures; /* a device link was for others than the units that it may take */
} LinkShortcut;

bool link_needs_shortcut(LinkShortcut *links, const BuildStep *step);

/*
 * Once a unit has a placeholder, an undefined symbol is only a warning. A device link is for the
 * one architecture that its units were compiled for.
 */
ShortcutResult link_shortcut_run(LinkShortcut *links, const CommandSetting *exec,
                                 const BuildStep *step, Error *error);
