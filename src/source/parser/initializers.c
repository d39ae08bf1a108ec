/*
 * Reads initializers. A list in braces is read with a stack of positions. The first is in the
 * object that the braces belong to, and there is one more for each subobject that has been entered
 * by a designator or by omitted braces.
 */
#include "source/parser/internal.h"

#include <sys/param.h>

enum { MAX_POSITION_DEPTH = 24 };

typedef struct {
    const Type *type;
    const Member *member; /* in a struct or union; NULL past the end */
    uint64_t index;       /* in an array or vector */
} Position;

typedef struct {
    Position levels[MAX_POSITION_DEPTH];
    size_t depth;
    uint64_t length; /* the length of the outermost array so far */
    bool *is_constant;
} Cursor;

static bool has_elements(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
}

static const Member *skip_padding(const Member *member)
{
    while (member && member->is_bit_field && !member->name)
        member = member->next;
    return member;
}

static Position *enter(Parser *p, Cursor *cursor, const Type *type)
{
    if (cursor->depth == MAX_POSITION_DEPTH || !(has_elements(type) || type_has_members(type)) ||
        type->qualifiers & QUALIFIER_ATOMIC)
        parser_give_up(p, "an initializer that does not fit its type");
    Position *position = &cursor->levels[cursor->depth++];
    *position = (Position){
        type, .member = type_has_members(type) ? skip_padding(type->record->members) : NULL};
    return position;
}

static bool is_past_end(const Position *position)
{
    const Type *type = position->type;
    return has_elements(type) ? type->has_length && position->index >= type->length
                              : !position->member;
}

static void step(Position *position)
{
    position->index++;
    if (position->member)
        position->member =
            position->type->kind == TYPE_UNION ? NULL : skip_padding(position->member->next);
}

static const Type *current_type(Parser *p, Cursor *cursor)
{
    const Position *position = &cursor->levels[cursor->depth - 1];
    if (is_past_end(position))
        parser_give_up(p, "more initializers than there is room for");
    cursor->length = MAX(cursor->length, cursor->levels->index + 1);
    const Type *type = position->member ? position->member->type : position->type->base;
    require(p, type_is_complete(type), "an initializer of a flexible array member");
    return type;
}

static void designate_member(Parser *p, Cursor *cursor, Atom name)
{
    for (Position *position = &cursor->levels[cursor->depth - 1];;) {
        const Member *member =
            type_has_members(position->type) ? position->type->record->members : NULL;
        for (uint64_t offset = 0; member && member->name != name; member = member->next)
            if (!member->name && type_has_members(member->type) &&
                record_member(member->type->record, name, &offset))
                break;
        if (!member)
            parser_give_up(p, "an unknown member");
        position->member = member;
        if (member->name)
            return;
        position = enter(p, cursor, member->type);
    }
}

static void designate_element(Parser *p, Position *position)
{
    const uint64_t first = read_integer_constant(p).value;
    position->index = accept_token(p, PUNCT_ELLIPSIS) ? read_integer_constant(p).value : first;
    require(p,
            position->type->kind == TYPE_ARRAY && first <= position->index &&
                position->index < OBJECT_SIZE_LIMIT,
            "an index that does not fit its array");
    expect(p, ']');
}

static void read_designation(Parser *p, Cursor *cursor)
{
    cursor->depth = 1;
    if (p->class == TOKEN_IDENTIFIER) { /* GNU's old "member: value" */
        designate_member(p, cursor, advance(p)->atom);
        advance(p);
        return;
    }
    for (;;) {
        if (accept_token(p, '['))
            designate_element(p, &cursor->levels[cursor->depth - 1]);
        else if (accept_token(p, '.'))
            designate_member(p, cursor, expect(p, TOKEN_IDENTIFIER)->atom);
        if (accept_token(p, '='))
            return;
        if (p->class != '[' && p->class != '.')
            parser_give_up(p, "a syntax error");
        enter(p, cursor, current_type(p, cursor));
    }
}

static bool is_array_for_string(const Type *type, Operand string)
{
    if (!string.is_string || type->kind != TYPE_ARRAY || !type_is_integer(type->base) ||
        type->base->qualifiers & QUALIFIER_ATOMIC)
        return false;
    const TypeKind kind = type->base->kind;
    return string.type->base->kind <= TYPE_UNSIGNED_CHAR
               ? kind >= TYPE_CHAR && kind <= TYPE_UNSIGNED_CHAR
               : kind == string.type->base->kind;
}

/*
 * Checks the initialization of TYPE by OPERAND. Returns TYPE, with the length that a string gives
 * it.
 */
static const Type *initialize_with(Parser *p, const Type *type, Operand operand, bool *is_constant)
{
    if (is_array_for_string(type, operand)) {
        require(p, !type->has_length || operand.type->length - 1 <= type->length,
                "a string that is too long for its array");
        return type->has_length ? type : type_array(&p->region, type->base, operand.type->length);
    }
    const Operand value = convert_for_assignment(p, value_of(p, operand), type);
    *is_constant &=
        type_has_members(type) ? operand.is_constant_literal : value.constness != NOT_CONSTANT;
    return type;
}

static const Type *read_list(Parser *p, const Type *type, bool *is_constant);

static void read_element(Parser *p, Cursor *cursor, const Operand *first)
{
    const Type *type = current_type(p, cursor);
    if (!first && p->class == '{') {
        read_list(p, type, cursor->is_constant);
        return;
    }
    const Operand operand = first ? *first : read_assignment(p);
    while ((has_elements(type) || type_has_members(type)) && !is_array_for_string(type, operand) &&
           (type->kind == TYPE_ARRAY || !types_match(type, operand.type))) {
        enter(p, cursor, type);
        type = current_type(p, cursor);
    }
    const Member *member = cursor->levels[cursor->depth - 1].member;
    if (member && member->is_bit_field && value_of(p, operand).constness == CONSTANT_ADDRESS)
        *cursor->is_constant = false;
    initialize_with(p, type, operand, cursor->is_constant);
}

static bool is_at_designation(const Parser *p)
{
    return p->class == '.' || p->class == '[' ||
           (p->class == TOKEN_IDENTIFIER && next_class(p) == ':');
}

/* Reads the elements of a list. FIRST is the first element if it has been read, or else NULL. */
static const Type *read_elements(Parser *p, const Type *type, const Operand *first,
                                 bool *is_constant)
{
    Cursor cursor;
    cursor.depth = cursor.length = 0;
    cursor.is_constant = is_constant;
    enter(p, &cursor, type);
    for (; first || p->class != '}'; first = NULL) {
        if (!first && is_at_designation(p))
            read_designation(p, &cursor);
        read_element(p, &cursor, first);
        step(&cursor.levels[cursor.depth - 1]);
        while (cursor.depth > 1 && is_past_end(&cursor.levels[cursor.depth - 1]))
            step(&cursor.levels[--cursor.depth - 1]);
        if (!accept_token(p, ','))
            break;
    }
    require(p,
            cursor.length || type->kind != TYPE_ARRAY || type->has_length ||
                !compiler_is_since(p, 13, 17),
            "an array without elements");
    return type->kind == TYPE_ARRAY && !type->has_length
               ? type_array(&p->region, type->base, cursor.length)
               : type;
}

static const Type *read_list(Parser *p, const Type *type, bool *is_constant)
{
    const bool is_aggregate = has_elements(type) || type_has_members(type);
    const bool may_be_string = type->kind == TYPE_ARRAY && type_is_integer(type->base);
    enter_nesting(p);
    expect(p, '{');
    if (is_aggregate &&
        (!may_be_string || p->class == '{' || p->class == '}' || is_at_designation(p))) {
        type = read_elements(p, type, NULL, is_constant);
    } else if (p->class == '}') {
        require(p, compiler_is_since(p, 13, 17), "empty braces for a scalar");
    } else {
        const Operand first = read_assignment(p);
        const bool is_whole = !is_aggregate || is_array_for_string(type, first);
        require(p, !(type->qualifiers & QUALIFIER_ATOMIC) || is_gcc(p),
                "braces for an _Atomic scalar");
        type = is_whole ? initialize_with(p, type, first, is_constant)
                        : read_elements(p, type, &first, is_constant);
        if (is_whole)
            accept_token(p, ',');
    }
    expect(p, '}');
    leave_nesting(p);
    return type;
}

/* In unconfigured mode, reads an initializer only to record the names that it uses. */
static void read_untyped(Parser *p)
{
    if (!accept_token(p, '{')) {
        read_assignment(p);
        return;
    }
    enter_nesting(p);
    while (!accept_token(p, '}')) {
        if (p->class == '[') {
            skip_brackets(p);
        } else if (p->class == '.' || next_class(p) == ':') {
            advance(p);
            advance(p);
        } else if (!accept_token(p, ',') && !accept_token(p, '=')) {
            read_untyped(p);
        }
    }
    leave_nesting(p);
}

const Type *read_initializer(Parser *p, const Type *type, bool *is_constant)
{
    *is_constant = true;
    if (p->is_unconfigured) {
        read_untyped(p);
        return type;
    }
    require(p,
            (type->kind == TYPE_ARRAY || type_is_complete(type)) && !type_has_variable_size(type),
            "an initializer of a variable whose size is not known");
    return p->class == '{' ? read_list(p, type, is_constant)
                           : initialize_with(p, type, read_assignment(p), is_constant);
}
