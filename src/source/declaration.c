#include "source/declaration.h"

#include <ctype.h>

typedef struct {
    Arena *arena, *scratch;
    Outline *outline;
    Guard guard;
    const Token *first, *end;
    bool is_local, is_extern, is_alias;
} Reader;

/* The token after the parentheses or brackets that open at OPEN. */
static const Token *skip_group(const Token *open, const Token *end)
{
    size_t depth = 0;
    do {
        if (token_is(open, "(") || token_is(open, "["))
            depth++;
        else if (token_is(open, ")") || token_is(open, "]"))
            depth--;
    } while (++open < end && depth);
    return open;
}

static bool is_tag_keyword(const Token *token)
{
    return token_is(token, "struct") || token_is(token, "union") || token_is(token, "enum") ||
           token_is(token, "class");
}

/* __attribute__ and the macros that projects wrap it in, which can stand on either side of a name.
 */
static bool is_attribute(const Token *word)
{
    return (word->length > 4 && !memcmp(word->text, "__", 2) &&
            !memcmp(word->text + word->length - 2, "__", 2)) ||
           token_is(word, "asm") || token_is(word, "noexcept") || token_is(word, "throw") ||
           token_is(word, "alignas") || token_is(word, "_Alignas");
}

static bool is_upper_case(const Token *word)
{
    for (size_t i = 0; i < word->length; i++)
        if (islower((unsigned char)word->text[i]))
            return false;
    return true;
}

bool statement_opens_function(const Statement *statement)
{
    if (!statement->len)
        return false;
    bool has_parameters = false;
    const Token *end = statement->at + statement->len;
    for (const Token *token = statement->at; token < end;) {
        if (token_is(token, "(")) {
            has_parameters |= token == statement->at || !is_attribute(token - 1);
            token = skip_group(token, end);
        } else {
            has_parameters &= !is_tag_keyword(token++);
        }
    }
    return has_parameters;
}

bool statement_opens_scope(const Statement *statement)
{
    vec_each (token, statement)
        if (token_is(token, "namespace"))
            return true;
    return statement->len >= 2 && token_is(vec_last(statement) - 1, "extern") &&
           vec_last(statement)->kind == TOKEN_STRING;
}

static void add(const Reader *reader, const Token *name, EntityKind kind, bool is_function)
{
    const Token before = {reader->first->text, (size_t)(name->text - reader->first->text),
                          reader->first->line, TOKEN_DIRECTIVE};
    vec_push(reader->scratch, &reader->outline->entities,
             (Entity){token_text(reader->arena, name), before, name->line, kind, reader->guard,
                      is_function, false});
}

static void add_seeds(const Reader *reader, const Token *from, const Token *to, bool is_statement)
{
    add(reader, from, ENTITY_SEED, is_statement);
    vec_last(&reader->outline->entities)->spelling =
        (Token){from[1].text, (size_t)(to[-1].text + to[-1].length - from[1].text), from->line,
                TOKEN_DIRECTIVE};
    for (const Token *token = from + 1; token < to; token++)
        if (token->kind == TOKEN_WORD || token->kind == TOKEN_NUMBER)
            add(reader, token, ENTITY_SEED, false);
}

static void add_declarator(const Reader *reader, const Token *name, bool is_function, bool is_given)
{
    const bool defines = is_given || reader->is_alias || (!is_function && !reader->is_extern);
    add(reader, name,
        reader->is_local ? ENTITY_LOCAL
        : defines        ? ENTITY_DEFINITION
                         : ENTITY_DECLARATION,
        is_function);
}

/* The name in "(*name)" or "(*name(parameters))". */
static const Token *pointer_name(const Token *open, const Token *close)
{
    for (const Token *token = open; token < close; token++)
        if (token->kind == TOKEN_WORD && !token_is(token, "const") && !token_is(token, "volatile"))
            return token;
    return NULL;
}

typedef struct {
    const Token *name;
    bool has_type;    /* some word stands before the name */
    bool is_complete; /* the words that follow are attributes */
    bool is_function, is_initialized;
} Declarator;

/* WORD is followed by parentheses that end before AFTER: a function's name, or a macro's. */
static void read_call(const Reader *reader, const Token *word, const Token *after,
                      Declarator *found)
{
    const bool has_type = found->name || found->has_type;
    if (is_attribute(word))
        return;
    if (!has_type || is_upper_case(word) || (after < reader->end && token_is(after, "(")))
        add_seeds(reader, word, after, !has_type);
    /* In `WRAP(x) int f(void)` and `int f(void) ATTRIBUTE(1)` alike, the name is f. */
    if (has_type && !(found->is_complete && is_upper_case(word)))
        *found = (Declarator){word, true, true, true, false};
}

/* Reads one declarator, and returns the token after it. */
static const Token *read_declarator(const Reader *reader, const Token *token, Declarator *found)
{
    const Token *end = reader->end;
    while (token < end && !token_is(token, ",")) {
        const bool opens = token + 2 < end && token_is(token + 1, "(");
        const Token *next = token + 1;
        if (token->kind == TOKEN_WORD && opens && !token_is(token + 2, "*")) {
            next = skip_group(token + 1, end);
            read_call(reader, token, next, found);
        } else if (token_is(token, "(") || token_is(token, "[")) {
            next = skip_group(token, end);
            if (!found->is_complete && *token->text == '(')
                *found = (Declarator){.name = pointer_name(token, next), .has_type = true};
            found->is_complete = true;
        } else if (token_is(token, "=")) {
            found->is_initialized = found->is_complete = true;
        } else if (is_tag_keyword(token)) {
            *found = (Declarator){.has_type = true};
            next += next < end && next->kind == TOKEN_WORD;
        } else if (token->kind == TOKEN_WORD && !found->is_complete && !is_attribute(token)) {
            *found = (Declarator){token, found->has_type || found->name, false, false, false};
        }
        token = next;
    }
    return token;
}

static void read_specifiers(Reader *reader)
{
    for (const Token *token = reader->first; token < reader->end; token++) {
        const bool has_next = token + 1 < reader->end;
        reader->is_local |= token_is(token, "static") || token_is(token, "typedef") ||
                            token_is(token, "inline") || token_is(token, "__inline__") ||
                            token_is(token, "using");
        reader->is_extern |= token_is(token, "extern");
        reader->is_alias |=
            has_next && token_is(token + 1, "(") &&
            (token_is(token, "alias") || token_is(token, "__alias__") || token_is(token, "ifunc"));
    }
}

void statement_outline(Arena *arena, Arena *scratch, const Statement *statement, bool has_body,
                       Guard guard, Outline *outline)
{
    if (!statement->len)
        return;
    Reader reader = {arena, scratch, outline, guard, statement->at, statement->at + statement->len,
                     false, false,   false};
    read_specifiers(&reader);
    /* A macro without arguments or a semicolon runs into whatever follows it. */
    if (reader.first->kind == TOKEN_WORD && is_upper_case(reader.first))
        add(&reader, reader.first, ENTITY_SEED, false);
    for (const Token *token = reader.first;; token++) {
        Declarator found = {.has_type = token != reader.first};
        token = read_declarator(&reader, token, &found);
        if (found.name && found.has_type && (found.is_function || !has_body))
            add_declarator(&reader, found.name, found.is_function,
                           has_body || found.is_initialized);
        if (token == reader.end)
            return;
    }
}
