/* The types of C, with their sizes on x86-64 Linux. A type is not changed once it is in use. */
#pragma once

#include "base/region.h"
#include "source/atoms.h"

#include <stdbool.h>

/* The arithmetic types are in order of rank, and each signed type precedes its unsigned type. */
typedef enum {
    TYPE_UNKNOWN, /* the type of an expression that failed a check */
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SIGNED_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_INT,
    TYPE_UNSIGNED_INT,
    TYPE_LONG,
    TYPE_UNSIGNED_LONG,
    TYPE_LONG_LONG,
    TYPE_UNSIGNED_LONG_LONG,
    TYPE_INT128,
    TYPE_UNSIGNED_INT128,
    TYPE_BFLOAT16,
    TYPE_FLOAT16,
    TYPE_FLOAT,
    TYPE_FLOAT32,
    TYPE_FLOAT32X,
    TYPE_DOUBLE,
    TYPE_FLOAT64,
    TYPE_FLOAT64X,
    TYPE_LONG_DOUBLE,
    TYPE_FLOAT128,
    BASIC_TYPE_COUNT,
    TYPE_COMPLEX = BASIC_TYPE_COUNT,
    TYPE_ENUM,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_FUNCTION,
    TYPE_STRUCT,
    TYPE_UNION,
} TypeKind;

enum {
    QUALIFIER_CONST = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
    QUALIFIER_RESTRICT = 1 << 2,
    QUALIFIER_ATOMIC = 1 << 3,
};

/* A larger object may overflow a relocation or a stack frame, so it is left to the compiler. */
enum { OBJECT_SIZE_LIMIT = 1 << 28 };

typedef struct Type Type;

typedef struct Member {
    struct Member *next;
    const Type *type;
    uint64_t offset;
    Atom name;          /* ATOM_NONE for an unnamed bit-field or an anonymous struct or union */
    uint32_t alignment; /* as requested by an attribute, or 0 */
    uint8_t bit_width;
    bool is_bit_field, is_packed;
} Member;

/*
 * The definition of a struct, union or enum. All qualified versions of the type share it, so they
 * become complete together.
 */
typedef struct {
    Member *members;
    uint64_t size;
    uint32_t alignment;
    Atom tag;
    TypeKind underlying; /* of an enum */
    bool is_complete, is_being_defined;
    bool has_const_member, is_transparent;
} Record;

typedef struct {
    const Type *type;
    Atom name;
    bool is_register;
} Parameter;

struct Type {
    const Type *base; /* the pointee, element or return type; otherwise the unknown type */
    union {
        Record *record;
        const Parameter *parameters;
    };
    uint64_t length;    /* of an array, a vector or a list of parameters */
    uint32_t alignment; /* as set by a typedef's attribute, or 0 */
    uint8_t kind, qualifiers;
    bool has_length : 1, has_variable_length : 1; /* for arrays; the second implies the first */
    bool is_variably_modified : 1;
    bool has_prototype : 1, is_variadic : 1;
    unsigned format_parameter : 8; /* the position of a printf or scanf format, from 1; or 0 */
};

extern const Type basic_types[BASIC_TYPE_COUNT];

static inline const Type *basic_type(TypeKind kind)
{
    return &basic_types[kind];
}

static inline bool type_is_integer(const Type *type)
{
    return (type->kind >= TYPE_BOOL && type->kind <= TYPE_UNSIGNED_INT128) ||
           (type->kind == TYPE_ENUM && type->record->is_complete);
}

static inline bool type_is_floating(const Type *type)
{
    return type->kind >= TYPE_BFLOAT16 && type->kind <= TYPE_FLOAT128;
}

static inline bool type_is_real(const Type *type)
{
    return type_is_integer(type) || type_is_floating(type);
}

static inline bool type_is_arithmetic(const Type *type)
{
    return type_is_real(type) || type->kind == TYPE_COMPLEX;
}

static inline bool type_is_scalar(const Type *type)
{
    return type->kind == TYPE_POINTER || type_is_arithmetic(type);
}

static inline bool type_has_members(const Type *type)
{
    return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* An enum counts as its underlying type. */
static inline TypeKind type_arithmetic_kind(const Type *type)
{
    return type->kind == TYPE_ENUM ? type->record->underlying : type->kind;
}

/* Whether TYPE is an object type whose size is known, at least at run time. */
bool type_is_complete(const Type *type);
bool type_has_variable_size(const Type *type);
uint64_t type_size(const Type *type);
uint32_t type_alignment(const Type *type);
/* Plain char counts as signed. */
bool type_is_unsigned(const Type *type);
/* Returns the innermost element type of an array, or TYPE itself if it is not an array. */
const Type *type_element(const Type *type);
/* Returns the qualifiers of TYPE. Those of an array are those of its elements. */
unsigned type_qualifiers(const Type *type);

Type *type_copy(Region *region, const Type *type);
Type *type_derived(Region *region, TypeKind kind, const Type *base);
const Type *type_array(Region *region, const Type *element, uint64_t length);
const Type *type_qualified(Region *region, const Type *type, unsigned qualifiers);
const Type *type_unqualified(Region *region, const Type *type);

bool types_are_compatible(const Type *a, const Type *b);
/* Like types_are_compatible(), but ignores top-level qualifiers other than _Atomic. */
bool types_match(const Type *a, const Type *b);
/* Returns the more complete of two compatible types. */
const Type *type_composite(const Type *earlier, const Type *later);

/*
 * Finds the member NAME, also inside anonymous members, and adds its offset to *OFFSET. Returns
 * NULL if there is none.
 */
const Member *record_member(const Record *record, Atom name, uint64_t *offset);
/* Computes the offsets, size and alignment of RECORD. PACKING is from #pragma pack, or 0. */
void record_lay_out(Record *record, bool is_union, uint32_t packing);
