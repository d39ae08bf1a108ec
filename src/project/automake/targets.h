/* The programs and libraries of one Makefile.am, and what goes into each. */
#pragma once

#include "project/automake/makefile.h"

void targets_read(Automake *automake, Makefile *makefile);

/* Headers and libraries are named beside sources of the same stem, and say nothing about them. */
bool leads_to_object(const char *name);
