/* Versions and bindings, and what an absent driver excuses. Libraries are in rules/loader.c. */
#include "diagnose/loading.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

bool is_absent_driver(const MissingLibrary *missing)
{
    return (missing->kind == MISSING_ABSENT || missing->kind == MISSING_FOREIGN) &&
           library_is_driver(missing->name);
}

size_t count_missing_libraries(const Image *image)
{
    size_t count = 0;
    vec_each (missing, &image->missing)
        count += !is_absent_driver(missing);
    return count;
}

static bool is_from_driver(Arena *arena, const char *file, const char *symbol)
{
    const char *name = library_name_of_file(arena, file);
    const KnownLibrary *driver = library_named(name), *owner = library_of_symbol(symbol);
    if (owner)
        return owner == driver;
    if (str_eq(name, "cuda")) /* a family that is newer than our table */
        return name_matches(symbol, "cu[A-Z]* cudbg*");
    /* Of the driver's other libraries, only the look of the names is known. */
    return !driver && name_matches(symbol, "*[nN][vV]* cudbg* __cuda* optix* rt[A-Z]*");
}

static bool is_excused_by_driver(Arena *arena, const Image *image, const char *symbol)
{
    for (; image; image = image->host)
        vec_each (missing, &image->missing)
            if (is_absent_driver(missing) && is_from_driver(arena, missing->name, symbol))
                return true;
    return false;
}

void excuse_driver_symbols(Arena *arena, BoundImage *bound)
{
    size_t kept = 0;
    vec_each (reference, &bound->unbound)
        if (!is_excused_by_driver(arena, bound->image, reference->symbol->name))
            bound->unbound.at[kept++] = *reference;
    bound->unbound.len = kept;
}

const char *how_loaded(Arena *arena, const Image *image, const Module *library)
{
    if (library == image_program(image) || library == image->subject)
        return str_format(arena, "%s is loaded already", library->shown);
    return str_format(arena, "the loader takes %s, by way of %s", library->shown,
                      search_dir_source(arena, &image_member(image, library)->found_in));
}

static Finding finding_about(const LoadSetting *setting, const Module *needer, Cause cause)
{
    return (Finding){.cause = cause,
                     .fails_at = STAGE_LOAD,
                     .component = setting->component,
                     .file = needer->shown,
                     .message = setting->message,
                     .when = setting->when};
}

static void add_reference(Arena *arena, Finding *finding, const Symbol *symbol)
{
    vec_push(arena, &finding->references,
             (Reference){symbol->name, demangle(arena, symbol->name), finding->file, 0});
}

static void explain_unnamed_provider(Arena *arena, const MissingVersion *missing, Finding *finding)
{
    const char *name = missing->need->library;
    finding->why = str_format(arena,
                              "it needs versions from %s, and no loaded file goes by that name, "
                              "which fails an assertion in the loader",
                              name);
    fixes_add_words(arena, &finding->fixes,
                    str_format(arena, "link the library with -Wl,-soname,%s, and relink %s with it",
                               shell_quote(arena, path_base(name)),
                               path_base(missing->needer->shown)));
}

Finding diagnose_missing_version(const LoadSetting *setting, const MissingVersion *missing,
                                 const Strings *lacks)
{
    Arena *arena = setting->loader->arena;
    Finding finding = finding_about(setting, missing->needer, CAUSE_VERSION_MISMATCH);
    vec_each (symbol, &missing->needer->binary->symbols)
        if (symbol->version_index == missing->need->index)
            add_reference(arena, &finding, symbol);
    if (!missing->provider) {
        explain_unnamed_provider(arena, missing, &finding);
        return finding;
    }
    const char *name = module_name(missing->provider);
    finding.why =
        str_format(arena, "it was built against another %s: the one in use lacks %s %s", name,
                   lacks->len == 1 ? "version" : "versions", strings_join(arena, lacks, ", "));
    finding.details = strings_of(arena, how_loaded(arena, setting->image, missing->provider));
    fixes_add_words(
        arena, &finding.fixes,
        str_format(arena,
                   "put the %s that it was built against first, or rebuild it against this one",
                   name));
    return finding;
}

Finding diagnose_misbinding(const LoadSetting *setting, const Misbinding *misbinding)
{
    Arena *arena = setting->loader->arena;
    const Module *needer = misbinding->reference.module, *definer = misbinding->definition.module;
    const bool is_thread_local = misbinding->definition.symbol->is_thread_local;
    Finding finding = finding_about(setting, needer, CAUSE_VERSION_MISMATCH);
    finding.fails_at = STAGE_CALL;
    finding.why = str_format(arena,
                             "it was compiled for %s variable, and that of %s is %sthread-local: "
                             "the loader binds the two all the same",
                             is_thread_local ? "an ordinary" : "a thread-local", definer->shown,
                             is_thread_local ? "" : "not ");
    add_reference(arena, &finding, misbinding->reference.symbol);
    fixes_add_words(arena, &finding.fixes,
                    str_format(arena, "recompile %s with the headers of this %s",
                               path_base(needer->shown), module_name(definer)));
    return finding;
}
