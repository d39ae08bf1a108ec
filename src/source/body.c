#include "source/body.h"

typedef enum {
    ROLE_NAME,
    ROLE_TYPE,
    ROLE_EXTERN,
    ROLE_BEFORE_STATEMENT,
    ROLE_BEFORE_EXPRESSION,
    ROLE_UNEVALUATED,
} Role;

/* One for each distinct word of a file. */
typedef struct {
    const char *name;
    Role role;
    unsigned local_in, used_in; /* the number of a body */
    unsigned last_use;          /* as Use.enclosing */
} Lexeme;

static Role role_of(const Token *word)
{
    enum { LONGEST_KEYWORD = 13 };
    static const char *const keywords[] = {
        [ROLE_TYPE] = "int char void const struct unsigned long short double float bool static "
                      "volatile enum union signed register auto class",
        [ROLE_EXTERN] = "extern",
        [ROLE_BEFORE_STATEMENT] = "else do",
        [ROLE_BEFORE_EXPRESSION] = "if for while switch return case goto break continue default "
                                   "new delete throw catch NULL true false",
        [ROLE_UNEVALUATED] = "sizeof typeof __typeof__ __typeof decltype offsetof __attribute__",
    };
    for (Role role = ROLE_TYPE; word->length <= LONGEST_KEYWORD && role <= ROLE_UNEVALUATED; role++)
        if (token_among(word, keywords[role]))
            return role;
    return ROLE_NAME;
}

static Lexeme *lexeme_of(Draft *draft, const Token *word)
{
    const MapEntry *entry = map_find(&draft->words, word->text, word->length);
    if (entry)
        return entry->value;
    Lexeme *lexeme = arena_new(draft->scratch, Lexeme);
    lexeme->name = token_text(draft->arena, word);
    lexeme->role = role_of(word);
    map_put(draft->scratch, &draft->words, lexeme->name, lexeme);
    return lexeme;
}

const char *draft_name(Draft *draft, const Token *word)
{
    return lexeme_of(draft, word)->name;
}

Entity *draft_add(Draft *draft, const Token *name, EntityKind kind, Token spelling)
{
    vec_push(draft->scratch, &draft->outline.entities,
             (Entity){.name = draft_name(draft, name),
                      .spelling = spelling,
                      .branch = draft->branch,
                      .line = name->line,
                      .kind = kind,
                      .guard = branch_guard(draft->branch)});
    return vec_last(&draft->outline.entities);
}

Body body_open(Draft *draft, unsigned carrier)
{
    if (carrier)
        draft->outline.entities.at[carrier - 1].first_use = (unsigned)draft->outline.uses.len;
    return (Body){draft, ++draft->body_count, carrier, .previous = {.text = ""}};
}

void body_close(const Body *body)
{
    Outline *outline = &body->draft->outline;
    if (body->carrier)
        outline->entities.at[body->carrier - 1].end_of_uses = (unsigned)outline->uses.len;
}

void body_add_parameter(Body *body, const Token *word)
{
    lexeme_of(body->draft, word)->local_in = body->number;
}

static bool is_repeat(const Body *body, const Lexeme *lexeme, const Token *word, bool is_call)
{
    if (lexeme->used_in != body->number)
        return false;
    const Use *last = &body->draft->outline.uses.at[lexeme->last_use - 1];
    return (!last->branch || last->branch == body->draft->branch) && last->is_call == is_call &&
           (!last->enclosing || last->enclosing == body->enclosing) &&
           !(is_call && token_is_upper_case(word)); /* a macro may paste its arguments */
}

static void add_use(Body *body, Lexeme *lexeme, const Token *word, bool is_call)
{
    Draft *draft = body->draft;
    if (!is_repeat(body, lexeme, word, is_call)) {
        vec_push(draft->scratch, &draft->outline.uses,
                 (Use){lexeme->name, word->text + word->length, draft->branch, NULL, NULL,
                       word->line, body->carrier, body->enclosing, is_call, USE_PLAIN,
                       body->is_at_file_scope});
        lexeme->used_in = body->number;
        lexeme->last_use = (unsigned)draft->outline.uses.len;
    }
    if (is_call && !body->enclosing) {
        body->enclosing = lexeme->last_use;
        body->enclosing_depth = body->parentheses;
    }
}

/* Whether the word that LEXER has just read is the f of "type (*f)(parameters)". */
static bool is_function_pointer(const Body *body, Lexer ahead)
{
    return token_mark(&body->previous) == '*' && body->parentheses == 1 &&
           lexer_next(&ahead).length == 1 && ahead.at[-1] == ')' && lexer_peek(&ahead) == '(';
}

/* C++ puts a variable's initializer in parentheses too. AHEAD stands before them. */
static bool opens_prototype(Lexer ahead)
{
    lexer_next(&ahead);
    const Token first = lexer_next(&ahead);
    return token_mark(&first) == ')' || (first.kind == TOKEN_WORD && role_of(&first) == ROLE_TYPE);
}

static void read_declarator(Body *body, Lexeme *lexeme, const Token *word, Lexer *lexer)
{
    const char next = lexer_peek(lexer);
    body->is_declaration = true;
    if (body->is_extern || (next == '(' && opens_prototype(*lexer)))
        draft_add(body->draft, word, ENTITY_DECLARATION, *word)->is_function = next == '(';
    else
        lexeme->local_in = body->number;
    body->lead = LEAD_EXPRESSION;
}

static bool opens_call(Lexer *lexer)
{
    const char next = lexer_peek(lexer);
    return next == '(' || (next == '<' && str_starts(lexer->at, "<<<"));
}

static void read_name(Body *body, Lexeme *lexeme, const Token *word, Lexer *lexer)
{
    const char next = lexer_peek(lexer);
    /* A macro without a semicolon looks like the type of the call on the next line. */
    const bool has_type = body->lead == LEAD_TYPE && body->previous.line == word->line;
    if (has_type && next && strchr("=;,[(:", next) && !str_starts(lexer->at, "::")) {
        read_declarator(body, lexeme, word, lexer);
        return;
    }
    if (next == ')' && is_function_pointer(body, *lexer))
        lexeme->local_in = body->number;
    if (body->lead == LEAD_NOTHING)
        body->lead = LEAD_TYPE;
    if (lexeme->local_in != body->number && !body->unevaluated_depth && next != '#')
        add_use(body, lexeme, word, opens_call(lexer));
}

/* Such a call takes no part in the search for repeats and enclosing macros. */
static void add_scoped_call(Body *body, const Token *word, bool is_member)
{
    Draft *draft = body->draft;
    vec_push(draft->scratch, &draft->outline.uses,
             (Use){draft_name(draft, word), word->text + word->length, draft->branch, NULL, NULL,
                   word->line, body->carrier, body->enclosing, true,
                   is_member ? USE_MEMBER : USE_QUALIFIED, body->is_at_file_scope});
}

static void read_word(Body *body, const Token *word, Lexer *lexer)
{
    const Token *previous = &body->previous;
    if (previous->kind == TOKEN_MARK &&
        (*previous->text == '.' || *previous->text == '#' || previous->length == 2)) {
        if (*previous->text != '#' && opens_call(lexer))
            add_scoped_call(body, word, *previous->text != ':');
        return;
    }
    Lexeme *lexeme = lexeme_of(body->draft, word);
    switch (lexeme->role) {
    case ROLE_NAME:
        read_name(body, lexeme, word, lexer);
        break;
    case ROLE_EXTERN:
    case ROLE_TYPE:
        body->is_extern |= lexeme->role == ROLE_EXTERN;
        body->lead = body->lead == LEAD_NOTHING ? LEAD_TYPE : body->lead;
        break;
    case ROLE_UNEVALUATED:
        if (!body->unevaluated_depth && lexer_peek(lexer) == '(')
            body->unevaluated_depth = 1 + body->parentheses;
        break;
    case ROLE_BEFORE_STATEMENT:
    case ROLE_BEFORE_EXPRESSION:
        body->lead = lexeme->role == ROLE_BEFORE_STATEMENT ? LEAD_NOTHING : LEAD_EXPRESSION;
    }
}

static void close_parenthesis(Body *body)
{
    body->parentheses -= body->parentheses > 0;
    if (body->parentheses <= body->enclosing_depth)
        body->enclosing = 0;
    if (body->parentheses < body->unevaluated_depth)
        body->unevaluated_depth = 0;
}

static void read_mark(Body *body, const Token *token)
{
    const char mark = token_mark(token);
    body->parentheses += mark == '(';
    if (mark == ')')
        close_parenthesis(body);
    if (mark == ';' || mark == '{' || mark == '}' ||
        (mark == '(' && token_is(&body->previous, "for"))) {
        body->lead = LEAD_NOTHING;
        body->is_declaration = body->is_extern = false;
    } else if (mark == ',' && body->is_declaration && !body->parentheses) {
        body->lead = LEAD_TYPE;
    } else if (body->lead != LEAD_TYPE || (mark != '*' && mark != '&' && !token_is(token, "::"))) {
        body->lead = LEAD_EXPRESSION;
    }
}

void body_read(Body *body, const Token *token, Lexer *lexer)
{
    if (token->kind == TOKEN_WORD)
        read_word(body, token, lexer);
    else
        read_mark(body, token);
    body->previous = *token;
}
