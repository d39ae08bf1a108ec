/*
 * Approximates the symbols of a C++ unit from its outline. Types are not known, so overloads and
 * all other declarations with the same name are treated as one. A walk starts in the bodies of the
 * unit's external definitions, and enters each inline or static function that they mention. A name
 * that it reaches is a reference only if the unit defines nothing of that name.
 */
#include "source/cxx_symbols.h"

#include "base/map.h"
#include "source/outline.h"

/* What all the outline entries with one name have in common. */
typedef struct {
    VEC(size_t) entries;
    bool is_defined, is_declared, is_member, is_extern_c, is_function;
    bool is_reached;
    size_t local_in; /* 1 + the index of the last entry whose body declares a local of this name */
} NameInfo;

typedef struct {
    size_t entry;
    uint8_t conditions;
} ReachedBody;

typedef struct {
    Arena *arena;
    const Outline *outline;
    Map by_name;
    VEC(ReachedBody) bodies;
    TextSymbols symbols;
    bool is_linkage_unknown; /* an unknown macro or a missing header may contain extern "C" */
} SymbolWalk;

static NameInfo *find_name(const SymbolWalk *walk, Atom name)
{
    const MapEntry *entry = map_find(&walk->by_name, atom_text(name), atom_length(name));
    return entry ? entry->value : NULL;
}

static SymbolForm form_of(const SymbolWalk *walk, const NameInfo *info, Atom name)
{
    return info->is_extern_c || name == WORD_MAIN           ? FORM_PLAIN
           : walk->is_linkage_unknown || !info->is_function ? FORM_UNKNOWN
                                                            : FORM_MANGLED;
}

static bool is_declared_in(const SymbolWalk *walk, const NameInfo *info, Atom scope)
{
    vec_each (number, &info->entries)
        if (walk->outline->entries.at[*number].scope == scope)
            return true;
    return false;
}

/*
 * Whether WORD follows a type, as count does in "int count =". The keywords from KEYWORD_ALIGNOF
 * on, such as return, are not types.
 */
static bool declares_variable(const Token *word)
{
    const Token *type = word - 1;
    while (type->atom == '*' || type->atom == '&')
        type--;
    return type->atom == '>' || (type->kind == TOKEN_IDENTIFIER &&
                                 (type->atom < KEYWORD_ALIGNOF || type->atom > KEYWORD_WHILE));
}

static void reach(SymbolWalk *walk, NameInfo *info, Token use)
{
    info->is_reached = true;
    vec_each (number, &info->entries)
        if (walk->outline->entries.at[*number].kind == ENTRY_LOCAL)
            vec_push(
                walk->arena, &walk->bodies,
                (ReachedBody){*number,
                              use.flags | (info->entries.len > 2 ? TOKEN_IN_UNKNOWN_BRANCH : 0)});
    if (info->is_declared && !info->is_defined)
        vec_push(walk->arena, &walk->symbols.references,
                 (TextReference){use.atom, use, true,
                                 info->is_member ? FORM_UNKNOWN : form_of(walk, info, use.atom)});
}

static void read_body(SymbolWalk *walk, ReachedBody body, bool is_certain)
{
    const EntryPlace *place = &walk->outline->places.at[body.entry];
    for (const Token *word = place->name + 1; word < place->body.end; word++) {
        if ((word->atom == KEYWORD_SIZEOF || word->atom == WORD_DECLTYPE) && word[1].atom == '(')
            word = token_after_group(word + 1, place->body.end) - 1;
        NameInfo *info = word->kind == TOKEN_IDENTIFIER ? find_name(walk, word->atom) : NULL;
        if (!info || info->is_reached || word[-1].atom == '.' || word[-1].atom == PUNCT_ARROW)
            continue;
        if (word < place->body.first || declares_variable(word))
            info->local_in = body.entry + 1;
        Token use = *word;
        use.flags = (use.flags & TOKEN_CONDITIONS) | body.conditions;
        const bool refers_to_entry =
            word[-1].atom == PUNCT_SCOPE && word[-2].kind == TOKEN_IDENTIFIER
                ? is_declared_in(walk, info, word[-2].atom)
                : info->local_in != body.entry + 1 && !info->is_member;
        if (refers_to_entry && !(is_certain && use.flags & TOKEN_IS_UNCERTAIN))
            reach(walk, info, use);
    }
}

static void index_entries(SymbolWalk *walk, const Preprocessed *unit)
{
    for (size_t i = 0; i < walk->outline->entries.len; i++) {
        const OutlineEntry *entry = &walk->outline->entries.at[i];
        NameInfo *info =
            map_obtain(walk->arena, &walk->by_name, token_text(&entry->name), NameInfo);
        vec_push(walk->arena, &info->entries, i);
        info->is_defined |= entry->kind != ENTRY_DECLARATION || entry->is_template ||
                            unit->files.at[entry->name.file].is_system;
        info->is_declared |= entry->kind == ENTRY_DECLARATION;
        info->is_member |= entry->is_member;
        info->is_extern_c |= entry->is_extern_c && !entry->is_member;
        info->is_function |= entry->is_function;
    }
    walk->is_linkage_unknown = unit->missing_quoted_headers.len;
    vec_each (token, &unit->tokens)
        walk->is_linkage_unknown |=
            token->kind == TOKEN_IDENTIFIER && token->flags & TOKEN_STARTS_LINE &&
            (str_ends(token_text(token), "_DECLS") || strstr(token_text(token), "EXTERN_C"));
}

/*
 * `Type name(value);` defines a variable, but looks like a prototype. Returns true unless the
 * parentheses are empty or start with what looks like a type.
 */
static bool may_construct_variable(const OutlineEntry *entry, const Token *name)
{
    const Token *first = name + 2;
    if (entry->kind != ENTRY_DECLARATION || !entry->is_function || entry->is_extern_c ||
        name[1].atom != '(' || first->atom == ')')
        return false;
    return first->kind != TOKEN_IDENTIFIER ||
           (first->atom >= FIXED_ATOM_COUNT && first[1].kind != TOKEN_IDENTIFIER &&
            first[1].atom != '*' && first[1].atom != '&');
}

TextSymbols cxx_symbols(Arena *arena, const Preprocessed *unit)
{
    const Outline whole = outline_read(
                      arena, (TokenRange){unit->tokens.at, unit->tokens.at + unit->tokens.len}),
                  *outline = &whole;
    SymbolWalk walk = {arena, outline, .symbols.unread = outline->unread};
    index_entries(&walk, unit);
    for (size_t i = 0; i < outline->entries.len; i++) {
        const OutlineEntry *entry = &outline->entries.at[i];
        const Atom name = entry->name.atom;
        if (unit->files.at[entry->name.file].is_system || entry->is_member)
            continue;
        if (entry->kind == ENTRY_DEFINITION || (entry->is_inline && !entry->name.file))
            vec_push(arena, &walk.symbols.definitions,
                     (TextDefinition){name, form_of(&walk, find_name(&walk, name), name)});
        else if (may_construct_variable(entry, outline->places.at[i].name))
            vec_push(arena, &walk.symbols.definitions, (TextDefinition){name, FORM_UNKNOWN});
        if (entry->kind == ENTRY_DEFINITION && !entry->is_template)
            vec_push(arena, &walk.bodies, (ReachedBody){i, 0});
    }
    /* Certain uses go first, so that a name with any certain use is recorded with that use. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < walk.bodies.len; i++)
            read_body(&walk, walk.bodies.at[i], pass == 0);
    return walk.symbols;
}
