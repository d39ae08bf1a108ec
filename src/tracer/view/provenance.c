/* Orders recipes by a logical clock, to detect races and to track what derives from objects. */
#include "tracer/view/provenance.h"

#include "command/tool.h"

#include <unistd.h>

/* Python, git and gcov handle concurrent writers of these files, so they are not races. */
#define SHARED_CACHES "*/__pycache__/* */.git/* *.gcda"

ViewRecipe *provenance_start_recipe(Provenance *provenance, Arena *arena, const ViewRecipe *outer,
                                    pid_t pid)
{
    ViewRecipe *recipe = arena_new(arena, ViewRecipe);
    *recipe =
        (ViewRecipe){outer, outer ? outer->depth + 1 : 0, pid, .started = ++provenance->clock};
    return recipe;
}

void provenance_end_recipe(Provenance *provenance, ViewRecipe *recipe)
{
    recipe->ended = ++provenance->clock;
}

/* Recipes of different makes are ordered by their ancestors under the make that both share. */
bool recipe_has_waited_for(const ViewRecipe *user, const ViewRecipe *writer)
{
    while (user->depth > writer->depth)
        user = user->outer;
    while (writer->depth > user->depth)
        writer = writer->outer;
    while (user->outer != writer->outer) {
        user = user->outer;
        writer = writer->outer;
    }
    return user == writer || (writer->ended && writer->ended < user->started);
}

void provenance_note_lookup(Provenance *provenance, const ViewRecipe *recipe, Node *node)
{
    if (!provenance->raced_file && recipe && node->writer &&
        !recipe_has_waited_for(recipe, node->writer) && node_type(node) == DT_REG &&
        !name_matches(node->path, SHARED_CACHES))
        provenance->raced_file = node;
}

void provenance_note_reading(ViewRecipe *recipe, Node *node)
{
    if (recipe && !recipe->has_read_binary && node->is_private && node_type(node) == DT_REG)
        recipe->has_read_binary = (node->writer && node->writer->has_read_binary) ||
                                  file_kind(node->path) >= FILE_OBJECT ||
                                  str_ends(node->path, ".d") || access(node->upper_path, X_OK) == 0;
}
