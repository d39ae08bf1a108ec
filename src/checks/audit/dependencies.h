/* What the dependencies of a package, or of an installed distribution, say of a missing library. */
#pragma once

#include "checks/audit/clean_machine.h"

/* Whether the machine that the file is meant for has the library, or may have it. */
bool dependencies_may_bring(Audit *audit, const Image *image, const MissingLibrary *missing);
/* Reports a library that is absent, if a dependency or its being optional accounts for that. */
bool dependencies_report_missing(Audit *audit, const Image *image, const MissingLibrary *missing);
/* Otherwise it is an error, and this says in FINDING what the packager has to declare. */
void dependencies_explain(Audit *audit, const MissingLibrary *missing, Finding *finding);
/* Reports what the members of IMAGE find, though their packages do not declare it. */
void dependencies_check_found(Audit *audit, const Image *image);
/* Once the tree is checked: lists the libraries of which it is not known whether they come. */
void dependencies_close(Audit *audit);

/* For a stand-in that lacks something. */
void dependencies_note_substitute(Audit *audit, const Module *needer, const Module *library);
