/*
 * Scopes and entities. Each identifier has a slot that points to its innermost declaration, so a
 * lookup is one load. Closing a scope restores the declarations that it shadowed.
 */
#include "source/parser/internal.h"

Scope scope_here(const Parser *p)
{
    return (Scope){p->last_declaration, p->protected_scope, p->depth, p->nesting};
}

Scope scope_open(Parser *p)
{
    const Scope outer = scope_here(p);
    enter_nesting(p);
    p->depth++;
    return outer;
}

static Declaration **place_of(NameSlot *slot, NameKind kind)
{
    return kind == NAME_TAG ? &slot->tag : &slot->ordinary;
}

void scope_close(Parser *p, Scope outer)
{
    Declaration *each = p->last_declaration;
    for (; each != outer.last && each->depth > outer.depth; each = each->previous)
        *place_of(&p->names[each->name], each->kind) = each->hidden;
    p->last_declaration = each;
    p->protected_scope = outer.protected_scope;
    p->depth = outer.depth;
    p->nesting = outer.nesting;
}

static NameSlot *slot_to_fill(Parser *p, Atom name)
{
    NameSlot *slot = &p->names[name];
    if (!slot->ordinary && !slot->tag && !slot->entity)
        vec_push(p->persistent, &p->named, name);
    return slot;
}

Declaration *scope_declare(Parser *p, Atom name, NameKind kind, const Type *type)
{
    Declaration **place = place_of(slot_to_fill(p, name), kind);
    Declaration *declaration = region_take(&p->region, sizeof *declaration);
    *declaration = (Declaration){*place,       p->last_declaration,         type,
                                 .name = name, .depth = (uint16_t)p->depth, .kind = (uint8_t)kind};
    return *place = p->last_declaration = declaration;
}

Declaration *scope_declare_once(Parser *p, Atom name, NameKind kind, const Type *type)
{
    const Declaration *earlier = *place_of(&p->names[name], kind);
    require(p, !earlier || earlier->depth != p->depth, "a name that is declared twice");
    return scope_declare(p, name, kind, type);
}

void scope_protect(Parser *p)
{
    ProtectedScope *protected_scope = region_new(&p->region, ProtectedScope);
    protected_scope->outer = p->protected_scope;
    p->protected_scope = protected_scope;
}

Entity *entity_named(Parser *p, Atom name)
{
    NameSlot *slot = slot_to_fill(p, name);
    if (!slot->entity) {
        *p->last_entity = slot->entity = region_new(&p->region, Entity);
        p->last_entity = &slot->entity->next;
        slot->entity->name = name;
    }
    return slot->entity;
}

void entity_use(Parser *p, Entity *entity)
{
    if (p->unevaluated || !p->user)
        return;
    Token place = p->token[-1];
    place.atom = entity->name;
    place.flags = (place.flags & TOKEN_CONDITIONS) | (p->uncertain ? TOKEN_IN_UNKNOWN_BRANCH : 0);
    if (entity->last_user == p->user && entity->last_use_conditions == place.flags)
        return;
    EntityUse *use = region_take(&p->region, sizeof *use);
    *use = (EntityUse){p->user->uses, entity, place};
    p->user->uses = use;
    entity->last_user = p->user;
    entity->last_use_conditions = place.flags;
}

void entity_use_names(Parser *p, const char *names)
{
    for (size_t length; *names && !p->is_unconfigured; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        entity_use(p, entity_named(p, parser_atom(p, names, length)));
    }
}

void give_up_if_emitted(Parser *p, const char *reason)
{
    if (!p->user || p->unevaluated)
        return;
    p->user->give_up_reason = reason;
    p->user->place = p->token;
}
