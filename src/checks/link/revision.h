/* The changes to a link command that are due before it is tried again. */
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
    ArgumentChange *changes; /* one for each of its arguments */
    Strings appended;
    const char *driver;
    Strings device_link;
    const char *device_object;

    Map arguments; /* from argument_text() to the first such argument */
    Map added;     /* the words that are put in */
    const Argument *first_library;
    bool forces_language; /* after -x LANGUAGE, a compiler takes every file for a source */

    bool has_changes;
    bool rearranges; /* if the new command has libraries out of order, that is our doing */
    bool is_guess;   /* if the new command fails, that is no fault of the user's */
} Revision;

Revision revision_start(Arena *arena, const LinkCommand *command);

/* The command's own argument that argument_text() spells so, or NULL. */
const Argument *revision_find(const Revision *revision, const char *text);
/* Whether the new command will have this word. */
bool revision_has(const Revision *revision, const char *word);

/* Each leaves out the -L flags that the command has already. */
void revision_append(Revision *revision, Strings words);
void revision_insert(Revision *revision, const Argument *next, Strings words);
void revision_replace(Revision *revision, const Argument *argument, Strings words);
/* Puts an object or a source before the libraries, which it may need. */
void revision_add_object(Revision *revision, const char *path);

LinkCommand revision_finish(const Revision *revision);

/* For a shell, with the device link in front. NULL if it is too long to be run. */
const char *link_command_text(Arena *arena, const LinkCommand *command);
