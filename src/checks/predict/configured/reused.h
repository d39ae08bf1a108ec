/* What an earlier build has left, and this one finds up to date. For a thread in a private view. */
#pragma once

#include "checks/build/products.h"
#include "project/project.h"
#include "symbols/units.h"

/* Adds the objects and the linked files of PROJECT that the build tool has looked at and kept. */
void add_reused_files(const Project *project, Units *units, Products *products);

/* Makes the file at PATH older than anything, so that the build makes it again. */
void make_out_of_date(const char *path);
