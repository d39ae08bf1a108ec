/*
 * Builds an outline from brackets and punctuation alone.
 *
 * The tokens are divided into statements, each of which ends in ";" or in the body of a function.
 * The bodies of namespaces, classes and linkage blocks are divided in the same way, recursively,
 * while the bodies of functions are skipped. A statement is split at its commas into declarators.
 * The name that a declarator declares is the last identifier before its parameters, brackets or
 * initializer, not counting identifiers that look like attributes.
 *
 * No step needs to know which identifiers are types, so the method works on C++ and on text whose
 * macros have not been expanded. The price is that the result is a heuristic.
 */
#include "source/outline.h"

enum { MAX_BLOCK_DEPTH = 64 };

/* A namespace, class, enum or linkage block, or the file itself. */
typedef struct {
    Atom name; /* the block's name, or else that of the nearest enclosing block with one */
    enum { BLOCK_NAMESPACE, BLOCK_RECORD, BLOCK_ENUM } kind;
    bool is_extern_c, is_anonymous_namespace;
    unsigned depth;
} Block;

typedef struct {
    Arena *arena;
    Outline outline;
    size_t old_style_function; /* 1 + the index of the entry that may be a K&R definition, or 0 */
} OutlineReader;

typedef struct {
    const Token *first, *end;
    TokenRange body; /* the function body that follows END, if any */
    const Block *block;
    bool is_static, is_inline, is_type, is_extern, is_extern_c, is_alias, is_template;
} Statement;

typedef struct {
    const Token *name, *qualifier;
    Atom type;
    TokenRange initializer;
    bool has_type;    /* some identifier precedes the name */
    bool is_complete; /* the name is known, and any further identifiers are attributes */
    bool is_function;
} OutlineDeclarator;

static bool is_tag_keyword(const Token *token)
{
    return (token->atom >= KEYWORD_STRUCT && token->atom <= KEYWORD_ENUM) ||
           token->atom == WORD_CLASS;
}

/* Whether WORD forms a type from an operand in parentheses, as typeof does. */
static bool is_type_operator(const Token *word)
{
    return word->atom == KEYWORD_TYPEOF || word->atom == KEYWORD_ATOMIC ||
           (word->atom >= WORD_DECLTYPE && word->atom <= WORD_GNU_TYPEOF);
}

/*
 * Whether WORD is __attribute__, a similar keyword, or a name of the form __x__. All of these can
 * stand on either side of a declared name.
 */
static bool is_attribute(const Token *word)
{
    if (word->atom < FIXED_ATOM_COUNT)
        return word->atom == KEYWORD_ATTRIBUTE || word->atom == KEYWORD_ASM ||
               word->atom == KEYWORD_ALIGNAS ||
               (word->atom >= WORD_ASM && word->atom <= WORD_DECLSPEC);
    const char *text = token_text(word);
    return text[0] == '_' && text[1] == '_' && str_ends(text + 2, "__");
}

/* Returns the token after TOKEN, skipping a whole bracketed group or template argument list. */
static const Token *step_over(const Token *token, const Token *end)
{
    if (token->kind != TOKEN_IDENTIFIER || token + 1 == end || token[1].atom != '<' ||
        token->atom == WORD_OPERATOR)
        return token_after_group(token, end);
    long depth = 0;
    for (const Token *at = token + 1; at < end && at->atom != ';' && at->atom != '{';
         at = token_after_group(at, end)) {
        depth += at->atom == '<'                 ? 1
                 : at->atom == '>'               ? -1
                 : at->atom == PUNCT_SHIFT_RIGHT ? -2
                                                 : 0;
        if (depth <= 0)
            return at + 1;
    }
    return token + 1;
}

static OutlineEntry *add_entry(OutlineReader *reader, EntryKind kind, EntryPlace place)
{
    vec_push(reader->arena, &reader->outline.places, place);
    vec_push(reader->arena, &reader->outline.entries, (OutlineEntry){*place.name, .kind = kind});
    return vec_last(&reader->outline.entries);
}

static EntryKind kind_of(const Statement *statement, const OutlineDeclarator *found)
{
    const bool has_definition =
        statement->body.first || found->initializer.first || statement->is_alias;
    if (statement->block->kind == BLOCK_RECORD)
        return has_definition || statement->is_type ? ENTRY_LOCAL : ENTRY_DECLARATION;
    if (statement->is_static || statement->is_inline || statement->is_type ||
        statement->block->is_anonymous_namespace)
        return ENTRY_LOCAL;
    return has_definition || (!found->is_function && !statement->is_extern) ? ENTRY_DEFINITION
                                                                            : ENTRY_DECLARATION;
}

static void add_declarator(OutlineReader *reader, const Statement *statement,
                           const OutlineDeclarator *found)
{
    const Block *block = statement->block;
    const bool is_member = block->kind == BLOCK_RECORD;
    if (is_member && !found->is_function && !statement->is_static)
        return;
    OutlineEntry *entry = add_entry(
        reader, kind_of(statement, found),
        (EntryPlace){found->name, statement->body.first ? statement->body : found->initializer,
                     found->type});
    entry->scope = found->qualifier ? found->qualifier->atom : block->name;
    entry->is_function = found->is_function;
    entry->is_inline =
        is_member ? statement->body.first != NULL : statement->is_inline && !statement->is_static;
    entry->is_type = statement->is_type;
    entry->is_extern_c = statement->is_extern_c || block->is_extern_c;
    entry->is_template = statement->is_template;
    entry->is_member = is_member;
    if (found->is_function)
        reader->old_style_function =
            statement->end[-1].atom == ')' ? 0 : reader->outline.entries.len;
}

/* Returns the name in "(*name)" or "(CONVENTION *name(parameters))". */
static const Token *pointer_name(const Token *open, const Token *close)
{
    const Token *name = NULL;
    for (const Token *token = open + 1; token < close; token = step_over(token, close))
        if (token->kind == TOKEN_IDENTIFIER && !is_attribute(token))
            name = token;
    return name;
}

/* Handles WORD(...), which ends before AFTER. WORD is either a function's name or a macro. */
static void read_call(OutlineReader *reader, const Token *word, const Token *after,
                      OutlineDeclarator *found)
{
    if (is_attribute(word))
        return;
    const bool has_type = found->name || found->has_type, is_upper = token_is_upper_case(word);
    if (!has_type || is_upper)
        unread_words_add(reader->arena, &reader->outline.unread, (TokenRange){word + 1, after},
                         true);
    /* In `WRAP(x) int f(void)` and `int f(void) ATTRIBUTE(1)` alike, the name is f. */
    if (has_type && !(found->is_complete && is_upper))
        *found = (OutlineDeclarator){word, found->qualifier, .has_type = true, .is_complete = true,
                                     .is_function = true};
}

static bool opens_parameters(const Token *open, const Token *end)
{
    if (open + 1 >= end || open->atom != '(' || open[1].atom == '*')
        return false;
    /* In `type (CONVENTION *name)(parameters)`, the first parentheses hold no parameters. */
    return !(open + 5 < end && open[2].atom == '*' && open[4].atom == ')' && open[5].atom == '(');
}

static const Token *read_word(OutlineReader *reader, const Token *word, const Token *end,
                              OutlineDeclarator *found)
{
    const Token *next = step_over(word, end);
    if (word->atom == WORD_OPERATOR)
        for (next += next < end; next < end && next->atom != '(';)
            next++;
    if (is_tag_keyword(word)) {
        const bool has_tag = next < end && next->kind == TOKEN_IDENTIFIER && !is_attribute(next);
        *found = (OutlineDeclarator){.type = has_tag ? next->atom : ATOM_NONE, .has_type = true};
        return next + has_tag;
    }
    if (next < end && next->atom == '(' && !found->is_complete && is_type_operator(word)) {
        *found = (OutlineDeclarator){.has_type = true};
        return token_after_group(next, end);
    }
    if (opens_parameters(next, end)) {
        next = token_after_group(next, end);
        read_call(reader, word, next, found);
    } else if (next < end && next->atom == PUNCT_SCOPE && !found->is_complete) {
        *found = (OutlineDeclarator){.qualifier = word, .has_type = true};
    } else if (!found->is_complete && !is_attribute(word)) {
        *found = (OutlineDeclarator){word, found->name ? NULL : found->qualifier,
                                     found->name ? found->name->atom : found->type,
                                     .has_type = found->has_type || found->name};
    }
    return next;
}

/* Reads one declarator, and returns the token after it. */
static const Token *read_declarator(OutlineReader *reader, const Token *token, const Token *end,
                                    OutlineDeclarator *found)
{
    while (token < end && token->atom != ',') {
        const Atom atom = token->atom;
        if (token->kind == TOKEN_IDENTIFIER && !found->initializer.first) {
            if (found->name && !found->is_complete && !is_attribute(token))
                found->qualifier = NULL; /* the qualifier belonged to the type */
            token = read_word(reader, token, end, found);
            continue;
        }
        if (atom == ':' && found->is_function) /* a constructor's initializers */
            return end;
        const Token *next = step_over(token, end);
        if (atom == '(' && !found->is_complete)
            *found = (OutlineDeclarator){pointer_name(token, next), .has_type = true,
                                         .is_function = token + 1 < end && token[1].atom != '*'};
        else if (atom == '{' && !found->initializer.first && !found->name) /* the body of a type */
            *found = (OutlineDeclarator){.type = found->type, .has_type = true};
        else if ((atom == '=' || atom == '{') && !found->initializer.first)
            found->initializer.first = token;
        found->initializer.end = found->initializer.first ? next : NULL;
        found->is_complete |= atom == '(' || atom == '=' || (atom == '[' && found->name);
        token = next;
    }
    return token;
}

static void read_specifiers(Statement *statement)
{
    const Token *end = statement->end;
    for (const Token *token = statement->first; token < end && token->atom != '=';
         token = token->atom == '{' ? token_after_group(token, end) : token + 1) {
        const Atom word = token->atom;
        statement->is_extern_c |= word == WORD_C_LINKAGE;
        statement->is_static |= word == KEYWORD_STATIC;
        statement->is_type |= word == KEYWORD_TYPEDEF || word == WORD_USING;
        statement->is_inline |=
            word == KEYWORD_INLINE || (word >= WORD_INLINE && word <= WORD_CUDA_INLINE);
        statement->is_extern |= word == KEYWORD_EXTERN;
        statement->is_template |= word == WORD_TEMPLATE;
        statement->is_alias |= token + 2 < end && token[2].kind == TOKEN_STRING &&
                               token[1].atom == '(' &&
                               str_among(token_text(token), "alias __alias__ ifunc");
    }
}

static void read_statement(OutlineReader *reader, Statement statement)
{
    read_specifiers(&statement);
    for (const Token *token = statement.first; token < statement.end;
         token += token < statement.end) {
        OutlineDeclarator found = {.has_type = token != statement.first};
        token = read_declarator(reader, token, statement.end, &found);
        if (found.name && found.has_type && (found.is_function || !statement.body.first))
            add_declarator(reader, &statement, &found);
    }
}

/*
 * Corrects the entries for a K&R definition. Up to the brace, `int f(a) int a; {` looked like a
 * declaration of f followed by definitions of variables.
 */
static void define_old_style_function(OutlineReader *reader, TokenRange body)
{
    const size_t number = reader->old_style_function - 1;
    OutlineEntry *function = &reader->outline.entries.at[number];
    reader->outline.entries.len = reader->outline.places.len = number + 1;
    reader->outline.places.at[number].body = body;
    function->kind = function->kind == ENTRY_DECLARATION ? ENTRY_DEFINITION : function->kind;
}

static bool opens_function(const Token *first, const Token *brace)
{
    if (brace - first == 1) /* a macro that expands to the function's whole head */
        return token_is_upper_case(first);
    bool has_parameters = false, follows_tag = false;
    for (const Token *token = first; token < brace; token = step_over(token, brace)) {
        if (token->atom == '(') /* but not in `struct ALIGNED(8) name {` */
            has_parameters |= token == first || !(is_attribute(token - 1) ||
                                                  (follows_tag && is_tag_keyword(token - 2)));
        has_parameters &= !is_tag_keyword(token);
        follows_tag |= is_tag_keyword(token);
    }
    return has_parameters;
}

/*
 * Whether BODY, in the statement that starts at FIRST, is the body of a Block. If so, updates
 * INNER, which starts as a copy of the enclosing block.
 */
static bool opens_block(OutlineReader *reader, const Token *first, TokenRange body, Block *inner)
{
    const Token *brace = body.first, *keyword = NULL, *name = NULL;
    inner->kind = BLOCK_NAMESPACE;
    if (brace - first >= 2 && brace[-2].atom == KEYWORD_EXTERN && brace[-1].kind == TOKEN_STRING) {
        inner->is_extern_c = brace[-1].atom == WORD_C_LINKAGE;
        return true;
    }
    for (const Token *token = first; token < brace && !(keyword && token->atom == ':');
         token = step_over(token, brace)) {
        if (token->atom == WORD_NAMESPACE ||
            (is_tag_keyword(token) && !(keyword && keyword + 1 == token)))
            keyword = token, name = NULL;
        else if (token->kind == TOKEN_IDENTIFIER && !is_attribute(token) &&
                 !is_tag_keyword(token) && token->atom != WORD_FINAL)
            name = token;
    }
    if (keyword && is_tag_keyword(keyword))
        inner->kind = keyword->atom == KEYWORD_ENUM ? BLOCK_ENUM : BLOCK_RECORD;
    inner->is_anonymous_namespace |= !name && inner->kind == BLOCK_NAMESPACE;
    inner->name = name && inner->kind != BLOCK_ENUM ? name->atom : inner->name;
    if (keyword && inner->kind != BLOCK_NAMESPACE &&
        (name || (body.end->kind == TOKEN_IDENTIFIER && first->atom == KEYWORD_TYPEDEF)))
        add_entry(reader, ENTRY_LOCAL, (EntryPlace){name ? name : body.end, body, keyword->atom})
            ->is_type = true;
    return keyword;
}

static void read_block(OutlineReader *reader, TokenRange tokens, const Block *block);

/*
 * Reads BODY, a pair of braces in the statement that starts at FIRST. Returns whether the statement
 * ends with BODY.
 */
static bool read_braces(OutlineReader *reader, const Token *first, TokenRange body,
                        const Block *block)
{
    Block inner = *block;
    if (first == body.first && reader->old_style_function) {
        define_old_style_function(reader, body);
    } else if (opens_function(first, body.first)) {
        read_statement(reader, (Statement){first, body.first, body, .block = block});
    } else {
        if (!opens_block(reader, first, body, &inner) || ++inner.depth > MAX_BLOCK_DEPTH)
            return first == body.first;
        read_block(reader, (TokenRange){body.first + 1, body.end}, &inner);
        return inner.kind == BLOCK_NAMESPACE;
    }
    reader->old_style_function = 0;
    return true;
}

static void read_enumerators(OutlineReader *reader, TokenRange tokens)
{
    for (const Token *token = tokens.first; token < tokens.end;
         token = token_after_group(token, tokens.end))
        if (token->kind == TOKEN_IDENTIFIER && (token == tokens.first || token[-1].atom == ','))
            add_entry(reader, ENTRY_LOCAL, (EntryPlace){.name = token});
}

static void read_block(OutlineReader *reader, TokenRange tokens, const Block *block)
{
    if (block->kind == BLOCK_ENUM) {
        read_enumerators(reader, tokens);
        return;
    }
    const Token *first = tokens.first;
    bool is_in_initializer = false, has_braces = false;
    for (const Token *token = first, *next; token < tokens.end; token = next) {
        const Atom atom = token->atom, previous = token > first ? token[-1].atom : ATOM_NONE;
        next = token->atom == WORD_TEMPLATE ? step_over(token, tokens.end)
                                            : token_after_group(token, tokens.end);
        is_in_initializer |= atom == '=' && previous != WORD_OPERATOR;
        if (atom == ';')
            read_statement(reader, (Statement){first, token, .block = block});
        const bool has_ended =
            atom == ';' || atom == '}' ||
            (atom == ':' && previous >= WORD_PUBLIC && previous <= WORD_PRIVATE) ||
            (atom == '{' && !is_in_initializer && !(has_braces && previous == ',') &&
             read_braces(reader, first, (TokenRange){token, next}, block));
        first = has_ended ? next : first;
        is_in_initializer &= !has_ended;
        has_braces = !has_ended && (has_braces || atom == '{');
    }
}

Outline outline_read(Arena *arena, TokenRange tokens)
{
    OutlineReader reader = {.arena = arena};
    read_block(&reader, tokens, &(Block){0});
    return reader.outline;
}
