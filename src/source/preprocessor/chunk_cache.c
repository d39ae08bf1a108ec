#include "source/preprocessor/chunk_cache.h"

/* A header that is read in more ways than these is one for lists, and gains nothing. */
enum { MOST_VARIANTS = 24 };

/* Its conditionals are borrowed. */
static PassageEnd present_place(const Preprocessor *pp)
{
    const OpenFile *open = pp->current;
    const size_t count = pp->conditionals.len - open->first_conditional;
    return (PassageEnd){(uint32_t)(open->next - open->file->parts.at),
                        pp->conditions,
                        {count ? pp->conditionals.at + open->first_conditional : NULL, count, 0}};
}

static bool starts_here(Preprocessor *pp, const Passage *passage, const PassageEnd *here)
{
    const size_t count = here->conditionals.len;
    return passage->dialect == pp->dialect && passage->is_system == present_file(pp)->is_system &&
           passage->is_in_braces == (pp->braces > 0) &&
           passage->start.conditions == here->conditions &&
           passage->start.conditionals.len == count &&
           (!count || memcmp(passage->start.conditionals.at, here->conditionals.at,
                             count * sizeof(OpenConditional)) == 0) &&
           (!passage->file_name || passage->file_name == preprocessor_file_name(pp));
}

static bool has_same_macros(const Preprocessor *pp, const Passage *passage)
{
    const Macro *const *macros = pp->macros;
    vec_each (state, &passage->found) {
        const MacroState now = macro_state(pp, state->name);
        if (now.macro != state->macro || now.is_mentioned != state->is_mentioned ||
            now.conditions != state->conditions)
            return false;
    }
    uintptr_t any = 0;
    for (size_t i = 0; i < passage->plain_names.len; i++)
        any |= (uintptr_t)macros[passage->plain_names.at[i]];
    return !any;
}

static void note_in_result(Preprocessor *pp, Passage *passage, size_t first)
{
    if (pp->input->unknowns && passage->tokens.len)
        vec_push(pp->arena, &pp->result.passages, (PassageUse){passage, first});
}

static void repeat(Preprocessor *pp, Passage *passage)
{
    OpenFile *open = pp->current;
    Tokens *result = &pp->result.tokens;
    vec_each (state, &passage->left) {
        preprocessor_define(pp, state->name, state->macro);
        pp->knowledge[state->name].is_mentioned = state->is_mentioned;
        pp->knowledge[state->name].conditions = state->conditions;
    }
    note_in_result(pp, passage, result->len);
    vec_reserve(pp->lasting, result, passage->tokens.len);
    Token *to = result->at + result->len;
    const uint16_t file = open->number;
    vec_each (token, &passage->tokens) {
        *to = *token;
        to++->file = file;
    }
    pp->counted_tokens = result->len += passage->tokens.len;
    pp->braces += passage->braces;
    pp->conditions = passage->end.conditions;
    pp->conditionals.len = open->first_conditional;
    vec_each (conditional, &passage->end.conditionals)
        vec_push(pp->lasting, &pp->conditionals, *conditional);
    open->next = open->file->parts.at + passage->end.part;
    preprocessor_count(pp, passage->work);
}

void passage_start(Preprocessor *pp)
{
    const OpenFile *open = pp->current;
    if (!open->file->passages || open->line_shift || open->has_own_name ||
        open->next == open->end || part_ends_passage(open->next))
        return;
    PassageEnd here = present_place(pp);
    Passage *passage = open->file->passages[here.part];
    size_t variants = 0;
    if (passage) /* another thread may have made its atoms */
        preprocessor_make_room(pp);
    for (; passage; passage = passage->next, variants++) {
        if (starts_here(pp, passage, &here) && has_same_macros(pp, passage)) {
            repeat(pp, passage);
            return;
        }
    }
    if (variants >= MOST_VARIANTS ||
        header_cache_passages(pp->input->headers)->bytes > (size_t)PASSAGE_LIMIT_MIB << 20)
        return;
    vec_move(pp->arena, &here.conditionals);
    pp->recording =
        (Recording){true, here, pp->result.tokens.len, pp->result.work, .braces = pp->braces};
    pp->looked_up.len = pp->changed.len = 0;
    pp->recording_number++;
}

static void keep_macros(const Preprocessor *pp, Arena *arena, Passage *passage)
{
    size_t plain_count = 0;
    vec_each (name, &pp->looked_up)
        plain_count += name->is_plain;
    vec_reserve(arena, &passage->plain_names, plain_count);
    vec_reserve(arena, &passage->found, pp->looked_up.len - plain_count);
    vec_reserve(arena, &passage->left, pp->changed.len);
    vec_each (name, &pp->looked_up) {
        if (name->is_plain)
            vec_push(arena, &passage->plain_names, name->state.name);
        else
            vec_push(arena, &passage->found, name->state);
    }
    vec_each (name, &pp->changed)
        vec_push(arena, &passage->left, macro_state(pp, *name));
}

/* Only outside of braces can a macro make a definition. A C++ unit has those of namespaces too. */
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

void passage_end(Preprocessor *pp)
{
    const Recording *recording = &pp->recording;
    if (pp->input->unknowns)
        count_braces(pp);
    if (!recording->is_on)
        return;
    PassageStore *store = header_cache_passages(pp->input->headers);
    Passage *passage = arena_new(store->arena, Passage);
    const size_t count = pp->result.tokens.len - recording->first_token;
    *passage = (Passage){
        .dialect = pp->dialect,
        present_file(pp)->is_system,
        recording->braces > 0,
        recording->has_file_name ? pp->current->name : ATOM_NONE,
        recording->start,
        present_place(pp),
        .tokens = {count ? pp->result.tokens.at + recording->first_token : NULL, count, 0},
        pp->braces - recording->braces,
        pp->result.work - recording->work};
    vec_move(store->arena, &passage->start.conditionals);
    vec_move(store->arena, &passage->end.conditionals);
    vec_move(store->arena, &passage->tokens);
    keep_macros(pp, store->arena, passage);
    store->bytes += sizeof *passage + count * sizeof(Token) +
                    passage->plain_names.len * sizeof(Atom) +
                    (passage->found.len + passage->left.len) * sizeof(MacroState);
    _Atomic(Passage *) *list = &pp->current->file->passages[passage->start.part];
    passage->next = *list;
    while (!atomic_compare_exchange_weak(list, &passage->next, passage)) {
    }
    note_in_result(pp, passage, recording->first_token);
    pp->recording.is_on = false;
}
