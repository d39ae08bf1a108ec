#include "source/outline.h"

#include "source/declaration.h"

/* Where in the grammar the reader is. Each branch of a conditional starts from the same place. */
typedef struct {
    const Block *block;
    size_t statement_start, statement_end; /* in the reader's tokens */
    size_t braces, parentheses;
    bool in_function, in_initializer;
    /* Conditionals have opened or closed braces, so only the layout tells where the body ends. */
    bool is_count_unsure;
    size_t indentation; /* of the function's first line */
    Body body;
} Position;

typedef struct {
    Branch *outer;
    Guard own; /* of the present branch's own condition */
    Position start;
    bool is_include_guard;
} Conditional;

typedef struct {
    Draft draft;
    const char *text;
    Lexer lexer;
    VEC(Conditional) conditionals;
    Position at;
    Tokens tokens;
    unsigned old_style_function; /* one whose parameters may be being declared, as in K&R C */
} OutlineReader;

static Statement present_statement(const OutlineReader *reader)
{
    return (Statement){reader->tokens.at + reader->at.statement_start,
                       reader->tokens.at + reader->tokens.len, reader->at.block};
}

static void read_macro(OutlineReader *reader, Lexer *lexer)
{
    const Token name = lexer_next(lexer);
    if (name.kind != TOKEN_WORD)
        return;
    const Token rest = {lexer->at, (unsigned)(lexer->end - lexer->at), lexer->line,
                        TOKEN_DIRECTIVE};
    bool in_parameters = *lexer->at == '(';
    draft_add(&reader->draft, &name, ENTITY_MACRO, rest)->is_function = in_parameters;
    Body body = body_open(&reader->draft, (unsigned)reader->draft.outline.entities.len);
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        if (!in_parameters)
            body_read(&body, &token, lexer);
        else if (token.kind == TOKEN_WORD)
            body_add_parameter(&body, &token);
        else
            in_parameters = token_mark(&token) != ')';
    }
    body_close(&body);
}

static void read_include(Draft *draft, const Block *block, Lexer *lexer)
{
    const Token open = lexer_next(lexer);
    Include include = {.branch = draft->branch,
                       .form = INCLUDE_COMPUTED,
                       .place = open.text,
                       .is_extern_c = block && block->is_extern_c};
    if (open.kind == TOKEN_WORD) {
        include.path = draft_name(draft, &open);
    } else if (open.length && (*open.text == '"' || *open.text == '<')) {
        include.path = str_slice(draft->arena, open.text + 1, strcspn(open.text + 1, "\">\n"));
        include.form = *open.text == '"' ? INCLUDE_QUOTED : INCLUDE_ANGLED;
    }
    if (include.path)
        vec_push(draft->scratch, &draft->outline.includes, include);
}

/* `#pragma weak NAME = OTHER` defines NAME. Without OTHER, it lets NAME stay undefined. */
static void read_pragma(Draft *draft, Lexer *lexer)
{
    const Token keyword = lexer_next(lexer), name = lexer_next(lexer);
    if (token_is(&keyword, "weak") && name.kind == TOKEN_WORD)
        draft_add(draft, &name, lexer_peek(lexer) == '=' ? ENTITY_DEFINITION : ENTITY_DECLARATION,
                  keyword)
            ->is_function = true;
}

/* `#ifndef NAME` and `#define NAME`, at the top of a file or of a name that says so. */
static bool opens_include_guard(const OutlineReader *reader, Lexer condition)
{
    Token name = lexer_next(&condition);
    while (token_among(&name, "! defined ("))
        name = lexer_next(&condition);
    Lexer ahead = reader->lexer;
    const Token next = lexer_next(&ahead);
    Lexer definition = lexer_of_directive(&next);
    const Token keyword = lexer_next(&definition), defined = lexer_next(&definition);
    return next.kind == TOKEN_DIRECTIVE && token_is(&keyword, "define") &&
           token_equals(&defined, &name) &&
           (names_include_guard(&name) ||
            (!reader->draft.outline.entities.len && !lexer_peek(&definition)));
}

static void change_branch(OutlineReader *reader, Branch *branch)
{
    reader->draft.branch = branch;
    vec_push(reader->draft.scratch, &reader->draft.outline.branch_changes,
             (BranchChange){reader->lexer.at, branch});
}

static void enter_branch(OutlineReader *reader, const Token *directive, Branch *earlier, Guard own)
{
    Conditional *conditional = vec_last(&reader->conditionals);
    conditional->own = own;
    change_branch(reader, arena_new(reader->draft.arena, Branch));
    *reader->draft.branch = (Branch){conditional->outer, earlier, *directive,
                                     .guard = guard_within(branch_guard(conditional->outer), own)};
}

static void open_conditional(OutlineReader *reader, const Token *directive, Lexer *condition,
                             bool is_negated)
{
    reader->at.statement_end = reader->tokens.len;
    const bool is_include_guard =
        !reader->conditionals.len && opens_include_guard(reader, *condition);
    vec_push(reader->draft.scratch, &reader->conditionals,
             (Conditional){reader->draft.branch, GUARD_NONE, reader->at, is_include_guard});
    const Guard own = guard_of_condition(condition);
    if (!is_include_guard)
        enter_branch(reader, directive, NULL, is_negated ? guard_negated(own) : own);
}

static void switch_branch(OutlineReader *reader, const Token *directive, Lexer *condition)
{
    const Conditional *conditional = vec_last(&reader->conditionals);
    const Statement statement = present_statement(reader);
    /* Each branch may have its own head for the one body that follows. */
    if (reader->tokens.len > conditional->start.statement_end && !reader->at.parentheses &&
        token_mark(vec_last(&reader->tokens)) == ')' && statement_opens_function(&statement))
        statement_outline(&reader->draft, &statement,
                          statement.first->line < directive->line &&
                              !token_is_upper_case(statement.first));
    if (reader->at.in_function && !conditional->start.in_function)
        body_close(&reader->at.body);
    enter_branch(reader, directive, conditional->is_include_guard ? NULL : reader->draft.branch,
                 condition ? guard_of_condition(condition) : guard_negated(conditional->own));
    reader->at = conditional->start;
    if (reader->tokens.len > reader->at.statement_end)
        reader->tokens.len = reader->at.statement_end;
    if (reader->at.statement_start > reader->tokens.len)
        reader->at.statement_start = reader->tokens.len;
}

static void close_conditional(OutlineReader *reader)
{
    const Conditional *conditional = &reader->conditionals.at[--reader->conditionals.len];
    change_branch(reader, conditional->outer);
    reader->at.is_count_unsure |= reader->at.in_function && conditional->start.in_function &&
                                  reader->at.braces != conditional->start.braces;
}

static void read_directive(OutlineReader *reader, const Token *directive)
{
    Lexer lexer = lexer_of_directive(directive);
    const Token keyword = lexer_next(&lexer);
    const bool is_open = reader->conditionals.len > 0;
    if (token_among(&keyword, "if ifdef ifndef"))
        open_conditional(reader, directive, &lexer, token_is(&keyword, "ifndef"));
    else if (is_open && token_among(&keyword, "else elif elifdef elifndef"))
        switch_branch(reader, directive, token_is(&keyword, "else") ? NULL : &lexer);
    else if (is_open && token_is(&keyword, "endif"))
        close_conditional(reader);
    else if (branch_guard(reader->draft.branch) == GUARD_NEVER)
        return;
    else if (token_is(&keyword, "define"))
        read_macro(reader, &lexer);
    else if (token_is(&keyword, "include"))
        read_include(&reader->draft, reader->at.block, &lexer);
    else if (token_is(&keyword, "pragma"))
        read_pragma(&reader->draft, &lexer);
    else if (token_is(&keyword, "undef") && lexer_peek(&lexer))
        draft_add(&reader->draft, (Token[]){lexer_next(&lexer)}, ENTITY_UNDEF, keyword);
}

static void clear_statement(OutlineReader *reader)
{
    reader->tokens.len = reader->at.statement_start;
    reader->at = (Position){reader->at.block, .statement_start = reader->at.statement_start};
}

static void end_statement(OutlineReader *reader)
{
    const Statement statement = present_statement(reader);
    const unsigned function = statement_outline(&reader->draft, &statement, false);
    if (function)
        reader->old_style_function = token_mark(statement.end - 1) == ')' ? 0 : function;
    clear_statement(reader);
}

/* The blanks before TOKEN, if nothing else precedes it on its line; else SIZE_MAX. */
static size_t indentation_of(const OutlineReader *reader, const Token *token)
{
    const char *start = token->text;
    while (start > reader->text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    return start == reader->text || start[-1] == '\n' ? (size_t)(token->text - start) : SIZE_MAX;
}

/* `int f(a) int a; {` seemed to declare f and to define more variables. */
static unsigned define_old_style_function(OutlineReader *reader)
{
    Outline *outline = &reader->draft.outline;
    Entity *function = &outline->entities.at[reader->old_style_function - 1];
    for (Entity *entity = function + 1; entity <= vec_last(&outline->entities); entity++)
        if (entity->kind == ENTITY_DEFINITION)
            entity->kind = ENTITY_LOCAL;
    if (function->kind == ENTITY_DECLARATION)
        function->kind = ENTITY_DEFINITION;
    return reader->old_style_function;
}

static void open_function(OutlineReader *reader, const Token *brace)
{
    const Statement statement = present_statement(reader);
    const bool is_old_style = statement.first == statement.end;
    Body body = body_open(&reader->draft,
                          is_old_style ? define_old_style_function(reader)
                                       : statement_outline(&reader->draft, &statement, true));
    for (const Token *token = statement.first; token + 1 < statement.end; token++)
        if (token->kind == TOKEN_WORD && token[1].kind == TOKEN_MARK &&
            strchr(",)[=", *token[1].text))
            body_add_parameter(&body, token);
    const size_t indentation = indentation_of(reader, is_old_style ? brace : statement.first);
    clear_statement(reader);
    reader->old_style_function = 0;
    reader->at.braces = 1;
    reader->at.in_function = true;
    reader->at.indentation = indentation;
    reader->at.body = body;
}

static void open_brace(OutlineReader *reader, const Token *brace)
{
    Position *at = &reader->at;
    const Statement statement = present_statement(reader);
    const bool is_empty = statement.first == statement.end;
    /* An included table is one long statement, too long to read again for each of its rows. */
    const bool is_row = !is_empty && token_mark(statement.end - 1) == ',';
    const bool starts_something = !at->in_initializer && !at->parentheses && !is_row;
    Block block;
    if (starts_something &&
        (is_empty ? reader->old_style_function : statement_opens_function(&statement))) {
        open_function(reader, brace);
    } else if (starts_something && statement_opens_block(&reader->draft, &statement, &block)) {
        if (block.kind == BLOCK_NAMESPACE)
            clear_statement(reader);
        block.statement_start = at->statement_start;
        Block *kept = arena_new(reader->draft.scratch, Block);
        *kept = block;
        *at = (Position){kept, .statement_start = reader->tokens.len};
    } else {
        at->braces++;
    }
}

static void close_block(OutlineReader *reader, const Token *brace)
{
    const Block *block = reader->at.block;
    if (!block)
        return;
    end_statement(reader);
    const size_t start = block->statement_start;
    reader->at = (Position){
        block->outer, .statement_start = start < reader->tokens.len ? start : reader->tokens.len};
    if (block->kind != BLOCK_NAMESPACE)
        vec_push(reader->draft.scratch, &reader->tokens, *brace);
}

static void read_in_function(OutlineReader *reader, const Token *token)
{
    Position *at = &reader->at;
    body_read(&at->body, token, &reader->lexer);
    at->braces += token_mark(token) == '{';
    if (token_mark(token) != '}')
        return;
    at->braces -= at->braces > 0;
    const bool trusts_layout = at->is_count_unsure && at->indentation != SIZE_MAX;
    if (trusts_layout ? indentation_of(reader, token) <= at->indentation : !at->braces) {
        body_close(&at->body);
        clear_statement(reader);
    }
}

static void read_in_statement(OutlineReader *reader, const Token *token)
{
    Position *at = &reader->at;
    const char mark = token_mark(token);
    at->parentheses += mark == '(';
    at->parentheses -= mark == ')' && at->parentheses;
    const bool is_outermost = !at->parentheses;
    const Token *last = reader->tokens.len > at->statement_start ? vec_last(&reader->tokens) : NULL;
    if (mark == ':' && last && token_among(last, "public protected private")) {
        reader->tokens.len--;
        return;
    }
    if (mark == ',' && is_outermost)
        at->in_initializer = false;
    if (at->in_initializer)
        return;
    const bool names_operator = last && (token_is(last, "operator") ||
                                         (last->kind == TOKEN_MARK && !strchr(")]}", *last->text)));
    vec_push(reader->draft.scratch, &reader->tokens, *token);
    if (mark == '=' && is_outermost && !names_operator) {
        at->in_initializer = true;
        at->body = body_open(&reader->draft, 0);
        at->body.lead = LEAD_EXPRESSION;
    }
}

static void read_token(OutlineReader *reader, const Token *token)
{
    Position *at = &reader->at;
    const char mark = token_mark(token);
    if (at->in_function) {
        read_in_function(reader, token);
        return;
    }
    if (at->in_initializer)
        body_read(&at->body, token, &reader->lexer);
    if (at->braces)
        at->braces = at->braces + (mark == '{') - (mark == '}');
    else if (mark == '{')
        open_brace(reader, token);
    else if (mark == '}')
        close_block(reader, token);
    else if (mark == ';')
        end_statement(reader);
    else
        read_in_statement(reader, token);
}

Outline outline_read(Arena *arena, const char *text)
{
    OutlineReader reader = {{arena, .scratch = arena_create()}, text, .lexer = lexer_of_file(text)};
    vec_reserve(reader.draft.scratch, &reader.tokens, 1);
    for (Token token; (token = lexer_next(&reader.lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_DIRECTIVE)
            read_directive(&reader, &token);
        else if (branch_guard(reader.draft.branch) != GUARD_NEVER)
            read_token(&reader, &token);
    }
    if (reader.at.in_function)
        body_close(&reader.at.body);
    end_statement(&reader);
    Outline outline = reader.draft.outline;
    vec_move(arena, &outline.branch_changes);
    vec_move(arena, &outline.entities);
    vec_move(arena, &outline.uses);
    vec_move(arena, &outline.includes);
    vec_move(arena, &outline.macro_statements);
    arena_destroy(reader.draft.scratch);
    return outline;
}

Branch *outline_branch_at(const Outline *outline, const char *place)
{
    size_t low = 0;
    for (size_t high = outline->branch_changes.len; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (outline->branch_changes.at[middle].start <= place)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? outline->branch_changes.at[low - 1].branch : NULL;
}
