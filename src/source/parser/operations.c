/* Checks the operand types of each operator, computes its result type, and folds constants. */
#include "source/parser/internal.h"

#include "source/operators.h"

#include <sys/param.h>

static bool is_pointer(Operand value)
{
    return value.type->kind == TYPE_POINTER;
}

/*
 * Whether signed arithmetic overflows. gcc rejects some constant expressions that do, so their
 * values are treated as unknown.
 */
static bool overflows(Parser *p, Atom operation, Operand left, Operand right, Operand result)
{
    const int64_t a = (int64_t)left.value, b = (int64_t)right.value;
    int64_t exact;
    if (type_is_unsigned(left.type) ||
        (operation != '+' && operation != '-' && operation != '*' && operation != '/'))
        return false;
    return (operation == '+'   ? __builtin_add_overflow(a, b, &exact)
            : operation == '-' ? __builtin_sub_overflow(a, b, &exact)
                               : operation == '*' && __builtin_mul_overflow(a, b, &exact)) ||
           convert(p, result, result.type).value != result.value;
}

/* Folds a binary operation whose operands have already been converted. */
static Operand fold(Parser *p, Atom operation, Operand left, Operand right, const Type *type)
{
    const Constness least = MIN(left.constness, right.constness);
    Operand result = {type, .is_folded = left.is_folded || right.is_folded};
    if (least <= CONSTANT_ADDRESS)
        return result;
    const bool may_have_no_value = type_is_integer(type) && (operation == '/' || operation == '%' ||
                                                             operator_shifts(operation));
    if (may_have_no_value &&
        (right.constness != CONSTANT_KNOWN ||
         (operator_shifts(operation) ? right.value >= 8 * type_size(type) : !right.value)))
        return result;
    result.constness = least;
    if (least == CONSTANT_KNOWN && (!operator_apply(operation, left.value, right.value,
                                                    type_is_unsigned(left.type), &result.value) ||
                                    overflows(p, operation, left, right, result)))
        result.constness = CONSTANT_OPAQUE;
    return convert(p, result, type);
}

static uint64_t element_size(Parser *p, const Type *pointer)
{
    const Type *element = pointer->base;
    if (element->kind == TYPE_VOID)
        require_unless_forbidden(p, FORBID_VOID_ARITHMETIC);
    else
        require(p, type_is_complete(element), "arithmetic on a pointer to an incomplete type");
    return type_size(element);
}

static Operand offset_pointer(Parser *p, Atom operation, Operand pointer, Operand offset)
{
    require(p, type_is_integer(offset.type), "invalid operands");
    const uint64_t bytes = element_size(p, pointer.type) * offset.value;
    const bool is_constant =
        offset.constness == CONSTANT_KNOWN && !type_has_variable_size(pointer.type->base);
    return (Operand){pointer.type, operation == '+' ? pointer.value + bytes : pointer.value - bytes,
                     .constness = is_constant ? pointer.constness : NOT_CONSTANT,
                     .is_folded = true};
}

static Operand subtract_pointers(Parser *p, Operand left, Operand right)
{
    const uint64_t size = element_size(p, left.type);
    require(p,
            types_match(left.type->base, right.type->base) && size && element_size(p, right.type),
            "invalid operands");
    return fold(p, '/', fold(p, '-', left, right, basic_type(TYPE_LONG)),
                known_integer(TYPE_LONG, size), basic_type(TYPE_LONG));
}

/* No compiler rejects a comparison of pointers to different types. */
static Operand compare(Parser *p, Atom operation, Operand left, Operand right)
{
    const bool is_equality = operation == PUNCT_EQUAL || operation == PUNCT_NOT_EQUAL;
    const Type *type = common_type(p, left, right);
    if (is_pointer(left) || is_pointer(right)) {
        require(p,
                (is_pointer(left) || is_null_pointer_constant(left)) &&
                    (is_pointer(right) || is_null_pointer_constant(right)),
                "a comparison of a pointer with a number");
        type = is_pointer(left) ? left.type : right.type;
    }
    require(p,
            is_equality ? type_is_scalar(type) : type_is_real(type) || type->kind == TYPE_POINTER,
            "invalid operands");
    use_arithmetic_helpers(p, type);
    return fold(p, operation, convert(p, left, type), convert(p, right, type),
                basic_type(TYPE_INT));
}

static Operand apply_logical(Parser *p, Atom operation, Operand left, Operand right)
{
    require(p, type_is_scalar(left.type) && type_is_scalar(right.type), "invalid operands");
    if (left.constness != CONSTANT_KNOWN || (left.value != 0) != (operation == PUNCT_OR))
        return fold(p, operation, left, right, basic_type(TYPE_INT));
    Operand result = known_integer(TYPE_INT, operation == PUNCT_OR);
    result.is_folded = left.is_folded || right.is_folded || right.constness < CONSTANT_OPAQUE;
    return result;
}

Operand apply_binary(Parser *p, Atom operation, Operand left, Operand right)
{
    if (operation == PUNCT_AND || operation == PUNCT_OR)
        return apply_logical(p, operation, left, right);
    if (operator_compares(operation))
        return compare(p, operation, left, right);
    if (is_pointer(left) && (operation == '+' || operation == '-'))
        return is_pointer(right) && operation == '-' ? subtract_pointers(p, left, right)
                                                     : offset_pointer(p, operation, left, right);
    if (is_pointer(right) && operation == '+')
        return offset_pointer(p, operation, right, left);
    const bool takes_any_number =
        operation == '+' || operation == '-' || operation == '*' || operation == '/';
    const Type *common = common_type(p, left, right);
    require(p, takes_any_number ? type_is_arithmetic(common) : type_is_integer(common),
            "invalid operands");
    const Type *type = operator_shifts(operation) ? promoted_type(left) : common;
    use_arithmetic_helpers(p, type);
    if (left.constness == CONSTANT_ADDRESS && right.constness == CONSTANT_KNOWN &&
        (operation == '+' || operation == '-'))
        return convert(p, left, type);
    return fold(p, operation, convert(p, left, type),
                operator_shifts(operation) ? right : convert(p, right, type), type);
}

static const Type *common_pointer(Parser *p, Operand first, Operand second)
{
    if (is_null_pointer_constant(first) && is_pointer(second))
        return second.type;
    if (is_null_pointer_constant(second))
        return first.type;
    const Type *a = first.type->base, *b = second.type->base;
    const bool has_void = a->kind == TYPE_VOID || b->kind == TYPE_VOID;
    require(p, is_pointer(first) && is_pointer(second), "incompatible types");
    const bool is_alike = !has_void && types_match(a, b);
    require(p, has_void || is_alike || !(p->dialect->forbidden & FORBID_POINTER_MISMATCH),
            "incompatible pointers");
    const Type *base = is_alike ? type_composite(a, b) : basic_type(TYPE_VOID);
    const unsigned qualifiers =
        (type_qualifiers(a) | type_qualifiers(b)) & ~(unsigned)QUALIFIER_ATOMIC;
    return type_derived(&p->region, TYPE_POINTER, type_qualified(&p->region, base, qualifiers));
}

Operand apply_conditional(Parser *p, Operand test, Operand first, Operand second)
{
    const Type *type = common_type(p, first, second);
    require(p, type_is_scalar(test.type), "a condition that is not a scalar");
    if (first.type->kind == TYPE_VOID || second.type->kind == TYPE_VOID) {
        type = basic_type(TYPE_VOID);
    } else if (is_pointer(first) || is_pointer(second)) {
        type = common_pointer(p, first, second);
    } else if (type->kind == TYPE_UNKNOWN) {
        require(p, type_has_members(first.type) && types_match(first.type, second.type),
                "incompatible types");
        type = first.type;
    }
    first = convert(p, first, type);
    second = convert(p, second, type);
    const bool are_numbers = MIN(first.constness, second.constness) >= CONSTANT_OPAQUE;
    if (test.constness != CONSTANT_KNOWN)
        return (Operand){type, .constness = test.constness == CONSTANT_OPAQUE && are_numbers
                                                ? CONSTANT_OPAQUE
                                                : NOT_CONSTANT};
    Operand chosen = test.value ? first : second;
    chosen.is_folded = test.is_folded || first.is_folded || second.is_folded || !are_numbers;
    return chosen;
}

Operand apply_arithmetic_unary(Parser *p, Atom operation, Operand operand)
{
    const Operand zero = known_integer(TYPE_INT, 0);
    if (operation == '!')
        return compare(p, PUNCT_EQUAL, operand, zero);
    require(p, operation == '~' ? type_is_integer(operand.type) : type_is_arithmetic(operand.type),
            "invalid operands");
    return operation == '~' ? apply_binary(p, '^', known_integer(TYPE_INT, UINT64_MAX), operand)
                            : apply_binary(p, operation, zero, operand);
}

Operand apply_increment(Parser *p, Operand target)
{
    require_modifiable(p, target);
    const Operand value = value_of(p, target);
    require(p, value.type->kind != TYPE_COMPLEX, "invalid operands");
    apply_binary(p, '+', value, known_integer(TYPE_INT, 1));
    return value;
}

Operand dereference(Parser *p, Operand pointer)
{
    const Type *type = pointer.type->base;
    require(p, is_pointer(pointer), "a dereference of something that is not a pointer");
    return (Operand){is_pointer(pointer) ? type : basic_type(TYPE_UNKNOWN), pointer.value,
                     .constness =
                         pointer.constness == CONSTANT_OPAQUE ? NOT_CONSTANT : pointer.constness,
                     .is_lvalue = type->kind != TYPE_FUNCTION};
}
