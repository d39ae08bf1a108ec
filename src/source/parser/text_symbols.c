/*
 * Builds the approximate symbols of a unit from its entities, in unconfigured mode. The definitions
 * are the union over all configurations. A reference is certain only if every use on some chain
 * from a definition to that reference is certain.
 */
#include "source/parser/internal.h"

typedef VEC(EntityUse) EntityUses;

static void add_definition(const Parser *p, TextSymbols *symbols, Atom name)
{
    const char *text = atom_text(name);
    vec_push(p->arena, &symbols->definitions,
             (TextDefinition){atom_intern(text, strcspn(text, "@")), FORM_PLAIN});
}

static void add_definitions(const Parser *p, TextSymbols *symbols)
{
    for (const Entity *entity = p->entities; entity; entity = entity->next) {
        if (!entity->may_be_external && (entity->is_internal || !has_definition(entity)))
            continue;
        add_definition(p, symbols, entity->name);
        if (entity->label)
            add_definition(p, symbols, entity->label);
        if (entity->version)
            add_definition(p, symbols, entity->version);
    }
    for (const DeferredDirective *directive = p->directives; directive;
         directive = directive->next) {
        if (directive->target)
            add_definition(p, symbols, directive->name);
        else if (p->names[directive->name].entity)
            p->names[directive->name].entity->attributes |= ATTRIBUTE_WEAK;
    }
}

/*
 * Adds the entities of USES to REACHED. FROM has the conditions under which their user was reached,
 * and the file that shared uses belong to.
 */
static void follow(Parser *p, EntityUses *reached, const EntityUse *uses, Token from,
                   bool is_certain)
{
    for (const EntityUse *use = uses; use; use = use->next) {
        EntityUse to = {.entity = use->entity ? use->entity : entity_named(p, use->place.atom),
                        use->place};
        to.place.flags |= from.flags;
        to.place.file = use->entity ? to.place.file : from.file;
        if (to.entity->is_reached || (is_certain && to.place.flags & TOKEN_IS_UNCERTAIN))
            continue;
        to.entity->is_reached = true;
        vec_push(p->arena, reached, to);
    }
}

/* Follows uses transitively. With IS_CERTAIN, follows only those that are certain. */
static void follow_uses(Parser *p, EntityUses *reached, bool is_certain)
{
    for (size_t i = 0; i < reached->len; i++) {
        EntityUse from = reached->at[i];
        follow(p, reached, from.entity->uses, from.place, is_certain);
        for (const SharedUses *shared = from.entity->shared_uses; shared; shared = shared->next) {
            from.place.file = shared->file;
            follow(p, reached, shared->uses, from.place, is_certain);
        }
    }
}

TextSymbols build_text_symbols(Parser *p)
{
    TextSymbols symbols = {.unread = p->unread};
    EntityUses reached = {0};
    add_definitions(p, &symbols);
    for (Entity *entity = p->entities; entity; entity = entity->next) {
        entity->is_reached = !entity->is_internal && entity_is_emitted(p, entity);
        if (entity->is_reached)
            vec_push(p->arena, &reached, (EntityUse){.entity = entity});
    }
    follow_uses(p, &reached, true);
    follow_uses(p, &reached, false);
    vec_each (each, &reached) {
        const Entity *entity = each->entity;
        if (!has_definition(entity) && !entity->is_internal &&
            !(entity->attributes & ATTRIBUTE_WEAK) &&
            (!entity->type || entity->is_declared_in_tree))
            vec_push(p->arena, &symbols.references,
                     (TextReference){symbol_name(entity), each->place, entity->is_declared_in_tree,
                                     FORM_PLAIN});
    }
    return symbols;
}
