/* The edits of a Makefile.am that carry out a fix whose target is set. */
#pragma once

#include "project/project.h"

/* Adds the target's entry to its variable. IS_FOR_CUDA: only where CUDA is configured. */
void automake_add_entry(Project *project, Fix *fix, bool is_for_cuda);
/* Puts the word FIRST of the target's variable before the word SECOND. */
void automake_put_before(Project *project, Fix *fix, const char *first, const char *second);
