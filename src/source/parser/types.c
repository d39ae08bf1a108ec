/* Builds and compares C types, and lays out structs and unions. */
#include "source/parser/types.h"

#include <sys/param.h>

enum { POINTER_SIZE = 8, MAX_FUNCTION_COMPARISONS = 256 };

/* A basic type keeps its size in `length`. */
#define BASIC(name, size) [TYPE_##name] = {basic_types, .length = (size), .kind = TYPE_##name}
const Type basic_types[BASIC_TYPE_COUNT] = {BASIC(UNKNOWN, 1),      BASIC(VOID, 1),
                                            BASIC(BOOL, 1),         BASIC(CHAR, 1),
                                            BASIC(SIGNED_CHAR, 1),  BASIC(UNSIGNED_CHAR, 1),
                                            BASIC(SHORT, 2),        BASIC(UNSIGNED_SHORT, 2),
                                            BASIC(INT, 4),          BASIC(UNSIGNED_INT, 4),
                                            BASIC(LONG, 8),         BASIC(UNSIGNED_LONG, 8),
                                            BASIC(LONG_LONG, 8),    BASIC(UNSIGNED_LONG_LONG, 8),
                                            BASIC(INT128, 16),      BASIC(UNSIGNED_INT128, 16),
                                            BASIC(BFLOAT16, 2),     BASIC(FLOAT16, 2),
                                            BASIC(FLOAT, 4),        BASIC(FLOAT32, 4),
                                            BASIC(FLOAT32X, 8),     BASIC(DOUBLE, 8),
                                            BASIC(FLOAT64, 8),      BASIC(FLOAT64X, 16),
                                            BASIC(LONG_DOUBLE, 16), BASIC(FLOAT128, 16)};

const Type *type_element(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type;
}

bool type_is_complete(const Type *type)
{
    if (type->kind == TYPE_ENUM || type_has_members(type))
        return type->record->is_complete;
    return type->kind == TYPE_ARRAY ? type->has_length
                                    : type->kind > TYPE_VOID && type->kind != TYPE_FUNCTION;
}

bool type_has_variable_size(const Type *type)
{
    for (; type->kind == TYPE_ARRAY; type = type->base)
        if (type->has_variable_length)
            return true;
    return false;
}

uint64_t type_size(const Type *type)
{
    uint64_t count = 1;
    for (; type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR || type->kind == TYPE_COMPLEX;
         type = type->base)
        count *= type->kind == TYPE_COMPLEX ? 2 : type->length;
    return count * (type_has_members(type)        ? type->record->size
                    : type->kind == TYPE_POINTER  ? POINTER_SIZE
                    : type->kind == TYPE_FUNCTION ? 1
                                                  : basic_types[type_arithmetic_kind(type)].length);
}

uint32_t type_alignment(const Type *type)
{
    while (!type->alignment && (type->kind == TYPE_ARRAY || type->kind == TYPE_COMPLEX))
        type = type->base;
    return type->alignment          ? type->alignment
           : type_has_members(type) ? MAX(type->record->alignment, 1)
                                    : (uint32_t)type_size(type);
}

bool type_is_unsigned(const Type *type)
{
    const TypeKind kind = type_arithmetic_kind(type);
    return kind == TYPE_BOOL || kind == TYPE_POINTER ||
           (kind > TYPE_CHAR && kind <= TYPE_UNSIGNED_INT128 && (kind - TYPE_SIGNED_CHAR) % 2);
}

unsigned type_qualifiers(const Type *type)
{
    return type_element(type)->qualifiers;
}

Type *type_copy(Region *region, const Type *type)
{
    return region_copy(region, type, sizeof *type);
}

Type *type_derived(Region *region, TypeKind kind, const Type *base)
{
    Type *type = region_take(region, sizeof *type);
    *type = (Type){base, .kind = (uint8_t)kind, .is_variably_modified = base->is_variably_modified};
    return type;
}

const Type *type_array(Region *region, const Type *element, uint64_t length)
{
    Type *array = type_derived(region, TYPE_ARRAY, element);
    array->length = length;
    array->has_length = true;
    return array;
}

static const Type *with_qualifiers(Region *region, const Type *type, unsigned qualifiers)
{
    if (type_qualifiers(type) == qualifiers)
        return type;
    Type *copy = type_copy(region, type), *level = copy;
    while (level->kind == TYPE_ARRAY) {
        Type *element = type_copy(region, level->base);
        level->base = element;
        level = element;
    }
    level->qualifiers = (uint8_t)qualifiers;
    return copy;
}

const Type *type_qualified(Region *region, const Type *type, unsigned qualifiers)
{
    return qualifiers ? with_qualifiers(region, type, type_qualifiers(type) | qualifiers) : type;
}

const Type *type_unqualified(Region *region, const Type *type)
{
    return type->kind < BASIC_TYPE_COUNT && !type->alignment ? basic_type(type->kind)
                                                             : with_qualifiers(region, type, 0);
}

/* Applies the default argument promotions. */
static const Type *type_promoted(const Type *type)
{
    const TypeKind kind = type_arithmetic_kind(type);
    return kind == TYPE_FLOAT                     ? basic_type(TYPE_DOUBLE)
           : kind >= TYPE_BOOL && kind < TYPE_INT ? basic_type(TYPE_INT)
                                                  : type;
}

static bool match(const Type *a, const Type *b, unsigned *budget);

/* A function type with parameters but no prototype comes from a K&R definition. */
static bool parameters_match(const Type *a, const Type *b, unsigned *budget)
{
    if (!a->has_prototype && !b->has_prototype)
        return true;
    if (!a->has_prototype)
        return parameters_match(b, a, budget);
    if (a->is_variadic != b->is_variadic ||
        ((b->has_prototype || b->parameters) && a->length != b->length))
        return false;
    for (size_t i = 0; i < a->length; i++) {
        const Type *own = a->parameters[i].type;
        const Type *other = b->has_prototype
                                ? b->parameters[i].type
                                : type_promoted(b->parameters ? b->parameters[i].type : own);
        if (!match(own, other, budget))
            return false;
    }
    return true;
}

/* BUDGET limits how many function types are compared, since typedefs can make that exponential. */
static bool match(const Type *a, const Type *b, unsigned *budget)
{
    for (unsigned counted = QUALIFIER_ATOMIC; a != b; a = a->base, b = b->base) {
        if ((a->qualifiers ^ b->qualifiers) & counted)
            return false;
        if (a->kind != b->kind)
            return type_arithmetic_kind(a) == type_arithmetic_kind(b) && type_is_integer(a);
        if (a->kind < BASIC_TYPE_COUNT)
            return true;
        if (a->kind == TYPE_ENUM || type_has_members(a))
            return a->record == b->record;
        if (a->kind == TYPE_FUNCTION && (!*budget || !--*budget || !parameters_match(a, b, budget)))
            return false;
        if (a->kind != TYPE_FUNCTION && a->has_length && b->has_length && a->length != b->length &&
            !a->has_variable_length && !b->has_variable_length)
            return false;
        counted = a->kind == TYPE_ARRAY ? counted : ~0U;
    }
    return true;
}

bool types_match(const Type *a, const Type *b)
{
    unsigned budget = MAX_FUNCTION_COMPARISONS;
    return match(a, b, &budget);
}

bool types_are_compatible(const Type *a, const Type *b)
{
    return type_qualifiers(a) == type_qualifiers(b) && types_match(a, b);
}

const Type *type_composite(const Type *earlier, const Type *later)
{
    for (const Type *a = earlier, *b = later; a != b && a->kind >= TYPE_POINTER;
         a = a->base, b = b->base) {
        if (a->has_prototype != b->has_prototype || a->has_length != b->has_length)
            return a->has_prototype || a->has_length ? earlier : later;
        if (a->format_parameter != b->format_parameter)
            return a->format_parameter ? earlier : later;
    }
    return later;
}

const Member *record_member(const Record *record, Atom name, uint64_t *offset)
{
    for (const Member *member = record->members; member; member = member->next) {
        const Member *found = member->name == name ? member
                              : !member->name && type_has_members(member->type)
                                  ? record_member(member->type->record, name, offset)
                                  : NULL;
        if (found) {
            *offset += member->offset;
            return found;
        }
    }
    return NULL;
}

/* Returns the bit offset of MEMBER, given that the previous member ends at BITS. */
static uint64_t place_bit_field(const Member *member, uint64_t bits, uint32_t packing)
{
    const uint64_t unit = 8 * (uint64_t)type_alignment(member->type);
    if (member->alignment)
        bits = roundup(bits, 8 * (uint64_t)member->alignment);
    const bool straddles = bits % unit + member->bit_width > 8 * type_size(member->type);
    return !member->bit_width || (straddles && !member->is_packed && !packing) ? roundup(bits, unit)
                                                                               : bits;
}

void record_lay_out(Record *record, bool is_union, uint32_t packing)
{
    uint64_t end = 0;
    record->alignment = MAX(record->alignment, 1);
    for (Member *member = record->members; member; member = member->next) {
        uint32_t alignment =
            MAX(member->is_packed ? 1 : type_alignment(member->type), member->alignment);
        alignment = packing ? MIN(alignment, packing) : alignment;
        const uint64_t start = is_union               ? 0
                               : member->is_bit_field ? place_bit_field(member, end, packing)
                                                      : roundup(end, 8 * (uint64_t)alignment);
        member->offset = start / 8;
        end = MAX(end,
                  start + (member->is_bit_field ? member->bit_width : 8 * type_size(member->type)));
        if (member->name || !member->is_bit_field)
            record->alignment = MAX(record->alignment, alignment);
    }
    record->size = roundup(end, 8 * (uint64_t)record->alignment) / 8;
    record->is_complete = true;
}
