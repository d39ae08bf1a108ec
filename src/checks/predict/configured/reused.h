/* Handles the files of an earlier real build that are still up to date. Call it inside the view. */
#pragma once

#include "checks/build/products.h"
#include "project/project.h"
#include "symbols/units.h"

/* Adds the objects and linked files of PROJECT that make or ninja checked and did not rebuild. */
void add_reused_files(const Project *project, Units *units, Products *products);

/* Gives the file at PATH a very old timestamp, so that the build remakes it. */
void make_out_of_date(const char *path);
