/*
 * Builds the symbol table of the object from the unit's entities. Every definition is emitted,
 * except that an inline function counts only if emitted code uses it. Every name in emitted code is
 * a reference, whether or not the optimizer would keep it.
 */
#include "source/parser/internal.h"

#include "base/map.h"

/* Whether ENTITY's definition is only for inlining, so a call may still need an external one. */
static bool is_inline_only(const Parser *p, const Entity *entity)
{
    if (entity->is_internal || !entity->is_inline || entity->alias)
        return false;
    return p->dialect->has_gnu89_inline || entity->attributes & ATTRIBUTE_GNU_INLINE
               ? entity->is_extern_inline && !entity->has_plain_inline_declaration
               : !entity->has_external_declaration;
}

bool entity_is_emitted(const Parser *p, const Entity *entity)
{
    return has_definition(entity) && !is_inline_only(p, entity);
}

/* Returns the target of an alias or a symbol version, which the unit must define. */
static Entity *target_named(Parser *p, Atom name)
{
    Entity *target = p->names[name].entity;
    if (!target || !entity_is_emitted(p, target) || target->label || target->is_tentative ||
        target->is_thread_local)
        parser_give_up(p, "an alias of what the unit does not define");
    return target;
}

/* For clang, `#pragma weak A = B` declares a second A, which makes each use of A ambiguous. */
static void make_weak(Parser *p, const DeferredDirective *directive)
{
    Entity *entity = entity_named(p, directive->name);
    require(p, !entity->is_internal && !entity->label, "a weak name that is static");
    require(p, !is_typedef_name(p, &(Token){.atom = directive->name}),
            "a weak name that is a type");
    require(p, !directive->target || !entity->has_pragma_alias, "a name that is defined twice");
    require(p, !directive->target || !entity->is_in_expression || is_gcc(p),
            "a use of a name that a pragma declares");
    entity->has_pragma_alias |= directive->target != ATOM_NONE;
    entity->attributes |= ATTRIBUTE_WEAK;
    if (!directive->target || entity->alias == directive->target)
        return;
    const Entity *target = target_named(p, directive->target);
    require(p, !has_definition(entity), "a name that is defined twice");
    entity->alias = directive->target;
    entity->is_defined = true;
    entity->type = entity->type ? entity->type : target->type;
}

typedef VEC(Entity *) Entities;

static void reach(Parser *p, Entities *reached, Entity *entity)
{
    if (!entity->is_reached)
        vec_push(p->arena, reached, entity);
    entity->is_reached = true;
}

static void check_reached(Parser *p, const Entity *entity)
{
    p->token = entity->place ? entity->place : p->token;
    if (entity->give_up_reason)
        parser_give_up(p, entity->give_up_reason);
    require(p, !(entity->attributes & ATTRIBUTE_NEEDS_COMPILER),
            "an attribute that only the compiler can check");
    require(p,
            has_definition(entity) ||
                !(entity->is_internal || entity->attributes & ATTRIBUTE_ALWAYS_INLINE),
            "a static or inline function that is never defined");
    require(p, is_gcc(p) || !(entity->attributes & ATTRIBUTE_WEAK) || !entity->is_inline,
            "a weak function that is inline");
    require(p, !entity->is_tentative || type_is_complete(entity->type),
            "a variable of incomplete type");
    require(p, !entity->is_tentative || type_size(entity->type) <= OBJECT_SIZE_LIMIT,
            "an object that is larger than the limit");
    if (!entity->alias)
        return;
    const Entity *target = target_named(p, entity->alias);
    require(p,
            !target->alias &&
                (entity->type->kind == TYPE_FUNCTION) == (target->type->kind == TYPE_FUNCTION),
            "an unusual alias");
}

static Entities reach_all(Parser *p)
{
    Entities reached = {0};
    Entity *compiler = region_new(&p->region, Entity);
    for (Entity *entity = p->entities; entity; entity = entity->next)
        if (entity_is_emitted(p, entity) &&
            (!entity->is_internal || !entity->is_inline || entity->attributes & ATTRIBUTE_USED))
            reach(p, &reached, entity);
    p->user = compiler;
    if (reached.len)
        use_compiler_helpers(p);
    for (size_t i = 0; i < reached.len; i++) {
        const Entity *entity = reached.at[i];
        check_reached(p, entity);
        if (entity->alias)
            reach(p, &reached, target_named(p, entity->alias));
        for (const EntityUse *use = entity->uses; use; use = use->next)
            reach(p, &reached, use->entity);
        if (!entity->is_internal)
            use_substitutes_of(p, entity->name);
    }
    for (const EntityUse *use = compiler->uses; use; use = use->next)
        if (!use->entity->is_internal)
            reach(p, &reached, use->entity);
    return reached;
}

static Symbol symbol_of(const Parser *p, const Entity *entity)
{
    const bool is_defined = entity_is_emitted(p, entity),
               is_weak = entity->attributes & ATTRIBUTE_WEAK;
    const bool may_be_common =
        entity->attributes & ATTRIBUTE_COMMON ||
        (p->dialect->has_common_symbols && !(entity->attributes & ATTRIBUTE_NOT_COMMON));
    return (Symbol){atom_text(symbol_name(entity)),
                    .binding = entity->is_internal ? BINDING_LOCAL
                               : is_weak           ? BINDING_WEAK
                                                   : BINDING_GLOBAL,
                    .visibility = entity->has_visibility                    ? entity->visibility
                                  : is_defined && p->dialect->hides_symbols ? VISIBILITY_HIDDEN
                                                                            : VISIBILITY_DEFAULT,
                    .is_defined = is_defined,
                    .is_common = entity->is_tentative && may_be_common && !entity->is_internal &&
                                 !is_weak && !entity->is_thread_local,
                    .is_function = !entity->type || entity->type->kind == TYPE_FUNCTION,
                    .is_thread_local = entity->is_thread_local};
}

/* NAME is "function@VERSION" or "function@@VERSION". */
static void add_version(Parser *p, Symbols *symbols, Atom name, Atom target_name)
{
    const Entity *target = target_named(p, target_name);
    const char *text = atom_text(name), *mark = strchr(text, '@');
    require(p,
            mark && mark > text && !target->is_internal &&
                !name_matches(text, "*[!A-Za-z0-9_.@]* *@@@* *@ *@[!@]*@*"),
            "an unusual symbol version");
    Symbol symbol = symbol_of(p, target);
    symbol.name = str_slice(p->arena, text, strcspn(text, "@"));
    symbol.version = strrchr(text, '@') + 1;
    symbol.is_old_version = !strstr(text, "@@");
    vec_push(p->arena, symbols, symbol);
}

/*
 * Adds the definitions, and then the references. asm labels can give two entities the same symbol,
 * and then a definition, even a static one, satisfies the other entity's references.
 */
static void add_symbols(Parser *p, Symbols *symbols, const Entities *reached)
{
    Map seen = {0};
    for (int pass = 0; pass < 2; pass++) {
        vec_each (each, reached) {
            const Entity *entity = *each, *same_name = p->names[symbol_name(entity)].entity;
            if (entity_is_emitted(p, entity) == pass)
                continue;
            const bool may_repeat = entity->label || (same_name && same_name->is_label);
            const bool is_new =
                !may_repeat || map_add(p->arena, &seen, atom_text(symbol_name(entity)));
            require(p, is_new || pass, "a name that is defined twice");
            if (is_new)
                vec_push(p->arena, symbols, symbol_of(p, entity));
            if (entity->version)
                add_version(p, symbols, entity->version, entity->name);
        }
    }
}

Symbols build_symbol_table(Parser *p)
{
    Symbols symbols = {0};
    for (const DeferredDirective *directive = p->directives; directive; directive = directive->next)
        if (directive->kind == DIRECTIVE_WEAK)
            make_weak(p, directive);
    const Entities reached = reach_all(p);
    vec_each (entity, &reached)
        if ((*entity)->label && p->names[(*entity)->label].entity)
            p->names[(*entity)->label].entity->is_label = true;
    add_symbols(p, &symbols, &reached);
    for (const DeferredDirective *directive = p->directives; directive; directive = directive->next)
        if (directive->kind == DIRECTIVE_VERSION)
            add_version(p, &symbols, directive->name, directive->target);
    return symbols;
}
