/*
 * The lexer first joins continuation lines in a copy of the text, and remembers each join so that
 * line numbers and offsets stay right. One pass then reads the tokens, choosing by the first
 * character of each. Text that a compiler would reject still yields tokens, because it may be in a
 * branch that the preprocessor skips.
 */
#include "source/lexer.h"

/* The place where two lines were joined, and the total of bytes removed up to that place. */
typedef struct {
    const char *at;
    size_t removed;
} Join;

typedef struct {
    const char *at, *end;
    unsigned mode;
    uint32_t line;
    VEC(Join) joins;
    size_t joins_passed;
    const char *problem;
} Lexer;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c)
{
    return (unsigned char)((c | 0x20) - 'a') < 26 || c == '_' || is_digit(c) || c == '$';
}

/* If the backslash at AT continues its line, returns the start of the next line; else NULL. */
static const char *after_continuation(const char *at)
{
    at += 1 + strspn(at + 1, " \t\r");
    return *at == '\n' ? at + 1 : NULL;
}

static void join_lines(Arena *arena, Lexer *lexer)
{
    const char *from = lexer->at, *end = lexer->end;
    char *to = NULL;
    for (const char *at = from; (at = memchr(at, '\\', (size_t)(end - at)));) {
        const char *next = after_continuation(at);
        if (!next) {
            at++;
            continue;
        }
        if (!to)
            lexer->at = to = arena_array(arena, char, (size_t)(end - from) + 1);
        to = mempcpy(to, from, (size_t)(at - from));
        const size_t earlier = lexer->joins.len ? vec_last(&lexer->joins)->removed : 0;
        vec_push(arena, &lexer->joins, (Join){to, earlier + (size_t)(next - at)});
        at = from = next;
    }
    if (to)
        lexer->end = mempcpy(to, from, (size_t)(end - from));
}

static void look_for_problems(Lexer *lexer)
{
    if (strlen(lexer->at) != (size_t)(lexer->end - lexer->at))
        lexer->problem = "a NUL byte";
    for (const char *at = lexer->at; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            lexer->problem = "a line that ends in CR alone";
    for (const char *at = lexer->at; lexer->mode & LEX_REFUSE_TRIGRAPHS && (at = strstr(at, "??"));
         at++)
        if (at[2] && strchr("=/'()!<>-", at[2]))
            lexer->problem = "a trigraph";
}

static void skip_to(Lexer *lexer, const char *end)
{
    for (const char *at = lexer->at; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        lexer->line++;
    lexer->at = end;
}

static void skip_comment(Lexer *lexer)
{
    if (lexer->at[1] == '/') {
        if (lexer->mode & LEX_STRICT_C89)
            lexer->problem = "a // comment in C89";
        lexer->at = strchrnul(lexer->at, '\n');
        return;
    }
    const char *end = strstr(lexer->at + 2, "*/");
    if (!end)
        lexer->problem = "a comment that is not closed";
    skip_to(lexer, end ? end + 2 : lexer->end);
}

/* Skips white space and comments, and returns the flags that they give the next token. */
static unsigned skip_space(Lexer *lexer)
{
    for (unsigned flags = 0;; flags |= TOKEN_AFTER_SPACE) {
        const char *at = lexer->at;
        if (*at == ' ' || *at == '\t') {
            while (*++at == ' ' || *at == '\t') {
            }
            lexer->at = at;
        } else if (*at == '\n') {
            flags |= TOKEN_STARTS_LINE;
            lexer->line++;
            lexer->at++;
        } else if (*at == '/' && (at[1] == '*' || at[1] == '/')) {
            skip_comment(lexer);
        } else if ((*at >= '\v' && *at <= '\r') || (!*at && at < lexer->end)) {
            lexer->at++;
        } else {
            return flags;
        }
    }
}

/* An unterminated literal takes the rest of its line, as in gcc and clang. */
static TokenKind read_quoted(Lexer *lexer)
{
    const char quote = *lexer->at, *at = lexer->at + 1;
    while (*at != quote && *at != '\n' && *at)
        at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
    lexer->at = at + (*at == quote);
    if (*at != quote)
        return TOKEN_OTHER;
    if (lexer->mode & LEX_LITERAL_SUFFIXES && *lexer->at == '_')
        while (is_name_character(*lexer->at))
            lexer->at++;
    return quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
}

static TokenKind read_raw_string(Lexer *lexer)
{
    enum { MAX_DELIMITER_LENGTH = 16 };
    const char *delimiter = lexer->at + 1;
    const size_t length = strcspn(delimiter, "() \\\t\n");
    const char *at = length <= MAX_DELIMITER_LENGTH && delimiter[length] == '(' ? delimiter : NULL;
    while (at && (at = strchr(at + 1, ')'))) {
        if (strncmp(at + 1, delimiter, length) == 0 && at[length + 1] == '"') {
            skip_to(lexer, at + length + 2);
            return TOKEN_STRING;
        }
    }
    lexer->problem = "a raw string that is not closed";
    lexer->at = lexer->end;
    return TOKEN_OTHER;
}

static bool is_literal_prefix(const Lexer *lexer, const char *start, size_t length)
{
    if (length == 1 && *start == 'L')
        return true;
    return lexer->mode & LEX_UNICODE_STRINGS &&
           ((length == 1 && (*start == 'u' || *start == 'U')) ||
            (length == 2 && start[0] == 'u' && start[1] == '8' &&
             (start[2] != '\'' || lexer->mode & LEX_DIGIT_SEPARATORS)));
}

static TokenKind read_name(Lexer *lexer)
{
    const char *start = lexer->at, *at = start;
    while (is_name_character(*at))
        at++;
    const bool is_ascii = !(*at & 0x80);
    while (is_name_character(*at) || *at & 0x80)
        at++;
    lexer->at = at;
    const size_t length = (size_t)(at - start);
    if (*at == '"' && at[-1] == 'R' && lexer->mode & LEX_RAW_STRINGS &&
        (length == 1 || is_literal_prefix(lexer, start, length - 1)))
        return read_raw_string(lexer);
    if ((*at == '"' || *at == '\'') && is_literal_prefix(lexer, start, length))
        return read_quoted(lexer);
    return is_ascii ? TOKEN_IDENTIFIER : TOKEN_OTHER;
}

static TokenKind read_number(Lexer *lexer)
{
    const char *at = lexer->at + 1;
    while (is_name_character(*at) || *at == '.' ||
           ((*at == '+' || *at == '-') &&
            strchr(lexer->mode & LEX_STRICT_C89 ? "eE" : "eEpP", at[-1])) ||
           (*at == '\'' && lexer->mode & LEX_DIGIT_SEPARATORS && is_name_character(at[1])))
        at++;
    lexer->at = at;
    return TOKEN_NUMBER;
}

static bool is_digraph(const Lexer *lexer)
{
    const char *at = lexer->at;
    if (at[0] == '<' && at[1] == ':')
        return !(lexer->mode & LEX_LITERAL_SUFFIXES && at[2] == ':');
    return (at[0] == '<' && at[1] == '%') || (at[0] == ':' && at[1] == '>') ||
           (at[0] == '%' && (at[1] == '>' || at[1] == ':'));
}

static Atom read_punctuator(Lexer *lexer)
{
#define X(name, text) text,
    static const char spellings[][4] = {LONG_PUNCTUATORS(X)};
#undef X
    const char *at = lexer->at;
    const bool may_be_long = at[1] == '=' || at[1] == at[0] || at[1] == '>';
    for (Atom i = 0; may_be_long && i < COUNT_OF(spellings); i++) {
        const char *text = spellings[i];
        if (text[0] != at[0] || text[1] != at[1] || (text[2] && text[2] != at[2]) ||
            (PUNCT_ELLIPSIS + i == PUNCT_SCOPE && !(lexer->mode & LEX_SCOPE_OPERATOR)))
            continue;
        lexer->at += text[2] ? 3 : 2;
        return PUNCT_ELLIPSIS + i;
    }
    return (Atom)*lexer->at++;
}

static bool expects_header_name(const Tokens *tokens)
{
    const Token *last = tokens->len >= 2 ? vec_last(tokens) : NULL;
    return last && (last->atom == WORD_INCLUDE || last->atom == WORD_INCLUDE_NEXT) &&
           last[-1].atom == '#' && last[-1].flags & TOKEN_STARTS_LINE;
}

static void read_token(Lexer *lexer, const Tokens *earlier, Token *token)
{
    const char *start = lexer->at, c = *start;
    if (is_digit(c) || (c == '.' && is_digit(start[1]))) {
        token->kind = (uint8_t)read_number(lexer);
    } else if (is_name_character(c) || c & 0x80) {
        token->kind = (uint8_t)read_name(lexer);
    } else if (c == '"' || c == '\'') {
        token->kind = (uint8_t)read_quoted(lexer);
    } else if (c == '<' && expects_header_name(earlier) && start[strcspn(start, ">\n")] == '>') {
        token->kind = TOKEN_HEADER_NAME;
        lexer->at = strchr(start, '>') + 1;
    } else if (is_digraph(lexer)) {
        token->kind = TOKEN_OTHER;
        lexer->at += 2;
        if (c == '%' && start[1] == ':' && token->flags & TOKEN_STARTS_LINE)
            lexer->problem = "a directive that starts with a digraph";
    } else {
        const bool is_stray = c < ' ' || c == '@' || c == '\\' || c == '`' || c > '~';
        token->kind = is_stray ? TOKEN_OTHER : TOKEN_PUNCTUATOR;
        token->atom = read_punctuator(lexer);
        return;
    }
    token->atom = atom_intern(start, (size_t)(lexer->at - start));
    if (!token->atom)
        lexer->problem = "more distinct tokens than the limit";
}

/*
 * Returns the offsets in the original text of the token that has just been read. The token begins
 * at START, which is at START_OFFSET in the joined text.
 */
static TokenPlace place_of_token(const Lexer *lexer, const char *start, size_t start_offset)
{
    size_t inside = lexer->joins_passed;
    while (inside < lexer->joins.len && lexer->joins.at[inside].at < lexer->at)
        inside++;
    const size_t before =
        lexer->joins_passed ? lexer->joins.at[lexer->joins_passed - 1].removed : 0;
    const size_t removed = inside ? lexer->joins.at[inside - 1].removed : 0;
    return (TokenPlace){start_offset + before,
                        start_offset + (size_t)(lexer->at - start) + removed};
}

const char *tokenize_with_places(Arena *arena, const char *text, size_t length, unsigned mode,
                                 Tokens *tokens, TokenPlaces *places)
{
    const char *after_mark = str_after(text, "\xef\xbb\xbf");
    const size_t skipped = after_mark ? (size_t)(after_mark - text) : 0;
    Lexer lexer = {text + skipped, text + length, mode, .line = 1};
    look_for_problems(&lexer);
    join_lines(arena, &lexer);
    const char *const first = lexer.at;
    for (unsigned flags = TOKEN_STARTS_LINE;; flags = 0) {
        flags |= skip_space(&lexer);
        if (lexer.at == lexer.end)
            return lexer.problem;
        for (; lexer.joins_passed < lexer.joins.len &&
               lexer.joins.at[lexer.joins_passed].at <= lexer.at;
             lexer.joins_passed++)
            lexer.line++;
        const char *start = lexer.at;
        Token token = {.line = lexer.line, .flags = (uint8_t)flags};
        read_token(&lexer, tokens, &token);
        vec_push(arena, tokens, token);
        if (places)
            vec_push(arena, places,
                     place_of_token(&lexer, start, skipped + (size_t)(start - first)));
    }
}

const char *tokenize(Arena *arena, const char *text, size_t length, unsigned mode, Tokens *tokens)
{
    return tokenize_with_places(arena, text, length, mode, tokens, NULL);
}
