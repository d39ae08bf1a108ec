/* Where this machine has what a configure step has missed. Nothing is run. */
#pragma once

#include "diagnose/configure/absence.h"
#include "diagnose/configure/step.h"

typedef struct {
    const char *file;   /* NULL if it is not found, like the rest */
    const char *dir;    /* to give to -I or -L, or to put on PATH */
    const char *prefix; /* under which its package is installed */
} Location;

/* A part of CUDA is taken only from the step's own toolkit, since two do not mix. */
Location locate_absent(const ConfigureStep *step, const Absence *absence);
Location locate_in_toolkit(Arena *arena, const Toolkit *toolkit, const Absence *absence);
Location locate_under(Arena *arena, const char *prefix, const Absence *absence);

bool is_part_of_toolkit(const Absence *absence);
