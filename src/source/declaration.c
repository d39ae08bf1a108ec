#include "source/declaration.h"

typedef struct {
    Draft *draft;
    const Token *first, *end;
    const Block *block;
    bool is_static, is_inline, is_type, is_extern, is_extern_c, is_alias;
    bool has_macro, has_initializer;
} StatementReader;

typedef struct {
    const Token *name, *qualifier;
    bool has_type;    /* some word stands before the name */
    bool is_complete; /* the words that follow are attributes */
    bool is_function, is_initialized;
} Declarator;

static bool is_tag_keyword(const Token *token)
{
    return token_is(token, "struct") || token_is(token, "union") || token_is(token, "enum") ||
           token_is(token, "class");
}

/* __attribute__ and the macros that wrap it, which can stand on either side of a name. */
static bool is_attribute(const Token *word)
{
    return (word->length > 4 && !memcmp(word->text, "__", 2) &&
            !memcmp(word->text + word->length - 2, "__", 2)) ||
           token_is(word, "asm") || token_is(word, "__asm") || token_is(word, "noexcept") ||
           token_is(word, "throw") || token_is(word, "alignas") || token_is(word, "_Alignas") ||
           token_is(word, "__declspec") || token_is(word, "__attribute");
}

/* These take parentheses, and make a type. */
static bool is_type_operator(const Token *word)
{
    return token_is(word, "typeof") || token_is(word, "__typeof__") || token_is(word, "__typeof") ||
           token_is(word, "decltype") || token_is(word, "_Atomic");
}

/* The token after the template arguments that open at OPEN. */
static const Token *after_angles(const Token *open, const Token *end)
{
    size_t depth = 0;
    do {
        depth += token_mark(open) == '<';
        depth -= token_mark(open) == '>';
    } while (++open < end && depth);
    return open;
}

/* The next token that is not in brackets of any kind. */
static const Token *step_over(const Token *token, const Token *end)
{
    const char mark = token_mark(token);
    if (mark == '(' || mark == '[')
        return token_after_group(token, end);
    if (token->kind == TOKEN_WORD && token + 1 < end && token_mark(token + 1) == '<' &&
        !token_is(token, "operator"))
        return after_angles(token + 1, end);
    return token + 1;
}

bool statement_opens_function(const Statement *statement)
{
    if (statement->end - statement->first == 1) /* a macro that stands for the whole head */
        return statement->first->kind == TOKEN_WORD && token_is_upper_case(statement->first);
    bool has_parameters = false, follows_tag = false;
    for (const Token *token = statement->first; token < statement->end;
         token = step_over(token, statement->end)) {
        if (token_mark(token) == '(') /* but not in `struct ALIGNED(8) name {` */
            has_parameters |=
                token == statement->first ||
                !(is_attribute(token - 1) || (follows_tag && is_tag_keyword(token - 2)));
        if (is_tag_keyword(token))
            has_parameters = false;
        follows_tag |= is_tag_keyword(token);
    }
    return has_parameters;
}

/* The last word between a keyword such as "struct" and the brace, or the base classes. */
static const Token *block_name(const Token *keyword, const Token *end)
{
    const Token *name = NULL;
    for (const Token *token = keyword + 1; token < end && token_mark(token) != ':';
         token = step_over(token, end))
        if (token->kind == TOKEN_WORD && !is_attribute(token) && !is_tag_keyword(token) &&
            !token_is(token, "final"))
            name = token;
    return name;
}

static const Token *block_keyword(const Statement *statement)
{
    const Token *keyword = NULL;
    for (const Token *token = statement->first; token < statement->end;
         token = step_over(token, statement->end))
        if (token_is(token, "namespace") ||
            (is_tag_keyword(token) && !(keyword && keyword + 1 == token)))
            keyword = token;
    return keyword;
}

bool statement_opens_block(Draft *draft, const Statement *statement, Block *block)
{
    *block = statement->block ? *statement->block : (Block){0};
    block->outer = statement->block;
    block->kind = BLOCK_NAMESPACE;
    const Token *end = statement->end;
    if (end - statement->first >= 2 && token_is(end - 2, "extern") &&
        end[-1].kind == TOKEN_STRING) {
        block->is_extern_c = token_is(end - 1, "\"C\"");
        return true;
    }
    const Token *keyword = block_keyword(statement);
    if (!keyword)
        return false;
    const Token *name = block_name(keyword, end);
    if (is_tag_keyword(keyword))
        block->kind = token_is(keyword, "enum") ? BLOCK_ENUM : BLOCK_RECORD;
    block->is_anonymous_namespace |= !name && block->kind == BLOCK_NAMESPACE;
    if (name && block->kind != BLOCK_ENUM)
        block->name = draft_name(draft, name);
    if (name && block->kind != BLOCK_NAMESPACE)
        draft_add(draft, name, ENTITY_LOCAL, token_span(keyword, name))->is_type = true;
    return true;
}

static EntityKind kind_of(const StatementReader *reader, const Declarator *found, bool has_body)
{
    const Block *block = reader->block;
    const bool is_given = has_body || found->is_initialized || reader->is_alias;
    if (block && block->kind == BLOCK_RECORD)
        return is_given || reader->is_type ? ENTITY_LOCAL : ENTITY_DECLARATION;
    if (reader->is_static || reader->is_inline || reader->is_type ||
        (block && block->is_anonymous_namespace))
        return ENTITY_LOCAL;
    return is_given || (!found->is_function && !reader->is_extern) ? ENTITY_DEFINITION
                                                                   : ENTITY_DECLARATION;
}

static void add_declarator(const StatementReader *reader, const Declarator *found, bool has_body)
{
    const Block *block = reader->block;
    const bool is_member = block && block->kind == BLOCK_RECORD;
    if (is_member && !found->is_function && !reader->is_static)
        return;
    Entity *entity = draft_add(reader->draft, found->name, kind_of(reader, found, has_body),
                               token_span(reader->first, reader->end - 1));
    entity->scope = found->qualifier ? draft_name(reader->draft, found->qualifier)
                    : block          ? block->name
                                     : NULL;
    entity->is_function = found->is_function;
    entity->is_inline = is_member ? has_body : reader->is_inline && !reader->is_static;
    entity->is_type = reader->is_type;
    entity->is_extern_c = reader->is_extern_c || (block && block->is_extern_c);
    entity->is_member = is_member;
}

/* The name in "(*name)" or "(CONVENTION *name(parameters))". */
static const Token *pointer_name(const Token *open, const Token *close)
{
    const Token *name = NULL;
    for (const Token *token = open + 1; token < close; token = step_over(token, close))
        if (token->kind == TOKEN_WORD && !is_attribute(token))
            name = token;
    return name;
}

/* The call of a macro that makes declarations uses that macro, and perhaps its arguments. */
static void add_macro_call(StatementReader *reader, const Token *word, const Token *after)
{
    reader->has_macro = true;
    /* With no semicolon after it, the statement may have run on past an #endif. */
    Draft *draft = reader->draft;
    Branch *const at_end = draft->branch;
    draft->branch = outline_branch_at(&draft->outline, word->text);
    Body body = body_open(draft, 0);
    body.is_at_file_scope = true;
    const Token span = token_span(word, after - 1);
    Lexer lexer = lexer_of_span(&span);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        body_read(&body, &token, &lexer);
    draft->branch = at_end;
}

/* WORD is followed by parentheses that end before AFTER: a function's name, or a macro's. */
static void read_call(StatementReader *reader, const Token *word, const Token *after,
                      Declarator *found)
{
    const bool has_type = found->name || found->has_type, is_upper = token_is_upper_case(word);
    if (is_attribute(word))
        return;
    const bool is_followed =
        after < reader->end &&
        (token_mark(after) == '(' || token_mark(after) == '=' || token_mark(after) == '[');
    if (!has_type || (is_upper && !found->is_complete) || is_followed)
        add_macro_call(reader, word, after);
    /* In `WRAP(x) int f(void)` and `int f(void) ATTRIBUTE(1)` alike, the name is f. */
    if (has_type && !(found->is_complete && is_upper))
        *found = (Declarator){word, found->qualifier, true, true, true, false};
}

static bool opens_parameters(const Token *open, const Token *end)
{
    if (open + 1 >= end || token_mark(open) != '(' || token_mark(open + 1) == '*')
        return false;
    /* In `type (CONVENTION *name)(parameters)`, the first parentheses are not those. */
    return !(open + 5 < end && token_mark(open + 2) == '*' && token_mark(open + 4) == ')' &&
             token_mark(open + 5) == '(');
}

static const Token *read_word(StatementReader *reader, const Token *word, Declarator *found)
{
    const Token *end = reader->end, *next = step_over(word, end);
    if (token_is(word, "operator"))
        for (next += next < end; next < end && token_mark(next) != '(';)
            next++;
    if (is_tag_keyword(word)) {
        *found = (Declarator){.has_type = true};
        return next + (next < end && next->kind == TOKEN_WORD);
    }
    if (next < end && token_mark(next) == '(' && !found->is_complete && is_type_operator(word)) {
        *found = (Declarator){.has_type = true};
        return token_after_group(next, end);
    }
    if (opens_parameters(next, end)) {
        next = token_after_group(next, end);
        read_call(reader, word, next, found);
    } else if (next < end && token_is(next, "::") && !found->is_complete) {
        *found = (Declarator){.qualifier = word, .has_type = true};
    } else if (!found->is_complete && !is_attribute(word)) {
        *found = (Declarator){word, found->name ? NULL : found->qualifier,
                              .has_type = found->has_type || found->name};
        return next;
    }
    return next;
}

/* Reads one declarator, and returns the token after it. */
static const Token *read_declarator(StatementReader *reader, const Token *token, Declarator *found)
{
    const Token *end = reader->end;
    while (token < end && token_mark(token) != ',') {
        const char mark = token_mark(token);
        if (token->kind == TOKEN_WORD) {
            if (found->name && !found->is_complete && !is_attribute(token))
                found->qualifier = NULL; /* it was the type's */
            token = read_word(reader, token, found);
            continue;
        }
        if (mark == ':' && found->is_function) /* a constructor's initializers */
            return end;
        const Token *next = step_over(token, end);
        if (mark == '(' && !found->is_complete)
            *found = (Declarator){.name = pointer_name(token, next),
                                  .has_type = true,
                                  .is_function = token_mark(token + (token + 1 < end)) != '*'};
        else if (mark == '}') /* what a record was called is no declarator */
            *found = (Declarator){.has_type = true};
        found->is_complete |= mark == '(' || mark == '=' || (mark == '[' && found->name);
        found->is_initialized |= mark == '=';
        token = next;
    }
    return token;
}

static void read_specifiers(StatementReader *reader)
{
    for (const Token *token = reader->first; token < reader->end; token++) {
        reader->has_initializer |= token_mark(token) == '=';
        reader->is_extern_c |= token_is(token, "\"C\"");
        if (token->kind != TOKEN_WORD)
            continue;
        reader->is_static |= token_is(token, "static");
        reader->is_type |= token_is(token, "typedef") || token_is(token, "using");
        reader->is_inline |= token_is(token, "inline") || token_is(token, "__inline__") ||
                             token_is(token, "__inline") || token_is(token, "__forceinline__");
        reader->is_extern |= token_is(token, "extern");
        reader->is_alias |=
            token + 1 < reader->end && token_mark(token + 1) == '(' &&
            (token_is(token, "alias") || token_is(token, "__alias__") || token_is(token, "ifunc"));
    }
}

static void read_enumerators(Draft *draft, const Statement *statement)
{
    for (const Token *token = statement->first; token < statement->end;
         token = step_over(token, statement->end))
        if (token->kind == TOKEN_WORD &&
            (token == statement->first || token_mark(token - 1) == ','))
            draft_add(draft, token, ENTITY_LOCAL, *token);
}

/* Most members are plain fields, which have no symbols. */
static bool is_field(const Statement *statement)
{
    for (const Token *token = statement->first; token < statement->end; token++)
        if (token_mark(token) == '(' || token_is(token, "static"))
            return false;
    return true;
}

unsigned statement_outline(Draft *draft, const Statement *statement, bool has_body)
{
    const Block *block = statement->block;
    if (block && block->kind == BLOCK_ENUM)
        read_enumerators(draft, statement);
    if (statement->first == statement->end || (block && block->kind != BLOCK_NAMESPACE &&
                                               (block->kind == BLOCK_ENUM || is_field(statement))))
        return 0;
    StatementReader reader = {draft, statement->first, statement->end, .block = block};
    read_specifiers(&reader);
    unsigned function = 0;
    for (const Token *token = reader.first;; token++) {
        Declarator found = {.has_type = token != reader.first};
        token = read_declarator(&reader, token, &found);
        const size_t before = draft->outline.entities.len;
        if (found.name && found.has_type && (found.is_function || !has_body))
            add_declarator(&reader, &found, has_body);
        if (found.is_function && draft->outline.entities.len > before)
            function = (unsigned)draft->outline.entities.len;
        /* A lone word can only be a macro. */
        reader.has_macro |= found.name && !found.has_type;
        if (token == reader.end)
            break;
    }
    if (reader.has_macro && !(block && block->kind == BLOCK_RECORD))
        vec_push(draft->scratch, &draft->outline.macro_statements,
                 (MacroStatement){token_span(reader.first, reader.end - 1), draft->branch,
                                  has_body || reader.has_initializer});
    return function;
}
