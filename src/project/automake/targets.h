/* Collects the programs and libraries of one Makefile.am, with their inputs. */
#pragma once

#include "project/automake/makefile.h"

void targets_read(Automake *automake, Makefile *makefile);

/*
 * Whether NAME is a source or an object. Headers and libraries do not count: one that is listed
 * does not show that the source with the same stem is built.
 */
bool is_source_or_object(const char *name);
/* Returns TARGET as it is spelled in variable names: libmpi_la for libmpi.la. */
const char *automake_name(Arena *arena, const char *target);
