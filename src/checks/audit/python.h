/*
 * An extension is loaded into a process that has imported other things before. It may therefore do
 * without a run path to their libraries, and what it is judged against is the copy that they load.
 */
#pragma once

#include "checks/audit/state.h"
#include "package/python.h"

/* The folder of installed Python packages that MODULE lies in; or NULL. */
const char *python_site(const Audit *audit, const Module *module);
/* The framework that has one of the libraries that MODULE needs; or NULL. */
const PythonFramework *python_framework_under(const Module *module);
/* Whether Python is what opens the subject of this image. */
bool python_opens(const Audit *audit, const Image *alone);
/* Whether its package has the same extension beside it, for the declared processor and Python. */
bool python_has_twin(const Audit *audit, const Module *extension);
/* What the Python code that comes with MODULE does. */
PythonLoading python_loading(Audit *audit, const Module *module);
/* Whether an earlier import may have given the process symbols that the subject does not link. */
bool python_shares_symbols(Audit *audit, const Image *alone);

/* For Loader.redirect: the copy of NAME that Python code will have loaded before, or else FOUND. */
FoundLibrary python_preload(Audit *audit, const Image *image, const char *name,
                            const FoundLibrary *found);
void python_note_preloading(Audit *audit, const Image *image);

/* The interpreter, once it has imported the frameworks that the subject of ALONE is built on. */
const Image *python_import_frameworks(Audit *audit, const Image *interpreter, const Image *alone);
