/* Converts lvalues to values, and values from one type to another. */
#include "source/parser/internal.h"

#include <sys/param.h>

Operand known_integer(TypeKind kind, uint64_t value)
{
    return (Operand){basic_type(kind), value, .constness = CONSTANT_KNOWN};
}

/* Vectors and unusual atomic types need library calls, or instructions that the target may lack. */
static void note_unusual_value(Parser *p, const Type *type)
{
    if (type->kind == TYPE_VECTOR || (type->qualifiers & QUALIFIER_ATOMIC &&
                                      (type_size(type) > sizeof(uint64_t) ||
                                       !(type_is_integer(type) || type->kind == TYPE_POINTER))))
        give_up_if_emitted(p, "a vector, or an atomic object that may need a library");
}

Operand value_of(Parser *p, Operand operand)
{
    const Type *type = operand.type;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION) {
        require(p, !operand.is_register, "the address of a register variable");
        require(p,
                operand.is_lvalue || type->kind == TYPE_FUNCTION ||
                    p->dialect->standard >= STANDARD_C99,
                "the address of something that has no address");
        const bool has_address = operand.is_lvalue || type->kind == TYPE_FUNCTION;
        return (Operand){
            type_derived(&p->region, TYPE_POINTER, type->kind == TYPE_ARRAY ? type->base : type),
            operand.value,
            operand.entity,
            has_address ? operand.constness : NOT_CONSTANT,
            .is_string = operand.is_string,
            .is_folded = true};
    }
    if (!operand.is_lvalue)
        return operand;
    if (type->kind > TYPE_POINTER || type->kind == TYPE_ENUM ||
        type->qualifiers & QUALIFIER_ATOMIC) {
        require(p, type_is_complete(type), "a value of incomplete type");
        note_unusual_value(p, type);
    }
    return (Operand){type->qualifiers ? type_unqualified(&p->region, type) : type,
                     .bit_width = operand.bit_width};
}

static uint64_t truncated(const Parser *p, uint64_t value, const Type *type)
{
    const uint64_t spare_bits = 64 - 8 * type_size(type);
    const TypeKind kind = type_arithmetic_kind(type);
    if (kind == TYPE_BOOL)
        return value != 0;
    return type_is_unsigned(type) || (kind == TYPE_CHAR && p->dialect->has_unsigned_char)
               ? value << spare_bits >> spare_bits
               : (uint64_t)((int64_t)(value << spare_bits) >> spare_bits);
}

Operand convert(Parser *p, Operand value, const Type *type)
{
    const bool is_word = (type_is_integer(type) || type->kind == TYPE_POINTER) &&
                         type_size(type) <= sizeof(uint64_t);
    Operand result = {type, .constness = value.constness,
                      .is_folded = value.is_folded || type->kind == TYPE_POINTER};
    if (value.type->kind != type->kind &&
        (type->kind >= TYPE_INT128 || value.type->kind >= TYPE_INT128)) {
        use_arithmetic_helpers(p, type);
        use_arithmetic_helpers(p, value.type);
    }
    if (!type_is_scalar(type) ||
        (value.constness == CONSTANT_ADDRESS && (!is_word || type_size(type) != sizeof(uint64_t))))
        result.constness = NOT_CONSTANT;
    else if (value.constness == CONSTANT_KNOWN && !is_word)
        result.constness = CONSTANT_OPAQUE;
    else if (value.constness == CONSTANT_KNOWN)
        result.value = truncated(p, value.value, type);
    return result;
}

bool is_null_pointer_constant(Operand value)
{
    return value.is_null_pointer || (value.constness == CONSTANT_KNOWN && !value.value &&
                                     !value.is_folded && type_is_integer(value.type));
}

/* Whether TYPE is a union with a member of MEMBER_TYPE. GNU C allows a cast to such a union. */
static bool is_union_with(const Type *type, const Type *member_type)
{
    const Member *member =
        type->kind == TYPE_UNION && type->record->is_complete ? type->record->members : NULL;
    while (member && (member->is_bit_field || !types_are_compatible(member->type, member_type)))
        member = member->next;
    return member;
}

Operand cast(Parser *p, Operand value, const Type *type)
{
    const Type *from = value.type;
    const bool makes_null = type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID &&
                            !type->base->qualifiers && type_is_integer(from) &&
                            is_null_pointer_constant(value);
    if (type->kind == TYPE_POINTER)
        require(p, from->kind == TYPE_POINTER || type_is_integer(from), "an invalid cast");
    else if (type_is_arithmetic(type))
        require(p,
                type_is_arithmetic(from) || (from->kind == TYPE_POINTER && type_is_integer(type)),
                "an invalid cast");
    else
        require(p,
                type->kind == TYPE_VOID || (type_has_members(type) && types_match(type, from)) ||
                    is_union_with(type, from),
                "an invalid cast");
    require(p, is_gcc(p) || !(type->qualifiers & QUALIFIER_ATOMIC), "an invalid cast");
    Operand result =
        convert(p, value, type->qualifiers ? type_unqualified(&p->region, type) : type);
    result.is_null_pointer = makes_null;
    return result;
}

/* Takes the types pointed to. If they differ only in signedness, every compiler just warns. */
static bool pointers_are_assignable(const Type *to, const Type *from)
{
    if (to->kind == TYPE_VOID || from->kind == TYPE_VOID || types_match(to, from))
        return true;
    const TypeKind a = type_arithmetic_kind(to), b = type_arithmetic_kind(from);
    return type_is_integer(to) && type_is_integer(from) && to->kind != TYPE_ENUM &&
           from->kind != TYPE_ENUM && MIN(a, b) >= TYPE_CHAR &&
           !((to->qualifiers ^ from->qualifiers) & QUALIFIER_ATOMIC) &&
           (MAX(a, TYPE_SIGNED_CHAR) - TYPE_SIGNED_CHAR) / 2 ==
               (MAX(b, TYPE_SIGNED_CHAR) - TYPE_SIGNED_CHAR) / 2;
}

Operand convert_for_assignment(Parser *p, Operand value, const Type *type)
{
    const Type *from = value.type;
    if (type->qualifiers & QUALIFIER_ATOMIC) {
        note_unusual_value(p, type);
        type = type_unqualified(&p->region, type);
    }
    if (type->kind == TYPE_POINTER && from->kind == TYPE_POINTER) {
        /* For clang, discarding a qualifier falls under -Wincompatible-pointer-types. */
        if (!pointers_are_assignable(type->base, from->base) ||
            (!is_gcc(p) && from->base->qualifiers & ~type->base->qualifiers))
            require(p, !(p->dialect->forbidden & FORBID_POINTER_MISMATCH), "incompatible pointers");
    } else if (type->kind == TYPE_POINTER) {
        require(p, is_null_pointer_constant(value), "incompatible types");
    } else if (type_is_arithmetic(type)) {
        require(p,
                type_is_arithmetic(from) || (type->kind == TYPE_BOOL && from->kind == TYPE_POINTER),
                "incompatible types");
    } else {
        require(p, type->kind != TYPE_ARRAY && type_is_complete(type) && types_match(type, from),
                "incompatible types");
    }
    return convert(p, value, type);
}

const Type *promoted_type(Operand value)
{
    const TypeKind kind = type_arithmetic_kind(value.type);
    if (!type_is_integer(value.type))
        return value.type;
    return basic_type(kind < TYPE_INT || (value.bit_width && value.bit_width < 8 * sizeof(int32_t))
                          ? TYPE_INT
                          : kind);
}

static TypeKind real_kind(Operand value)
{
    return value.type->kind == TYPE_COMPLEX ? value.type->base->kind : promoted_type(value)->kind;
}

const Type *common_type(Parser *p, Operand a, Operand b)
{
    if (!type_is_arithmetic(a.type) || !type_is_arithmetic(b.type))
        return basic_type(TYPE_UNKNOWN);
    const TypeKind first = real_kind(a), second = real_kind(b), higher = MAX(first, second);
    const bool becomes_unsigned =
        higher == TYPE_LONG_LONG && MIN(first, second) == TYPE_UNSIGNED_LONG;
    const Type *type = basic_type(higher + becomes_unsigned);
    return a.type->kind == TYPE_COMPLEX || b.type->kind == TYPE_COMPLEX
               ? type_derived(&p->region, TYPE_COMPLEX, type)
               : type;
}

void require_modifiable(Parser *p, Operand target)
{
    const Type *type = target.type;
    require(p, target.is_lvalue && type->kind != TYPE_ARRAY && type_is_complete(type),
            "an assignment to something that is not an lvalue");
    require(p,
            !(type->qualifiers & QUALIFIER_CONST) &&
                !(type_has_members(type) && type->record->has_const_member),
            "an assignment to something that is const");
}
