/* Reads a tree's Makefile.am files, and answers queries about the resulting model. */
#pragma once

#include "project/automake/model.h"

/*
 * Reads the MAKEFILES of the tree at TOP. Files that cannot be read are recorded in `unreadable`.
 */
Automake *automake_read(Arena *arena, const char *top, const Strings *makefiles);
/* Adds the Makefile.am at PATH, whose TEXT the caller has read. */
void automake_add(Automake *automake, const char *path, const char *text);

/* Returns where the source at PATH is listed, or NULL if no Makefile.am builds it. */
const Listing *automake_listing(const Automake *automake, const char *path);

typedef enum { DESCENT_NEVER, DESCENT_BY_CONFIGURE, DESCENT_LISTED } Descent;

/*
 * Tells whether make descends into DIR, which has a Makefile.am, and sets the CONDITIONS under
 * which it does. For DESCENT_BY_CONFIGURE, CHOSEN is set to DIR or its nearest ancestor that no
 * SUBDIRS names literally.
 */
Descent automake_descent(const Automake *automake, const char *dir, Conditions *conditions,
                         const char **chosen);
