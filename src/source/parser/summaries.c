/*
 * With unknown macros nothing is checked, so all that is left of a header's passage is what it
 * declares, and which names its functions use. That is kept with the passage. Later units take it
 * from there, and do not parse those tokens.
 */
#include "source/parser/internal.h"

typedef VEC(Declared) Summary;

static const Type unknown_function = {basic_types, .kind = TYPE_FUNCTION};

static void repeat_entity(Parser *p, const Declared *declared, const Token *first)
{
    const Token name = {declared->name, .file = first->file};
    Specifiers specifiers = {.storage = declared->storage,
                             .is_inline = declared->is_inline,
                             .is_uncertain = declared->is_uncertain};
    const Declarator declarator = {
        &name, declared->is_function ? &unknown_function : basic_type(TYPE_UNKNOWN),
        .attributes = {declared->attributes, .alias = declared->alias, declared->version}};
    Entity *entity =
        declare_entity(p, &specifiers, &declarator, declared->label, declared->is_definition);
    if (declared->uses) {
        SharedUses *shared = region_take(&p->region, sizeof *shared);
        *shared = (SharedUses){entity->shared_uses, declared->uses, first->file};
        entity->shared_uses = shared;
    }
}

static void repeat(Parser *p, const Summary *summary)
{
    vec_each (declared, summary) {
        if (declared->kind == NAME_ENTITY)
            repeat_entity(p, declared, p->token);
        else
            scope_declare(
                p, declared->name, declared->kind,
                declared->is_function
                    ? &unknown_function
                    : basic_type(declared->kind == NAME_CONSTANT ? TYPE_INT : TYPE_UNKNOWN));
    }
}

/* The uses that ENTITY has had added since it had those of EARLIER. */
static const EntityUse *copy_uses(Arena *arena, const Entity *entity, const EntityUse *earlier)
{
    size_t count = 0;
    for (const EntityUse *use = entity->uses; use != earlier; use = use->next)
        count++;
    EntityUse *copies = count ? arena_array(arena, EntityUse, count) : NULL, *copy = copies;
    for (const EntityUse *use = entity->uses; use != earlier; use = use->next, copy++)
        *copy = (EntityUse){use->next == earlier ? NULL : copy + 1, .place = use->place};
    return copies;
}

static const Summary *summarize(Parser *p, const Declaration *before)
{
    Arena *arena = p->unit->shared_arena;
    Summary *summary = arena_new(arena, Summary);
    vec_each (declared, &p->declared)
        declared->uses = declared->is_definition
                             ? copy_uses(arena, p->names[declared->name].entity, declared->uses)
                             : NULL;
    for (const Declaration *each = p->last_declaration; each != before; each = each->previous)
        if (each->kind == NAME_TYPEDEF || each->kind == NAME_CONSTANT)
            vec_push(p->lasting, &p->declared,
                     (Declared){each->name, .kind = each->kind,
                                .is_function = each->type->kind == TYPE_FUNCTION});
    *summary = (Summary){p->declared.at, .len = p->declared.len};
    vec_move(arena, summary);
    return summary;
}

void read_passage(Parser *p, const PassageUse *use)
{
    const Token *end = p->token + use->passage->tokens.len;
    const Summary *summary = use->passage->summary;
    if (summary) {
        repeat(p, summary);
        move_to(p, end);
        return;
    }
    const Declaration *before = p->last_declaration;
    const LateDirective *directives = p->directives;
    p->declared.len = 0;
    p->is_summarizing = true;
    while (p->token < end) {
        if (p->token + 1 == end && p->class == TOKEN_IDENTIFIER) /* such as END_C_DECLS */
            advance(p);
        else
            read_or_pass_over(p, read_external_declaration);
    }
    p->is_summarizing = false;
    if (p->token == end && p->directives == directives)
        use->passage->summary = summarize(p, before);
}
