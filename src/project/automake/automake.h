/* What a tree's Makefile.am files say, before configure has decided any of their conditionals. */
#pragma once

#include "project/automake/model.h"

Automake *automake_read(Arena *arena, const char *top, const Strings *makefiles);
/* Adds one Makefile.am whose text is at hand. */
void automake_add(Automake *automake, const char *path, const char *text);

/* How the source at PATH is built, or NULL if no Makefile.am builds it. */
const Listing *automake_listing(const Automake *automake, const char *path);

typedef enum { DESCENT_NEVER, DESCENT_BY_CONFIGURE, DESCENT_LISTED } Descent;

/*
 * How make gets into DIR, which has a Makefile.am; and under which CONDITIONS. If it is by
 * configure, CHOSEN is the nearest folder that no SUBDIRS spells out.
 */
Descent automake_descent(const Automake *automake, const char *dir, Conditions *conditions,
                         const char **chosen);
