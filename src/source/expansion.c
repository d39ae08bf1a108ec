#include "source/expansion.h"

enum { MOST_TOKENS = 20000, DEEPEST_EXPANSION = 32, MOST_PARAMETERS = 64 };

typedef struct {
    Arena *arena;
    View *view;
    bool prefers_last; /* of the definitions between which a conditional chooses */
    bool had_choice, had_unknown_piece;
    Strings pasted;
    size_t token_count;
    const Identifier *active[DEEPEST_EXPANSION];
    size_t depth;
} Expander;

static Tokens read_tokens(Arena *arena, Lexer lexer)
{
    Tokens tokens = {0};
    for (Token token; tokens.len < MOST_TOKENS && (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind != TOKEN_DIRECTIVE)
            vec_push(arena, &tokens, token);
    return tokens;
}

/* Fills in at most MOST_PARAMETERS, and leaves LEXER at the replacement. */
static size_t read_parameters(Lexer *lexer, Token *parameters, bool *is_variadic)
{
    static const Token rest = {"__VA_ARGS__", sizeof "__VA_ARGS__" - 1, 0, TOKEN_WORD};
    size_t count = 0;
    bool follows_name = false;
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END && token_mark(&token) != ')';
         follows_name = token.kind == TOKEN_WORD) {
        const bool is_ellipsis = token_mark(&token) == '.' && !*is_variadic;
        if (count < MOST_PARAMETERS && (token.kind == TOKEN_WORD || (is_ellipsis && !follows_name)))
            parameters[count++] = is_ellipsis ? rest : token;
        *is_variadic |= is_ellipsis;
    }
    return count;
}

static size_t index_among(const Token *word, const Token *words, size_t count)
{
    size_t i = 0;
    while (i < count && !token_equals(&words[i], word))
        i++;
    return i;
}

bool macro_passes_arguments(const Entity *macro)
{
    Lexer lexer = lexer_of_directive(&macro->spelling);
    Token parameters[MOST_PARAMETERS];
    bool is_variadic = false, is_passed[MOST_PARAMETERS + 1] = {0};
    const size_t count = macro->is_function ? read_parameters(&lexer, parameters, &is_variadic) : 0;
    for (Token previous = {0}, token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         previous = token)
        if (token.kind == TOKEN_WORD && !token_among(&previous, "# ## . ->") &&
            lexer_peek(&lexer) != '#')
            is_passed[index_among(&token, parameters, count)] = true;
    return !memchr(is_passed, false, count);
}

/* The definition in view, or failing that, any that a header has. */
static const Entity *choose_macro(Expander *expander, Identifier *identifier)
{
    const Entity *chosen = NULL, *unseen = NULL;
    view_each_meaning (meaning, expander->view, identifier) {
        if (meaning->entity->kind != ENTITY_MACRO)
            continue;
        if (!view_sees(expander->view, meaning->source))
            unseen = meaning->entity;
        if (!view_has(expander->view, meaning))
            continue;
        expander->had_choice |= chosen != NULL;
        if (!chosen || expander->prefers_last)
            chosen = meaning->entity;
    }
    if (chosen || !unseen || !unseen->is_function)
        return chosen;
    expander->had_choice = true;
    return unseen;
}

static Identifier *macro_named(const Expander *expander, const Token *word)
{
    const MapEntry *entry =
        word->kind == TOKEN_WORD && expander->depth < DEEPEST_EXPANSION
            ? map_find(&expander->view->sources->identifiers, word->text, word->length)
            : NULL;
    Identifier *identifier = entry ? entry->value : NULL;
    for (size_t i = 0; identifier && i < expander->depth; i++)
        if (expander->active[i] == identifier)
            return NULL;
    return identifier && identifier->is_macro ? identifier : NULL;
}

static void emit(Expander *expander, Tokens *out, Token token)
{
    if (++expander->token_count < MOST_TOKENS)
        vec_push(expander->arena, out, token);
}

static void expand(Expander *expander, const Token *token, const Token *end, Tokens *out);

static bool may_be_unknown_macro(const Token *piece)
{
    return piece->kind == TOKEN_WORD && *piece->text != '_' && token_is_upper_case(piece);
}

static void paste(Expander *expander, Tokens *out, const Token *right)
{
    enum { LONGEST_NAME = 1024 };
    Token *left = vec_last(out);
    if (left->length + right->length > LONGEST_NAME)
        return;
    expander->had_unknown_piece |= may_be_unknown_macro(left) || may_be_unknown_macro(right);
    const char *text = str_format(expander->arena, "%.*s%.*s", (int)left->length, left->text,
                                  (int)right->length, right->text);
    if (expander->pasted.len && *vec_last(&expander->pasted) == left->text)
        expander->pasted.len--; /* it was only a piece */
    *left = (Token){text, left->length + right->length, left->line, left->kind};
    if (out->len < 2 || !token_among(left - 1, ". ->"))
        vec_push(expander->arena, &expander->pasted, text);
}

/* The tokens between the parentheses at OPEN, for COUNT parameters of which the last takes the
 * rest. */
static void split_arguments(const Token *open, const Token *close, TokenRange *arguments,
                            size_t count)
{
    const Token *token = open + 1;
    for (size_t i = 0; i < count; i++) {
        const Token *first = token;
        while (token < close && (token_mark(token) != ',' || i + 1 == count))
            token = token_mark(token) == '(' ? token_after_group(token, close) : token + 1;
        arguments[i] = (TokenRange){first, token};
        token += token < close;
    }
}

/* MACRO's replacement, with the arguments between OPEN and CLOSE put in. */
static Tokens substitute(Expander *expander, const Entity *macro, const Token *open,
                         const Token *close)
{
    static const Token string = {"\"\"", 2, 0, TOKEN_STRING};
    Lexer lexer = lexer_of_directive(&macro->spelling);
    Token parameters[MOST_PARAMETERS];
    TokenRange arguments[MOST_PARAMETERS];
    bool is_variadic = false, has_left_piece = false;
    const size_t count = macro->is_function ? read_parameters(&lexer, parameters, &is_variadic) : 0;
    if (count)
        split_arguments(open, close, arguments, count);
    Tokens out = {0};
    for (Token previous = {0}, token;
         expander->token_count < MOST_TOKENS && (token = lexer_next(&lexer)).kind != TOKEN_END;
         previous = token) {
        if (*token.text == '#')
            continue;
        const size_t i = index_among(&token, parameters, count), before = out.len;
        TokenRange piece = i < count ? arguments[i] : (TokenRange){&token, &token + 1};
        if (token_mark(&previous) == '#')
            piece = (TokenRange){&string, &string + 1};
        const bool is_right = token_is(&previous, "##");
        const bool is_left = lexer_peek(&lexer) == '#' && lexer.at[1] == '#';
        if (is_right && has_left_piece && piece.first < piece.end &&
            piece.first->kind != TOKEN_MARK)
            paste(expander, &out, piece.first++);
        if (i < count && !is_left && !is_right)
            expand(expander, piece.first, piece.end, &out);
        else
            while (piece.first < piece.end)
                emit(expander, &out, *piece.first++);
        if (!is_right || out.len > before)
            has_left_piece = out.len > before && vec_last(&out)->kind != TOKEN_MARK;
    }
    return out;
}

static void expand(Expander *expander, const Token *token, const Token *end, Tokens *out)
{
    for (Token word = {0}; (word.length || token < end) && expander->token_count < MOST_TOKENS;) {
        if (!word.length)
            word = *token++;
        Identifier *identifier = macro_named(expander, &word);
        const Entity *macro = identifier ? choose_macro(expander, identifier) : NULL;
        const bool has_arguments = token < end && token_mark(token) == '(';
        if (!macro || (macro->is_function && !has_arguments)) {
            emit(expander, out, word);
            word.length = 0;
            continue;
        }
        const Token *after = macro->is_function ? token_after_group(token, end) : token;
        expander->token_count++;
        expander->active[expander->depth++] = NULL; /* arguments may call the same macro */
        const Tokens replaced = substitute(expander, macro, token, after - (after > token + 1));
        const size_t before = out->len;
        expander->active[expander->depth - 1] = identifier;
        if (replaced.len)
            expand(expander, replaced.at, replaced.at + replaced.len, out);
        /* The result may end in the name of a macro whose arguments follow the call. */
        const bool goes_on = out->len > before && after < end && token_mark(after) == '(' &&
                             macro_named(expander, vec_last(out));
        expander->depth--;
        word = goes_on ? out->at[--out->len] : (Token){0};
        token = after;
    }
}

static Tokens expand_text(Expander *expander, Lexer lexer)
{
    const Tokens tokens = read_tokens(expander->arena, lexer);
    Tokens out = {0};
    if (tokens.len)
        expand(expander, tokens.at, tokens.at + tokens.len, &out);
    return out;
}

Strings expand_pastes(Arena *arena, View *view, const Use *use)
{
    Lexer lexer = {use->after, use->after + strnlen(use->after, MOST_TOKENS / 16), 0, false};
    for (size_t depth = 0; lexer_peek(&lexer);) {
        const Token token = lexer_next(&lexer);
        depth = depth + (token_mark(&token) == '(') - (token_mark(&token) == ')');
        if (!depth)
            break;
    }
    Expander expander = {arena, .view = view};
    expand_text(&expander, (Lexer){use->after - strlen(use->name), lexer.at, 0, false});
    return expander.pasted;
}

static const char *expanded_statement(Expander *expander, const MacroStatement *statement)
{
    const Tokens tokens = expand_text(expander, lexer_of_span(&statement->text));
    Buffer text = {0};
    vec_each (token, &tokens) {
        buffer_add(expander->arena, &text, token->text, token->length);
        buffer_add(expander->arena, &text, " ", 1);
    }
    buffer_add_text(expander->arena, &text, statement->is_definition ? "{};" : ";");
    return buffer_text(expander->arena, &text);
}

static void add_entities(Arena *arena, Source *source, const MacroStatement *statement,
                         const Outline *expanded)
{
    vec_each (entity, &expanded->entities) {
        Entity made = *entity;
        made.name = str_copy(arena, entity->name);
        made.scope = entity->scope ? str_copy(arena, entity->scope) : NULL;
        made.spelling = statement->text;
        made.line = statement->text.line;
        made.branch = statement->branch;
        made.guard = branch_guard(statement->branch);
        made.first_use = made.end_of_uses = 0;
        vec_push(arena, &source->outline.entities, made);
    }
}

void expand_statements(View *view)
{
    Source *source = view->unit;
    vec_each (statement, &source->outline.macro_statements) {
        Arena *scratch = arena_create();
        for (bool prefers_last = false;; prefers_last = true) {
            Expander expander = {scratch, view, .prefers_last = prefers_last};
            const Outline expanded =
                outline_read(scratch, expanded_statement(&expander, statement));
            add_entities(view->sources->arena, source, statement, &expanded);
            source->has_unsure_paste |= expander.token_count >= MOST_TOKENS ||
                                        expander.had_unknown_piece ||
                                        (expander.had_choice && expander.pasted.len);
            if (prefers_last || !expander.had_choice || !expander.pasted.len)
                break;
        }
        arena_destroy(scratch);
    }
}
