/*
 * Records and replays the chunks of headers. While a chunk is recorded, state.c logs each macro
 * that is looked up or changed. At the end of the chunk, the log and the output tokens are pushed
 * on a lock-free list in the SourceFile. A later unit replays the first recording whose start and
 * macros match its own.
 */
#include "source/preprocessor/chunk_cache.h"

/* A chunk with more variants than this is probably an X-macro list, and gains nothing. */
enum { MAX_VARIANTS = 24 };

/* The result points into pp->conditionals. */
static FilePosition current_position(const Preprocessor *pp)
{
    const OpenFile *open = pp->current;
    const size_t count = pp->conditionals.len - open->first_conditional;
    return (FilePosition){(uint32_t)(open->next - open->file->parts.at),
                          pp->conditions,
                          {count ? pp->conditionals.at + open->first_conditional : NULL, count, 0}};
}

static bool starts_here(Preprocessor *pp, const HeaderChunk *chunk, const FilePosition *here)
{
    const size_t count = here->conditionals.len;
    return chunk->dialect == pp->dialect && chunk->is_system == current_file(pp)->is_system &&
           chunk->is_in_braces == (pp->braces > 0) && chunk->start.conditions == here->conditions &&
           chunk->start.conditionals.len == count &&
           (!count || memcmp(chunk->start.conditionals.at, here->conditionals.at,
                             count * sizeof(OpenConditional)) == 0) &&
           (!chunk->file_name || chunk->file_name == preprocessor_file_name(pp));
}

static bool has_same_macros(const Preprocessor *pp, const HeaderChunk *chunk)
{
    const Macro *const *macros = pp->macros;
    vec_each (state, &chunk->found) {
        const MacroState now = macro_state(pp, state->name);
        if (now.macro != state->macro || now.has_directive != state->has_directive ||
            now.conditions != state->conditions)
            return false;
    }
    uintptr_t any = 0;
    for (size_t i = 0; i < chunk->plain_names.len; i++)
        any |= (uintptr_t)macros[chunk->plain_names.at[i]];
    return !any;
}

static void note_chunk_use(Preprocessor *pp, HeaderChunk *chunk, size_t first)
{
    if (pp->input->unconfigured && chunk->tokens.len)
        vec_push(pp->arena, &pp->result.chunks, (ChunkUse){chunk, first});
}

static void replay(Preprocessor *pp, HeaderChunk *chunk)
{
    OpenFile *open = pp->current;
    Tokens *result = &pp->result.tokens;
    vec_each (state, &chunk->changed) {
        preprocessor_define(pp, state->name, state->macro);
        pp->macro_info[state->name].has_directive = state->has_directive;
        pp->macro_info[state->name].conditions = state->conditions;
    }
    note_chunk_use(pp, chunk, result->len);
    vec_reserve(pp->persistent, result, chunk->tokens.len);
    Token *to = result->at + result->len;
    const uint16_t file = open->number;
    vec_each (token, &chunk->tokens) {
        *to = *token;
        to++->file = file;
    }
    pp->counted_tokens = result->len += chunk->tokens.len;
    pp->braces += chunk->braces;
    pp->conditions = chunk->end.conditions;
    pp->conditionals.len = open->first_conditional;
    vec_each (conditional, &chunk->end.conditionals)
        vec_push(pp->persistent, &pp->conditionals, *conditional);
    open->next = open->file->parts.at + chunk->end.part;
    preprocessor_count(pp, chunk->work);
}

void chunk_start(Preprocessor *pp)
{
    const OpenFile *open = pp->current;
    if (!open->file->chunks || open->line_shift || open->has_own_name || open->next == open->end ||
        part_ends_chunk(open->next))
        return;
    FilePosition here = current_position(pp);
    HeaderChunk *chunk = open->file->chunks[here.part];
    size_t variants = 0;
    if (chunk) /* another thread may have created the chunk's atoms */
        preprocessor_grow_tables(pp);
    for (; chunk; chunk = chunk->next, variants++) {
        if (starts_here(pp, chunk, &here) && has_same_macros(pp, chunk)) {
            replay(pp, chunk);
            return;
        }
    }
    if (variants >= MAX_VARIANTS ||
        header_cache_chunks(pp->input->headers)->bytes > (size_t)CHUNK_LIMIT_MIB << 20)
        return;
    vec_move(pp->arena, &here.conditionals);
    pp->recording =
        (ChunkRecording){true, here, pp->result.tokens.len, pp->result.work, .braces = pp->braces};
    pp->lookups.len = pp->changed.len = 0;
    pp->recording_number++;
}

static void keep_macros(const Preprocessor *pp, Arena *arena, HeaderChunk *chunk)
{
    size_t plain_count = 0;
    vec_each (name, &pp->lookups)
        plain_count += name->is_plain;
    vec_reserve(arena, &chunk->plain_names, plain_count);
    vec_reserve(arena, &chunk->found, pp->lookups.len - plain_count);
    vec_reserve(arena, &chunk->changed, pp->changed.len);
    vec_each (name, &pp->lookups) {
        if (name->is_plain)
            vec_push(arena, &chunk->plain_names, name->state.name);
        else
            vec_push(arena, &chunk->found, name->state);
    }
    vec_each (name, &pp->changed)
        vec_push(arena, &chunk->changed, macro_state(pp, *name));
}

/*
 * Updates the depth of braces, and moves the pending macro words to the result. A macro can hide an
 * external definition only outside braces, so other words are dropped. In C++ all are kept, because
 * the braces may belong to a namespace.
 */
static void count_braces(Preprocessor *pp)
{
    const Tokens *tokens = &pp->result.tokens;
    for (size_t i = 0; i <= pp->macro_words.len; i++) {
        const MacroWord *word = i < pp->macro_words.len ? &pp->macro_words.at[i] : NULL;
        for (; pp->counted_tokens < (word ? word->position : tokens->len); pp->counted_tokens++)
            pp->braces += (tokens->at[pp->counted_tokens].atom == '{') -
                          (tokens->at[pp->counted_tokens].atom == '}');
        if (word && (pp->braces <= 0 || pp->dialect->is_cxx))
            vec_push(pp->arena, &pp->result.unread.pieces, word->word);
    }
    pp->macro_words.len = 0;
}

void chunk_end(Preprocessor *pp)
{
    const ChunkRecording *recording = &pp->recording;
    if (pp->input->unconfigured)
        count_braces(pp);
    if (!recording->is_on)
        return;
    ChunkStore *store = header_cache_chunks(pp->input->headers);
    HeaderChunk *chunk = arena_new(store->arena, HeaderChunk);
    const size_t count = pp->result.tokens.len - recording->first_token;
    *chunk = (HeaderChunk){
        .dialect = pp->dialect,
        current_file(pp)->is_system,
        recording->braces > 0,
        recording->has_file_name ? pp->current->name : ATOM_NONE,
        recording->start,
        current_position(pp),
        .tokens = {count ? pp->result.tokens.at + recording->first_token : NULL, count, 0},
        pp->braces - recording->braces,
        pp->result.work - recording->work};
    vec_move(store->arena, &chunk->start.conditionals);
    vec_move(store->arena, &chunk->end.conditionals);
    vec_move(store->arena, &chunk->tokens);
    keep_macros(pp, store->arena, chunk);
    store->bytes += sizeof *chunk + count * sizeof(Token) + chunk->plain_names.len * sizeof(Atom) +
                    (chunk->found.len + chunk->changed.len) * sizeof(MacroState);
    _Atomic(HeaderChunk *) *list = &pp->current->file->chunks[chunk->start.part];
    chunk->next = *list;
    while (!atomic_compare_exchange_weak(list, &chunk->next, chunk)) {
    }
    note_chunk_use(pp, chunk, recording->first_token);
    pp->recording.is_on = false;
}
