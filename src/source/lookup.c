/* Searches files for a name. A file is outlined only if strstr() finds the name in its text. */
#include "source/lookup.h"

#include "base/file.h"
#include "base/path.h"
#include "command/file_type.h"
#include "source/file_outline.h"
#include "source/fortran.h"
#include "source/header_search.h"
#include "source/lexer.h"

enum { SEARCHED_LIMIT_MIB = 128, MAX_HEADERS_FOLLOWED = 64 };
/* Searching a text for this many names costs about as much as reading the file. */
enum { NAMES_FOR_ONE_READ = 8 };

/* A file that is being searched. Its outline is built on first use. */
typedef struct {
    Arena *arena;
    const char *path, *text;
    FileOutline outline;
    bool is_outlined;
} LookupFile;

const char *place_text(Arena *arena, SourcePlace place)
{
    return str_format(arena, "%s:%u", place.path, place.line);
}

static LookupFile open_file(Arena *arena, const char *path)
{
    Error ignored; /* without the source, a fix names the object instead */
    const char *text = file_read_text(arena, path, &ignored);
    return (LookupFile){arena, path, .text = text ? text : ""};
}

static const FileOutline *outline_of(LookupFile *file)
{
    if (!file->is_outlined && source_language(file->path) != LANGUAGE_FORTRAN)
        file->outline = file_outline_read(file->arena, file->text);
    file->is_outlined = true;
    return &file->outline;
}

/*
 * Whether ENTRY is NAME. A namespace may be opened by a macro or named in a using directive, so an
 * entry without a scope matches if the file mentions NAME's scope anywhere.
 */
static bool is_named(const LookupFile *file, const OutlineEntry *entry, const SourceName *name)
{
    if (name->is_class)
        return entry->is_function && !entry->is_member &&
               str_eq(atom_text(entry->scope), name->word);
    if (!str_eq(token_text(&entry->name), name->word))
        return false;
    if (entry->scope)
        return entry->is_extern_c || !str_compare(atom_text(entry->scope), name->scope);
    return !name->scope || strstr(file->text, name->scope);
}

/*
 * Returns the first definition that is not static, or else the last static one, because the outline
 * does not distinguish a static function's prototype from its later definition.
 */
static SourcePlace find_definition(LookupFile *file, const SourceName *name)
{
    SourcePlace found = {0};
    const FileOutline *outline = outline_of(file);
    vec_each (entry, &outline->entries) {
        if ((entry->kind != ENTRY_DEFINITION && entry->kind != ENTRY_LOCAL) || entry->is_type ||
            !is_named(file, entry, name))
            continue;
        found = (SourcePlace){file->path, entry->name.line,
                              entry->kind == ENTRY_LOCAL && !entry->is_inline, entry->is_inline};
        if (!found.is_static)
            break;
    }
    return found;
}

static unsigned find_declaration(LookupFile *file, const SourceName *name)
{
    const FileOutline *outline = outline_of(file);
    vec_each (entry, &outline->entries)
        if (entry->kind != ENTRY_MACRO && str_eq(token_text(&entry->name), name->word))
            return entry->name.line;
    return 0;
}

static unsigned find_mention(const LookupFile *file, const char *word)
{
    Tokens tokens = {0};
    tokenize(file->arena, file->text, strlen(file->text), LEX_CXX, &tokens);
    const Atom atom = atom_of(word);
    vec_each (token, &tokens)
        if (token->atom == atom)
            return token->line;
    return 0;
}

static SourcePlace find(LookupFile *file, const SourceName *name, LookFor what)
{
    unsigned line = 0;
    if (source_language(file->path) == LANGUAGE_FORTRAN) {
        if (what != LOOK_FOR_DECLARATION)
            line = fortran_find(file->text, name->word, what == LOOK_FOR_DEFINITION);
    } else if (strstr(file->text, name->word)) {
        if (what == LOOK_FOR_DEFINITION)
            return find_definition(file, name);
        line = what == LOOK_FOR_MENTION ? find_mention(file, name->word)
                                        : find_declaration(file, name);
    }
    return (SourcePlace){line ? file->path : NULL, .line = line};
}

SourcePlace lookup_in_unit(const Map *by_name, const char *path, const SourceName *name,
                           LookFor what)
{
    Arena *scratch = arena_create();
    Strings paths = strings_of(scratch, path);
    SourcePlace place = {0};
    for (size_t i = 0; i < paths.len; i++) {
        LookupFile file = open_file(scratch, paths.at[i]);
        if ((place = find(&file, name, what)).path)
            break;
        const FileOutline *outline = outline_of(&file);
        vec_each (include, &outline->includes) {
            const char *header = header_search(by_name, file.path, include->name).path;
            if (header && paths.len <= MAX_HEADERS_FOLLOWED)
                strings_add_once(scratch, &paths, header);
        }
    }
    arena_destroy(scratch);
    return place;
}

static bool can_be_linked(LookupFile *file, const SourceName *name, SourcePlace place)
{
    return !place.is_static &&
           (str_eq(name->word, "main") ||
            !find(file, &(SourceName){.word = "main"}, LOOK_FOR_DEFINITION).path);
}

SourcePlace *lookup_definitions(Arena *arena, const Strings *paths, const SourceName *names,
                                size_t count, bool is_for_linking)
{
    SourcePlace *places = arena_array(arena, SourcePlace, count);
    size_t budget = (size_t)SEARCHED_LIMIT_MIB << 20, open = count;
    for (size_t p = 0; p < paths->len && open && budget; p++) {
        Arena *scratch = arena_create();
        LookupFile file = open_file(scratch, paths->at[p]);
        const size_t size = strlen(file.text) * (1 + open / NAMES_FOR_ONE_READ);
        budget -= size < budget ? size : budget;
        for (size_t i = 0; i < count; i++) {
            const SourcePlace place =
                places[i].path ? (SourcePlace){0} : find(&file, &names[i], LOOK_FOR_DEFINITION);
            if (place.path && (!is_for_linking || can_be_linked(&file, &names[i], place))) {
                places[i] = place;
                open--;
            }
        }
        arena_destroy(scratch);
    }
    return places;
}

Strings lookup_functions(Arena *arena, const char *path, size_t most)
{
    LookupFile file = open_file(arena, path);
    const FileOutline *outline = outline_of(&file);
    Strings names = {0};
    vec_each (entry, &outline->entries)
        if (entry->kind == ENTRY_DEFINITION && entry->is_function && names.len < most)
            vec_push(
                arena, &names,
                entry->scope && !entry->is_extern_c
                    ? str_format(arena, "%s::%s", atom_text(entry->scope), token_text(&entry->name))
                    : token_text(&entry->name));
    return names;
}
