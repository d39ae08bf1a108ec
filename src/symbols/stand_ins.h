/* Runs the front end inside the private view, and writes stand-in objects from its results. */
#pragma once

#include "symbols/front_end.h"
#include "symbols/units.h"

/* Checks the one source of LINE. With --verbose, prints the reason for a refusal. */
FrontEndResult front_end_ask(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             bool only_preprocesses);

/* Checks UNIT, which LINE compiles, and writes its stand-in to PATH unless it is refused. */
FrontEndResult stand_in_make(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             Unit *unit, const char *path);

/*
 * For a LINE that compiles UNITS and links them in one step, writes a stand-in for each unit and
 * returns the arguments that link the stand-ins. Returns no arguments if any unit is refused.
 */
Arguments stand_ins_for_link(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             const UnitList *units);

/* Returns the path at which stand_ins_for_link() writes the stand-in of UNIT. */
const char *stand_in_path(const FrontEnd *front_end, Arena *arena, const Unit *unit);
