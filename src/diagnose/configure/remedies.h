/*
 * Proposes remedies. A remedy is a FIX_CONFIGURE_WITH: a change to the configure line that may fix
 * a fault. Each function returns the most specific remedy first.
 */
#pragma once

#include "diagnose/configure/locate.h"
#include "diagnose/configure/log.h"
#include "report/report.h"

/*
 * Returns the remedies for an item that the step did not find, and that is at LOCATION.
 * NEEDS_SIBLINGS means that the step also uses libraries of that package from another directory.
 */
Fixes remedies_for_missing_item(const ConfigureStep *step, const MissingItem *missing,
                                const LocatedFile *location, bool needs_siblings);
/* Returns the remedies for a failed compile or link, in a configure test or in the build. */
Fixes remedies_for_finding(const ConfigureStep *step, const Finding *finding);
/* Returns the arguments that the step's own MESSAGE recommends. */
Fixes remedies_in_message(const ConfigureStep *step, const char *message);
/* Returns the option that makes the tree build its bundled copy of FEATURE, if there is one. */
Fixes remedies_by_bundled_copy(const ConfigureStep *step, const Feature *feature);
/* Returns the tree's options that enable FEATURE, and that the step was not given. */
Fixes remedies_that_enable(const ConfigureStep *step, const Feature *feature);

/* Adds a remedy with these WORDS, unless there are none or the step already has them all. */
void remedies_add(const ConfigureStep *step, Fixes *remedies, Strings words);
/* Calls remedies_add() with the words of each fix in MORE. */
void remedies_add_all(const ConfigureStep *step, Fixes *remedies, Fixes more);
