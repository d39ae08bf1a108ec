/* Reads expressions, from the comma operator down to the unary operators. */
#include "source/parser/internal.h"

#include "source/operators.h"

static Operand read_cast(Parser *p);
static Operand read_unary(Parser *p);

Operand read_unevaluated(Parser *p, Operand (*read)(Parser *))
{
    p->unevaluated++;
    const Operand operand = read(p);
    p->unevaluated--;
    return operand;
}

static bool is_at_parenthesized_type(const Parser *p)
{
    return p->class == '(' && starts_specifiers(p, p->token + 1);
}

static const Type *read_parenthesized_type(Parser *p)
{
    advance(p);
    const Type *type = read_type_name(p);
    expect(p, ')');
    return type;
}

/*
 * The result is opaque for an expression, whose alignment depends on its declaration, and for an
 * alignment above 16, which for a vector depends on the target's features.
 */
static Operand alignment_of(const Type *type, bool is_of_type)
{
    Operand result = known_integer(TYPE_UNSIGNED_LONG, type_alignment(type));
    if (!is_of_type || result.value > 16)
        result.constness = CONSTANT_OPAQUE;
    return result;
}

static Operand read_size_or_alignment(Parser *p)
{
    const bool is_size = class_of(p, advance(p)) == KEYWORD_SIZEOF;
    const unsigned calls = p->call_count;
    const Type *type = is_at_parenthesized_type(p) ? read_parenthesized_type(p) : NULL;
    const bool is_of_type = type && p->class != '{';
    if (!is_of_type) {
        p->unevaluated++;
        const Operand operand = type ? read_compound_literal(p, type) : read_unary(p);
        p->unevaluated--;
        require(p, !operand.bit_width, "the size of a bit-field");
        type = operand.type;
    }
    if (type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION)
        require_unless_forbidden(p, FORBID_VOID_ARITHMETIC);
    else
        require(p, type_is_complete(type), "the size of an incomplete type");
    if (!is_size)
        return alignment_of(type, is_of_type);
    if (!type_has_variable_size(type))
        return known_integer(TYPE_UNSIGNED_LONG, type_size(type));
    require(p, is_of_type || calls == p->call_count, "a call in sizeof that is evaluated");
    return operand_of_type(basic_type(TYPE_UNSIGNED_LONG));
}

static Operand address_of(Parser *p, Operand operand)
{
    require(p,
            (operand.is_lvalue || operand.type->kind == TYPE_FUNCTION) && !operand.bit_width &&
                !operand.is_register,
            "the address of something that has no address");
    return (Operand){type_derived(&p->region, TYPE_POINTER, operand.type), operand.value,
                     .constness = operand.constness, .is_folded = true};
}

static Operand complex_part(Parser *p, Operand operand)
{
    require(p, operand.type->kind == TYPE_COMPLEX, "invalid operands");
    return (Operand){type_qualified(&p->region, operand.type->base, operand.type->qualifiers),
                     .is_lvalue = operand.is_lvalue, .is_register = operand.is_register};
}

static Operand read_prefixed(Parser *p)
{
    const unsigned class = class_of(p, advance(p));
    switch (class) {
    case PUNCT_INCREMENT:
    case PUNCT_DECREMENT:
        return apply_increment(p, read_unary(p));
    case '&':
        return address_of(p, read_cast(p));
    case '*':
        return dereference(p, value_of(p, read_cast(p)));
    case PUNCT_AND:
        take_label_address(p, expect(p, TOKEN_IDENTIFIER)->atom);
        return (Operand){type_derived(&p->region, TYPE_POINTER, basic_type(TYPE_VOID)),
                         .constness = CONSTANT_ADDRESS};
    case KEYWORD_EXTENSION:
        return read_cast(p);
    case KEYWORD_REAL:
    case KEYWORD_IMAG:
        return complex_part(p, read_cast(p));
    default:
        return apply_arithmetic_unary(p, class, value_of(p, read_cast(p)));
    }
}

static Operand read_unary(Parser *p)
{
    Operand (*read)(Parser *) = read_prefixed;
    switch (p->class) {
    case KEYWORD_SIZEOF:
    case KEYWORD_ALIGNOF:
        read = read_size_or_alignment;
        break;
    case PUNCT_INCREMENT:
    case PUNCT_DECREMENT:
    case PUNCT_AND:
    case KEYWORD_EXTENSION:
    case KEYWORD_REAL:
    case KEYWORD_IMAG:
    case '&':
    case '*':
    case '+':
    case '-':
    case '~':
    case '!':
        break;
    default:
        return read_postfix(p);
    }
    enter_nesting(p);
    const Operand result = read(p);
    leave_nesting(p);
    return result;
}

static Operand read_cast(Parser *p)
{
    if (!is_at_parenthesized_type(p))
        return read_unary(p);
    enter_nesting(p);
    const Type *type = read_parenthesized_type(p);
    const Operand result =
        p->class == '{' ? read_compound_literal(p, type) : cast(p, value_of(p, read_cast(p)), type);
    leave_nesting(p);
    return result;
}

static Operand read_binary(Parser *p, unsigned least_precedence)
{
    Operand left = read_cast(p);
    for (Atom operation; operator_precedence(operation = p->class) >= least_precedence;) {
        advance(p);
        left = value_of(p, left);
        const bool may_be_dropped =
            (operation == PUNCT_AND || operation == PUNCT_OR) && may_drop_code(p, left);
        p->uncertain += may_be_dropped;
        const Operand right = value_of(p, read_binary(p, operator_precedence(operation) + 1));
        p->uncertain -= may_be_dropped;
        left = apply_binary(p, operation, left, right);
        if (p->is_unconfigured && (operation == PUNCT_AND || operation == PUNCT_OR) &&
            (may_be_dropped || may_drop_code(p, right)))
            left.constness = CONSTANT_OPAQUE;
    }
    return left;
}

static Operand read_conditional(Parser *p)
{
    Operand test = read_binary(p, 1);
    if (!accept_token(p, '?'))
        return test;
    test = value_of(p, test);
    enter_nesting(p);
    p->uncertain += may_drop_code(p, test);
    const Operand first = p->class == ':' ? test : value_of(p, read_expression(p));
    expect(p, ':');
    const Operand second = value_of(p, read_conditional(p));
    p->uncertain -= may_drop_code(p, test);
    leave_nesting(p);
    return apply_conditional(p, test, first, second);
}

/* Returns the operator of a compound assignment such as +=, or ATOM_NONE for any other token. */
static Atom operation_of_assignment(unsigned class)
{
    static const Atom operations[] = {
        PUNCT_SHIFT_LEFT, PUNCT_SHIFT_RIGHT, '*', '/', '%', '+', '-', '&', '^', '|'};
    return class >= PUNCT_SHIFT_LEFT_ASSIGN && class <= PUNCT_OR_ASSIGN
               ? operations[class - PUNCT_SHIFT_LEFT_ASSIGN]
               : ATOM_NONE;
}

Operand read_assignment(Parser *p)
{
    const Operand target = read_conditional(p);
    const Atom operation = operation_of_assignment(p->class);
    if (p->class != '=' && !operation)
        return target;
    require_modifiable(p, target);
    advance(p);
    enter_nesting(p);
    const Operand old = value_of(p, target), value = read_value(p);
    leave_nesting(p);
    convert_for_assignment(p, operation ? apply_binary(p, operation, old, value) : value,
                           target.type);
    return old;
}

Operand read_expression(Parser *p)
{
    Operand operand = read_assignment(p);
    while (accept_token(p, ',')) {
        value_of(p, operand);
        operand = read_value(p);
        operand = (Operand){operand.type, .bit_width = operand.bit_width};
    }
    return operand;
}

Operand read_integer_constant(Parser *p)
{
    enter_nesting(p);
    const Operand value = value_of(p, read_unevaluated(p, read_conditional));
    leave_nesting(p);
    const bool is_known = type_is_integer(value.type) && value.constness == CONSTANT_KNOWN;
    require(p, is_known, "an expression that is not constant");
    return is_known ? value : known_integer(TYPE_INT, 1);
}
