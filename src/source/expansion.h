/* The definitions that a macro call at file scope spells out, such as OBJ_CLASS_INSTANCE(x). */
#pragma once

#include "source/outline.h"

/* Expands MACRO once with the arguments of CALL, and adds what that defines to OUTLINE. */
void expansion_outline(Arena *arena, const Entity *macro, const Entity *call, Outline *outline);
