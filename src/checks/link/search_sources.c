/*
 * Searches the project's sources for symbols that no binary defines. The source may not be linked,
 * or its definition may be static, inline or not exported.
 */
#include "base/path.h"
#include "checks/link/sources.h"
#include "diagnose/libraries.h"

enum { MAX_NAMES_SOUGHT = 200, MAX_FUNCTIONS_COMPARED = 8 };

/* Splits the project's sources into those that an input was compiled from, and the others. */
static void partition_sources(const LinkSearch *search, const LinkInputs *inputs, Strings *built,
                              Strings *unbuilt)
{
    Map compiled = {0};
    vec_each (object, &inputs->objects) {
        const char *path = (*object)->path;
        const char *source = is_system_path(path) ? NULL : source_of_object(search, path);
        if (source)
            map_add(search->check->arena, &compiled, path_normalize(search->check->arena, source));
    }
    vec_each (source, &search->files.sources) {
        Strings *list = map_has(&compiled, *source) ? built : unbuilt;
        vec_push(search->check->arena, list, *source);
    }
}

static bool exports_function(Arena *arena, const Binary *library, const char *written)
{
    const char *colon = strrchr(written, ':'), *word = colon ? colon + 1 : written;
    vec_each (symbol, &library->symbols) {
        if (!symbol_is_export(symbol) || symbol->binding != BINDING_GLOBAL ||
            !strstr(symbol->name, word))
            continue;
        const char *qualified = parse_symbol_name(arena, symbol->name).qualified;
        if (str_eq(qualified, written) || (colon && str_ends(qualified, written)))
            return true;
    }
    return false;
}

static bool is_stripped(const Binary *library)
{
    Bytes table;
    Error ignored;
    return binary_section(library, ".symtab", &table, &ignored) && !table.size;
}

/*
 * Returns the linked shared library that appears to be built from SOURCE, or NULL. It exports other
 * functions of SOURCE, or it is stripped and has the same name.
 */
static const Binary *library_built_from(const LinkSearch *search, const LinkInputs *inputs,
                                        const char *source)
{
    Arena *arena = search->check->arena;
    const Strings functions = lookup_functions(arena, source, MAX_FUNCTIONS_COMPARED);
    vec_each (input, &inputs->binaries) {
        const Binary *library = *input;
        const char *name = library_name_of_file(arena, library->path);
        if (library->kind != BINARY_SHARED || is_system_path(library->path) ||
            (name && library_named(name)))
            continue;
        if (str_compare(name, path_stem(arena, source)) == 0 && is_stripped(library))
            return library;
        vec_each (function, &functions)
            if (exports_function(arena, library, *function))
                return library;
    }
    return NULL;
}

static void note_built(Arena *arena, UnresolvedSymbol *undef, SourcePlace place,
                       const Binary *library)
{
    BuiltDefinition *built = arena_new(arena, BuiltDefinition);
    *built = (BuiltDefinition){place_text(arena, place),
                               place.is_static   ? STORAGE_STATIC
                               : place.is_inline ? STORAGE_INLINE
                                                 : STORAGE_EXTERNAL,
                               library && is_stripped(library) ? library->path : NULL};
    undef->built = built;
}

/* Returns an inline definition of NAME in the referring source or in a header that it includes. */
static SourcePlace inline_definition_for(const LinkSearch *search, const UnresolvedSymbol *undef,
                                         const SymbolName *name)
{
    const char *source = undef->file ? source_of_object(search, undef->file) : NULL;
    const SourcePlace place =
        source ? source_find(search, source, name, SITE_DEFINITION) : (SourcePlace){0};
    return place.is_inline ? place : (SourcePlace){0};
}

void search_sources(const LinkSearch *search, const LinkInputs *inputs, UnresolvedSymbols *undefs)
{
    Arena *arena = search->check->arena;
    const size_t count = undefs->len < MAX_NAMES_SOUGHT ? undefs->len : MAX_NAMES_SOUGHT;
    SymbolName *names = arena_array(arena, SymbolName, count);
    for (size_t i = 0; i < count; i++)
        names[i] = parse_symbol_name(arena, undefs->at[i].name);
    Strings built = {0}, unbuilt = {0};
    partition_sources(search, inputs, &built, &unbuilt);
    const SourcePlace *outside = sources_defining(search, &unbuilt, names, count, true);
    const SourcePlace *inside = sources_defining(search, &built, names, count, false);
    for (size_t i = 0; i < count; i++) {
        UnresolvedSymbol *undef = &undefs->at[i];
        if (undef->provider.state != PROVIDER_UNKNOWN)
            continue;
        const Binary *library =
            outside[i].path ? library_built_from(search, inputs, outside[i].path) : NULL;
        if (outside[i].path && !library) {
            undef->provider = (Provider){PROVIDER_UNLINKED_SOURCE, outside[i].path, NULL};
            continue;
        }
        /*
         * Skip vtables and type information: a class may have built members, and still lack its key
         * function.
         */
        const SourcePlace place = str_starts(undef->name, "_ZT") ? (SourcePlace){0}
                                  : library                      ? outside[i]
                                  : inside[i].path
                                      ? inside[i]
                                      : inline_definition_for(search, undef, &names[i]);
        if (place.path)
            note_built(arena, undef, place, library);
    }
}
