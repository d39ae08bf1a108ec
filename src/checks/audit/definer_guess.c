#include "checks/audit/definer_guess.h"

#include "base/path.h"
#include "checks/audit/clean_machine.h"
#include "diagnose/libraries.h"

#include <ctype.h>

const char *library_of_version(const ModuleSymbol *reference)
{
    vec_each (need, &reference->module->binary->version_needs)
        if (need->index == reference->symbol->version_index)
            return need->library;
    return NULL;
}

/* Missing libraries */

/*
 * Returns whether SYMBOL and LIBRARY share a word, as vendor_open and libfabric_vendor.so.1 do, or
 * ompi_info and libompitrace.so.
 */
static bool is_named_after(Arena *arena, const char *library, const char *symbol)
{
    enum { SHORTEST_WORD = 3 };
    const char *file = path_base(library),
               *stem = str_starts(file, "lib") ? file + strlen("lib") : file;
    stem = str_slice(arena, stem, strcspn(stem, "."));
    const Strings words = str_split(arena, stem, "_-+0123456789");
    vec_each (word, &words)
        if (strlen(*word) >= SHORTEST_WORD && strcasestr(symbol, *word))
            return true;
    const char *start = symbol + strspn(symbol, "_");
    size_t length = *start != '\0';
    while (islower((unsigned char)start[length]) ||
           (isupper((unsigned char)start[length]) && isupper((unsigned char)start[length - 1])))
        length++;
    return length >= SHORTEST_WORD && strcasestr(stem, str_slice(arena, start, length));
}

static bool is_own_library(const Module *library)
{
    return library && library->is_in_tree && !library_is_runtime(module_name(library));
}

/*
 * Returns whether the referring file links a library of the tree that may have lost the symbol.
 * With IS_NAMED_ALIKE, that library must export other symbols with the same prefix.
 */
static bool has_other_source(const Image *image, const ModuleSymbol *reference, bool is_named_alike)
{
    vec_each (name, &reference->module->binary->needed) {
        const Module *library = image_find(image, *name);
        if (is_own_library(library) &&
            (!is_named_alike || module_exports_namespace(library, reference->symbol->name)))
            return true;
    }
    return false;
}

/* Returns whether any unbound symbol of the image is named after LIBRARY. The result is cached. */
static bool names_its_symbols(Audit *audit, const BoundImage *bound, const char *library)
{
    const char *key = str_format(audit->arena, "names %p %s", (const void *)bound, library);
    const bool is_known = map_has(&audit->done, key);
    bool *does = map_obtain(audit->arena, &audit->done, key, bool);
    for (size_t i = 0; !is_known && !*does && i < bound->unbound.len; i++)
        *does = is_named_after(audit->arena, library, bound->unbound.at[i].symbol->name);
    return *does;
}

/* Only CUDA's libraries can be ruled out by name: we know their symbols and their dependencies. */
static DefinerGuess guess_for_library(Audit *audit, const BoundImage *bound, const char *library,
                                      const ModuleSymbol *reference)
{
    const char *symbol = reference->symbol->name, *versioned = library_of_version(reference);
    const KnownLibrary *known = known_library_of_file(audit->arena, library),
                       *owner = library_of_symbol(symbol);
    if (versioned)
        return str_eq(versioned, library) || !image_find(bound->image, versioned)
                   ? DEFINER_POSSIBLE
                   : DEFINER_RULED_OUT;
    if (known && known->kind == LIBRARY_TOOLKIT)
        return (owner ? owner->kind != LIBRARY_MPI
                      : name_matches(symbol + strspn(symbol, "_"),
                                     "cu*[A-Z]* cuda* nv* nccl* npp* Z*"))
                   ? DEFINER_POSSIBLE
                   : DEFINER_RULED_OUT;
    if (is_musl_libc(library) || library_is_runtime(library) || (known && known == owner) ||
        is_named_after(audit->arena, library, symbol))
        return DEFINER_POSSIBLE;
    if ((owner && owner->kind <= LIBRARY_MPI) || has_other_source(bound->image, reference, true))
        return DEFINER_UNLIKELY;
    return !str_starts(symbol, "_Z") && has_other_source(bound->image, reference, false) &&
                   names_its_symbols(audit, bound, library)
               ? DEFINER_UNLIKELY
               : DEFINER_POSSIBLE;
}

DefinerGuess definer_guess(Audit *audit, const BoundImage *bound, const ModuleSymbol *reference)
{
    DefinerGuess likeliest = DEFINER_RULED_OUT;
    vec_each (missing, &bound->image->missing)
        if (likeliest != DEFINER_POSSIBLE && !is_absent_driver(missing)) {
            const DefinerGuess guess = guess_for_library(audit, bound, missing->name, reference);
            likeliest = guess < likeliest ? guess : likeliest;
        }
    return likeliest;
}

/* Local substitutes */

/* Compiler runtimes are excluded, because their symbols are recognized by their version nodes. */
static bool is_named_as_its_own(Arena *arena, const Module *library, const Symbol *symbol)
{
    const KnownLibrary *known = known_library_of_file(arena, module_name(library));
    if (library_is_runtime(module_name(library)))
        return false;
    return (known ? known == library_of_symbol(symbol->name) : str_starts(symbol->name, "_Z")) ||
           module_exports_namespace(library, symbol->name);
}

const Module *substitute_for_symbol(Audit *audit, const Image *image, const ModuleSymbol *reference)
{
    vec_each (name, &reference->module->binary->needed) {
        const Module *library = image_find(image, *name);
        if (library && is_local_substitute(audit, reference->module, library) &&
            (str_compare(library_of_version(reference), *name) == 0 ||
             is_named_as_its_own(audit->arena, library, reference->symbol)))
            return library;
    }
    return NULL;
}
