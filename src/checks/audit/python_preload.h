/*
 * An extension is loaded into a process that has imported other things before. It may therefore do
 * without a run path to their libraries, and what it is judged against is the copy that they load.
 */
#pragma once

#include "checks/audit/state.h"

/* For Loader.redirect: the copy of NAME that Python code will have loaded before, or else FOUND. */
FoundLibrary python_preload(Audit *audit, const Image *image, const char *name,
                            const FoundLibrary *found);
void python_note_preloading(Audit *audit, const Image *image);

/* The interpreter, once it has imported the frameworks that the subject of ALONE is built on. */
const Image *python_import_frameworks(Audit *audit, const Image *interpreter, const Image *alone);
