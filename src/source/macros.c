#include "source/macros.h"

#include "source/expansion.h"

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
    static const Strings none = {0};
    const Identifier *identifier = map_get(&sources->identifiers, name);
    if (!identifier || !identifier->is_macro)
        return &none;
    Strings *words = map_get(&sources->macro_words, name);
    if (words)
        return words;
    words = map_obtain(sources->arena, &sources->macro_words, identifier->name, Strings);
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == ENTITY_MACRO)
            add_tokens(sources->arena, &meaning->entity->spelling, words);
    strings_sort_unique(words);
    return words;
}

/* WORDS, and all that they lead to. */
static Map reach(Arena *arena, Sources *sources, const Strings *words)
{
    Map reached = {0};
    vec_each (word, words)
        map_add(arena, &reached, *word);
    for (size_t i = 0; i < reached.entries.len; i++) {
        const Strings *more = words_of_macro(sources, reached.entries.at[i].key);
        vec_each (word, more)
            map_add(arena, &reached, *word);
    }
    return reached;
}

static bool pastes_within(Sources *sources, Identifier *macro, unsigned depth)
{
    enum { DEEPEST_MACRO = 64 };
    if (macro->pastes || depth == DEEPEST_MACRO)
        return macro->pastes == PASTES_YES;
    macro->pastes = PASTES_NO; /* for a macro that leads back to itself */
    const Strings *words = words_of_macro(sources, macro->name);
    vec_each (word, words) {
        Identifier *inner = map_get(&sources->identifiers, *word);
        if (str_eq(*word, PASTE) ||
            (inner && inner->is_macro && pastes_within(sources, inner, depth + 1))) {
            macro->pastes = PASTES_YES;
            break;
        }
    }
    return macro->pastes == PASTES_YES;
}

bool macro_pastes(Sources *sources, Identifier *macro)
{
    return pastes_within(sources, macro, 0);
}

bool macro_keeps_arguments(const Identifier *macro)
{
    for (const Meaning *meaning = macro->meanings; meaning; meaning = meaning->next)
        if (meaning->entity->kind == ENTITY_MACRO && !macro_passes_arguments(meaning->entity))
            return false;
    return true;
}

bool macro_has_comma(const Identifier *macro)
{
    for (const Meaning *meaning = macro->meanings; meaning; meaning = meaning->next) {
        Lexer lexer = lexer_of_directive(&meaning->entity->spelling);
        for (size_t depth = 0; meaning->entity->kind == ENTITY_MACRO && lexer_peek(&lexer);) {
            const Token token = lexer_next(&lexer);
            depth = depth + (token_mark(&token) == '(') - (token_mark(&token) == ')');
            if (!depth && token_mark(&token) == ',')
                return true;
        }
    }
    return false;
}

/*
 * What SOURCE's unexpanded names could be made of. A definition counts if a macro renames it, as
 * bundled libraries have theirs renamed.
 */
static const Map *statement_words(Sources *sources, const Source *source)
{
    Map *words = map_get(&sources->statement_words, source->path);
    if (words)
        return words;
    Strings start = {0};
    vec_each (statement, &source->outline.macro_statements)
        if (source->has_unsure_paste)
            add_tokens(sources->arena, &statement->text, &start);
    vec_each (entity, &source->outline.entities)
        if (entity->kind == ENTITY_DEFINITION && entity->identifier->is_macro)
            vec_push(sources->arena, &start, entity->name);
    words = map_obtain(sources->arena, &sources->statement_words, source->path, Map);
    *words = reach(sources->arena, sources, &start);
    return words;
}

/* Marks in IS_MADE where each value of a -D flag ends, if NAME has it at START. */
static void mark_flag_values(const Strings *flags, const char *name, size_t start, bool *is_made)
{
    for (size_t i = 0; flags && i < flags->len; i++) {
        const char *sign = str_starts(flags->at[i], "-D") ? strchr(flags->at[i], '=') : NULL;
        if (sign && sign[1] == name[start] && str_starts(name + start, sign + 1))
            is_made[start + strlen(sign + 1)] = true;
    }
}

bool source_could_make(Sources *sources, const Source *source, const Strings *flags,
                       const char *name)
{
    enum { LONGEST_NAME = 256 };
    const Map *words = statement_words(sources, source);
    const size_t length = strlen(name);
    if (!words->entries.len || length >= LONGEST_NAME)
        return map_has(words, name);
    bool is_made[LONGEST_NAME] = {true}; /* whether pieces make up that much of the name */
    const size_t starts = map_has(words, PASTE) ? length : 1;
    for (size_t start = 0; start < starts; start++) {
        if (!is_made[start])
            continue;
        mark_flag_values(flags, name, start, is_made);
        for (size_t end = starts == 1 ? length : start + 1; end <= length; end++)
            is_made[end] = is_made[end] || map_find(words, name + start, end - start);
    }
    return is_made[length];
}

bool is_marked_with(Sources *sources, const char *name, const char *mark)
{
    enum { MOST_MEANINGS = 16 }; /* every program has a main */
    Arena *scratch = arena_create();
    Strings marks = {0};
    size_t count = 0;
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == ENTITY_DECLARATION ||
            (meaning->entity->kind == ENTITY_DEFINITION && count++ < MOST_MEANINGS))
            add_tokens(scratch, &meaning->entity->spelling, &marks);
    const Map words = reach(scratch, sources, &marks);
    const bool is_marked = map_has(&words, mark);
    arena_destroy(scratch);
    return is_marked;
}
