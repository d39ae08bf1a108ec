/* Finds a name in a few source files, for commands that cannot afford to read a whole tree. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* A symbol's name as a source spells it. */
typedef struct {
    const char *word;
    const char *scope; /* the innermost class or namespace around it, or NULL */
    bool is_class;     /* WORD is a class, and any member function matches, as for a vtable */
} SourceName;

typedef enum { LOOK_FOR_DEFINITION, LOOK_FOR_DECLARATION, LOOK_FOR_MENTION } LookFor;

typedef struct {
    const char *path; /* NULL if nothing was found */
    unsigned line;
    bool is_static, is_inline; /* set only for a definition */
} SourcePlace;

/* Formats PLACE as "file:line". */
const char *place_text(Arena *arena, SourcePlace place);

/*
 * Finds NAME in the file at PATH, or else in the headers that it includes. BY_NAME is as for
 * header_search(). Within a file, a definition that is not static is preferred.
 */
SourcePlace lookup_in_unit(const Map *by_name, const char *path, const SourceName *name,
                           LookFor what);

/*
 * Returns an array with, for each of the COUNT NAMES, its definition in the first of PATHS that has
 * one. IS_FOR_LINKING ignores static definitions, and files that have their own main().
 */
SourcePlace *lookup_definitions(Arena *arena, const Strings *paths, const SourceName *names,
                                size_t count, bool is_for_linking);

/*
 * Returns the names of up to MOST external functions that the file at PATH defines, such as "size"
 * or "Grid::size".
 */
Strings lookup_functions(Arena *arena, const char *path, size_t most);
