/* Reads struct, union and enum specifiers. */
#include "source/parser/internal.h"

#include <sys/param.h>

enum { MEMBER_LIMIT = 1 << 13 };

typedef struct {
    Record *record;
    Member **end;
    bool is_union, has_ended; /* a flexible array member has been read */
    unsigned count;
    uint64_t names_seen; /* a Bloom filter, with one bit for each name */
} MemberList;

static void check_name_is_new(Parser *p, MemberList *list, Atom name)
{
    const uint64_t bit = UINT64_C(1) << name % 64;
    uint64_t offset = 0;
    require(p, !(list->names_seen & bit) || !record_member(list->record, name, &offset),
            "a member that is declared twice");
    list->names_seen |= bit;
    if (++list->count > MEMBER_LIMIT)
        parser_give_up(p, "more members than the limit");
}

static void check_names_are_new(Parser *p, MemberList *list, const Member *member)
{
    if (member->name)
        check_name_is_new(p, list, member->name);
    else if (type_has_members(member->type))
        for (const Member *inner = member->type->record->members; inner; inner = inner->next)
            check_names_are_new(p, list, inner);
}

static void add_member(Parser *p, MemberList *list, Member member)
{
    const Type *type = member.type, *element = type_element(type);
    const bool is_flexible = type->kind == TYPE_ARRAY && !type->has_length;
    require(p, !list->has_ended && (!is_flexible || (list->count && !list->is_union)),
            "a flexible array member that is not the last of several");
    require(p, is_flexible || type_is_complete(type), "a member of incomplete type");
    require(p, !type->is_variably_modified, "a member of variable size");
    check_names_are_new(p, list, &member);
    list->has_ended = is_flexible;
    list->record->has_const_member |=
        element->qualifiers & QUALIFIER_CONST ||
        (type_has_members(element) && element->record->has_const_member);
    *list->end = region_copy(&p->region, &member, sizeof member);
    list->end = &(*list->end)->next;
}

static void read_bit_width(Parser *p, Member *member)
{
    const uint64_t width = read_integer_constant(p).value;
    const Type *type = member->type;
    require(p,
            type_is_integer(type) && !(type->qualifiers & QUALIFIER_ATOMIC) &&
                width <= (type->kind == TYPE_BOOL ? 1 : 8 * type_size(type)) &&
                (width || !member->name),
            "an invalid bit-field");
    member->is_bit_field = true;
    member->bit_width = (uint8_t)width;
}

static void read_member(Parser *p, MemberList *list, const Specifiers *specifiers)
{
    Declarator declarator = {.type = specifiers->type, .attributes = specifiers->attributes};
    if (p->class != ':')
        read_declarator(p, specifiers, DECLARATOR_NAMED, &declarator);
    Member member = {.type = declarator.type,
                     .name = declarator.name ? declarator.name->atom : ATOM_NONE};
    if (accept_token(p, ':'))
        read_bit_width(p, &member);
    read_gnu_attributes(p, &declarator.attributes);
    member.type = apply_attributes(p, &declarator.attributes, ON_MEMBER, member.type);
    require(p,
            !specifiers->alignas ||
                (!member.is_bit_field && specifiers->alignas >= type_alignment(member.type)),
            "an invalid _Alignas");
    member.alignment = MAX(declarator.attributes.alignment, specifiers->alignas);
    member.is_packed = declarator.attributes.flags & ATTRIBUTE_PACKED;
    add_member(p, list, member);
}

static void read_member_declaration(Parser *p, MemberList *list)
{
    while (accept_token(p, KEYWORD_EXTENSION)) {
    }
    if (p->class == KEYWORD_STATIC_ASSERT) {
        read_static_assertion(p);
        return;
    }
    Specifiers specifiers;
    read_type_specifiers(p, &specifiers);
    if (p->class == ';') {
        require(p,
                specifiers.has_tag && !specifiers.attributes.flags && !specifiers.alignas &&
                    !(specifiers.qualifiers & ~QUALIFIER_VOLATILE),
                "a member without a name");
        if (specifiers.has_tag && type_has_members(specifiers.type) &&
            !specifiers.type->record->tag)
            add_member(p, list, (Member){.type = specifiers.type});
    } else {
        do
            read_member(p, list, &specifiers);
        while (accept_token(p, ','));
    }
    expect(p, ';');
}

static void read_members(Parser *p, const Type *type, Attributes *attributes)
{
    Record *record = type->record;
    MemberList list = {record, &record->members, .is_union = type->kind == TYPE_UNION};
    const uint32_t packing = p->packing.values[p->packing.depth];
    while (!accept_token(p, '}')) {
        if (p->class == TOKEN_PRAGMA)
            read_pragma(p);
        else if (!accept_token(p, ';'))
            read_member_declaration(p, &list);
    }
    require(p, packing == p->packing.values[p->packing.depth], "a #pragma pack inside a struct");
    read_gnu_attributes(p, attributes);
    for (Member *member = record->members; member; member = member->next)
        member->is_packed |= (attributes->flags & ATTRIBUTE_PACKED) != 0;
    record->alignment = attributes->alignment;
    record_lay_out(record, list.is_union, packing);
    require(p, record->size <= UINT32_MAX, "an object that is larger than the limit");
}

static bool fits(int64_t value, TypeKind kind)
{
    const uint64_t bits = 8 * type_size(basic_type(kind));
    return type_is_unsigned(basic_type(kind))
               ? value >= 0 && (bits >= 64 || !(value >> (kind == TYPE_BOOL ? 1 : bits)))
               : bits >= 64 || value >> (bits - 1) == 0 || value >> (bits - 1) == -1;
}

static int64_t clamped(const Type *type, uint64_t value)
{
    return type_is_unsigned(type) && value > INT64_MAX ? INT64_MAX : (int64_t)value;
}

static TypeKind underlying_kind(int64_t least, int64_t most, bool is_packed)
{
    TypeKind kind = (is_packed ? TYPE_SIGNED_CHAR : TYPE_INT) + (least >= 0);
    while (!fits(least, kind) || !fits(most, kind))
        kind += 2;
    return kind;
}

/* NEXT is the value that the enumerator gets if it has no initializer. */
static Declaration *read_enumerator(Parser *p, const Type *type, Operand next)
{
    const Atom name = expect(p, TOKEN_IDENTIFIER)->atom;
    const TypeKind fixed = type->record->underlying;
    Attributes attributes = {0};
    read_standard_attributes(p, &attributes);
    read_gnu_attributes(p, &attributes);
    apply_attributes(p, &attributes, ON_LABEL, type);
    const bool is_given = accept_token(p, '=');
    const Operand value = is_given ? read_integer_constant(p) : next;
    const int64_t number = clamped(value.type, value.value);
    require(p,
            (is_given || next.constness) &&
                fits(number, fixed ? fixed : type_arithmetic_kind(value.type)) &&
                (number < INT64_MAX || !fixed),
            "an enumerator that overflows");
    const Type *own = fixed ? type : fits(number, TYPE_INT) ? basic_type(TYPE_INT) : value.type;
    Declaration *enumerator = scope_declare_once(p, name, NAME_CONSTANT, own);
    enumerator->value = value.value;
    return enumerator;
}

static void read_enumerators(Parser *p, const Type *type, Attributes *attributes)
{
    Record *record = type->record;
    const Declaration *before = p->last_declaration;
    Operand next = known_integer(TYPE_INT, 0);
    int64_t least = 0, most = 0;
    do {
        const Declaration *enumerator = read_enumerator(p, type, next);
        const int64_t number = clamped(enumerator->type, enumerator->value);
        least = MIN(least, number);
        most = MAX(most, number);
        next = (Operand){enumerator->type, enumerator->value + 1,
                         .constness = number < INT64_MAX ? CONSTANT_KNOWN : NOT_CONSTANT};
    } while (accept_token(p, ',') && p->class != '}');
    expect(p, '}');
    read_gnu_attributes(p, attributes);
    require(p, !attributes->alignment && (least >= 0 || most < INT64_MAX), "an unusual enum");
    if (!record->underlying)
        record->underlying = underlying_kind(least, most, attributes->flags & ATTRIBUTE_PACKED);
    record->is_complete = true;
    for (Declaration *each = p->last_declaration; !fits(most, TYPE_INT) && each != before;
         each = each->previous)
        if (each->kind == NAME_CONSTANT && each->type->kind != TYPE_INT)
            each->type = type;
}

static const Type *find_or_declare(Parser *p, TypeKind kind, Atom tag, bool is_in_this_scope)
{
    const Declaration *earlier = tag ? p->names[tag].tag : NULL;
    if (earlier && (!is_in_this_scope || earlier->depth == p->depth)) {
        if (earlier->type->kind != kind)
            parser_give_up(p, "a tag of another kind");
        return earlier->type;
    }
    Type *type = type_derived(&p->region, kind, basic_type(TYPE_UNKNOWN));
    type->record = region_new(&p->region, Record);
    type->record->tag = tag;
    if (tag)
        scope_declare(p, tag, NAME_TAG, type);
    return type;
}

/* Reads the ": long" of C23's "enum e : long". Returns TYPE_UNKNOWN if there is none. */
static TypeKind read_underlying_type(Parser *p)
{
    if (p->class != ':' || !starts_specifiers(p, p->token + 1))
        return TYPE_UNKNOWN;
    advance(p);
    Specifiers specifiers;
    read_type_specifiers(p, &specifiers);
    const TypeKind kind = specifiers.type->kind;
    if (!compiler_is_since(p, 13, 8) || kind < TYPE_BOOL || kind >= TYPE_INT128 || p->class != '{')
        parser_give_up(p, "an unusual underlying type of an enum");
    return kind;
}

/* Unconfigured mode looks up no members, so it skips the body of a struct or union. */
static void skip_members(Parser *p)
{
    move_to(p, p->token - 1);
    skip_brackets(p);
}

const Type *read_tagged_type(Parser *p, bool is_first_specifier)
{
    const Atom keyword = advance(p)->atom;
    const TypeKind kind = keyword == KEYWORD_STRUCT  ? TYPE_STRUCT
                          : keyword == KEYWORD_UNION ? TYPE_UNION
                                                     : TYPE_ENUM;
    Attributes attributes = {0};
    read_gnu_attributes(p, &attributes);
    const Atom tag = p->class == TOKEN_IDENTIFIER ? advance(p)->atom : ATOM_NONE;
    const TypeKind underlying = kind == TYPE_ENUM ? read_underlying_type(p) : TYPE_UNKNOWN;
    const bool has_body = accept_token(p, '{');
    if (!tag && !has_body)
        parser_give_up(p, "a syntax error");
    const Type *type =
        find_or_declare(p, kind, tag, has_body || (is_first_specifier && p->class == ';'));
    Record *record = type->record;
    if (has_body && p->is_unconfigured && kind != TYPE_ENUM) {
        skip_members(p);
    } else if (has_body) {
        if (!p->is_unconfigured && (record->is_complete || record->is_being_defined))
            parser_give_up(p, "a type that is defined twice");
        record->is_being_defined = true;
        record->underlying = underlying;
        record->is_complete = underlying != TYPE_UNKNOWN;
        (kind == TYPE_ENUM ? read_enumerators : read_members)(p, type, &attributes);
    }
    require(p, has_body || (!attributes.alignment && !(attributes.flags & ATTRIBUTE_PACKED)),
            "an attribute on a type that is defined elsewhere");
    return apply_attributes(p, &attributes, ON_RECORD, type);
}
