/*
 * Reads declarators. A declarator is first read into a list of pointer, array and function types,
 * ordered from the name outwards. Those types then get their base types, from the last to the
 * first.
 */
#include "source/parser/internal.h"

enum { DERIVATION_LIMIT = 16, PARAMETER_LIMIT = 1024 };

typedef struct {
    Declarator *declarator;
    DeclaratorKind kind;
    Type *derived[DERIVATION_LIMIT];
    size_t count;
} DeclaratorReader;

static Type *add_derivation(Parser *p, DeclaratorReader *reader, TypeKind kind)
{
    if (reader->count == DERIVATION_LIMIT)
        parser_give_up(p, "a longer declarator than the limit");
    return reader->derived[reader->count++] =
               type_derived(&p->region, kind, basic_type(TYPE_UNKNOWN));
}

static unsigned read_qualifiers(Parser *p, Attributes *attributes)
{
    unsigned qualifiers = 0;
    for (;;) {
        if (p->class == KEYWORD_ATTRIBUTE && attributes)
            read_gnu_attributes(p, attributes);
        else if (p->is_unconfigured && p->class == TOKEN_IDENTIFIER &&
                 next_class(p) == TOKEN_IDENTIFIER && !token_is_upper_case(p->token + 1) &&
                 attributes)
            advance(p); /* an unknown macro, such as one for restrict */
        else if (qualifier_of(p->class))
            qualifiers |= qualifier_of(class_of(p, advance(p)));
        else
            return qualifiers;
    }
}

/* The length of a variable-length array is evaluated even inside sizeof. */
static void read_array_length(Parser *p, Type *array)
{
    const unsigned unevaluated = p->unevaluated;
    Entity *user = p->user, *no_user = region_new(&p->region, Entity);
    p->unevaluated = 0;
    p->user = user ? user : no_user;
    const Operand length = read_value(p);
    p->unevaluated = unevaluated;
    p->user = user;
    require(p, !no_user->uses, "a length that is not constant, outside a block");
    require(p, type_is_integer(length.type) && length.constness != CONSTANT_OPAQUE,
            "an unusual length of an array");
    array->has_length = true;
    array->has_variable_length =
        length.constness != CONSTANT_KNOWN || (length.is_folded && p->function.type);
    array->length = length.constness == CONSTANT_KNOWN ? length.value : 1;
    require(p, array->length <= UINT32_MAX, "an array of negative length, or past the limit");
    if (array->has_variable_length)
        require_unless_forbidden(p, FORBID_VARIABLE_LENGTH);
}

static void read_array_suffix(Parser *p, DeclaratorReader *reader)
{
    const bool is_parameter = reader->kind == DECLARATOR_OF_PARAMETER && !reader->count;
    Type *array = add_derivation(p, reader, TYPE_ARRAY);
    bool is_static = accept_token(p, KEYWORD_STATIC);
    const unsigned qualifiers = read_qualifiers(p, NULL);
    is_static = is_static || accept_token(p, KEYWORD_STATIC);
    require(p, is_parameter || (!is_static && !qualifiers),
            "a qualifier in the brackets of an array");
    require(p, !(qualifiers & QUALIFIER_ATOMIC), "_Atomic on an array or an incomplete type");
    array->qualifiers = (uint8_t)qualifiers;
    if (p->class == '*' && next_class(p) == ']' && reader->kind == DECLARATOR_OF_PARAMETER &&
        !is_static) {
        advance(p);
        array->has_length = array->has_variable_length = true;
        reader->declarator->has_unspecified_length = true;
    } else if (p->class != ']' || is_static) {
        read_array_length(p, array);
    }
    expect(p, ']');
}

const Type *adjust_parameter_type(Parser *p, const Type *type)
{
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_FUNCTION)
        return type;
    Type *pointer =
        type_derived(&p->region, TYPE_POINTER, type->kind == TYPE_ARRAY ? type->base : type);
    pointer->qualifiers = type->qualifiers;
    return pointer;
}

static Parameter read_parameter(Parser *p, Declarator *function)
{
    Specifiers specifiers;
    Declarator declarator;
    read_parameter_specifiers(p, &specifiers);
    read_declarator(p, &specifiers, DECLARATOR_OF_PARAMETER, &declarator);
    read_gnu_attributes(p, &declarator.attributes);
    function->has_unspecified_length |= declarator.has_unspecified_length;
    const Type *type = adjust_parameter_type(
        p, apply_attributes(p, &declarator.attributes, ON_PARAMETER, declarator.type));
    const Parameter parameter = {type, declarator.name ? declarator.name->atom : ATOM_NONE,
                                 specifiers.storage != ATOM_NONE};
    if (parameter.name)
        scope_declare_once(p, parameter.name, NAME_AUTOMATIC, type);
    return parameter;
}

static void add_parameter(Parser *p, Type *function, Parameter parameter)
{
    if (++function->length > PARAMETER_LIMIT)
        parser_give_up(p, "more parameters than the limit");
    vec_push(p->persistent, &p->parameters, parameter);
}

static void read_prototype(Parser *p, Declarator *declarator, Type *function)
{
    function->has_prototype = true;
    do {
        if (p->class == PUNCT_ELLIPSIS &&
            (function->length || p->dialect->standard >= STANDARD_C23)) {
            function->is_variadic = advance(p);
            return;
        }
        const Parameter parameter = read_parameter(p, declarator);
        if (parameter.type->kind == TYPE_VOID) {
            require(p,
                    !function->length && !parameter.name && !parameter.type->qualifiers &&
                        !parameter.is_register,
                    "a parameter of type void");
            return;
        }
        add_parameter(p, function, parameter);
    } while (accept_token(p, ','));
}

static void read_identifier_list(Parser *p, DeclaratorReader *reader, Type *function)
{
    if (reader->count > 1 || reader->kind != DECLARATOR_NAMED ||
        p->dialect->standard >= STANDARD_C23)
        parser_give_up(p, "an unknown type, or none");
    reader->declarator->has_identifier_list = true;
    do {
        const Atom name = expect(p, TOKEN_IDENTIFIER)->atom;
        scope_declare_once(p, name, NAME_AUTOMATIC, basic_type(TYPE_UNKNOWN));
        add_parameter(p, function, (Parameter){basic_type(TYPE_UNKNOWN), .name = name});
    } while (accept_token(p, ','));
}

static bool is_at_identifier_list(const Parser *p)
{
    const Token *token = p->token;
    for (; class_of(p, token) == TOKEN_IDENTIFIER && !is_typedef_name(p, token); token += 2)
        if (token[1].atom != ',')
            return token[1].atom == ')';
    return false;
}

static void read_function_suffix(Parser *p, DeclaratorReader *reader)
{
    Type *function = add_derivation(p, reader, TYPE_FUNCTION);
    const size_t first = p->parameters.len;
    const Scope outer = scope_open(p);
    if (p->class == ')')
        function->has_prototype = p->dialect->standard >= STANDARD_C23;
    else if (is_at_identifier_list(p) && (!p->is_unconfigured || reader->count == 1))
        read_identifier_list(p, reader, function);
    else
        read_prototype(p, reader->declarator, function);
    expect(p, ')');
    scope_close(p, outer);
    if (!function->has_prototype)
        require_unless_forbidden(p, FORBID_OLD_STYLE);
    if (function->length)
        function->parameters =
            region_copy(&p->region, p->parameters.at + first, function->length * sizeof(Parameter));
    p->parameters.len = first;
}

/* Whether the current "(" opens a nested declarator rather than a parameter list. */
static bool opens_inner_declarator(const Parser *p, DeclaratorKind kind)
{
    const unsigned next = next_class(p);
    return kind == DECLARATOR_NAMED || next == '*' || next == '(' || next == '[' ||
           next == KEYWORD_ATTRIBUTE ||
           (next == TOKEN_IDENTIFIER && kind != DECLARATOR_ABSTRACT &&
            !is_typedef_name(p, p->token + 1));
}

static void read_derivations(Parser *p, DeclaratorReader *reader);

static void read_direct_declarator(Parser *p, DeclaratorReader *reader)
{
    Declarator *declarator = reader->declarator;
    if (p->class == '(' && opens_inner_declarator(p, reader->kind)) {
        advance(p);
        read_gnu_attributes(p, &declarator->attributes);
        require(p, p->class != ')', "a syntax error");
        read_derivations(p, reader);
        expect(p, ')');
    } else if (reader->kind == DECLARATOR_NAMED ||
               (reader->kind == DECLARATOR_OF_PARAMETER && p->class == TOKEN_IDENTIFIER)) {
        declarator->name = expect(p, TOKEN_IDENTIFIER);
        if (p->class == '[')
            read_standard_attributes(p, &declarator->attributes);
    }
    for (;;) {
        if (accept_token(p, '('))
            read_function_suffix(p, reader);
        else if (accept_token(p, '['))
            read_array_suffix(p, reader);
        else
            return;
    }
}

static void read_derivations(Parser *p, DeclaratorReader *reader)
{
    enter_nesting(p);
    if (accept_token(p, '*')) {
        Attributes *attributes = &reader->declarator->attributes;
        const uint32_t alignment = attributes->alignment;
        const unsigned qualifiers = read_qualifiers(p, attributes);
        require(p, attributes->alignment == alignment, "an alignment inside a declarator");
        read_derivations(p, reader);
        add_derivation(p, reader, TYPE_POINTER)->qualifiers = (uint8_t)qualifiers;
    } else {
        read_direct_declarator(p, reader);
    }
    leave_nesting(p);
}

static const Type *derive(Parser *p, Type *derived, const Type *base)
{
    derived->base = base;
    derived->is_variably_modified = derived->has_variable_length || base->is_variably_modified;
    if (derived->kind == TYPE_FUNCTION) {
        require(p, base->kind != TYPE_ARRAY && base->kind != TYPE_FUNCTION,
                "a function that returns an array or a function");
    } else if (derived->kind == TYPE_ARRAY) {
        require(p, type_is_complete(base), "an array of an incomplete type");
        require(p, type_size(base) % type_alignment(base) == 0, "an array of an overaligned type");
        require(p, type_size(derived) <= UINT32_MAX, "an object that is larger than the limit");
    } else {
        require(p, !(derived->qualifiers & QUALIFIER_RESTRICT) || base->kind != TYPE_FUNCTION,
                "restrict on a type that is not a pointer to an object");
    }
    return derived;
}

void read_declarator(Parser *p, const Specifiers *specifiers, DeclaratorKind kind,
                     Declarator *declarator)
{
    DeclaratorReader reader;
    reader.declarator = declarator;
    reader.kind = kind;
    reader.count = 0;
    *declarator = (Declarator){.type = specifiers->type, .attributes = specifiers->attributes};
    read_derivations(p, &reader);
    if (reader.count && !specifiers->type)
        parser_give_up(p, "an inferred type with a pointer, array or function");
    for (size_t i = reader.count; i--;)
        declarator->type = derive(p, reader.derived[i], declarator->type);
    if (reader.count && declarator->type->kind == TYPE_FUNCTION)
        declarator->function = declarator->type;
}

const Type *read_type_name(Parser *p)
{
    Specifiers specifiers;
    Declarator declarator;
    read_type_specifiers(p, &specifiers);
    require(p, !specifiers.alignas, "an invalid _Alignas");
    read_declarator(p, &specifiers, DECLARATOR_ABSTRACT, &declarator);
    return apply_attributes(p, &declarator.attributes, ON_TYPE_NAME, declarator.type);
}
