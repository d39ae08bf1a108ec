/*
 * Outlines one file without preprocessing it. The text between its directives is joined and given
 * to outline.c, and the directives supply the macros and the includes.
 */
#include "source/file_outline.h"

#include "source/cuda_names.h"
#include "source/lexer.h"
#include "source/preprocessor/source_file.h"

#include <stdlib.h>

typedef struct {
    Arena *scratch;
    const SourceFile *file;
    FileOutline outline;
    Tokens text;
    uint32_t *use_slots; /* a hash table whose slots hold 1 + an index into outline.uses, or 0 */
    size_t slot_count;
} OutlineBuilder;

static uint32_t *slot_of(const OutlineBuilder *builder, Atom word)
{
    for (size_t probe = word * (size_t)2654435761U;; probe++) {
        uint32_t *slot = &builder->use_slots[probe & (builder->slot_count - 1)];
        if (!*slot || builder->outline.uses.at[*slot - 1].atom == word)
            return slot;
    }
}

static void add_uses(OutlineBuilder *builder, TokenRange range, uint8_t conditions)
{
    Tokens *uses = &builder->outline.uses;
    for (const Token *token = range.first; token < range.end; token++) {
        if (token->kind != TOKEN_IDENTIFIER || token[-1].atom == '.' ||
            (token[-1].atom == PUNCT_ARROW && token[1].atom != '('))
            continue;
        if (2 * uses->len >= builder->slot_count) {
            builder->slot_count = builder->slot_count ? 4 * builder->slot_count : 512;
            builder->use_slots = arena_array(builder->scratch, uint32_t, builder->slot_count);
            for (uint32_t i = 0; i < uses->len; i++)
                *slot_of(builder, uses->at[i].atom) = i + 1;
        }
        const Token use = {token->atom, token->line,
                           .flags = (token->flags & TOKEN_UNDER_CUDA) | conditions};
        uint32_t *slot = slot_of(builder, use.atom);
        if (!*slot) {
            vec_push(builder->scratch, uses, use);
            *slot = (uint32_t)uses->len;
        } else if (use.flags & ~uses->at[*slot - 1].flags & TOKEN_UNDER_CUDA) {
            uses->at[*slot - 1] = use;
        }
    }
}

static void add_include(OutlineBuilder *builder, const Token *operand, uint8_t conditions)
{
    const char *text = token_text(operand);
    const bool is_macro = operand->kind == TOKEN_IDENTIFIER;
    if (is_macro || operand->kind == TOKEN_STRING || operand->kind == TOKEN_HEADER_NAME)
        vec_push(builder->scratch, &builder->outline.includes,
                 (Include){is_macro
                               ? text
                               : atom_text(atom_intern(text + 1, atom_length(operand->atom) - 2)),
                           *text == '<', is_macro, conditions});
}

static void read_plain_part(OutlineBuilder *builder, const Part *part, uint8_t conditions)
{
    const TokenRange tokens = part_tokens(builder->file, part);
    if (part->kind == PART_TEXT) {
        for (const Token *token = tokens.first; token < tokens.end; token++) {
            builder->text.at[builder->text.len] = *token;
            builder->text.at[builder->text.len++].flags |= conditions;
        }
    } else if (part->kind == PART_DEFINE) {
        vec_push(builder->scratch, &builder->outline.entries,
                 (OutlineEntry){*tokens.first, .kind = ENTRY_MACRO});
        add_uses(builder, part->macro->body, conditions);
    } else if (part->kind == PART_INCLUDE && range_length(tokens)) {
        add_include(builder, tokens.first, conditions);
    } else if (part->kind == PART_PRAGMA && range_length(tokens) == 4 &&
               str_eq(token_text(tokens.first), "weak")) {
        vec_push(builder->scratch, &builder->outline.entries,
                 (OutlineEntry){tokens.first[1], .kind = ENTRY_DEFINITION, .is_function = true});
    }
}

static uint8_t conditions_of(const SourceFile *file, const Part *part)
{
    const TokenRange words = part_tokens(file, part);
    if (part == file->parts.at && file->guard)
        return 0;
    for (const Token *word = words.first; word < words.end; word++)
        if (word->kind == TOKEN_IDENTIFIER && is_cuda_condition_macro(token_text(word)))
            return TOKEN_IN_UNKNOWN_BRANCH | TOKEN_UNDER_CUDA;
    return TOKEN_IN_UNKNOWN_BRANCH;
}

/*
 * Reads every branch of each conditional, with two exceptions: an #if 0, and the branches after one
 * that leaves a bracket open, since they would open that bracket again.
 */
static void read_parts(OutlineBuilder *builder)
{
    const SourceFile *file = builder->file;
    VEC(const Part *) open = {0};
    VEC(uint8_t) conditions = {0};
    vec_push(builder->scratch, &conditions, 0);
    for (const Part *part = file->parts.at; part < file->parts.at + file->parts.len; part++) {
        if (part->kind < PART_IF || part->kind > PART_ENDIF) {
            read_plain_part(builder, part, *vec_last(&conditions));
            continue;
        }
        bool is_skipped = false;
        if (part->kind >= PART_ELIF && open.len) {
            is_skipped = open.at[--open.len]->balance;
            conditions.len--;
        }
        while (
            part->kind != PART_ENDIF && part->next_branch &&
            (is_skipped || (part->end == part->first + 1 && file->tokens[part->first].atom == '0')))
            part = &file->parts.at[part->next_branch];
        if (part->kind != PART_ENDIF) {
            vec_push(builder->scratch, &open, part);
            vec_push(builder->scratch, &conditions,
                     *vec_last(&conditions) | conditions_of(file, part));
        }
    }
}

static int compare_atoms(const void *left, const void *right)
{
    const Atom a = ((const Token *)left)->atom, b = ((const Token *)right)->atom;
    return (a > b) - (a < b);
}

FileOutline file_outline_read(Arena *arena, const char *text)
{
    Arena *scratch = arena_create();
    OutlineBuilder builder = {
        scratch, .file = source_file_read(scratch, text, strlen(text), LEX_CXX, false)};
    FileOutline *result = &builder.outline;
    vec_reserve(scratch, &builder.text, builder.file->token_count + 1);
    if (builder.file->parts.len)
        read_parts(&builder);
    const Outline outline =
        outline_read(scratch, (TokenRange){builder.text.at, builder.text.at + builder.text.len});
    for (size_t i = 0; i < outline.entries.len; i++) {
        vec_push(scratch, &result->entries, outline.entries.at[i]);
        if (!outline.entries.at[i].is_type)
            add_uses(&builder, outline.places.at[i].body, 0);
    }
    vec_sort(&result->uses, compare_atoms);
    vec_move(arena, &result->entries);
    vec_move(arena, &result->includes);
    vec_move(arena, &result->uses);
    arena_destroy(scratch);
    return builder.outline;
}

const Token *file_outline_use(const FileOutline *outline, Atom word)
{
    return outline->uses.len ? bsearch(&(Token){.atom = word}, outline->uses.at, outline->uses.len,
                                       sizeof(Token), compare_atoms)
                             : NULL;
}
