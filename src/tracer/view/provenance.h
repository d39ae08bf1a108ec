/*
 * Tracks which recipe wrote each private file. That shows when a recipe uses a file that make did
 * not wait for, and whether a recipe's result depends on an object file.
 */
#pragma once

#include "tracer/view/overlay.h"

/* A process that make or ninja has started, together with its descendants. */
struct ViewRecipe {
    const ViewRecipe *outer; /* the recipe that runs this one's make; NULL at the top level */
    unsigned depth;
    pid_t pid;
    unsigned long started, ended; /* values of Provenance.clock; ended is 0 while it runs */
    /*
     * The recipe has used an object, a dependency file or a program that was made in the view, or a
     * file that was derived from one of those.
     */
    bool has_read_binary;
    bool is_reported; /* EVENT_READ_BINARY has been sent */
};

/* Zero is a valid initial state. */
typedef struct {
    unsigned long clock;
    /* The first file that a recipe used although make had not waited for its writer; or NULL. */
    const Node *raced_file;
} Provenance;

ViewRecipe *provenance_start_recipe(Provenance *provenance, Arena *arena, const ViewRecipe *outer,
                                    pid_t pid);
void provenance_end_recipe(Provenance *provenance, ViewRecipe *recipe);

bool recipe_has_waited_for(const ViewRecipe *user, const ViewRecipe *writer);

/* Checks for a race when RECIPE, which may be NULL, looks up NODE for any purpose. */
void provenance_note_lookup(Provenance *provenance, const ViewRecipe *recipe, Node *node);
/* Updates has_read_binary when RECIPE reads NODE or its status. */
void provenance_note_reading(ViewRecipe *recipe, Node *node);
