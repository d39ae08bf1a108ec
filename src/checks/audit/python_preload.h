/*
 * Models the libraries that Python has loaded before it imports an extension. The extension needs
 * no run path to them, and must be checked against the copies that those imports load.
 */
#pragma once

#include "checks/audit/state.h"

/* For Loader.redirect: returns the copy of NAME that Python has already loaded, or else FOUND. */
FoundLibrary python_preload(Audit *audit, const Image *image, const char *name,
                            const FoundLibrary *found);
/* Adds a note if IMAGE depends on such a library. */
void python_note_preloading(Audit *audit, const Image *image);

/* Returns INTERPRETER after it has imported the framework that the subject of ALONE uses. */
const Image *python_import_frameworks(Audit *audit, const Image *interpreter, const Image *alone);
