/* Finds the source behind an object, and the reason why a definition is missing from a link. */
#include "checks/predict/configured/built_files.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/libraries.h"
#include "diagnose/symbol_name.h"
#include "source/fortran.h"

#include <limits.h>

static const Provider no_provider = {.state = PROVIDER_UNKNOWN};

const char *source_of_unit(const BuiltFiles *built, const Unit *unit)
{
    Prediction *prediction = built->prediction;
    Arena *arena = prediction->arena;
    if (unit->source)
        return unit->source;
    prediction_read_text(prediction);
    const char *place = tree_relative(prediction->tree, unit->target), *best = NULL;
    const char *stem = path_stem(arena, place), *dash = strchr(stem, '-');
    size_t best_score = 0;
    vec_each (source, &prediction->sources->all) {
        const char *path = (*source)->path, *name = path_base(path);
        const size_t length = strlen(name) - strlen(path_extension(name));
        /* CMake and Meson keep the extension, and Automake may put the target's name in front. */
        const bool fits =
            (*source)->is_compilable &&
            (str_eq(stem, name) ||
             (str_ends(stem, name) && stem[strlen(stem) - strlen(name) - 1] == '_') ||
             (strlen(stem) == length && !strncmp(stem, name, length)) ||
             (dash && strlen(dash + 1) == length && !strncmp(dash + 1, name, length)));
        const size_t score =
            fits ? 1 + str_common_length(place, tree_relative(prediction->tree, path)) : 0;
        if (score > best_score) {
            best = path;
            best_score = score;
        }
    }
    return best;
}

/* Scores how well UNIT's object matches PATH: first by base name, then by common path prefix. */
static size_t path_similarity(Arena *arena, const Unit *unit, const char *path)
{
    enum { SAME_NAME = PATH_MAX };
    const char *name = path_member(arena, path);
    const char *object = unit->object ? unit->object : unit->source;
    return str_common_length(object, path) +
           (str_eq(path_base(object), path_base(name)) ? SAME_NAME : 1);
}

const char *source_of_built_object(const BuiltFiles *built, const char *path)
{
    const UnitList units = units_current(built->units);
    const Unit *best = NULL;
    size_t best_score = PATH_MAX;
    vec_each (unit, &units) {
        const size_t own =
            (*unit)->object ? path_similarity(built->prediction->arena, *unit, path) : 0;
        best = own > best_score ? *unit : best;
        best_score = own > best_score ? own : best_score;
    }
    return best ? source_of_unit(built, best) : NULL;
}

Unit *unit_that_compiles(const BuiltFiles *built, Source *source)
{
    const SourceList readers = sources_including(built->prediction->sources, source);
    const UnitList units = units_current(built->units);
    vec_each (reader, &readers) {
        const char *stem = path_stem(built->prediction->arena, (*reader)->path);
        for (size_t i = 0; (*reader)->is_compilable && i < units.len; i++)
            if ((units.at[i]->source || strstr(path_base(units.at[i]->target), stem)) &&
                str_compare(source_of_unit(built, units.at[i]), (*reader)->path) == 0)
                return units.at[i];
    }
    return NULL;
}

static const Symbol *symbol_in(const BuiltFiles *built, Unit *unit, const char *name)
{
    const Binary *object = unit_symbols(built->units, unit);
    return object ? binary_symbol(object, name) : NULL;
}

const char *source_that_needs(const BuiltFiles *built, const char *name, const char *holder)
{
    if (file_kind(holder) == FILE_SOURCE)
        return holder;
    const UnitList units = units_current(built->units);
    const Unit *best = NULL;
    size_t best_score = 0;
    vec_each (unit, &units) {
        const Symbol *symbol = symbol_in(built, *unit, name);
        const size_t own = symbol && !symbol->is_defined
                               ? path_similarity(built->prediction->arena, *unit, holder)
                               : 0;
        best = own > best_score ? *unit : best;
        best_score = own > best_score ? own : best_score;
    }
    return best ? source_of_unit(built, best) : NULL;
}

static bool could_be(const OutlineEntry *entry, const char *identifier, const char *symbol)
{
    return entry->kind == ENTRY_DEFINITION && str_eq(token_text(&entry->name), identifier) &&
           (!str_starts(symbol, "_ZN") || strstr(symbol, atom_text(entry->scope)));
}

static bool fortran_defines(const char *path, const char *symbol)
{
    Arena *arena = arena_create();
    Error ignored; /* an unreadable file is not suggested */
    const char *text = file_read_text(arena, path, &ignored);
    const bool defines = text && fortran_find(text, symbol, true);
    arena_destroy(arena);
    return defines;
}

/* Returns the sources that define SYMBOL, whether built or not, with the closest to USER first. */
static SourceList defining_sources(const Prediction *prediction, const char *symbol,
                                   const char *user)
{
    Arena *arena = prediction->arena;
    const char *identifier = parse_symbol_name(arena, symbol).identifier;
    const SourceList all = prediction_definers(prediction, identifier, user);
    SourceList fitting = {0};
    vec_each (source, &all) {
        bool fits = false;
        vec_each (entry, &(*source)->outline.entries)
            fits |= could_be(entry, identifier, symbol);
        if (fits)
            vec_push(arena, &fitting, *source);
    }
    /* Fortran sources have no outline, but a text search finds their procedures. */
    const bool may_be_fortran = !fitting.len && (str_ends(symbol, "_") || strstr(symbol, "_MOD_"));
    for (size_t i = 0; may_be_fortran && i < prediction->sources->others.len; i++) {
        const char *path = prediction->sources->others.at[i];
        if (source_language(path) == LANGUAGE_FORTRAN && fortran_defines(path, symbol))
            vec_push(arena, &fitting, sources_obtain(prediction->sources, path));
    }
    return fitting;
}

static bool mentions_definition(const Binary *object, const char *identifier)
{
    for (size_t i = 0; object && i < object->symbols.len; i++)
        if (object->symbols.at[i].is_defined && strstr(object->symbols.at[i].name, identifier))
            return true;
    return false;
}

/* Without an #if, a missing definition is more likely due to the optimizer or a macro. */
static bool may_be_compiled_out(const Source *source, const char *identifier)
{
    const OutlineEntry *entry = source_entry(source, atom_of(identifier), ENTRY_DEFINITION);
    return (entry && entry->name.flags & TOKEN_IN_UNKNOWN_BRANCH) || source->includers.len;
}

/* Returns a link that names UNIT's object directly, preferring a library's link, or NULL. */
static const BuildStep *link_of(const BuiltFiles *built, const Unit *unit)
{
    Arena *arena = built->prediction->arena;
    const BuildStep *found = NULL;
    vec_each (link, built->links)
        vec_each (argument, &(*link)->line.arguments)
            if (argument->id == OPT_FILE &&
                str_eq(path_base(argument->value), path_base(unit->object)) &&
                str_eq(path_from(arena, (*link)->dir, argument->value),
                       path_normalize(arena, unit->object)) &&
                (!found || str_starts(path_base((*link)->output), "lib")))
                found = *link;
    return found;
}

/* Reports only a definition in another plugin. The link analysis finds those in libraries. */
static Provider provider_of_unit(const BuiltFiles *built, const Unit *unit, const char *target)
{
    const BuildStep *link = link_of(built, unit);
    const char *source = source_of_unit(built, unit), *name = link ? path_base(link->output) : "";
    const bool is_plugin =
        link && command_find(&link->line, OPT_SHARED) && !str_starts(name, "lib");
    return source && is_plugin && !str_eq(name, path_base(target))
               ? (Provider){PROVIDER_OTHER_TARGET, source, name}
               : no_provider;
}

Provider provider_of(const BuiltFiles *built, const char *name, const char *user,
                     const char *target)
{
    const Prediction *prediction = built->prediction;
    const char *identifier = parse_symbol_name(prediction->arena, name).identifier;
    const UnitList units = units_current(built->units);
    /* Callers of cudaMalloc need the CUDA library, not a test's mock of the function. */
    if (cuda_library_of_symbol(name))
        return no_provider;
    vec_each (unit, &units) {
        const Symbol *symbol = symbol_in(built, *unit, name);
        if (symbol && symbol->is_defined)
            return symbol_is_export(symbol) ? provider_of_unit(built, *unit, target) : no_provider;
    }
    const SourceList definers = defining_sources(prediction, name, user ? user : target);
    vec_each (definer, &definers) {
        Unit *unit = unit_that_compiles(built, *definer);
        const Binary *object = unit ? unit_symbols(built->units, unit) : NULL;
        if (unit)
            return !object || (*definer)->is_header || mentions_definition(object, identifier) ||
                           !may_be_compiled_out(*definer, identifier)
                       ? no_provider
                       : (Provider){PROVIDER_COMPILED_OUT, (*definer)->path, NULL};
    }
    if (!definers.len || library_of_symbol(name))
        return no_provider;
    Provider provider = tree_provider(prediction->tree, definers.at[0]->path, NULL);
    provider.path = definers.at[0]->path;
    return built->has_failed && provider.state == PROVIDER_DISABLED_SOURCE ? no_provider : provider;
}

const BuiltDefinition *local_definition(const BuiltFiles *built, const char *name)
{
    const Prediction *prediction = built->prediction;
    Arena *arena = prediction->arena;
    if (prediction_definers(prediction, name, "").len || library_of_symbol(name))
        return NULL;
    const Atom word = atom_of(name);
    vec_each (source, &prediction->sources->all) {
        const OutlineEntry *entry = source_entry(*source, word, ENTRY_LOCAL);
        if (!entry || entry->is_type || entry->scope || entry->is_inline ||
            !unit_that_compiles(built, *source))
            continue;
        BuiltDefinition *definition = arena_new(arena, BuiltDefinition);
        definition->place = str_format(
            arena, "%s:%u", tree_relative(prediction->tree, (*source)->path), entry->name.line);
        definition->storage = STORAGE_STATIC;
        return definition;
    }
    return NULL;
}
