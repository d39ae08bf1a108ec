/* Tokenizes a file, divides it into parts, and links the branches of each conditional. */
#include "source/preprocessor/source_file.h"

#include "source/lexer.h"

typedef struct {
    Arena *arena, *scratch;
    SourceFile *file;
    Token *tokens;
    bool is_shared;
    VEC(uint32_t) open_branches;
} PartReader;

static PartKind kind_of_directive(const Token *name)
{
    static const struct {
        Atom name;
        PartKind kind;
    } directives[] = {{WORD_DEFINE, PART_DEFINE},   {WORD_ENDIF, PART_ENDIF},
                      {KEYWORD_IF, PART_IF},        {WORD_IFDEF, PART_IFDEF},
                      {WORD_IFNDEF, PART_IFNDEF},   {WORD_INCLUDE, PART_INCLUDE},
                      {KEYWORD_ELSE, PART_ELSE},    {WORD_ELIF, PART_ELIF},
                      {WORD_UNDEF, PART_UNDEF},     {WORD_INCLUDE_NEXT, PART_INCLUDE_NEXT},
                      {WORD_ELIFDEF, PART_ELIFDEF}, {WORD_ELIFNDEF, PART_ELIFNDEF},
                      {WORD_LINE, PART_LINE},       {WORD_PRAGMA, PART_PRAGMA},
                      {WORD_ERROR, PART_ERROR},     {WORD_WARNING, PART_IGNORED},
                      {WORD_IDENT, PART_IGNORED}};
    array_each (directive, directives)
        if (directive->name == name->atom)
            return directive->kind;
    return name->kind == TOKEN_NUMBER ? PART_LINE : PART_INVALID;
}

/*
 * Adds to the balance of the innermost open branch. A nested conditional contributes the balance of
 * its first branch.
 */
static void add_balance(const PartReader *reader, int balance)
{
    Part *opener = reader->open_branches.len
                       ? &reader->file->parts.at[*vec_last(&reader->open_branches)]
                       : NULL;
    if (opener)
        opener->balance = (int16_t)(opener->balance + balance);
}

static int balance_of(const Token *first, const Token *end)
{
    int balance = 0;
    for (const Token *token = first; token < end; token++)
        balance +=
            (token->atom == '{' || token->atom == '(') - (token->atom == '}' || token->atom == ')');
    return balance;
}

/* Links the conditional directive that is about to be appended to the branch that it ends. */
static void link_branch(PartReader *reader, PartKind kind)
{
    SourceFile *file = reader->file;
    const uint32_t number = (uint32_t)file->parts.len;
    if (kind >= PART_ELIF && !reader->open_branches.len) {
        file->problem = "an #else or #endif without #if";
    } else if (kind >= PART_ELIF) {
        Part *opener = &file->parts.at[reader->open_branches.at[--reader->open_branches.len]];
        opener->next_branch = number;
        if (opener->kind < PART_ELIF)
            add_balance(reader, opener->balance);
        if (opener->kind == PART_ELSE && kind != PART_ENDIF)
            file->problem = "a branch after #else";
    }
    if (kind != PART_ENDIF)
        vec_push(reader->scratch, &reader->open_branches, number);
}

static Part read_directive(PartReader *reader, uint32_t first, uint32_t end)
{
    if (first == end)
        return (Part){.kind = PART_IGNORED, .first = first, .end = end};
    const Token *word = &reader->tokens[first];
    Part part = {.kind = (uint8_t)kind_of_directive(word),
                 .first = first + (word->kind != TOKEN_NUMBER),
                 .end = end};
    Token *operand = &reader->tokens[part.first];
    const bool has_operand = part.first < end;
    if (has_operand && operand->kind == TOKEN_IDENTIFIER && operand->atom != WORD_DEFINED)
        part.name = operand->atom;
    Macro *macro = part.kind == PART_DEFINE && part.name
                       ? macro_read(reader->arena, operand, reader->tokens + end)
                       : NULL;
    if (macro)
        macro->is_transient = !reader->is_shared;
    part.macro = macro;
    if ((part.kind == PART_DEFINE && !part.macro) || (part.kind == PART_UNDEF && !part.name) ||
        (word->atom == WORD_IDENT && (!has_operand || *token_text(operand) != '"')))
        part.kind = PART_INVALID;
    if (part.kind >= PART_IF && part.kind <= PART_ENDIF)
        link_branch(reader, part.kind);
    return part;
}

static bool starts_directive(const Token *token)
{
    return token->atom == '#' && token->flags & TOKEN_STARTS_LINE;
}

static void read_parts(PartReader *reader, uint32_t count)
{
    const Token *tokens = reader->tokens;
    for (uint32_t first = 0, end; first < count; first = end) {
        const bool is_directive = starts_directive(&tokens[first]);
        for (end = first + 1; end < count; end++)
            if (is_directive ? tokens[end].flags & TOKEN_STARTS_LINE
                             : starts_directive(&tokens[end]))
                break;
        const Part part = is_directive ? read_directive(reader, first + 1, end)
                                       : (Part){.kind = PART_TEXT, .first = first, .end = end};
        if (!is_directive && reader->open_branches.len)
            add_balance(reader, balance_of(tokens + first, tokens + end));
        vec_push(reader->scratch, &reader->file->parts, part);
    }
    while (reader->open_branches.len) {
        reader->file->problem = "an #if without #endif";
        link_branch(reader, PART_ENDIF);
        vec_push(reader->scratch, &reader->file->parts, (Part){.kind = PART_ENDIF});
    }
}

SourceFile *source_file_read(Arena *arena, const char *text, size_t length, unsigned lexer_mode,
                             bool is_shared)
{
    enum { FEW_BYTES_PER_TOKEN = 4 };
    Arena *scratch = arena_create();
    SourceFile *file = arena_new(arena, SourceFile);
    Tokens tokens = {0};
    Arena *growing = is_shared ? scratch : arena; /* only a shared file is worth compacting */
    vec_reserve(growing, &tokens, length / FEW_BYTES_PER_TOKEN + 1);
    file->problem = tokenize(growing, text, length, lexer_mode, &tokens);
    vec_each (token, &tokens)
        file->mentions_pic |= token->atom >= WORD_PIC && token->atom <= WORD_LOWER_PIE;
    vec_push(growing, &tokens, (Token){0});
    if (is_shared)
        vec_move(arena, &tokens);
    file->tokens = tokens.at;
    file->token_count = tokens.len - 1;
    read_parts(&(PartReader){arena, scratch, file, tokens.at, .is_shared = is_shared},
               (uint32_t)tokens.len - 1);
    vec_move(arena, &file->parts);
    file->chunks = is_shared ? arena_array(arena, _Atomic(HeaderChunk *), file->parts.len) : NULL;
    if (file->parts.len && file->parts.at->kind == PART_IFNDEF &&
        file->parts.at->next_branch == file->parts.len - 1)
        file->guard = file->parts.at->name;
    arena_destroy(scratch);
    return file;
}
