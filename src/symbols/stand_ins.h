/* The front end in the compiler's place, inside the private view. */
#pragma once

#include "symbols/front_end.h"
#include "symbols/units.h"

/* Its answer for the one source of LINE. With --verbose, a refusal is traced. */
FrontEndResult front_end_ask(FrontEnd *front_end, const CommandSetting *exec,
                             const CommandLine *line, bool only_preprocesses);

/* Writes the stand-in for UNIT, which LINE compiles, to PATH; unless the result has a refusal. */
FrontEndResult stand_in_make(FrontEnd *front_end, const CommandSetting *exec,
                             const CommandLine *line, Unit *unit, const char *path);

/*
 * For a LINE that compiles UNITS and links them in one step: makes a stand-in for each, and gives
 * the arguments that link those. None if a unit needs the compiler.
 */
Arguments stand_ins_for_link(FrontEnd *front_end, const CommandSetting *exec,
                             const CommandLine *line, const UnitList *units);

/* Where that of such a UNIT is. */
const char *stand_in_path(const FrontEnd *front_end, Arena *arena, const Unit *unit);
