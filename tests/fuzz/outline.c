/* C, C++ and CUDA source: its outline, and what its macros expand to at file scope. */
#include "harness.h"

#include "source/expansion.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *text = input_text(arena, input);
    outline_read(arena, text, KEEP_CUDA_USES);
    const Outline outline = outline_read(arena, text, KEEP_ALL_USES);
    Outline expanded = {0};
    const Entity *macro = NULL;
    vec_each (entity, &outline.entities) {
        touch(entity->name);
        if (entity->kind == ENTITY_MACRO && entity->is_function)
            macro = entity;
        if (entity->kind == ENTITY_SEED && entity->is_function && macro)
            expansion_outline(arena, macro, entity, &expanded);
    }
    vec_each (use, &outline.uses)
        touch(use->carrier);
}
