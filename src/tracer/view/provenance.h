/* Which recipe has written each private file, and what follows when another recipe uses it. */
#pragma once

#include "tracer/view/overlay.h"

/* A process that make or ninja has started, with all that it starts in turn. */
struct ViewRecipe {
    const ViewRecipe *outer; /* that runs its make; NULL for one of the first make */
    unsigned depth;
    pid_t pid;
    unsigned long started, ended; /* as Provenance.clock counts; 0 while it runs */
    /* It has used an object, its list of headers or a program that was made in the view, or a file
     * made from one. */
    bool has_read_binary;
    bool is_reported; /* the runner has been told of that */
};

/* A zeroed one has seen no recipe. */
typedef struct {
    unsigned long clock;
    /* The first file that a recipe used although make had not waited for its writer; or NULL. */
    const Node *raced_file;
} Provenance;

ViewRecipe *provenance_start_recipe(Provenance *provenance, Arena *arena, const ViewRecipe *outer,
                                    pid_t pid);
void provenance_end_recipe(Provenance *provenance, ViewRecipe *recipe);

bool recipe_has_waited_for(const ViewRecipe *user, const ViewRecipe *writer);

/* RECIPE, which may be NULL, has looked up NODE, for whatever purpose. */
void provenance_note_lookup(Provenance *provenance, const ViewRecipe *recipe, Node *node);
/* It has read NODE, or asked for its status. */
void provenance_note_reading(ViewRecipe *recipe, Node *node);
