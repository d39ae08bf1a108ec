/* Looks on this machine for the item that a configure step did not find. */
#pragma once

#include "diagnose/configure/missing_item.h"
#include "diagnose/configure/step.h"

typedef struct {
    const char *file;   /* NULL if it is not found, and then so are the other members */
    const char *dir;    /* the directory for -I, -L or PATH */
    const char *prefix; /* the installation prefix of its package */
} LocatedFile;

/*
 * Looks for a part of CUDA only in the step's own toolkit, because toolkits cannot be mixed. Looks
 * for anything else under the likely prefixes.
 */
LocatedFile locate_missing_item(const ConfigureStep *step, const MissingItem *missing);
LocatedFile locate_in_toolkit(Arena *arena, const Toolkit *toolkit, const MissingItem *missing);
LocatedFile locate_under(Arena *arena, const char *prefix, const MissingItem *missing);

bool is_part_of_toolkit(const MissingItem *missing);
