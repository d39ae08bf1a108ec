/* Evaluates the expression of an #if by precedence climbing, expanding macros as it reads. */
#include "source/preprocessor/internal.h"

#include "source/cuda_names.h"
#include "source/literals.h"
#include "source/operators.h"

typedef struct {
    uint64_t bits;
    bool is_unsigned, is_unknown;
} Number;

typedef struct {
    Preprocessor *pp;
    Token token;
    unsigned unevaluated; /* the number of enclosing operands that are skipped, as after "0 &&" */
    bool is_malformed, depends_on_cuda;
} Condition;

static void advance(Condition *condition)
{
    static const struct {
        const char *word;
        Atom atom;
    } alternatives[] = {
        {"and", PUNCT_AND}, {"or", PUNCT_OR}, {"not", '!'}, {"not_eq", PUNCT_NOT_EQUAL},
        {"bitand", '&'},    {"bitor", '|'},   {"xor", '^'}, {"compl", '~'}};
    Token *token = &condition->token;
    *token = expand_next(condition->pp);
    if (condition->pp->dialect->is_cxx && token->kind == TOKEN_IDENTIFIER)
        array_each (alternative, alternatives)
            if (str_eq(token_text(token), alternative->word))
                *token =
                    (Token){alternative->atom, token->line, token->file, .kind = TOKEN_PUNCTUATOR};
}

static Number malformed(Condition *condition)
{
    preprocessor_fail(condition->pp, &condition->token, "an #if that cannot be evaluated");
    condition->is_malformed = true;
    return (Number){0};
}

static Number too_deep(Condition *condition)
{
    preprocessor_fail(condition->pp, &condition->token, "deeper nesting than the limit");
    return malformed(condition);
}

static void expect(Condition *condition, Atom atom)
{
    if (condition->token.atom == atom)
        advance(condition);
    else
        malformed(condition);
}

/*
 * Returns what unconfigured mode assumes about NAME. In a system header, an unknown macro is taken
 * to be undefined, because such a header works without any -D options.
 */
static Assumption assumption_for(Preprocessor *pp, Atom name)
{
    const UnconfiguredHooks *unknowns = pp->input->unconfigured;
    MacroInfo *known = &pp->macro_info[name];
    const Macro *macro = macro_named(pp, name, true);
    if (!known->has_assumption) {
        known->assumption = unknowns->assume(unknowns->data, atom_text(name));
        known->depends_on_cuda = is_cuda_condition_macro(atom_text(name));
        known->has_assumption = true;
    }
    if (known->has_directive)
        return known->conditions & TOKEN_IS_UNCERTAIN ? ASSUMED_UNKNOWN
               : macro                                ? ASSUMED_DEFINED
                                                      : ASSUMED_UNDEFINED;
    const bool is_system = current_file(pp)->is_system;
    return is_system && (known->assumption == ASSUMED_UNKNOWN || known->depends_on_cuda)
               ? ASSUMED_UNDEFINED
               : known->assumption;
}

ConditionValue condition_is_defined(Preprocessor *pp, Atom name)
{
    if (!pp->input->unconfigured)
        return (ConditionValue){.holds = macro_named(pp, name, true)};
    const Assumption assumption = assumption_for(pp, name);
    return (ConditionValue){assumption >= ASSUMED_DEFINED, assumption == ASSUMED_UNKNOWN,
                            pp->macro_info[name].depends_on_cuda};
}

/*
 * Evaluates an identifier that remains after expansion, in unconfigured mode. It may be an unknown
 * function-like macro, so any parentheses after it are skipped.
 */
static Number value_of_unknown(Condition *condition)
{
    Preprocessor *pp = condition->pp;
    const Atom name = condition->token.atom;
    const Assumption assumption = assumption_for(pp, name);
    condition->depends_on_cuda |= pp->macro_info[name].depends_on_cuda;
    unsigned depth = expand_accept(pp, '(');
    const bool is_called = depth;
    for (Token token; depth && (token = expand_next_unexpanded(pp)).kind;)
        depth += (unsigned)((token.atom == '(') - (token.atom == ')'));
    return (Number){assumption == ASSUMED_ONE, .is_unknown = is_called ||
                                                             assumption == ASSUMED_UNKNOWN ||
                                                             assumption == ASSUMED_DEFINED};
}

static Number read_defined(Condition *condition)
{
    Preprocessor *pp = condition->pp;
    const bool has_parentheses = expand_accept(pp, '(');
    const Token name = expand_next_unexpanded(pp);
    if (name.kind != TOKEN_IDENTIFIER || (has_parentheses && !expand_accept(pp, ')')))
        return malformed(condition);
    const ConditionValue value = condition_is_defined(pp, name.atom);
    condition->depends_on_cuda |= value.depends_on_cuda;
    return (Number){value.holds, .is_unknown = value.is_unknown};
}

static Number value_of_token(Condition *condition)
{
    const Token *token = &condition->token;
    const Dialect *dialect = condition->pp->dialect;
    IntegerLiteral integer;
    Encoding encoding;
    int64_t character;
    if (token->atom == WORD_DEFINED)
        return read_defined(condition);
    if (token->kind == TOKEN_IDENTIFIER && condition->pp->input->unconfigured)
        return value_of_unknown(condition);
    if (token->kind == TOKEN_IDENTIFIER)
        return (Number){token->atom == KEYWORD_TRUE &&
                            (dialect->is_cxx || dialect->standard >= STANDARD_C23),
                        false, false};
    if (token->kind == TOKEN_NUMBER && literal_read_integer(token_text(token), &integer))
        return (Number){integer.value, integer.is_unsigned || integer.value > INT64_MAX, false};
    if (token->kind == TOKEN_CHARACTER && !dialect->has_unsigned_char &&
        literal_read_character(token, false, &encoding, &character))
        return (Number){(uint64_t)character,
                        encoding != ENCODING_PLAIN && encoding != ENCODING_WIDE, false};
    return malformed(condition);
}

static Number read_conditional(Condition *condition);

static Number read_unary(Condition *condition)
{
    const Atom atom = condition->token.atom;
    if (atom != '(' && atom != '!' && atom != '~' && atom != '-' && atom != '+') {
        Number value = value_of_token(condition);
        value.is_unknown |= (condition->token.flags & TOKEN_FROM_UNKNOWN_MACRO) != 0;
        condition->depends_on_cuda |= (condition->token.flags & TOKEN_UNDER_CUDA) != 0;
        advance(condition);
        return value;
    }
    if (condition->pp->nesting >= NESTING_LIMIT)
        return too_deep(condition);
    condition->pp->nesting++;
    advance(condition);
    Number value = atom == '(' ? read_conditional(condition) : read_unary(condition);
    condition->pp->nesting--;
    if (atom == '(')
        expect(condition, ')');
    value.bits = atom == '!'   ? !value.bits
                 : atom == '~' ? ~value.bits
                 : atom == '-' ? -value.bits
                               : value.bits;
    value.is_unsigned &= atom != '!';
    return value;
}

/* Whether OPERAND alone determines the result of && or ||. */
static bool short_circuits(Atom operation, Number operand)
{
    return (operation == PUNCT_AND || operation == PUNCT_OR) && !operand.is_unknown &&
           (operand.bits != 0) == (operation == PUNCT_OR);
}

static Number read_binary(Condition *condition, unsigned least_precedence)
{
    Number left = read_unary(condition);
    for (Atom operation;
         operator_precedence(operation = condition->token.atom) >= least_precedence;) {
        const bool is_decided = short_circuits(operation, left);
        condition->unevaluated += is_decided;
        advance(condition);
        const Number right = read_binary(condition, operator_precedence(operation) + 1);
        condition->unevaluated -= is_decided;
        left.is_unknown = (left.is_unknown || right.is_unknown) && !is_decided &&
                          !short_circuits(operation, right);
        left.is_unsigned |= right.is_unsigned && !operator_shifts(operation);
        if (!operator_apply(operation, left.bits, right.bits, left.is_unsigned, &left.bits) &&
            !condition->unevaluated)
            malformed(condition);
        left.is_unsigned &=
            operation != PUNCT_AND && operation != PUNCT_OR && !operator_compares(operation);
    }
    return left;
}

static Number read_branch(Condition *condition, bool is_chosen)
{
    if (condition->pp->nesting >= NESTING_LIMIT)
        return too_deep(condition);
    condition->pp->nesting++;
    condition->unevaluated += !is_chosen;
    const Number value = read_conditional(condition);
    condition->unevaluated -= !is_chosen;
    condition->pp->nesting--;
    return value;
}

static Number read_conditional(Condition *condition)
{
    const Number test = read_binary(condition, 1);
    if (condition->token.atom != '?')
        return test;
    advance(condition);
    const Number first = read_branch(condition, test.bits);
    expect(condition, ':');
    const Number second = read_branch(condition, !test.bits);
    return (Number){test.bits ? first.bits : second.bits, first.is_unsigned || second.is_unsigned,
                    test.is_unknown || (test.bits ? first : second).is_unknown};
}

ConditionValue condition_value(Preprocessor *pp, TokenRange tokens)
{
    Condition condition = {.pp = pp};
    pp->is_in_condition = true;
    expand_start_line(pp, tokens);
    advance(&condition);
    const Number value = read_conditional(&condition);
    if (condition.token.kind)
        malformed(&condition);
    expand_end_line(pp);
    pp->is_in_condition = false;
    return (ConditionValue){value.bits, value.is_unknown || condition.is_malformed,
                            condition.depends_on_cuda};
}
