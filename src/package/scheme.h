/* Maps the members of a package to the paths where its installer would put them. */
#pragma once

#include "package/contents.h"

typedef struct {
    const char *top, *site_packages; /* installed paths */
    PackageFormat format;
} InstallScheme;

/* PYTHON is a version such as 312, which names the site-packages directory, or 0 if unknown. */
InstallScheme scheme_of(Arena *arena, const Package *package, unsigned python);
/* Returns the installed path of the member NAME. */
const char *scheme_place(Arena *arena, const InstallScheme *scheme, const char *name);
