#include "source/lexer.h"

#include <limits.h>

Lexer lexer_of_file(const char *text)
{
    return (Lexer){text, text + strlen(text), 1, false};
}

Lexer lexer_of_directive(const Token *directive)
{
    return (Lexer){directive->text, directive->text + directive->length, directive->line, true};
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || is_digit(c) || (c & 0x80);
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

static void skip_blanks(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        const char c = *lexer->at;
        if ((c > 0 && c <= ' ') || c == '\\') {
            lexer->line += c == '\n';
            lexer->at++;
        } else if (!skip_comment(lexer)) {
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
    while (*(lexer->at += strcspn(lexer->at, "\n\\/\"'")) && *lexer->at != '\n') {
        if (*lexer->at == '"' || *lexer->at == '\'')
            skip_literal(lexer);
        else if (!skip_comment(lexer))
            advance_to(lexer, lexer->at + (str_starts(lexer->at, "\\\n") ? 2 : 1));
    }
}

static TokenKind skip_word(Lexer *lexer)
{
    const char *start = lexer->at, *at = start;
    while (is_word_character(*at) || (*at == '\'' && is_digit(*start) && is_word_character(at[1])))
        at++;
    lexer->at = at;
    if (*at == '"' && *start == 'R' && at == start + 1) {
        skip_raw_literal(lexer);
        return TOKEN_STRING;
    }
    return is_digit(*start) ? TOKEN_NUMBER : TOKEN_WORD;
}

void lexer_skim(Lexer *lexer)
{
    static const bool stops[UCHAR_MAX + 1] = {
        [0] = true,    ['{'] = true, ['}'] = true, ['#'] = true, ['/'] = true, ['"'] = true,
        ['\''] = true, ['u'] = true, ['v'] = true, ['c'] = true, ['p'] = true};
    const char *const start = lexer->at, *at = start;
    for (;; at++) {
        while (!stops[(unsigned char)*at])
            at++;
        /* A letter is tried as the second of a word, which is rarer than the first. */
        if (!is_word_character(*at) ||
            (at - start > 1 && may_be_cuda_api(at - 1) && !is_word_character(at[-2])) ||
            at - start == 1)
            break;
    }
    while (at > start &&
           (is_word_character(at[-1]) || at[-1] == '.' || at[-1] == '>' || at[-1] == '-'))
        at--;
    advance_to(lexer, at);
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
        lexer->at += (c == '-' && lexer->at[1] == '>') || (c == '#' && lexer->at[1] == '#') ? 2 : 1;
    }
    token.length = (size_t)(lexer->at - token.text);
    return token;
}
