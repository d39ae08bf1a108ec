/* The libraries that a build takes from outside, each read once. */
#pragma once

#include "base/context.h"
#include "base/map.h"
#include "binary/binary.h"

typedef struct {
    const char *path;
    const Binary *binary; /* NULL if it cannot be read */
    const char *failure;
    uint32_t number; /* its place in Outside.all */
} Library;

typedef VEC(const Library *) Libraries;

typedef struct {
    const Context *context;
    Libraries all;
    Map by_path, searches;
    Strings linker_dirs; /* where ld itself looks for a -lNAME */
    Strings system_dirs; /* where it and the loader look for what a library needs */
} Outside;

Outside *outside_create(const Context *context);
const Library *outside_library(Outside *outside, const char *path);
bool libraries_contain(const Libraries *libraries, const Library *library);
void libraries_add_once(Arena *arena, Libraries *libraries, const Library *library);

/* Where the dependencies of USER are looked for, in order. USER may be NULL. */
Strings outside_needed_dirs(const Outside *outside, const Library *user, const Strings *run_paths);
/* The first SONAME in DIRS that was built for MACHINE, or NULL. */
const Library *outside_find(Outside *outside, const char *soname, const Strings *dirs,
                            Machine machine);

/* Adds all that LIBRARIES need in turn, as far as it can be found. */
void outside_add_needed(Outside *outside, Libraries *libraries, const Strings *run_paths);
