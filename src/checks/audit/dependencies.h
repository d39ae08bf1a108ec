/*
 * What a package declares that it needs. A library that a dependency would bring is no fault while
 * that dependency is not in view, and this machine's copy of it is only a stand-in.
 */
#pragma once

#include "checks/audit/state.h"

/* Reports a library that is absent, if a dependency or its being optional accounts for that. */
bool dependencies_report_missing(Audit *audit, const Image *image, const MissingLibrary *missing);
/* Whether each library that the image lacks is the driver's, or would come with a dependency. */
bool dependencies_bring_all(Audit *audit, const Image *image);
/* Whether one of those, or the library that a stand-in is there for, may define an unbound name. */
bool dependencies_may_define(Audit *audit, const Image *image, const Occurrence *reference);

bool is_stand_in(Audit *audit, const Module *library);
/* For a stand-in that lacks something. */
void dependencies_note_stand_in(Audit *audit, const Module *needer, const Module *library);
