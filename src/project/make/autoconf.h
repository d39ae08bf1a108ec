/* A folder in which an Autoconf script has run, with or without Automake. */
#pragma once

#include "project/tree.h"

bool autoconf_has_run(Arena *arena, const char *dir);
/* The source folder that its config.status names, or NULL. */
const char *autoconf_source_dir(Arena *arena, const char *dir, Error *error);
/* The arguments that it records. */
bool autoconf_arguments(Arena *arena, const char *dir, Strings *arguments, Error *error);
/* As BuildSystem.open, for such a folder. */
bool autoconf_open(Project *project, const char *dir, Error *error);
