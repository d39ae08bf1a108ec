/* Reads statements, and checks the targets of jumps. */
#include "source/parser/internal.h"

enum { JUMP_LIMIT = 1 << 13 };

static void read_statement(Parser *p);

static void add_jump(Parser *p, Jump **list, Atom label)
{
    if (++p->function.jump_count > JUMP_LIMIT)
        parser_give_up(p, "more labels and jumps than the limit");
    Jump *jump = region_take(&p->region, sizeof *jump);
    *jump = (Jump){*list, label, p->protected_scope};
    *list = jump;
}

static const Jump *find_label(const Parser *p, Atom name)
{
    const Jump *label = p->function.labels;
    while (label && label->label != name)
        label = label->next;
    return label;
}

void take_label_address(Parser *p, Atom label)
{
    if (!p->function.type)
        parser_give_up(p, "a label outside a function");
    add_jump(p, &p->function.gotos, label);
    p->function.has_label_address = true;
    if (p->user->attributes & ATTRIBUTE_ALWAYS_INLINE)
        give_up_if_emitted(p, "a function that cannot be inlined");
}

void check_jumps(Parser *p)
{
    const FunctionBody *function = &p->function;
    for (const Jump *jump = function->gotos; jump; jump = jump->next) {
        const Jump *label = find_label(p, jump->label);
        const ProtectedScope *around = jump->protected_scope;
        while (label && around && around != label->protected_scope)
            around = around->outer;
        require(p, label && around == label->protected_scope,
                "a jump to no label, or into a scope that forbids it");
    }
    require(p,
            !function->has_computed_goto || (function->has_label_address && !function->has_cleanup),
            "an unusual computed goto");
}

/* Reads the value of a case, biased so that it sorts correctly as an unsigned number. */
static uint64_t read_case_value(Parser *p, const Type *type)
{
    const Operand value = convert(p, read_integer_constant(p), type);
    require(p, value.constness == CONSTANT_KNOWN, "an expression that is not constant");
    return value.value ^ (type_is_unsigned(type) ? 0 : UINT64_C(1) << 63);
}

static void read_case_label(Parser *p)
{
    Switch *statement = p->function.in_switch;
    if (!statement || statement->protected_scope != p->protected_scope)
        parser_give_up(p, "a case that no switch can reach");
    if (advance(p)->atom == KEYWORD_DEFAULT) {
        require(p, !statement->has_default, "a duplicate case");
        statement->has_default = true;
        return;
    }
    const uint64_t low = read_case_value(p, statement->type);
    const uint64_t high =
        accept_token(p, PUNCT_ELLIPSIS) ? read_case_value(p, statement->type) : low;
    require(p, low <= high, "an empty range of cases");
    vec_push(p->persistent, &p->cases, (CaseRange){low, high});
}

static bool is_at_label(const Parser *p)
{
    return p->class == KEYWORD_CASE || p->class == KEYWORD_DEFAULT ||
           (p->class == TOKEN_IDENTIFIER && next_class(p) == ':');
}

/* Whether attributes followed by ";" come next, as for a fallthrough. */
static bool is_at_attribute_statement(const Parser *p)
{
    const Token *token = p->token + (p->class == KEYWORD_ATTRIBUTE);
    if (p->class != KEYWORD_ATTRIBUTE && !is_at_standard_attributes(p))
        return false;
    size_t depth = 0;
    do {
        depth += token->atom == '(' || token->atom == '[';
        depth -= depth && (token->atom == ')' || token->atom == ']');
    } while (token->kind && (token++, depth));
    return token->atom == ';';
}

static void read_label(Parser *p)
{
    if (p->class != TOKEN_IDENTIFIER) {
        read_case_label(p);
        expect(p, ':');
        return;
    }
    const Atom name = advance(p)->atom;
    require(p, !find_label(p, name), "a duplicate label");
    add_jump(p, &p->function.labels, name);
    advance(p);
    Attributes attributes = {0};
    read_gnu_attributes(p, &attributes);
    apply_attributes(p, &attributes, ON_LABEL, basic_type(TYPE_VOID));
}

/* clang rejects a fallthrough that no case follows. */
static void read_attribute_statement(Parser *p)
{
    Attributes attributes = {0};
    read_standard_attributes(p, &attributes);
    read_gnu_attributes(p, &attributes);
    apply_attributes(p, &attributes, ON_STATEMENT, basic_type(TYPE_VOID));
    expect(p, ';');
    const Token *next = p->token;
    while (next->atom == '}' || next->atom == ';')
        next++;
    require(p,
            p->function.in_switch &&
                (next->atom == KEYWORD_CASE || next->atom == KEYWORD_DEFAULT ||
                 (is_gcc(p) && next->kind == TOKEN_IDENTIFIER && next[1].atom == ':')),
            "a fallthrough that no case follows");
}

static Operand read_condition(Parser *p)
{
    const Operand value = value_of(p, read_expression(p));
    require(p, type_is_scalar(value.type), "a condition that is not a scalar");
    return value;
}

static Operand read_parenthesized_condition(Parser *p)
{
    expect(p, '(');
    const Operand value = read_condition(p);
    expect(p, ')');
    return value;
}

static void read_if(Parser *p)
{
    const unsigned uncertain = p->uncertain;
    bool has_else;
    do {
        expect(p, KEYWORD_IF);
        const Operand condition = read_parenthesized_condition(p);
        p->uncertain += may_drop_code(p, condition);
        read_statement(p);
        has_else = accept_token(p, KEYWORD_ELSE);
    } while (has_else && p->class == KEYWORD_IF);
    if (has_else)
        read_statement(p);
    p->uncertain = uncertain;
}

static int compare_cases(const void *left, const void *right)
{
    const uint64_t a = ((const CaseRange *)left)->low, b = ((const CaseRange *)right)->low;
    return (a > b) - (a < b);
}

static void read_switch(Parser *p)
{
    expect(p, '(');
    const Operand value = value_of(p, read_expression(p));
    require(p, type_is_integer(value.type), "a switch on something that is not an integer");
    expect(p, ')');
    Switch *outer = p->function.in_switch,
           statement = {promoted_type(value), p->protected_scope, .first_case = p->cases.len};
    p->function.in_switch = &statement;
    read_statement(p);
    p->function.in_switch = outer;
    const size_t first = statement.first_case;
    if (p->cases.len > first)
        vec_sort_items(p->cases.at + first, p->cases.len - first, sizeof(CaseRange), compare_cases);
    for (size_t i = first + 1; i < p->cases.len; i++)
        require(p, p->cases.at[i - 1].high < p->cases.at[i].low, "a duplicate case");
    p->cases.len = first;
}

static void read_loop_body(Parser *p)
{
    p->function.loops++;
    read_statement(p);
    p->function.loops--;
}

static void read_discarded(Parser *p)
{
    p->function.statement_value = value_of(p, read_expression(p)).type;
}

static void read_for(Parser *p)
{
    expect(p, '(');
    if (is_at_declaration(p)) {
        require(p, read_declaration(p) && (p->dialect->standard >= STANDARD_C99 || !is_gcc(p)),
                "a declaration that a for loop cannot have");
    } else {
        if (p->class != ';')
            read_discarded(p);
        expect(p, ';');
    }
    if (p->class != ';')
        read_condition(p);
    expect(p, ';');
    if (p->class != ')')
        read_discarded(p);
    expect(p, ')');
    read_loop_body(p);
}

static void read_return(Parser *p)
{
    const Type *type = p->function.type->base;
    if (p->class == ';')
        require(p, type->kind == TYPE_VOID, "a return without its value");
    else if (type->kind == TYPE_VOID)
        require(p, read_expression(p).type->kind == TYPE_VOID,
                "a return with a value, in a function without one");
    else
        convert_for_assignment(p, value_of(p, read_expression(p)), type);
}

static void read_jump(Parser *p)
{
    const Atom keyword = advance(p)->atom;
    if (keyword == KEYWORD_RETURN) {
        read_return(p);
    } else if (keyword != KEYWORD_GOTO) {
        require(p, p->function.loops || (keyword == KEYWORD_BREAK && p->function.in_switch),
                "a break or continue outside a loop");
    } else if (accept_token(p, '*')) {
        require(p, value_of(p, read_expression(p)).type->kind == TYPE_POINTER,
                "an unusual computed goto");
        p->function.has_computed_goto = true;
    } else {
        add_jump(p, &p->function.gotos, expect(p, TOKEN_IDENTIFIER)->atom);
    }
    expect(p, ';');
}

/* Reads a block, an if, a switch or a loop, each of which has its own scope. */
static void read_compound(Parser *p)
{
    const Scope outer = scope_open(p);
    if (p->class == KEYWORD_IF) {
        read_if(p);
    } else if (accept_token(p, KEYWORD_SWITCH)) {
        read_switch(p);
    } else if (accept_token(p, KEYWORD_FOR)) {
        read_for(p);
    } else if (accept_token(p, KEYWORD_WHILE)) {
        read_parenthesized_condition(p);
        read_loop_body(p);
    } else if (accept_token(p, KEYWORD_DO)) {
        read_loop_body(p);
        expect(p, KEYWORD_WHILE);
        read_parenthesized_condition(p);
        expect(p, ';');
    } else {
        expect(p, '{');
        read_block_items(p);
    }
    scope_close(p, outer);
}

static void read_statement(Parser *p)
{
    while (is_at_label(p))
        read_label(p);
    switch (p->class) {
    case '{':
    case KEYWORD_IF:
    case KEYWORD_SWITCH:
    case KEYWORD_FOR:
    case KEYWORD_WHILE:
    case KEYWORD_DO:
        read_compound(p);
        break;
    case KEYWORD_RETURN:
    case KEYWORD_GOTO:
    case KEYWORD_BREAK:
    case KEYWORD_CONTINUE:
        read_jump(p);
        break;
    case KEYWORD_ASM:
        read_assembly_statement(p);
        break;
    case KEYWORD_ATTRIBUTE:
    case '[':
        read_attribute_statement(p);
        break;
    case ';':
        advance(p);
        break;
    default:
        read_discarded(p);
        expect(p, ';');
        return;
    }
    p->function.statement_value = basic_type(TYPE_VOID);
}

/* Reads a statement or a declaration, and returns true for a statement. */
static bool read_block_item(Parser *p, bool follows_statement)
{
    const bool has_label = is_at_label(p);
    while (is_at_label(p))
        read_label(p);
    while (p->class == TOKEN_PRAGMA)
        read_pragma(p);
    const bool is_declaration = is_at_declaration(p) && !is_at_attribute_statement(p);
    if (p->class != '}' && !is_declaration) {
        read_statement(p);
        return true;
    }
    require(p, !has_label || compiler_is_since(p, 11, 18), "a label that no statement follows");
    if (is_declaration && (follows_statement || has_label))
        require_unless_forbidden(p, FORBID_LATE_DECLARATION);
    if (is_declaration)
        read_declaration(p);
    p->function.statement_value = basic_type(TYPE_VOID);
    return false;
}

static void read_any_block_item(Parser *p)
{
    read_block_item(p, false);
}

void read_block_items(Parser *p)
{
    p->function.statement_value = basic_type(TYPE_VOID);
    for (bool has_statement = false; !p->next_definition && !accept_token(p, '}');) {
        if (p->is_unconfigured && p->class != TOKEN_END)
            read_or_skip(p, read_any_block_item);
        else
            has_statement |= read_block_item(p, has_statement);
    }
}
