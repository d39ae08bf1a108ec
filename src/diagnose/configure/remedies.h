/*
 * The changes to a configure line that may cure a fault and keep every feature, the most specific
 * first. Each is a FIX_CONFIGURE_WITH.
 */
#pragma once

#include "diagnose/configure/locate.h"
#include "diagnose/configure/log.h"
#include "report/report.h"

/*
 * For a file that the step has missed, and that is at LOCATION. With NEEDS_SIBLINGS, the step also
 * uses other libraries of that package, which lie in another folder.
 */
Fixes remedies_for_absence(const ConfigureStep *step, const Absence *absence,
                           const Location *location, bool needs_siblings);
/* For what the rules have found in a compile or a link, of the step's own or of the build. */
Fixes remedies_for_finding(const ConfigureStep *step, const Finding *finding);
/* The arguments that the step's own MESSAGE tells the user to give. */
Fixes remedies_in_message(const ConfigureStep *step, const char *message);
/* The option with which the tree builds its own copy of FEATURE, if it has one. */
Fixes remedies_by_bundled_copy(const ConfigureStep *step, const Feature *feature);
/* The tree's other options that turn FEATURE on. */
Fixes remedies_that_enable(const ConfigureStep *step, const Feature *feature);

/* Adds one with these WORDS, unless there are none or the step has been given them all. */
void remedies_add(const ConfigureStep *step, Fixes *remedies, Strings words);
/* The same for the words of each of MORE. */
void remedies_add_all(const ConfigureStep *step, Fixes *remedies, Fixes more);
