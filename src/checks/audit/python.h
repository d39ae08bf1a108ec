/* Identifies the files of a tree that Python loads, and what their Python code does. */
#pragma once

#include "checks/audit/state.h"
#include "package/python.h"

/* Returns the directory of installed Python packages that contains MODULE, or NULL. */
const char *python_site(const Audit *audit, const Module *module);
/* Returns the framework that has one of MODULE's DT_NEEDED libraries, or NULL. */
const PythonFramework *python_framework_used(const Module *module);
/* Returns whether MODULE is a Python extension module. */
bool module_is_extension(const Module *module);
/* Returns whether Python is what opens the subject of the image ALONE. */
bool python_opens(const Audit *audit, const Image *alone);
/*
 * Returns whether the same directory has this extension for the declared architecture and Python.
 */
bool python_has_matching_variant(const Audit *audit, const Module *extension);
/* Returns how the Python code of MODULE's project loads libraries. */
PythonLoading python_loading(Audit *audit, const Module *module);
/* Returns whether an earlier import may have loaded symbols that the subject does not link. */
bool python_shares_symbols(Audit *audit, const Image *alone);
