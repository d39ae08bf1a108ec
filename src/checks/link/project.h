/* The files of the project that a link belongs to. */
#pragma once

#include "checks/link/line.h"
#include "project/files.h"

ProjectFiles project_survey(const Context *context, const Line *line);
