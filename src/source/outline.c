#include "source/outline.h"

#include "source/declaration.h"

/* Where in the grammar the reader is. Each branch of a conditional starts from the same place. */
typedef struct {
    size_t braces, parentheses;
    size_t statement_length;
    bool in_function, in_initializer;
    const char *carrier;
} Place;

typedef struct {
    Guard outer, own; /* of the code around it, and of the present branch's own condition */
    Place start;
} Conditional;

typedef struct {
    Arena *arena;
    Arena *scratch; /* where lists grow; only their final size is kept */
    UseFilter filter;
    Outline outline;
    VEC(Conditional) conditionals;
    Guard guard;
    VEC(bool) scopes; /* namespaces and linkage blocks: whether each is extern "C" */
    Place place;
    Statement statement;
} Reader;

static bool is_followed_by_arguments(Lexer ahead)
{
    const Token next = lexer_next(&ahead);
    return token_is(&next, "(") || str_starts(next.text, "<<<");
}

static bool wants_all_uses(const Reader *reader)
{
    return reader->filter == KEEP_ALL_USES || reader->guard >= GUARD_CUDA;
}

static void note_use(Reader *reader, const Token *word, const Token *previous, const Lexer *lexer,
                     const char *carrier)
{
    const bool is_wanted = wants_all_uses(reader);
    if ((!is_wanted && !may_be_cuda_api(word->text)) || token_is(previous, ".") ||
        token_is(previous, "->"))
        return;
    const bool is_call = is_followed_by_arguments(*lexer);
    if (is_wanted || is_call)
        vec_push(
            reader->scratch, &reader->outline.uses,
            (Use){token_text(reader->arena, word), carrier, word->line, reader->guard, is_call});
}

static void read_macro(Reader *reader, Lexer *lexer)
{
    const Token name = lexer_next(lexer);
    if (name.kind != TOKEN_WORD)
        return;
    const Token rest = {lexer->at, (size_t)(lexer->end - lexer->at), lexer->line, TOKEN_DIRECTIVE};
    const Entity macro = {token_text(reader->arena, &name),
                          rest,
                          name.line,
                          ENTITY_MACRO,
                          reader->guard,
                          *lexer->at == '(',
                          false};
    vec_push(reader->scratch, &reader->outline.entities, macro);
    for (Token previous = name, token; (token = lexer_next(lexer)).kind != TOKEN_END;
         previous = token)
        if (token.kind == TOKEN_WORD)
            note_use(reader, &token, &previous, lexer, macro.name);
}

static void read_include(Reader *reader, Lexer *lexer)
{
    const Token open = lexer_next(lexer);
    if (*open.text == '"' || *open.text == '<')
        vec_push(reader->scratch, &reader->outline.includes,
                 (Include){str_slice(reader->arena, open.text + 1, strcspn(open.text + 1, "\">\n")),
                           reader->guard});
}

/* `#pragma weak NAME = OTHER` defines NAME. */
static void read_pragma(Reader *reader, Lexer *lexer)
{
    const Token keyword = lexer_next(lexer), name = lexer_next(lexer), sign = lexer_next(lexer);
    if (token_is(&keyword, "weak") && token_is(&sign, "="))
        vec_push(reader->scratch, &reader->outline.entities,
                 (Entity){token_text(reader->arena, &name), keyword, name.line, ENTITY_DEFINITION,
                          guard_within(reader->guard, GUARD_OTHER), true, false});
}

static void open_conditional(Reader *reader, Guard own)
{
    reader->place.statement_length = reader->statement.len;
    vec_push(reader->scratch, &reader->conditionals,
             (Conditional){reader->guard, own, reader->place});
    reader->guard = guard_within(reader->guard, own);
}

static void switch_branch(Reader *reader, Lexer *condition)
{
    Conditional *conditional = vec_last(&reader->conditionals);
    conditional->own = condition ? guard_of_condition(condition) : guard_negated(conditional->own);
    reader->guard = guard_within(conditional->outer, conditional->own);
    reader->place = conditional->start;
    if (reader->statement.len > reader->place.statement_length)
        reader->statement.len = reader->place.statement_length;
}

static void read_directive(Reader *reader, const Token *directive)
{
    Lexer lexer = lexer_of_directive(directive);
    const Token keyword = lexer_next(&lexer);
    const bool is_open = reader->conditionals.len > 0;
    if (token_is(&keyword, "if") || token_is(&keyword, "ifdef"))
        open_conditional(reader, guard_of_condition(&lexer));
    else if (token_is(&keyword, "ifndef"))
        open_conditional(reader, guard_negated(guard_of_condition(&lexer)));
    else if (is_open && (token_is(&keyword, "elif") || token_is(&keyword, "else")))
        switch_branch(reader, token_is(&keyword, "elif") ? &lexer : NULL);
    else if (is_open && token_is(&keyword, "endif"))
        reader->guard = reader->conditionals.at[--reader->conditionals.len].outer;
    else if (reader->guard == GUARD_NEVER)
        return;
    else if (token_is(&keyword, "define"))
        read_macro(reader, &lexer);
    else if (token_is(&keyword, "include"))
        read_include(reader, &lexer);
    else if (token_is(&keyword, "pragma"))
        read_pragma(reader, &lexer);
}

static bool is_extern_c(const Reader *reader)
{
    vec_each (token, &reader->statement)
        if (token_is(token, "\"C\""))
            return true;
    return reader->scopes.len && *vec_last(&reader->scopes);
}

static void end_statement(Reader *reader, bool has_body)
{
    const size_t before = reader->outline.entities.len;
    statement_outline(reader->arena, reader->scratch, &reader->statement, has_body, reader->guard,
                      &reader->outline);
    const bool has_c_linkage = is_extern_c(reader);
    for (size_t i = before; i < reader->outline.entities.len; i++)
        reader->outline.entities.at[i].is_extern_c = has_c_linkage;
    const Entity *last =
        reader->outline.entities.len > before ? vec_last(&reader->outline.entities) : NULL;
    reader->statement.len = 0;
    reader->place = (Place){.braces = has_body, .in_function = has_body};
    if (has_body && last && last->kind == ENTITY_LOCAL)
        reader->place.carrier = last->name;
}

static void open_brace(Reader *reader)
{
    Place *place = &reader->place;
    /* An included table is one long statement, too long to read again for each of its rows. */
    const bool is_row = reader->statement.len && token_is(vec_last(&reader->statement), ",");
    const bool starts_something =
        !place->braces && !place->in_initializer && !place->parentheses && !is_row;
    if (starts_something && statement_opens_scope(&reader->statement)) {
        vec_push(reader->scratch, &reader->scopes, is_extern_c(reader));
        reader->statement.len = 0;
    } else if (starts_something && statement_opens_function(&reader->statement)) {
        end_statement(reader, true);
    } else {
        place->braces++;
    }
}

static void close_brace(Reader *reader)
{
    Place *place = &reader->place;
    if (!place->braces)
        reader->scopes.len -= reader->scopes.len > 0;
    else if (--place->braces == 0 && place->in_function)
        *place = (Place){0};
}

static void read_at_file_scope(Reader *reader, const Token *token)
{
    Place *place = &reader->place;
    if (token_is(token, ";")) {
        end_statement(reader, false);
        return;
    }
    if (token_is(token, "("))
        place->parentheses++;
    else if (token_is(token, ")") && place->parentheses)
        place->parentheses--;
    else if (token_is(token, ",") && !place->parentheses)
        place->in_initializer = false;
    if (!place->in_initializer)
        vec_push(reader->scratch, &reader->statement, *token);
    if (token_is(token, "=") && !place->parentheses)
        place->in_initializer = true;
}

static void read_token(Reader *reader, const Token *token, const Token *previous,
                       const Lexer *lexer)
{
    const Place *place = &reader->place;
    if (token->kind == TOKEN_WORD &&
        (place->in_function || place->in_initializer || place->parentheses))
        note_use(reader, token, previous, lexer, place->carrier);
    if (token_is(token, "{"))
        open_brace(reader);
    else if (token_is(token, "}"))
        close_brace(reader);
    else if (!place->braces)
        read_at_file_scope(reader, token);
}

Outline outline_read(Arena *arena, const char *text, UseFilter filter)
{
    Reader reader = {.arena = arena, .scratch = arena_create(), .filter = filter};
    Lexer lexer = lexer_of_file(text);
    for (Token previous = {0}, token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         previous = token) {
        if (token.kind == TOKEN_DIRECTIVE)
            read_directive(&reader, &token);
        else if (reader.guard != GUARD_NEVER)
            read_token(&reader, &token, &previous, &lexer);
        if (reader.place.in_function && !wants_all_uses(&reader) && !token_is(&token, ".") &&
            !token_is(&token, "->"))
            lexer_skim(&lexer);
    }
    end_statement(&reader, false);
    vec_move(arena, &reader.outline.entities);
    vec_move(arena, &reader.outline.uses);
    vec_move(arena, &reader.outline.includes);
    arena_destroy(reader.scratch);
    return reader.outline;
}
