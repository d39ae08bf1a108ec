/*
 * Merges each declaration of a name with linkage into its Entity, and checks that it agrees with
 * the earlier declarations.
 */
#include "source/parser/internal.h"

static void check_specifiers(Parser *p, const Specifiers *specifiers, const Declarator *declarator)
{
    const Atom storage = specifiers->storage;
    const Type *type = declarator->type;
    const char *name = token_text(declarator->name);
    require(p,
            storage != KEYWORD_AUTO && storage != KEYWORD_REGISTER &&
                (storage != KEYWORD_STATIC || !p->depth) &&
                (type->kind != TYPE_FUNCTION || !specifiers->is_thread_local) &&
                (!p->depth || !specifiers->is_inline),
            "a storage class where none can be");
    require(p,
            !(declarator->attributes.flags &
              (specifiers->is_thread_local ? ATTRIBUTE_COMMON : ATTRIBUTE_TLS_MODEL)) &&
                (type->base->kind == TYPE_POINTER ||
                 !(declarator->attributes.flags & ATTRIBUTE_RETURNS_POINTER)),
            "an attribute in a place where it does not apply");
    require(p,
            name[0] != '_' || name[1] != '_' ||
                !(str_starts(name, "__builtin_") || str_starts(name, "__sync_") ||
                  str_starts(name, "__atomic_") || str_starts(name, "__c11_")) ||
                p->unit->files.at[declarator->name->file].is_system,
            "a declaration of a built-in function");
}

static bool is_argument_vector(const Type *type)
{
    return type->kind == TYPE_POINTER && type->base->kind == TYPE_POINTER &&
           type->base->base->kind == TYPE_CHAR &&
           !((type->base->qualifiers | type->base->base->qualifiers) & ~QUALIFIER_CONST);
}

/* clang rejects a main() whose signature is not one of the usual ones. */
static void check_main(Parser *p, const Specifiers *specifiers, const Type *type)
{
    bool is_usual = type->kind == TYPE_FUNCTION && type->base->kind == TYPE_INT &&
                    type->length <= 3 && !specifiers->is_inline &&
                    specifiers->storage != KEYWORD_STATIC;
    for (size_t i = 0; is_usual && i < type->length; i++)
        is_usual = i ? is_argument_vector(type->parameters[i].type)
                     : type->parameters[i].type->kind == TYPE_INT;
    require(p, is_usual, "an unusual main()");
}

static void check_agreement(Parser *p, const Entity *entity, const Specifiers *specifiers,
                            const Type *type)
{
    const Declaration *visible = p->names[entity->name].ordinary;
    const bool is_static = specifiers->storage == KEYWORD_STATIC;
    const bool inherits_linkage =
        (specifiers->storage == KEYWORD_EXTERN || (type->kind == TYPE_FUNCTION && !is_static)) &&
        visible && visible->kind == NAME_ENTITY;
    require(p, types_are_compatible(entity->type, type), "conflicting declarations");
    require(p, inherits_linkage || is_static == entity->is_internal,
            "a name that is both static and not");
    require(p, entity->is_thread_local == specifiers->is_thread_local, "conflicting declarations");
}

static void set_visibility(Parser *p, Entity *entity, const Attributes *attributes)
{
    const bool is_given = attributes->flags & ATTRIBUTE_VISIBILITY;
    const Visibility visibility =
        is_given ? attributes->visibility : p->visibility.values[p->visibility.depth];
    if (!is_given && (!p->visibility.depth || entity->has_visibility))
        return;
    require(p, !entity->has_visibility || entity->visibility == visibility,
            "two visibilities for one name");
    require(p, entity->has_visibility || !entity->is_defined, "an attribute after the definition");
    entity->has_visibility = true;
    entity->visibility = visibility;
}

static void add_attributes(Parser *p, Entity *entity, const Attributes *attributes, Atom label)
{
    enum { OF_SYMBOL = ATTRIBUTE_WEAK | ATTRIBUTE_USED | ATTRIBUTE_GNU_INLINE };
    require(p, !(attributes->flags & ~entity->attributes & OF_SYMBOL) || !entity->is_defined,
            "an attribute after the definition");
    require(p, !(attributes->flags & ATTRIBUTE_WEAK) || !entity->is_internal,
            "a weak name that is static");
    require(p,
            !label || label == entity->label ||
                (!entity->label && !entity->last_user && !entity->is_defined),
            "an assembler name that comes too late");
    require(p, !attributes->version || !entity->version, "an attribute that is given twice");
    set_visibility(p, entity, attributes);
    entity->attributes |= attributes->flags;
    entity->label = label ? label : entity->label;
    entity->version = attributes->version ? attributes->version : entity->version;
    entity->alias = attributes->alias ? attributes->alias : entity->alias;
}

static void note_inline(Entity *entity, const Specifiers *specifiers, bool is_definition)
{
    const bool is_extern = specifiers->storage == KEYWORD_EXTERN;
    entity->has_external_declaration |= is_extern || !specifiers->is_inline;
    entity->has_plain_inline_declaration |= !is_extern && specifiers->is_inline;
    entity->is_inline |= specifiers->is_inline;
    if (is_definition)
        entity->is_extern_inline = is_extern && specifiers->is_inline;
}

static void bind(Parser *p, Entity *entity, const Type *type)
{
    Declaration *visible = p->names[entity->name].ordinary;
    const bool is_same = visible && visible->kind == NAME_ENTITY;
    if (is_same)
        type = type_composite(visible->type, type);
    if (!is_same || visible->depth != p->depth)
        visible = scope_declare_once(p, entity->name, NAME_ENTITY, type);
    visible->type = type;
    visible->entity = entity;
    visible->is_thread_local = entity->is_thread_local;
}

Entity *declare_entity(Parser *p, const Specifiers *specifiers, const Declarator *declarator,
                       Atom label, bool is_definition)
{
    const Attributes *attributes = &declarator->attributes;
    const Type *type = declarator->type;
    const bool is_function = type->kind == TYPE_FUNCTION;
    Entity *entity = entity_named(p, declarator->name->atom);
    if (p->is_summarizing)
        vec_push(p->persistent, &p->summary,
                 (SummaryEntry){entity->name, label, attributes->alias, attributes->version,
                                entity->uses, (uint16_t)attributes->flags, NAME_ENTITY,
                                (uint8_t)specifiers->storage, is_function, is_definition,
                                specifiers->is_inline, specifiers->is_uncertain});
    if (!p->is_unconfigured)
        check_specifiers(p, specifiers, declarator);
    if (entity->name == WORD_MAIN)
        check_main(p, specifiers, type);
    if (entity->type) {
        check_agreement(p, entity, specifiers, type);
        entity->may_be_external |= entity->is_internal && is_definition &&
                                   specifiers->storage != KEYWORD_STATIC && entity->is_defined;
    } else {
        entity->is_internal = specifiers->storage == KEYWORD_STATIC;
        entity->is_thread_local = specifiers->is_thread_local;
    }
    entity->type = entity->type ? type_composite(entity->type, type) : type;
    add_attributes(p, entity, attributes, label);
    const bool is_tentative =
        !is_function && !is_definition && specifiers->storage != KEYWORD_EXTERN;
    require(p,
            !attributes->alias ||
                (!is_definition && !is_tentative && !entity->is_tentative && !p->depth),
            "an unusual alias");
    require(p, !entity->is_defined || (!is_definition && !attributes->alias),
            "a name that is defined twice");
    require(p, !entity->is_thread_local || !entity->is_tentative, "a name that is defined twice");
    require(p, specifiers->is_inline || !(attributes->flags & ATTRIBUTE_GNU_INLINE),
            "an attribute in a place where it does not apply");
    require(p, !specifiers->is_inline || !entity->is_defined || entity->is_inline,
            "inline after the definition");
    entity->may_be_external |= specifiers->is_uncertain && (is_definition || !is_function);
    entity->is_declared_in_tree |= !p->unit->files.at[declarator->name->file].is_system;
    entity->is_defined |= is_definition || attributes->alias;
    entity->is_tentative = (entity->is_tentative || is_tentative) && !entity->is_defined;
    if (is_function && !p->depth)
        note_inline(entity, specifiers, is_definition);
    entity->place = entity->give_up_reason || p->is_unconfigured ? entity->place : declarator->name;
    bind(p, entity, type);
    return entity;
}
