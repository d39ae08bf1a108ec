/* A build directory in which an Autoconf script has run, with or without Automake. */
#pragma once

#include "project/tree.h"

bool autoconf_has_run(Arena *arena, const char *dir);
/* Returns the source directory that config.status in DIR names, or NULL. */
const char *autoconf_source_dir(Arena *arena, const char *dir, Error *error);
/* Sets ARGUMENTS to the configure arguments that config.status records. */
bool autoconf_arguments(Arena *arena, const char *dir, Strings *arguments, Error *error);
/* Implements BuildSystem.open for such a directory. */
bool autoconf_open(Project *project, const char *dir, Error *error);
