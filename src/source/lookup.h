/* Finds one name in a few files, where reading a whole tree would take too long. */
#pragma once

#include "base/map.h"
#include "base/str.h"

/* A symbol's name as a source spells it. */
typedef struct {
    const char *word;
    const char *scope; /* the innermost class or namespace around it, or NULL */
    bool is_class;     /* any of its member functions will do, as for a vtable */
} SourceName;

typedef enum { LOOK_FOR_DEFINITION, LOOK_FOR_DECLARATION, LOOK_FOR_MENTION } LookFor;

typedef struct {
    const char *path; /* NULL if there is none */
    unsigned line;
    bool is_static, is_inline; /* of a definition */
} SourcePlace;

/* "file:line". */
const char *place_text(Arena *arena, SourcePlace place);

/*
 * NAME in the file at PATH, or in the headers that it includes. BY_NAME gives the Strings of the
 * paths that have a base name. A definition that is not static comes before one that is.
 */
SourcePlace lookup_in_unit(const Map *by_name, const char *path, const SourceName *name,
                           LookFor what);

/*
 * For each of the COUNT NAMES, its definition in the first of PATHS that has one. With
 * IS_FOR_LINKING, static ones do not count, nor do those of another program.
 */
SourcePlace *lookup_definitions(Arena *arena, const Strings *paths, const SourceName *names,
                                size_t count, bool is_for_linking);

/* The first MOST functions that the file at PATH defines for others: "size", "Grid::size". */
Strings lookup_functions(Arena *arena, const char *path, size_t most);
