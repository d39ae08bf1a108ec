/* Ninja as the build tool, whichever system wrote build.ninja. */
#pragma once

#include "project/tree.h"

/* Implements BuildSystem.command. */
bool ninja_command(Project *project, Strings *argv, Error *error);
