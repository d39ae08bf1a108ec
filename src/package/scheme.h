/* Where an installer puts the members of a package. */
#pragma once

#include "package/contents.h"

typedef struct {
    const char *top, *site_packages; /* installed paths */
    PackageFormat format;
} InstallScheme;

/* PYTHON is as in Distribution. */
InstallScheme scheme_of(Arena *arena, const Package *package, unsigned python);
/* The installed path of the member NAME. */
const char *scheme_place(Arena *arena, const InstallScheme *scheme, const char *name);
