#include "source/expression.h"

#include <limits.h>
#include <stdlib.h>

enum { DEEPEST_EXPRESSION = 64 };

typedef struct {
    Lexer *lexer;
    MacroLookup *lookup;
    void *data;
    unsigned depth;
    bool is_malformed;
} Evaluator;

typedef struct {
    const char *text;
    int precedence;
} Operator;

/* Each comes before those that it starts with. */
static const Operator operators[] = {{"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<=", 7},
                                     {">=", 7}, {"<<", 8}, {">>", 8}, {"|", 3},  {"^", 4},
                                     {"&", 5},  {"<", 7},  {">", 7},  {"+", 9},  {"-", 9},
                                     {"*", 10}, {"/", 10}, {"%", 10}};

static const Constant unknown = {0};

static Constant known(long long number)
{
    return (Constant){true, number};
}

static bool accept_mark(Lexer *lexer, char mark)
{
    return lexer_peek(lexer) == mark && lexer_next(lexer).length;
}

static Constant read_binary(Evaluator *evaluator, int least_precedence);

static Constant read_word(Evaluator *evaluator, const Token *word)
{
    Lexer *lexer = evaluator->lexer;
    const bool has_parentheses = accept_mark(lexer, '(');
    if (token_is(word, "defined")) {
        const Token name = lexer_next(lexer);
        evaluator->is_malformed |= has_parentheses && !accept_mark(lexer, ')');
        const Truth truth = evaluator->lookup(evaluator->data, &name).is_defined;
        return truth == TRUTH_MAYBE ? unknown : known(truth == TRUTH_YES);
    }
    if (!has_parentheses) {
        const MacroValue macro = evaluator->lookup(evaluator->data, word);
        return macro.is_defined == TRUTH_NO ? known(0) : macro.value;
    }
    for (size_t depth = 1; depth && lexer_peek(lexer);) {
        const Token token = lexer_next(lexer);
        depth = depth + (token_mark(&token) == '(') - (token_mark(&token) == ')');
    }
    return unknown;
}

static Constant read_unary(Evaluator *evaluator)
{
    const Token token = lexer_next(evaluator->lexer);
    const char mark = token_mark(&token);
    if (token.kind == TOKEN_NUMBER)
        return known(strtoll(token.text, NULL, 0));
    if (token.kind == TOKEN_WORD)
        return read_word(evaluator, &token);
    evaluator->is_malformed |=
        !mark || !strchr("(!~-+", mark) || evaluator->depth == DEEPEST_EXPRESSION;
    if (evaluator->is_malformed)
        return unknown;
    evaluator->depth++;
    Constant operand = mark == '(' ? read_binary(evaluator, 0) : read_unary(evaluator);
    evaluator->depth--;
    evaluator->is_malformed |= mark == '(' && !accept_mark(evaluator->lexer, ')');
    if (mark == '!')
        operand.number = !operand.number;
    else if (mark == '~' || mark == '-')
        operand.number = (long long)(~(unsigned long long)operand.number + (mark == '-'));
    return operand;
}

/* Unsigned, so that overflow is defined. */
static Constant calculate(char sign, unsigned long long a, unsigned long long b)
{
    switch (sign) {
    case '|':
        return known((long long)(a | b));
    case '^':
        return known((long long)(a ^ b));
    case '&':
        return known((long long)(a & b));
    case '+':
        return known((long long)(a + b));
    case '-':
        return known((long long)(a - b));
    case '*':
        return known((long long)(a * b));
    case '<':
    case '>':
        return b < sizeof a * CHAR_BIT ? known((long long)(sign == '<' ? a << b : a >> b))
                                       : unknown;
    default:
        return b && (a | b) <= LLONG_MAX ? known((long long)(sign == '/' ? a / b : a % b))
                                         : unknown;
    }
}

static Constant apply(const char *sign, Constant a, Constant b)
{
    if (str_among(sign, "|| &&")) {
        const bool decisive = *sign == '|';
        if ((a.is_known && !!a.number == decisive) || (b.is_known && !!b.number == decisive))
            return known(decisive);
        return a.is_known && b.is_known ? known(!decisive) : unknown;
    }
    if (!a.is_known || !b.is_known)
        return unknown;
    if (!str_among(sign, "== != < <= > >="))
        return calculate(*sign, (unsigned long long)a.number, (unsigned long long)b.number);
    if (a.number == b.number)
        return known(*sign != '!' && sign[1] == '=');
    return known(*sign == '!' || *sign == (a.number < b.number ? '<' : '>'));
}

static const Operator *next_operator(Lexer *lexer)
{
    if (lexer_peek(lexer))
        array_each (candidate, operators)
            if (str_starts(lexer->at, candidate->text))
                return candidate;
    return NULL;
}

static Constant read_binary(Evaluator *evaluator, int least_precedence)
{
    Constant value = read_unary(evaluator);
    for (const Operator *next; !evaluator->is_malformed &&
                               (next = next_operator(evaluator->lexer)) &&
                               next->precedence >= least_precedence;) {
        evaluator->lexer->at += strlen(next->text);
        value = apply(next->text, value, read_binary(evaluator, next->precedence + 1));
    }
    return value;
}

Constant expression_value(Lexer *lexer, MacroLookup *lookup, void *data)
{
    Evaluator evaluator = {lexer, lookup, .data = data};
    const Constant value = read_binary(&evaluator, 0);
    return evaluator.is_malformed || lexer_peek(lexer) ? unknown : value;
}

Truth directive_truth(const Token *directive, MacroLookup *lookup, void *data)
{
    Lexer lexer = lexer_of_directive(directive);
    const Token keyword = lexer_next(&lexer);
    if (token_is(&keyword, "else"))
        return TRUTH_YES;
    if (token_is(&keyword, "if") || token_is(&keyword, "elif")) {
        const Constant value = expression_value(&lexer, lookup, data);
        return !value.is_known ? TRUTH_MAYBE : value.number ? TRUTH_YES : TRUTH_NO;
    }
    const Token name = lexer_next(&lexer);
    const Truth truth = lookup(data, &name).is_defined;
    return token_among(&keyword, "ifndef elifndef") ? TRUTH_YES - truth : truth;
}
