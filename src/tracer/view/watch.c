/* Marks nodes as watched, and counts the changes to them. */
#include "tracer/view/watch.h"

void watch_add(Watch *watch, Overlay *overlay, Node *node, const ViewRecipe *recipe)
{
    /* A file that this recipe wrote may still be open, and the view does not see each write(). */
    overlay->root->has_watched_change |=
        recipe && node->writer == recipe && node_type(node) == DT_REG;
    if (!node->is_watched && node->writer && node_type(node) == DT_REG)
        vec_push(overlay->arena, &watch->written, node);
    for (; node != overlay->root && !node->is_watched; node = node->parent)
        node->is_watched = true;
}

unsigned long watch_generation(Watch *watch, Overlay *overlay)
{
    watch->generation += overlay->root->has_watched_change;
    overlay->root->has_watched_change = false;
    return watch->generation;
}

bool watch_is_race_free_for(const Watch *watch, const ViewRecipe *recipe)
{
    vec_each (node, &watch->written)
        if (recipe && (*node)->writer && !recipe_has_waited_for(recipe, (*node)->writer))
            return false;
    return true;
}
