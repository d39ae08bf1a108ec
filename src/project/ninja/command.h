/* Ninja as the tool that builds a tree, whoever wrote its build.ninja. */
#pragma once

#include "project/tree.h"

/* As BuildSystem.command. */
bool ninja_command(Project *project, Strings *argv, Error *error);
