/*
 * What one source file seems to define, declare and use, from its tokens and braces alone. Every
 * branch of every conditional is read.
 */
#pragma once

#include "base/map.h"
#include "source/condition.h"

/* What a whole tree knows of a name. */
typedef struct Identifier Identifier;

typedef enum {
    ENTITY_DEFINITION, /* one that other files can link to */
    ENTITY_LOCAL,      /* static, inline, a type or an enumerator */
    ENTITY_DECLARATION,
    ENTITY_MACRO,
    ENTITY_UNDEF, /* in a config.h.in, a macro that configure decides */
    ENTITY_SEED,
} EntityKind;

typedef struct {
    const char *name;
    const char *scope; /* the innermost class or namespace around it, or NULL */
    Token spelling; /* of a macro, all that follows its name; else its statement, less the body */
    Branch *branch;
    Identifier *identifier; /* once the file is one of Sources */
    unsigned line;
    unsigned first_use, end_of_uses; /* those in its body */
    EntityKind kind;
    Guard guard;
    bool is_function, is_inline, is_type, is_extern_c;
    bool is_member; /* written inside its class */
} Entity;

/* A word in code that is no keyword, field or local variable. Repeats in a function are left out.
 */
typedef struct {
    const char *name;
    const char *after; /* the text that follows it */
    Branch *branch;
    Identifier *identifier; /* once the file is one of Sources, and the use is reached */
    Strings *pasted;        /* then also the names that this call of a macro makes */
    unsigned line;
    unsigned carrier;   /* 1 + the index of the function or macro that holds it; or 0 */
    unsigned enclosing; /* 1 + the index of the outermost call whose argument it is; or 0 */
    bool is_call;
    enum { USE_PLAIN, USE_QUALIFIED, USE_MEMBER } scoping; /* of the others, only calls are kept */
    bool is_at_file_scope; /* a macro that stands for declarations, or an argument of one */
} Use;

typedef struct {
    const char *path; /* or the macro that names it */
    Branch *branch;
    enum { INCLUDE_QUOTED, INCLUDE_ANGLED, INCLUDE_COMPUTED } form;
    const char *place; /* in the text */
    bool is_extern_c;  /* it stands in such a block */
} Include;

/* A statement at file scope in which a macro may make the names, as OBJ_CLASS_INSTANCE(x) does. */
typedef struct {
    Token text; /* up to its body, initializer or semicolon */
    Branch *branch;
    bool is_definition; /* it has a body or an initializer */
} MacroStatement;

/* The text from START on is in BRANCH, until the next of these. */
typedef struct {
    const char *start;
    Branch *branch;
} BranchChange;

typedef struct {
    VEC(BranchChange) branch_changes;
    VEC(Entity) entities;
    VEC(Use) uses;
    VEC(Include) includes;
    VEC(MacroStatement) macro_statements;
} Outline;

/* The outline points into TEXT. */
Outline outline_read(Arena *arena, const char *text);

/* The branch that the character at PLACE, in the outline's text, belongs to. */
Branch *outline_branch_at(const Outline *outline, const char *place);

/* The function or macro that holds USE, or NULL. */
static inline const Entity *outline_carrier(const Outline *outline, const Use *use)
{
    return use->carrier ? &outline->entities.at[use->carrier - 1] : NULL;
}
