/* The pending changes to a link command, before it is tried again. */
#pragma once

#include "base/map.h"
#include "checks/link/trial.h"

typedef struct {
    Strings before; /* words to put in front of the argument */
    bool is_removed;
} ArgumentChange;

typedef struct {
    Arena *arena;
    const CommandLine *line;
    ArgumentChange *changes; /* one for each argument of LINE */
    Strings appended;
    const char *driver;
    Strings device_link;
    const char *device_object;

    Map arguments; /* from argument_text() to the first such argument */
    Map added;     /* the set of words that have been added */
    const Argument *first_library;
    bool forces_language; /* after -x LANGUAGE, a compiler takes every file for a source */

    bool has_changes;
    /* The changes may put libraries out of order, which is then not the user's fault. */
    bool rearranges;
    bool is_guess; /* the changes may cause a new failure, which is then not the user's fault */
} Revision;

Revision revision_start(Arena *arena, const LinkCommand *command);

/* Returns the original argument whose argument_text() is TEXT, or NULL. */
const Argument *revision_find(const Revision *revision, const char *text);
/* Whether the new command will have this word. */
bool revision_has(const Revision *revision, const char *word);

/*
 * These three skip any -L option that the command already has. If NEXT is NULL, WORDS are appended.
 */
void revision_append(Revision *revision, Strings words);
void revision_insert(Revision *revision, const Argument *next, Strings words);
void revision_replace(Revision *revision, const Argument *argument, Strings words);
/* Inserts an object or a source before the libraries, which it may need. */
void revision_add_object(Revision *revision, const char *path);

LinkCommand revision_finish(const Revision *revision);

/*
 * Returns COMMAND for a shell, preceded by its device link. Returns NULL if it is too long to run.
 */
const char *link_command_text(Arena *arena, const LinkCommand *command);
