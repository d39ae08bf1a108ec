/* Reads declarations, at file scope and in blocks. */
#include "source/parser/internal.h"

void read_static_assertion(Parser *p)
{
    expect(p, KEYWORD_STATIC_ASSERT);
    expect(p, '(');
    require(p, read_integer_constant(p).value, "a static assertion that fails");
    if (accept_token(p, ','))
        read_strings(p, NULL);
    else
        require(p, compiler_is_since(p, 9, 9), "a syntax error");
    expect(p, ')');
    expect(p, ';');
}

/* A typedef can be repeated only with the same type, which is stricter than a compatible type. */
static bool are_same_types(const Type *a, const Type *b)
{
    if (!types_are_compatible(a, b) || a->is_variably_modified || b->is_variably_modified)
        return false;
    for (; a != b && a->kind >= TYPE_POINTER; a = a->base, b = b->base)
        if (a->has_length != b->has_length || a->has_prototype != b->has_prototype)
            return false;
    return a->kind == b->kind;
}

static void declare_typedef(Parser *p, const Specifiers *specifiers, const Declarator *declarator)
{
    const Atom name = declarator->name->atom;
    const Type *type = apply_attributes(p, &declarator->attributes, ON_TYPEDEF, declarator->type);
    const Declaration *earlier = p->names[name].ordinary;
    require(p, !specifiers->is_thread_local && !specifiers->alignas,
            "a storage class where none can be");
    if (earlier && earlier->depth == p->depth)
        require(p, earlier->kind == NAME_TYPEDEF && are_same_types(earlier->type, type),
                "a name that is declared twice");
    scope_declare(p, name, NAME_TYPEDEF, type);
}

static void check_object_size(Parser *p, const Type *type, bool is_static)
{
    require(p, type_is_complete(type), "a variable of incomplete type");
    p->static_bytes += is_static ? type_size(type) : 0;
    require(p, type_size(type) <= OBJECT_SIZE_LIMIT && p->static_bytes <= OBJECT_SIZE_LIMIT,
            "an object that is larger than the limit");
}

static const Type *read_static_initializer(Parser *p, const Type *type)
{
    bool is_constant;
    type = read_initializer(p, type, &is_constant);
    require(p, is_constant, "an initializer that is not constant");
    return type;
}

static void declare_global(Parser *p, const Specifiers *specifiers, Declarator *declarator,
                           Atom label)
{
    const bool is_function = declarator->type->kind == TYPE_FUNCTION;
    const bool is_initialized = !is_function && !p->depth && accept_token(p, '=');
    declarator->type = apply_attributes(p, &declarator->attributes,
                                        is_function ? ON_FUNCTION : ON_GLOBAL, declarator->type);
    Entity *entity = declare_entity(p, specifiers, declarator, label, is_initialized);
    if (is_initialized) {
        Declaration *declaration = p->names[entity->name].ordinary;
        p->user = entity;
        entity->type = declaration->type = read_static_initializer(p, declaration->type);
        p->user = NULL;
    }
    if (is_initialized ||
        (entity->is_tentative && (entity->is_internal || type_is_complete(entity->type))))
        check_object_size(p, entity->type, true);
}

static void check_cleanup(Parser *p, const Type *function, const Type *type)
{
    const Type *parameter = function->parameters->type;
    require(p,
            function->length == 1 && parameter->kind == TYPE_POINTER &&
                (parameter->base->kind == TYPE_VOID || types_match(parameter->base, type)),
            "an attribute that names no suitable function");
}

static void declare_local(Parser *p, const Specifiers *specifiers, const Declarator *declarator)
{
    const Attributes *attributes = &declarator->attributes;
    const bool is_static = specifiers->storage == KEYWORD_STATIC;
    const NameKind kind = is_static                                 ? NAME_STATIC_LOCAL
                          : specifiers->storage == KEYWORD_REGISTER ? NAME_REGISTER
                                                                    : NAME_AUTOMATIC;
    const Type *type = apply_attributes(p, attributes, ON_LOCAL, declarator->type);
    require(p,
            is_static ? !type_has_variable_size(type) && !attributes->cleanup
                      : !specifiers->is_thread_local,
            "a storage class where none can be");
    require(p, kind != NAME_REGISTER || (!specifiers->alignas && type_is_scalar(type)),
            "an unusual register variable");
    Declaration *declaration = scope_declare_once(p, declarator->name->atom, kind, type);
    declaration->is_thread_local = specifiers->is_thread_local;
    if (accept_token(p, '=')) {
        bool is_constant;
        declaration->type =
            is_static ? read_static_initializer(p, type) : read_initializer(p, type, &is_constant);
    }
    check_object_size(p, declaration->type, is_static);
    if (attributes->cleanup) {
        check_cleanup(p, attributes->cleanup, type);
        entity_use_names(p,
                         p->dialect->has_exceptions ? "_Unwind_Resume __gcc_personality_v0" : "");
        p->function.has_cleanup = true;
        scope_protect(p);
    }
}

/* Declares a variable whose type is inferred, by __auto_type or by C23's auto. */
static void declare_inferred(Parser *p, const Specifiers *specifiers, const Declarator *declarator)
{
    const Atom name = declarator->name->atom;
    require(p, p->depth && !specifiers->storage && !specifiers->is_thread_local,
            "an unusual inferred type");
    expect(p, '=');
    const Token *first = p->token;
    const Operand initializer = read_assignment(p);
    require(p, !initializer.bit_width && p->class == ';', "an unusual inferred type");
    for (const Token *token = first; !is_gcc(p) && token < p->token; token++)
        require(p, token->atom != name, "a variable in its own initializer");
    const Type *type = apply_qualifiers(p, value_of(p, initializer).type, specifiers->qualifiers);
    require(p, !declarator->attributes.cleanup, "an unusual inferred type");
    scope_declare_once(p, name, NAME_AUTOMATIC,
                       apply_attributes(p, &declarator->attributes, ON_LOCAL, type));
    check_object_size(p, type, false);
    if (type->is_variably_modified)
        scope_protect(p);
}

static Atom read_assembly_label(Parser *p)
{
    if (!accept_token(p, KEYWORD_ASM))
        return ATOM_NONE;
    expect(p, '(');
    const char *text = read_text(p);
    expect(p, ')');
    require(p, name_matches(text, "[A-Za-z_]*") && !name_matches(text, "*[!A-Za-z0-9_]*"),
            "an unusual assembler name");
    return parser_atom(p, text, strlen(text));
}

/*
 * Reads what follows a declarator, and declares its name. Returns true for an automatic variable.
 */
static bool finish_declarator(Parser *p, const Specifiers *specifiers, Declarator *declarator)
{
    const Atom label = read_assembly_label(p), storage = specifiers->storage;
    const Type *type = declarator->type;
    read_gnu_attributes(p, &declarator->attributes);
    const bool is_function = type && type->kind == TYPE_FUNCTION && storage != KEYWORD_TYPEDEF;
    const bool has_linkage = type && storage != KEYWORD_TYPEDEF &&
                             (!p->depth || is_function || storage == KEYWORD_EXTERN);
    require(p, !declarator->has_identifier_list, "an unknown type, or none");
    require(p, is_function || (!specifiers->is_inline && !specifiers->is_noreturn),
            "inline on something that is not a function");
    if (label && !has_linkage) {
        require(p,
                storage == KEYWORD_REGISTER && type && names_general_register(atom_text(label)) &&
                    (type_is_integer(type) || type->kind == TYPE_POINTER) &&
                    type_size(type) <= sizeof(uint64_t),
                "an unusual assembler name");
        give_up_if_emitted(p, "a variable in a named register");
    }
    require(p,
            !specifiers->alignas ||
                (type && !is_function && specifiers->alignas >= type_alignment(type)),
            "an invalid _Alignas");
    if (type && type->is_variably_modified) {
        require(p, p->depth && !has_linkage, "a length that is not constant, outside a block");
        scope_protect(p);
    }
    if (!type)
        declare_inferred(p, specifiers, declarator);
    else if (storage == KEYWORD_TYPEDEF)
        declare_typedef(p, specifiers, declarator);
    else if (has_linkage)
        declare_global(p, specifiers, declarator, label);
    else
        declare_local(p, specifiers, declarator);
    return !has_linkage && storage != KEYWORD_TYPEDEF && storage != KEYWORD_STATIC;
}

static void finish_empty_declaration(Parser *p, const Specifiers *specifiers)
{
    const Attributes *attributes = &specifiers->attributes;
    require(p,
            specifiers->has_tag && !specifiers->is_inline && !specifiers->is_noreturn &&
                !specifiers->alignas && !specifiers->is_thread_local &&
                specifiers->storage != KEYWORD_AUTO && specifiers->storage != KEYWORD_REGISTER &&
                !(attributes->refused_subjects & ON_RECORD),
            "a declaration that declares nothing");
    expect(p, ';');
}

bool read_declaration(Parser *p)
{
    while (accept_token(p, KEYWORD_EXTENSION)) {
    }
    if (p->class == KEYWORD_STATIC_ASSERT) {
        read_static_assertion(p);
        return false;
    }
    Specifiers specifiers;
    Declarator declarator;
    read_specifiers(p, &specifiers);
    if (p->class == ';') {
        finish_empty_declaration(p, &specifiers);
        return false;
    }
    read_declarator(p, &specifiers, DECLARATOR_NAMED, &declarator);
    while (p->is_unconfigured && !declarator.has_identifier_list &&
           skip_unknown_attribute(p, true)) {
    }
    if (!p->depth && declarator.function &&
        (p->class == '{' || (declarator.has_identifier_list && p->class != KEYWORD_ATTRIBUTE &&
                             starts_specifiers(p, p->token)))) {
        read_function_definition(p, &specifiers, &declarator);
        return false;
    }
    bool is_automatic = finish_declarator(p, &specifiers, &declarator);
    while (accept_token(p, ',')) {
        Specifiers own = specifiers;
        read_gnu_attributes(p, &own.attributes);
        read_declarator(p, &own, DECLARATOR_NAMED, &declarator);
        is_automatic &= finish_declarator(p, &own, &declarator);
    }
    expect(p, ';');
    return is_automatic && !specifiers.has_tag_body;
}

bool is_at_declaration(const Parser *p)
{
    const Token *token = p->token;
    while (class_of(p, token) == KEYWORD_EXTENSION)
        token++;
    return (starts_specifiers(p, token) && class_of(p, token + 1) != ':') ||
           class_of(p, token) == KEYWORD_STATIC_ASSERT || is_at_standard_attributes(p);
}

void read_external_declaration(Parser *p)
{
    if (p->class == TOKEN_PRAGMA)
        read_pragma(p);
    else if (p->class == KEYWORD_ASM)
        read_assembly_definition(p);
    else if (!accept_token(p, ';'))
        read_declaration(p);
}
