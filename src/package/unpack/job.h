/* The state and the limits of unpacking one package file that the user named. */
#pragma once

#include "package/contents.h"

#include <stdatomic.h>
#include <stdint.h>

/* For a package, together with those that are packed inside it. */
enum { PACKAGE_SIZE_LIMIT_GIB = 32, PACKAGE_MEMBER_LIMIT = 500000 };

/* What one named file has unpacked so far. */
typedef struct {
    Arena *arena; /* for the result */
    const char *dir;
    bool keeps_archives;
    unsigned threads;
    uint64_t bytes, members;
    atomic_size_t stored; /* the number of files in DIR */
    Packages packages;
} UnpackJob;
