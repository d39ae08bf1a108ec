/*
 * Makes one pass over the symbols of all binaries, and looks each up by its stem: its identifier
 * without the differences that languages and headers introduce. Demangling every symbol would take
 * seconds, so a mangled name is first scanned for the wanted identifiers, which appear in it
 * literally.
 */
#include "diagnose/rules/definitions.h"

#include "base/map.h"
#include "diagnose/history.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_STEM_LENGTH = 255, MAX_SIMILAR = 2000 };

typedef struct {
    Arena *arena;
    Map by_stem; /* stem -> Definitions */
    Map by_name; /* raw name or identifier -> the same Definitions */
    bool is_in_scope;
    const Binary *binary, *object;
} DefinitionSearch;

/*
 * Writes the stem of NAME, and returns its length. The stem is in lower case, and has no Fortran
 * module, entry point suffix or trailing underscores.
 */
static size_t make_stem(const char *name, size_t length, char stem[MAX_STEM_LENGTH + 1])
{
    const char *procedure = *name == '_' ? memmem(name, length, "_MOD_", 5) : NULL;
    if (procedure) {
        length -= (size_t)(procedure + 5 - name);
        name = procedure + 5;
    }
    length = unversioned_length(name, length);
    while (length && name[length - 1] == '_')
        length--;
    length = length < MAX_STEM_LENGTH ? length : MAX_STEM_LENGTH;
    for (size_t i = 0; i < length; i++)
        stem[i] = (char)tolower((unsigned char)name[i]);
    stem[length] = '\0';
    return length;
}

static Definitions *list_for_identifier(const DefinitionSearch *search, const char *identifier,
                                        size_t length)
{
    char stem[MAX_STEM_LENGTH + 1];
    const MapEntry *entry = map_find(&search->by_stem, stem, make_stem(identifier, length, stem));
    return entry ? entry->value : NULL;
}

/*
 * Returns whether MANGLED contains a wanted identifier. Any digit may start a length prefix,
 * because an identifier may end in digits: 3c104warn is c10::warn.
 */
static bool mentions_wanted(const DefinitionSearch *search, const char *mangled)
{
    for (const char *at = mangled; *at;) {
        char *start;
        if (!isdigit((unsigned char)*at++))
            continue;
        const size_t length = strtoul(at - 1, &start, 10);
        if (strnlen(start, length) == length && list_for_identifier(search, start, length))
            return true;
    }
    return false;
}

static Definitions *similar_list(const DefinitionSearch *search, const char *name)
{
    const bool is_itanium = str_starts(name, "_Z");
    if (!is_itanium && !strpbrk(name, "@(") && !str_starts(name, "__imp_"))
        return list_for_identifier(search, name, strlen(name));
    if (is_itanium && !mentions_wanted(search, name))
        return NULL;
    const char *identifier = parse_symbol_name(search->arena, name).identifier;
    return list_for_identifier(search, identifier, strlen(identifier));
}

static void add_if_wanted(const DefinitionSearch *search, const Symbol *symbol, bool exact_only)
{
    Definitions *list = map_get(&search->by_name, symbol->name);
    if (!list && !exact_only) {
        list = similar_list(search, symbol->name);
        list = list && list->len < MAX_SIMILAR ? list : NULL;
    }
    if (!list)
        return;
    const bool is_usable = search->object->kind == BINARY_OBJECT
                               ? symbol_is_extern_definition(symbol)
                               : symbol_is_export(symbol);
    vec_push(search->arena, list,
             (Definition){parse_symbol_name(search->arena, symbol->name), symbol, search->binary,
                          search->object, search->is_in_scope, is_usable});
}

static void search_object(DefinitionSearch *search, const Binary *object)
{
    const bool exact_only = !search->is_in_scope && search->binary->kind != BINARY_OBJECT;
    search->object = object;
    vec_each (symbol, &object->symbols)
        if (search->is_in_scope ? symbol->is_defined : symbol_is_extern_definition(symbol))
            add_if_wanted(search, symbol, exact_only);
    Symbols all;
    Error ignored; /* a stripped file just gives less evidence */
    if (search->is_in_scope && object->kind != BINARY_OBJECT && object->kind != BINARY_ARCHIVE &&
        object->machine.format == FORMAT_ELF &&
        binary_read_all_symbols(search->arena, object, &all, &ignored))
        for (size_t i = 0; i < all.len; i++) {
            Symbol *symbol = &all.at[i];
            /* A program exports its globals only if it was linked with -rdynamic. */
            if (object->kind == BINARY_PROGRAM)
                symbol->visibility = VISIBILITY_HIDDEN;
            if (symbol->is_defined && !symbol_is_export(symbol))
                add_if_wanted(search, symbol, false);
        }
    vec_each (member, &object->members)
        search_object(search, member);
}

static void search_binaries(DefinitionSearch *search, const Binaries *binaries, bool is_in_scope)
{
    search->is_in_scope = is_in_scope;
    vec_each (binary, binaries) {
        search->binary = *binary;
        search_object(search, *binary);
    }
}

static const KnownLibrary *owner_of(const SymbolName *name)
{
    if (name->linkage == LINKAGE_C)
        return library_of_symbol(name->readable);
    const KnownLibrary *library = library_of_symbol(name->raw);
    if (library && (*name->raw == '_' || *name->raw == '?'))
        return library;
    /* A C library has no C++ names, even if one of its patterns matches. */
    library = library_of_symbol(name->qualified);
    return library && strpbrk(name->qualified, ": ") ? library : NULL;
}

static const ApiHistory *history_of(const SymbolName *name)
{
    if (name->linkage == LINKAGE_C)
        return api_history(name->readable);
    const ApiHistory *history = api_history(name->qualified);
    /* A C library has no C++ names, but a call of a removed function may have C++ linkage. */
    return api_was_removed(history) || str_starts(name->qualified, "std::") ? history : NULL;
}

static bool is_known(const char *name)
{
    return library_of_symbol(name) || api_change(name) ||
           str_starts(name, "__cudaRegisterLinkedBinary");
}

/* In a log from macOS or 32-bit Windows, each C name has a leading underscore. */
static const char *undecorated(const Evidence *evidence, const char *name)
{
    return name + (evidence->logged && *name == '_' && !strchr(name, '@') && !is_known(name) &&
                   is_known(name + 1));
}

Faults faults_of_symbols(Arena *arena, const Evidence *evidence, const UnresolvedSymbols *undefs)
{
    DefinitionSearch search = {.arena = arena};
    Faults faults = {0};
    vec_each (undef, undefs) {
        char stem[MAX_STEM_LENGTH + 1];
        const SymbolName name = parse_symbol_name(arena, undecorated(evidence, undef->name));
        make_stem(name.identifier, strlen(name.identifier), stem);
        Definitions *similar =
            map_obtain(arena, &search.by_stem, str_copy(arena, stem), Definitions);
        map_put(arena, &search.by_name, name.raw, similar);
        map_put(arena, &search.by_name, name.identifier, similar);
        vec_push(arena, &faults,
                 (Fault){DIAGNOSTIC_UNDEFINED,
                         undef->fails_at ? undef->fails_at : evidence->fails_at, name.readable,
                         undef->use_file ? undef->use_file : undef->file,
                         undef->use_file ? undef->use_line : undef->line, undef->component, undef,
                         .name = name, owner_of(&name), history_of(&name), similar});
    }
    if (faults.len) {
        search_binaries(&search, &evidence->in_scope, true);
        search_binaries(&search, &evidence->out_of_scope, false);
    }
    return faults;
}
