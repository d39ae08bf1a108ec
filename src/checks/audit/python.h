/* Which files of a tree Python loads, and what the Python code beside them does. */
#pragma once

#include "checks/audit/state.h"
#include "package/python.h"

/* The folder of installed Python packages that MODULE lies in; or NULL. */
const char *python_site(const Audit *audit, const Module *module);
/* The framework that has one of the libraries that MODULE needs; or NULL. */
const PythonFramework *python_framework_used(const Module *module);
/* Whether MODULE is a Python extension module. */
bool module_is_extension(const Module *module);
/* Whether Python is what opens the subject of this image. */
bool python_opens(const Audit *audit, const Image *alone);
/* Whether its package has the same extension beside it, for the declared processor and Python. */
bool python_has_matching_variant(const Audit *audit, const Module *extension);
/* What the Python code that comes with MODULE does. */
PythonLoading python_loading(Audit *audit, const Module *module);
/* Whether an earlier import may have given the process symbols that the subject does not link. */
bool python_shares_symbols(Audit *audit, const Image *alone);
