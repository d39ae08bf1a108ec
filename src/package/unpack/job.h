/* The state and the limits of unpacking one package file that the user named. */
#pragma once

#include "package/contents.h"

#include <stdatomic.h>
#include <stdint.h>

/* The limits apply to the total of a package and the packages nested in it. */
enum { PACKAGE_SIZE_LIMIT_GIB = 32, PACKAGE_MEMBER_LIMIT = 500000 };

/* The settings and the progress for one named file. */
typedef struct {
    Arena *arena; /* holds the results */
    const char *dir;
    bool keeps_archives;
    unsigned threads;
    uint64_t bytes, members;
    atomic_size_t stored; /* the number of files in DIR */
    Packages packages;
} UnpackJob;
