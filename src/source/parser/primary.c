/* Reads primary expressions: names, literals, parentheses and _Generic. */
#include "source/parser/internal.h"

#include "source/literals.h"

#include <strings.h>

static Operand integer_operand(Parser *p, const IntegerLiteral *literal)
{
    const uint64_t value = literal->value;
    const bool may_be_unsigned = literal->is_unsigned || !literal->is_decimal;
    const bool is_int = !literal->long_count && value <= (may_be_unsigned ? UINT32_MAX : INT32_MAX);
    const TypeKind kind = is_int ? TYPE_INT : literal->long_count == 2 ? TYPE_LONG_LONG : TYPE_LONG;
    const bool is_unsigned = literal->is_unsigned || value > (is_int ? INT32_MAX : INT64_MAX);
    require(p, may_be_unsigned || !is_unsigned, "a number that is too large");
    return known_integer(kind + is_unsigned, value);
}

static Operand floating_operand(Parser *p, const char *suffix)
{
    static const struct {
        const char *suffix;
        TypeKind kind;
        bool is_gcc_only;
    } suffixes[] = {{"", TYPE_DOUBLE, false},       {"f", TYPE_FLOAT, false},
                    {"l", TYPE_LONG_DOUBLE, false}, {"f32", TYPE_FLOAT32, true},
                    {"f64", TYPE_FLOAT64, true},    {"f128", TYPE_FLOAT128, true},
                    {"f32x", TYPE_FLOAT32X, true},  {"f64x", TYPE_FLOAT64X, true}};
    const bool is_imaginary = suffix && *suffix == 'i' && strlen(suffix) <= 2;
    array_each (each, suffixes) {
        if (!suffix || strcasecmp(suffix + is_imaginary, each->suffix) != 0 ||
            strchr(suffix, 'X') || (each->is_gcc_only && !is_gcc(p)))
            continue;
        const Type *type = basic_type(each->kind);
        return (Operand){is_imaginary ? type_derived(&p->region, TYPE_COMPLEX, type) : type,
                         .constness = CONSTANT_OPAQUE};
    }
    parser_give_up(p, "an invalid number");
}

static Operand read_number(Parser *p)
{
    const Atom atom = p->token->atom;
    IntegerLiteral integer;
    const Operand operand = atom <= '9' ? known_integer(TYPE_INT, atom - '0')
                            : literal_read_integer(atom_text(atom), &integer)
                                ? integer_operand(p, &integer)
                                : floating_operand(p, literal_floating_suffix(atom_text(atom)));
    advance(p);
    return operand;
}

static const TypeKind code_units[] = {[ENCODING_PLAIN] = TYPE_CHAR,
                                      [ENCODING_UTF8] = TYPE_UNSIGNED_CHAR,
                                      [ENCODING_WIDE] = TYPE_INT,
                                      [ENCODING_UTF16] = TYPE_UNSIGNED_SHORT,
                                      [ENCODING_UTF32] = TYPE_UNSIGNED_INT};

static Operand read_character(Parser *p)
{
    Encoding encoding;
    int64_t value;
    require(p, literal_read_character(p->token, p->dialect->has_unsigned_char, &encoding, &value),
            "an unusual character constant");
    advance(p);
    return known_integer(encoding == ENCODING_PLAIN ? TYPE_INT : code_units[encoding],
                         (uint64_t)value);
}

Operand read_strings(Parser *p, const char **text)
{
    Encoding encoding = ENCODING_PLAIN;
    Buffer bytes = {0};
    uint64_t length = 0;
    do {
        TextLiteral literal;
        const bool is_read =
            literal_read_text(expect(p, TOKEN_STRING), &literal, p->arena, text ? &bytes : NULL);
        require(p,
                is_read &&
                    (!literal.encoding || (!text && (!encoding || encoding == literal.encoding))),
                "an unusual string");
        encoding = literal.encoding ? literal.encoding : encoding;
        length += literal.length;
        while (p->is_unconfigured && p->class == TOKEN_IDENTIFIER) /* such as PRIu64 */
            advance(p);
    } while (p->class == TOKEN_STRING);
    if (text) {
        *text = buffer_text(p->arena, &bytes);
        require(p, strlen(*text) == length, "an unusual string");
    }
    const bool is_char = encoding == ENCODING_UTF8 && p->dialect->standard < STANDARD_C23;
    return (Operand){
        type_array(&p->region, basic_type(is_char ? TYPE_CHAR : code_units[encoding]), length + 1),
        .constness = CONSTANT_ADDRESS, .is_lvalue = true, .is_string = true};
}

const char *read_text(Parser *p)
{
    const char *text;
    read_strings(p, &text);
    return text;
}

/*
 * Handles an undeclared name in unconfigured mode. An upper-case name is probably a constant that
 * configure defines.
 */
static Operand unknown_name(Parser *p, const Token *name)
{
    const bool is_upper_case = token_is_upper_case(name);
    if (p->class == '(')
        entity_use(p, entity_named(p, name->atom));
    while (is_upper_case && (p->class == TOKEN_STRING ||
                             (p->token[-1].kind == TOKEN_STRING && token_is_upper_case(p->token))))
        advance(p);
    return (Operand){basic_type(is_upper_case && p->class != '(' ? TYPE_INT : TYPE_UNKNOWN),
                     .constness = is_upper_case ? CONSTANT_OPAQUE : NOT_CONSTANT};
}

static Operand read_name(Parser *p)
{
    const Token *name = advance(p);
    const Declaration *declaration = p->names[name->atom].ordinary;
    Operand result;
    if (!declaration && p->class == '(' && read_builtin_call(p, name, &result))
        return result;
    if (!declaration && p->is_unconfigured)
        return unknown_name(p, name);
    if (!declaration || declaration->kind == NAME_TYPEDEF) {
        p->token = name;
        parser_give_up(p, declaration ? "a syntax error" : "an undeclared name");
    }
    const Type *type = declaration->type;
    if (declaration->kind == NAME_CONSTANT)
        return (Operand){type, declaration->value, .constness = CONSTANT_KNOWN};
    Entity *entity = declaration->kind == NAME_ENTITY ? declaration->entity : NULL;
    if (entity) {
        entity->is_in_expression = true;
        entity_use(p, entity);
    }
    if (declaration->is_thread_local && p->dialect->is_pic)
        entity_use_names(p, "__tls_get_addr");
    const bool is_static =
        (entity || declaration->kind == NAME_STATIC_LOCAL) && !declaration->is_thread_local;
    return (Operand){type, .entity = entity,
                     .constness = is_static ? CONSTANT_ADDRESS : NOT_CONSTANT,
                     .is_lvalue = type->kind != TYPE_FUNCTION,
                     .is_register = declaration->kind == NAME_REGISTER};
}

static Operand read_statement_expression(Parser *p)
{
    if (!p->function.type)
        parser_give_up(p, "a statement outside a function");
    const Scope outer = scope_open(p);
    scope_protect(p);
    advance(p);
    read_block_items(p);
    scope_close(p, outer);
    return operand_of_type(p->function.statement_value);
}

static Operand read_parenthesized(Parser *p)
{
    enter_nesting(p);
    advance(p);
    const Operand operand = p->class == '{' ? read_statement_expression(p) : read_expression(p);
    expect(p, ')');
    leave_nesting(p);
    return operand;
}

/*
 * A default that precedes the matching association is treated as evaluated, since the match is not
 * yet known. That can only add references.
 */
static Operand read_generic_selection(Parser *p)
{
    enum { ASSOCIATION_LIMIT = 64 };
    const Type *seen[ASSOCIATION_LIMIT];
    size_t count = 0;
    Operand match = {0}, fallback = {0};
    enter_nesting(p);
    advance(p);
    expect(p, '(');
    const Operand control = read_unevaluated(p, read_value);
    require(p, !control.bit_width, "_Generic on a bit-field");
    while (accept_token(p, ',')) {
        const Type *type = accept_token(p, KEYWORD_DEFAULT) ? NULL : read_type_name(p);
        if (count == ASSOCIATION_LIMIT ||
            (type ? !type_is_complete(type) || type->is_variably_modified : fallback.type != NULL))
            parser_give_up(p, "an invalid _Generic");
        for (size_t i = 0; type && i < count; i++)
            require(p, !types_are_compatible(seen[i], type), "an invalid _Generic");
        seen[count] = type;
        count += type != NULL;
        expect(p, ':');
        const bool is_match = type && types_are_compatible(type, control.type);
        const Operand value = is_match || (!type && !match.type)
                                  ? read_assignment(p)
                                  : read_unevaluated(p, read_assignment);
        require(p, !is_match || !match.type, "an invalid _Generic");
        match = is_match ? value : match;
        fallback = type ? fallback : value;
    }
    expect(p, ')');
    leave_nesting(p);
    if (!match.type && !fallback.type)
        parser_give_up(p, "an invalid _Generic");
    return match.type ? match : fallback;
}

/* Reads __func__ or a synonym. The length of __PRETTY_FUNCTION__ varies, so it is left unknown. */
static Operand read_function_name(Parser *p)
{
    if (!p->function.type)
        parser_give_up(p, "an undeclared name");
    const bool is_plain = !str_eq(token_text(advance(p)), "__PRETTY_FUNCTION__");
    Type *array = type_derived(&p->region, TYPE_ARRAY,
                               type_qualified(&p->region, basic_type(TYPE_CHAR), QUALIFIER_CONST));
    array->has_length = is_plain;
    array->length = atom_length(p->user->name) + 1;
    return (Operand){array, .constness = CONSTANT_ADDRESS, .is_lvalue = true};
}

/*
 * Treats nullptr as (void *)0, but only where the two behave alike: where the value is assigned,
 * passed, returned or tested.
 */
static Operand read_null_pointer(Parser *p)
{
    const Token *word = advance(p);
    require(p,
            str_among(token_text(word - 1), "= , ( { ? : == != ! return") &&
                str_among(token_text(p->token), "; , ) } : == != && ||"),
            "an unusual use of nullptr");
    return cast(p, known_integer(TYPE_INT, 0),
                type_derived(&p->region, TYPE_POINTER, basic_type(TYPE_VOID)));
}

Operand read_primary(Parser *p)
{
    switch (p->class) {
    case TOKEN_IDENTIFIER:
        return read_name(p);
    case TOKEN_NUMBER:
        return read_number(p);
    case '(':
        return read_parenthesized(p);
    case TOKEN_STRING:
        return read_strings(p, NULL);
    case TOKEN_CHARACTER:
        return read_character(p);
    case KEYWORD_FUNCTION_NAME:
        return read_function_name(p);
    case KEYWORD_GENERIC:
        if (p->is_unconfigured)
            parser_give_up(p, "a choice between unknown types");
        return read_generic_selection(p);
    case KEYWORD_TRUE:
    case KEYWORD_FALSE:
        return known_integer(TYPE_BOOL, advance(p)->atom == KEYWORD_TRUE);
    case KEYWORD_NULLPTR:
        return read_null_pointer(p);
    default:
        parser_give_up(p, "a syntax error");
    }
}
