/* The programs and libraries of one Makefile.am, and what goes into each. */
#pragma once

#include "project/automake/makefile.h"

void targets_read(Automake *automake, Makefile *makefile);

/* Headers and libraries are named beside sources of the same stem, and say nothing about them. */
bool is_source_or_object(const char *name);
/* TARGET as it is spelled in the names of variables: libmpi_la for libmpi.la. */
const char *automake_name(Arena *arena, const char *target);
