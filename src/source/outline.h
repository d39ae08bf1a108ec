/*
 * What one source file seems to define, declare and use, from its tokens and braces alone. Every
 * branch of every conditional is read. An outline only raises suspicions: object code settles them.
 */
#pragma once

#include "base/map.h"
#include "source/condition.h"

typedef enum {
    ENTITY_DEFINITION, /* one that other files can link to */
    ENTITY_LOCAL,      /* static, inline, or a type */
    ENTITY_DECLARATION,
    ENTITY_MACRO,
    ENTITY_SEED, /* a word of a macro call at file scope, from which a definition may be made */
} EntityKind;

typedef struct {
    const char *name;
    /* Of a macro, all that follows its name; of a seed that is called, its arguments; else all that
     * comes before the name. */
    Token spelling;
    unsigned line;
    EntityKind kind;
    Guard guard;
    bool is_function; /* of a seed: it is called with arguments, as a statement of its own */
    bool is_extern_c;
} Entity;

typedef struct {
    const char *name;
    /* The macro, or static or inline function, that holds it: it is used only where that is. */
    const char *carrier;
    unsigned line;
    Guard guard;
    bool is_call;
} Use;

typedef struct {
    const char *path;
    Guard guard;
} Include;

typedef struct {
    VEC(Entity) entities;
    VEC(Use) uses;
    VEC(Include) includes;
} Outline;

typedef enum {
    KEEP_CUDA_USES, /* those under a CUDA conditional, and calls that look like a CUDA API's */
    KEEP_ALL_USES,
} UseFilter;

/* The outline points into TEXT. */
Outline outline_read(Arena *arena, const char *text, UseFilter filter);
