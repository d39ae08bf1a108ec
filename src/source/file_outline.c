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
    uint32_t *use_slots; /* a hash table: 1 + an index of the uses, or 0 */
    size_t slot_count;
} FileReader;

static uint32_t *slot_of(const FileReader *reader, Atom word)
{
    for (size_t probe = word * (size_t)2654435761U;; probe++) {
        uint32_t *slot = &reader->use_slots[probe & (reader->slot_count - 1)];
        if (!*slot || reader->outline.uses.at[*slot - 1].atom == word)
            return slot;
    }
}

static void add_uses(FileReader *reader, TokenRange range, uint8_t conditions)
{
    Tokens *uses = &reader->outline.uses;
    for (const Token *token = range.first; token < range.end; token++) {
        if (token->kind != TOKEN_IDENTIFIER || token[-1].atom == '.' ||
            (token[-1].atom == MARK_ARROW && token[1].atom != '('))
            continue;
        if (2 * uses->len >= reader->slot_count) {
            reader->slot_count = reader->slot_count ? 4 * reader->slot_count : 512;
            reader->use_slots = arena_array(reader->scratch, uint32_t, reader->slot_count);
            for (uint32_t i = 0; i < uses->len; i++)
                *slot_of(reader, uses->at[i].atom) = i + 1;
        }
        const Token use = {token->atom, token->line,
                           .flags = (token->flags & TOKEN_UNDER_CUDA) | conditions};
        uint32_t *slot = slot_of(reader, use.atom);
        if (!*slot) {
            vec_push(reader->scratch, uses, use);
            *slot = (uint32_t)uses->len;
        } else if (use.flags & ~uses->at[*slot - 1].flags & TOKEN_UNDER_CUDA) {
            uses->at[*slot - 1] = use;
        }
    }
}

static void add_include(FileReader *reader, const Token *operand, uint8_t conditions)
{
    const char *text = token_text(operand);
    const bool is_macro = operand->kind == TOKEN_IDENTIFIER;
    if (is_macro || operand->kind == TOKEN_STRING || operand->kind == TOKEN_HEADER_NAME)
        vec_push(reader->scratch, &reader->outline.includes,
                 (Include){is_macro
                               ? text
                               : atom_text(atom_intern(text + 1, atom_length(operand->atom) - 2)),
                           *text == '<', is_macro, conditions});
}

static void read_plain_part(FileReader *reader, const Part *part, uint8_t conditions)
{
    const TokenRange tokens = part_tokens(reader->file, part);
    if (part->kind == PART_TEXT) {
        for (const Token *token = tokens.first; token < tokens.end; token++) {
            reader->text.at[reader->text.len] = *token;
            reader->text.at[reader->text.len++].flags |= conditions;
        }
    } else if (part->kind == PART_DEFINE) {
        vec_push(reader->scratch, &reader->outline.entries,
                 (OutlineEntry){*tokens.first, .kind = ENTRY_MACRO});
        add_uses(reader, part->macro->body, conditions);
    } else if (part->kind == PART_INCLUDE && range_length(tokens)) {
        add_include(reader, tokens.first, conditions);
    } else if (part->kind == PART_PRAGMA && range_length(tokens) == 4 &&
               str_eq(token_text(tokens.first), "weak")) {
        vec_push(reader->scratch, &reader->outline.entries,
                 (OutlineEntry){tokens.first[1], .kind = ENTRY_DEFINITION, .is_function = true});
    }
}

static uint8_t conditions_of(const SourceFile *file, const Part *part)
{
    const TokenRange words = part_tokens(file, part);
    if (part == file->parts.at && file->guard)
        return 0;
    for (const Token *word = words.first; word < words.end; word++)
        if (word->kind == TOKEN_IDENTIFIER && names_cuda_condition(token_text(word)))
            return TOKEN_IN_UNKNOWN_BRANCH | TOKEN_UNDER_CUDA;
    return TOKEN_IN_UNKNOWN_BRANCH;
}

/* Of a conditional, all branches but those of #if 0; and none after one that leaves a bracket open.
 */
static void read_parts(FileReader *reader)
{
    const SourceFile *file = reader->file;
    VEC(const Part *) open = {0};
    VEC(uint8_t) conditions = {0};
    vec_push(reader->scratch, &conditions, 0);
    for (const Part *part = file->parts.at; part < file->parts.at + file->parts.len; part++) {
        if (part->kind < PART_IF || part->kind > PART_ENDIF) {
            read_plain_part(reader, part, *vec_last(&conditions));
            continue;
        }
        bool is_passed = false;
        if (part->kind >= PART_ELIF && open.len) {
            is_passed = open.at[--open.len]->balance;
            conditions.len--;
        }
        while (
            part->kind != PART_ENDIF && part->next_branch &&
            (is_passed || (part->end == part->first + 1 && file->tokens[part->first].atom == '0')))
            part = &file->parts.at[part->next_branch];
        if (part->kind != PART_ENDIF) {
            vec_push(reader->scratch, &open, part);
            vec_push(reader->scratch, &conditions,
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
    FileReader reader = {scratch,
                         .file = source_file_read(scratch, text, strlen(text), LEX_CXX, false)};
    FileOutline *result = &reader.outline;
    vec_reserve(scratch, &reader.text, reader.file->token_count + 1);
    if (reader.file->parts.len)
        read_parts(&reader);
    const Outline outline =
        outline_read(scratch, (TokenRange){reader.text.at, reader.text.at + reader.text.len});
    for (size_t i = 0; i < outline.entries.len; i++) {
        vec_push(scratch, &result->entries, outline.entries.at[i]);
        if (!outline.entries.at[i].is_type)
            add_uses(&reader, outline.places.at[i].body, 0);
    }
    vec_sort(&result->uses, compare_atoms);
    vec_move(arena, &result->entries);
    vec_move(arena, &result->includes);
    vec_move(arena, &result->uses);
    arena_destroy(scratch);
    return reader.outline;
}

const Token *file_outline_use(const FileOutline *outline, Atom word)
{
    return outline->uses.len ? bsearch(&(Token){.atom = word}, outline->uses.at, outline->uses.len,
                                       sizeof(Token), compare_atoms)
                             : NULL;
}
