/* Reads calls, subscripts, member accesses and compound literals. */
#include "source/parser/internal.h"

Operand member_of(Parser *p, Operand record, const Token *name)
{
    const Type *type = record.type;
    const Member *member = type_has_members(type) && type->record->is_complete &&
                                   !(type->qualifiers & QUALIFIER_ATOMIC)
                               ? record_member(type->record, name->atom, &record.value)
                               : NULL;
    require(p, member, "an unknown member");
    if (!member)
        return operand_of_type(basic_type(TYPE_UNKNOWN));
    return (Operand){type_qualified(&p->region, member->type, type->qualifiers),
                     record.value,
                     .constness = record.is_lvalue ? record.constness : NOT_CONSTANT,
                     .is_lvalue = record.is_lvalue,
                     .is_register = record.is_register,
                     .bit_width = member->bit_width};
}

Operand subscript(Parser *p, Operand array, Operand index)
{
    const Operand pointer = apply_binary(p, '+', value_of(p, array), value_of(p, index));
    require(p, pointer.type->base->kind != TYPE_VOID,
            "a dereference of something that is not a pointer");
    return dereference(p, pointer);
}

static void pass_argument(Parser *p, Operand value, const Type *parameter)
{
    if (parameter->kind != TYPE_UNION || !parameter->record->is_transparent ||
        value.type->kind == TYPE_UNION) {
        convert_for_assignment(p, value, parameter);
        return;
    }
    bool fits = is_null_pointer_constant(value);
    for (const Member *member = parameter->record->members;
         member && value.type->kind == TYPE_POINTER; member = member->next)
        fits |= value.type->base->kind == TYPE_VOID ||
                types_match(member->type->base, value.type->base);
    require(p,
            fits || (value.type->kind == TYPE_POINTER && is_gcc(p) &&
                     !(p->dialect->forbidden & FORBID_POINTER_MISMATCH)),
            "incompatible pointers");
}

/*
 * Whether the callee takes a format. The C library's headers give printf() and its relatives no
 * format attribute, since the compiler knows them.
 */
static bool takes_format_last(const Type *function, const Entity *entity)
{
    return function->format_parameter ||
           (entity && name_matches(atom_text(entity->name), "*printf *printf_chk *scanf syslog"));
}

static Operand read_call(Parser *p, Operand callee)
{
    const Type *function = callee.type->base;
    require(p, callee.type->kind == TYPE_POINTER && function->kind == TYPE_FUNCTION,
            "a call of something that is not a function");
    size_t count = 0;
    Operand last = {0};
    enter_nesting(p);
    while (!accept_token(p, ')')) {
        if (count)
            expect(p, ',');
        last = read_value(p);
        if (function->has_prototype && count < function->length)
            pass_argument(p, last, function->parameters[count].type);
        else
            require(p, type_is_complete(last.type), "a value of incomplete type");
        count++;
    }
    leave_nesting(p);
    const bool is_known = function->has_prototype || function->parameters;
    require(p,
            !is_known || count == function->length ||
                (count > function->length && function->is_variadic),
            "a call with the wrong number of arguments");
    if (function->is_variadic && count == function->length && !last.is_string &&
        p->dialect->forbidden & FORBID_UNSAFE_FORMAT)
        require(p, !takes_format_last(function, callee.entity), "a warning that is an error");
    require(p, function->base->kind == TYPE_VOID || type_is_complete(function->base),
            "a value of incomplete type");
    if (function->base->kind == TYPE_VECTOR ||
        (p->user && callee.entity == p->user && p->user->attributes & ATTRIBUTE_ALWAYS_INLINE))
        give_up_if_emitted(p, "a call that may not compile");
    p->call_count++;
    return operand_of_type(type_unqualified(&p->region, function->base));
}

/*
 * Reads a call in unconfigured mode. An undeclared callee may be a macro that takes a type, or that
 * discards its arguments.
 */
static Operand read_unknown_call(Parser *p, Operand callee)
{
    const Token *name = p->token - 2;
    const bool may_be_macro = !callee.type->kind && name->kind == TOKEN_IDENTIFIER &&
                              (token_is_upper_case(name) || strstr(token_text(name), "assert"));
    enter_nesting(p);
    p->uncertain += may_be_macro;
    while (!accept_token(p, ')')) {
        if (starts_specifiers(p, p->token))
            read_type_name(p);
        else if (p->class != ',')
            read_assignment(p);
        if (p->class != ')')
            expect(p, ',');
    }
    p->uncertain -= may_be_macro;
    leave_nesting(p);
    return operand_of_type(basic_type(TYPE_UNKNOWN));
}

static Operand read_suffixes(Parser *p, Operand operand)
{
    for (;;) {
        switch (p->class) {
        case '(':
            advance(p);
            operand = p->is_unconfigured ? read_unknown_call(p, operand)
                                         : read_call(p, value_of(p, operand));
            break;
        case '[':
            advance(p);
            enter_nesting(p);
            operand = subscript(p, operand, read_expression(p));
            leave_nesting(p);
            expect(p, ']');
            break;
        case PUNCT_ARROW:
        case '.':
            if (advance(p)->atom == PUNCT_ARROW)
                operand = dereference(p, value_of(p, operand));
            operand = member_of(p, operand, expect(p, TOKEN_IDENTIFIER));
            break;
        case PUNCT_INCREMENT:
        case PUNCT_DECREMENT:
            advance(p);
            operand = apply_increment(p, operand);
            break;
        default:
            return operand;
        }
    }
}

Operand read_postfix(Parser *p)
{
    return read_suffixes(p, read_primary(p));
}

Operand read_compound_literal(Parser *p, const Type *type)
{
    bool is_constant;
    type = read_initializer(p, type, &is_constant);
    require(p, is_constant || p->function.type, "an initializer that is not constant");
    require(p, type_size(type) <= OBJECT_SIZE_LIMIT, "an object that is larger than the limit");
    return read_suffixes(
        p, (Operand){type, .constness = p->function.type ? NOT_CONSTANT : CONSTANT_ADDRESS,
                     .is_lvalue = true, .is_constant_literal = is_constant});
}
