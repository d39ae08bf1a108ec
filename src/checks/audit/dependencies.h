/* Judges a missing library by the declared dependencies of a package or installed distribution. */
#pragma once

#include "checks/audit/clean_machine.h"

/* Returns whether the file's clean machine has, or may have, the MISSING library. */
bool dependencies_may_bring(Audit *audit, const Image *image, const MissingLibrary *missing);
/*
 * Reports MISSING and returns true if a dependency supplies it or it is optional. Otherwise returns
 * false, and the caller reports an error.
 */
bool dependencies_report_missing(Audit *audit, const Image *image, const MissingLibrary *missing);
/* Rewrites the reason and the fixes of that error to say what the packager must declare. */
void dependencies_explain(Audit *audit, const MissingLibrary *missing, Finding *finding);
/*
 * Reports the libraries that the members of IMAGE find, but that their packages do not guarantee.
 */
void dependencies_check_found(Audit *audit, const Image *image);
/* Reports as unchecked the libraries that a dependency with unknown contents may supply. */
void dependencies_close(Audit *audit);

/* Notes that LIBRARY, a local substitute, lacks a symbol or version that NEEDER uses. */
void dependencies_note_substitute(Audit *audit, const Module *needer, const Module *library);
