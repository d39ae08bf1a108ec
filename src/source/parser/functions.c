/* Reads a function definition: its parameters, in prototype or K&R style, and its body. */
#include "source/parser/internal.h"

static void read_old_parameter(Parser *p, const Specifiers *specifiers, Parameter *parameters,
                               size_t count)
{
    Declarator declarator;
    read_declarator(p, specifiers, DECLARATOR_NAMED, &declarator);
    read_gnu_attributes(p, &declarator.attributes);
    Parameter *parameter = parameters;
    while (parameter < parameters + count && parameter->name != declarator.name->atom)
        parameter++;
    if (parameter == parameters + count || parameter->type->kind || declarator.has_identifier_list)
        parser_give_up(p, "a declaration of a name that is not a parameter");
    parameter->type = adjust_parameter_type(
        p, apply_attributes(p, &declarator.attributes, ON_PARAMETER, declarator.type));
    parameter->is_register = specifiers->storage != ATOM_NONE;
}

/* Reads the K&R declarations between f(a, b) and the body, and returns the function's type. */
static const Type *read_old_parameters(Parser *p, const Type *written)
{
    Type *function = type_copy(&p->region, written);
    Parameter *parameters =
        region_copy(&p->region, written->parameters, written->length * sizeof *parameters);
    const Scope outer = scope_open(p);
    function->parameters = parameters;
    require(p, p->class != KEYWORD_ATTRIBUTE, "a syntax error");
    while (p->class != '{') {
        Specifiers specifiers;
        read_parameter_specifiers(p, &specifiers);
        do
            read_old_parameter(p, &specifiers, parameters, function->length);
        while (accept_token(p, ','));
        expect(p, ';');
    }
    scope_close(p, outer);
    for (size_t i = 0; i < function->length; i++)
        require(p, parameters[i].type->kind, "an unknown type, or none");
    return function;
}

/*
 * Returns the type to declare for a K&R definition. Compilers also accept an earlier prototype that
 * has the definition's parameter types without the default promotions.
 */
static const Type *as_declared(Parser *p, Atom name, const Type *function)
{
    const Entity *earlier = p->names[name].entity;
    Type *prototype = type_copy(&p->region, function);
    prototype->has_prototype = true;
    return earlier && earlier->type && earlier->type->has_prototype &&
                   types_match(earlier->type, prototype)
               ? prototype
               : function;
}

static void declare_parameters(Parser *p, const Type *function)
{
    for (size_t i = 0; i < function->length; i++) {
        const Parameter *parameter = &function->parameters[i];
        require(p, type_is_complete(parameter->type), "a variable of incomplete type");
        require(p, parameter->name || compiler_is_since(p, 11, 11), "a parameter without a name");
        if (parameter->name)
            scope_declare(p, parameter->name,
                          parameter->is_register ? NAME_REGISTER : NAME_AUTOMATIC, parameter->type);
    }
}

/*
 * Whether ENTITY is a wrapper in a header such as <immintrin.h>. Those call thousands of built-in
 * functions, each with its own rules, so their bodies are skipped.
 */
static bool is_intrinsic(const Parser *p, const Entity *entity)
{
    const IncludedFile *file = &p->unit->files.at[p->token->file];
    return file->is_system && entity->is_inline &&
           name_matches(file->name, "*intrin*.h *mm3dnow.h");
}

static void read_body(Parser *p, Entity *entity, const Type *function)
{
    const Scope outer = scope_open(p);
    p->user = entity;
    p->function = (FunctionBody){.type = function};
    declare_parameters(p, function);
    expect(p, '{');
    read_block_items(p);
    check_jumps(p);
    p->function = (FunctionBody){0};
    p->user = NULL;
    scope_close(p, outer);
}

void read_function_definition(Parser *p, const Specifiers *specifiers, Declarator *declarator)
{
    static const Parameter no_parameters[1];
    const Type *function = declarator->function;
    require(p, specifiers->storage != KEYWORD_TYPEDEF && !specifiers->alignas,
            "a storage class where none can be");
    require(p, !declarator->has_unspecified_length && !function->is_variably_modified,
            "[*] in a definition");
    require(p,
            type_is_complete(function->base) ||
                (function->base->kind == TYPE_VOID && !function->base->qualifiers),
            "a function that returns an incomplete type");
    if (declarator->has_identifier_list) {
        function = read_old_parameters(p, function);
    } else if (!function->has_prototype) {
        Type *empty = type_copy(&p->region, function);
        empty->parameters = no_parameters;
        function = empty;
    }
    declarator->type =
        function->has_prototype ? function : as_declared(p, declarator->name->atom, function);
    declarator->type = apply_attributes(p, &declarator->attributes, ON_FUNCTION, declarator->type);
    Entity *entity = declare_entity(p, specifiers, declarator, ATOM_NONE, true);
    if (is_intrinsic(p, entity)) {
        entity->give_up_reason = "an intrinsic function";
        skip_brackets(p);
    } else {
        read_body(p, entity, function);
    }
}
