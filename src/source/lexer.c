#include "source/lexer.h"

#include <stdint.h>

Lexer lexer_of_file(const char *text)
{
    return (Lexer){text, text + strlen(text), 1, false};
}

Lexer lexer_of_directive(const Token *directive)
{
    return (Lexer){directive->text, directive->text + directive->length, directive->line, true};
}

Lexer lexer_of_span(const Token *span)
{
    return (Lexer){span->text, span->text + span->length, span->line, false};
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    /* One bit for each byte: digits and "$"; letters and "_"; and all of UTF-8's own. */
    static const uint64_t bits[] = {0x03ff001000000000, 0x07fffffe87fffffe, UINT64_MAX, UINT64_MAX};
    return bits[(unsigned char)c / 64] >> ((unsigned char)c % 64) & 1;
}

/* Moves on to END, or to the end of the text if END is null. */
static void advance_to(Lexer *lexer, const char *end)
{
    if (!end || end > lexer->end)
        end = lexer->end;
    while ((lexer->at = memchr(lexer->at, '\n', (size_t)(end - lexer->at)))) {
        lexer->at++;
        lexer->line++;
    }
    lexer->at = end;
}

static bool skip_comment(Lexer *lexer)
{
    const char *at = lexer->at;
    if (at[0] != '/' || (at[1] != '*' && at[1] != '/'))
        return false;
    if (at[1] == '*') {
        const char *close = strstr(at + 2, "*/");
        advance_to(lexer, close ? close + 2 : NULL);
        return true;
    }
    while ((at = strchr(at + 1, '\n')) && at[-1] == '\\') {
    }
    advance_to(lexer, at);
    return true;
}

static inline void skip_blanks(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        const char c = *lexer->at;
        if ((c > 0 && c <= ' ') || c == '\\') {
            lexer->line += c == '\n';
            lexer->at++;
        } else if (c != '/' || !skip_comment(lexer)) {
            return;
        }
    }
}

/* A lone apostrophe is common in "#if 0" and "#error", so a literal ends with its line. */
static void skip_literal(Lexer *lexer)
{
    const char quote = *lexer->at, *at = lexer->at + 1;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    advance_to(lexer, *at == quote ? at + 1 : at);
}

/* C++'s R"tag(...)tag", from its opening quote. */
static void skip_raw_literal(Lexer *lexer)
{
    const char *tag = lexer->at + 1, *at = tag;
    const size_t length = strcspn(tag, "(\"\n");
    while ((at = strchr(at, ')')) && (strncmp(++at, tag, length) != 0 || at[length] != '"')) {
    }
    advance_to(lexer, at ? at + length + 1 : NULL);
}

static void skip_directive(Lexer *lexer)
{
    while ((lexer->at += strcspn(lexer->at, "\n\\/\"'")) < lexer->end && *lexer->at != '\n') {
        if (*lexer->at == '"' || *lexer->at == '\'')
            skip_literal(lexer);
        else if (!skip_comment(lexer))
            advance_to(lexer, lexer->at + (str_starts(lexer->at, "\\\n") ? 2 : 1));
    }
}

static TokenKind skip_word(Lexer *lexer)
{
    const char *start = lexer->at, *at = start;
    do {
        while (is_word_character(*++at)) {
        }
    } while (*at == '\'' && is_digit(*start) && is_word_character(at[1]));
    lexer->at = at;
    if (*at == '"' && *start == 'R' && at == start + 1) {
        skip_raw_literal(lexer);
        return TOKEN_STRING;
    }
    return is_digit(*start) ? TOKEN_NUMBER : TOKEN_WORD;
}

char lexer_peek(Lexer *lexer)
{
    skip_blanks(lexer);
    return (char)(lexer->at < lexer->end ? *lexer->at : '\0');
}

static bool is_double_mark(const char *at)
{
    return at[0] == '-' ? at[1] == '>' : (at[0] == '#' || at[0] == ':') && at[1] == at[0];
}

Token lexer_next(Lexer *lexer)
{
    skip_blanks(lexer);
    Token token = {lexer->at, 0, lexer->line, TOKEN_END};
    if (lexer->at >= lexer->end)
        return token;
    const char c = *lexer->at;
    if (is_word_character(c)) {
        token.kind = skip_word(lexer);
    } else if (c == '"' || c == '\'') {
        token.kind = TOKEN_STRING;
        skip_literal(lexer);
    } else if (c == '#' && !lexer->in_directive) {
        token = (Token){++lexer->at, 0, lexer->line, TOKEN_DIRECTIVE};
        skip_directive(lexer);
    } else {
        token.kind = TOKEN_MARK;
        lexer->at += is_double_mark(lexer->at) ? 2 : 1;
    }
    token.length = (unsigned)(lexer->at - token.text);
    return token;
}

Tokens lexer_rest(Arena *arena, Lexer lexer)
{
    Tokens tokens = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        vec_push(arena, &tokens, token);
    return tokens;
}

bool token_among(const Token *token, const char *list)
{
    for (const char *at = list; token->length && (at = strchr(at, *token->text)); at++)
        if ((at == list || at[-1] == ' ') && strncmp(at, token->text, token->length) == 0 &&
            (!at[token->length] || at[token->length] == ' '))
            return true;
    return false;
}

bool token_holds_any(const Token *token, const char *list)
{
    for (size_t length; (length = strcspn(list, " ")); list += length + (list[length] == ' '))
        if (memmem(token->text, token->length, list, length))
            return true;
    return false;
}

bool token_is_upper_case(const Token *token)
{
    for (unsigned i = 0; i < token->length; i++)
        if (token->text[i] >= 'a' && token->text[i] <= 'z')
            return false;
    return true;
}

Token token_span(const Token *first, const Token *last)
{
    return (Token){first->text, (unsigned)(last->text + last->length - first->text), first->line,
                   TOKEN_DIRECTIVE};
}

const Token *token_after_group(const Token *open, const Token *end)
{
    size_t depth = 0;
    do {
        const char mark = token_mark(open);
        depth += mark == '(' || mark == '[' || mark == '{';
        depth -= mark == ')' || mark == ']' || mark == '}';
    } while (++open < end && depth);
    return open;
}

TokenRanges token_arguments(Arena *arena, const Token *open, const Token *end)
{
    TokenRanges arguments = {0};
    const Token *close = token_after_group(open, end) - 1;
    for (const Token *token = open + 1; token < close; token++) {
        const Token *first = token;
        while (token < close && token_mark(token) != ',')
            token = token_among(token, "( [ {") ? token_after_group(token, close) : token + 1;
        vec_push(arena, &arguments, (TokenRange){first, token});
    }
    return arguments;
}
