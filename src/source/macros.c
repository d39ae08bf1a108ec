#include "source/macros.h"

#define PASTE "##"

static void add_tokens(Arena *arena, const Token *spelling, Strings *words)
{
    Lexer lexer = lexer_of_directive(spelling);
    for (Token previous = {0}, token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         previous = token)
        /* ", ##__VA_ARGS__" only drops a comma. */
        if (token.kind != TOKEN_MARK || (token_is(&token, PASTE) && !token_is(&previous, ",")))
            vec_push(arena, words, token_text(arena, &token));
}

/* The words, numbers, strings and pastes in all definitions of the macro NAME. */
static const Strings *words_of_macro(Sources *sources, const char *name)
{
    Strings *words = map_get(&sources->macro_words, name);
    if (words)
        return words;
    words = map_obtain(sources->arena, &sources->macro_words, name, Strings);
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == ENTITY_MACRO)
            add_tokens(sources->arena, &meaning->entity->spelling, words);
    strings_sort_unique(words);
    return words;
}

/* WORDS, and all that they lead to. */
static Strings reach(Sources *sources, const Strings *words)
{
    Arena *scratch = arena_create();
    Map reached = {0};
    Strings list = {0};
    vec_each (word, words)
        map_add(scratch, &reached, *word);
    for (size_t i = 0; i < reached.entries.len; i++) {
        const Strings *more = words_of_macro(sources, reached.entries.at[i].key);
        vec_each (word, more)
            map_add(scratch, &reached, *word);
    }
    vec_reserve(sources->arena, &list, reached.entries.len);
    vec_each (entry, &reached.entries)
        vec_push(sources->arena, &list, entry->key);
    arena_destroy(scratch);
    return list;
}

bool macro_pastes(Sources *sources, const char *name)
{
    const Strings start = strings_of(sources->arena, name), words = reach(sources, &start);
    return strings_contain(&words, PASTE);
}

/* A definition is a seed too if a macro renames it, as bundled libraries have theirs renamed. */
static const Strings *seed_words(Sources *sources, const Source *source)
{
    Strings *words = map_get(&sources->seed_words, source->path);
    if (words)
        return words;
    Strings seeds = {0};
    vec_each (entity, &source->outline.entities)
        if (entity->kind == ENTITY_SEED || (entity->kind == ENTITY_DEFINITION &&
                                            sources_find(sources, entity->name, ENTITY_MACRO)))
            vec_push(sources->arena, &seeds, entity->name);
    words = map_obtain(sources->arena, &sources->seed_words, source->path, Strings);
    *words = reach(sources, &seeds);
    return words;
}

typedef struct {
    bool whole, start, end, paste;
} Pieces;

static void look_for_pieces(const char *word, const char *name, Pieces *pieces)
{
    pieces->whole |= str_eq(word, name);
    pieces->paste |= str_eq(word, PASTE);
    pieces->start |= *word && str_starts(name, word);
    pieces->end |= *word && str_ends(name, word);
}

bool source_could_make(Sources *sources, const Source *source, const Strings *flags,
                       const char *name)
{
    Pieces pieces = {0};
    const Strings *words = seed_words(sources, source);
    vec_each (word, words)
        look_for_pieces(*word, name, &pieces);
    for (size_t i = 0; flags && i < flags->len; i++)
        if (str_starts(flags->at[i], "-D") && strchr(flags->at[i], '='))
            look_for_pieces(strchr(flags->at[i], '=') + 1, name, &pieces);
    return pieces.whole || (pieces.paste && pieces.start && pieces.end);
}

bool is_marked_with(Sources *sources, const char *name, const char *visibility)
{
    Strings marks = {0};
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == ENTITY_DEFINITION ||
            meaning->entity->kind == ENTITY_DECLARATION)
            add_tokens(sources->arena, &meaning->entity->spelling, &marks);
    const Strings words = reach(sources, &marks);
    return strings_contain(&words, visibility);
}
