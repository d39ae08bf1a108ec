/* Adds source locations, components and configure settings to the evidence about a failed step. */
#include "checks/predict/configured/evidence.h"

#include "base/path.h"
#include "diagnose/configure/architecture_flag.h"
#include "diagnose/configure/step.h"
#include "diagnose/symbol_name.h"

static const char *from_here(Arena *arena, const char *path)
{
    const char *here = path_real(arena, ".");
    return path_from(arena, here ? here : "/", path);
}

/* Returns the name that the user knows, such as libmpi.so for .libs/libmpi.so.1.0.7. */
static const char *target_name(Arena *arena, const char *path)
{
    const char *name = path_base(path), *version = strstr(name, ".so.");
    return version ? str_slice(arena, name, (size_t)(version - name) + strlen(".so")) : name;
}

static void refine_symbol(void *data, const CommandLine *line, UnresolvedSymbol *undef)
{
    BuiltFiles *built = data;
    Prediction *prediction = built->prediction;
    Arena *arena = prediction->arena;
    prediction_read_text(prediction);
    const char *holder = undef->file ? from_here(arena, undef->file) : NULL;
    /* Some makefiles give their position-independent objects the suffix .so. */
    const bool is_in_library =
        holder && file_kind(holder) == FILE_LIBRARY && !source_of_built_object(built, holder);
    const char *output = from_here(arena, command_output(arena, line));
    if (is_in_library && *tree_relative(prediction->tree, holder) == '/')
        return;
    const char *user = source_that_needs(built, undef->name, holder ? holder : output);
    Source *source = user && is_c_family(user) ? sources_obtain(prediction->sources, user) : NULL;
    const UseSite site = source ? use_site_for(prediction->sources, source,
                                               parse_symbol_name(arena, undef->name).identifier)
                                : (UseSite){0};
    undef->target = target_name(arena, is_in_library ? holder : output);
    undef->source = user;
    undef->use_file = site.source ? site.source->path : user;
    undef->use_line = site.line;
    undef->component = user ? tree_part_of(prediction->tree, user) : NULL;
    undef->provider = provider_of(built, undef->name, user, is_in_library ? holder : output);
    if (undef->provider.state == PROVIDER_UNKNOWN)
        undef->built = local_definition(built, undef->name);
}

/* Returns the absolute source for FILE, which is an object or a source named in a diagnostic. */
static const char *source_named_by(BuiltFiles *built, const char *file)
{
    Arena *arena = built->prediction->arena;
    return file_kind(file) == FILE_OBJECT || str_ends(file, ")")
               ? source_of_built_object(built, from_here(arena, file))
               : from_here(arena, file);
}

static void refine_message(void *data, const CommandLine *line, Diagnostic *diagnostic)
{
    BuiltFiles *built = data;
    const Tree *tree = built->prediction->tree;
    Arena *arena = built->prediction->arena;
    const char *holder = diagnostic_referrer(diagnostic);
    const char *source = holder ? source_named_by(built, holder) : NULL;
    /* An error in a header of the tree is blamed on the header, not on its includers. */
    const bool is_own = source && *tree_relative(tree, source) != '/';
    const char *blamed = is_own              ? source
                         : line->sources.len ? from_here(arena, line->sources.at[0])
                                             : from_here(arena, command_output(arena, line));
    if (diagnostic->kind != DIAGNOSTIC_NO_NEEDED)
        diagnostic->component = tree_part_of(tree, blamed);
    if (diagnostic->unit)
        diagnostic->unit = tree_relative(tree, from_here(arena, diagnostic->unit));
}

static void refine_evidence(void *data, const CommandLine *line, Evidence *evidence)
{
    BuiltFiles *built = data;
    Prediction *prediction = built->prediction;
    Arena *arena = prediction->arena;
    evidence->is_predicted = true;
    evidence->configure_args = prediction->tree->advice.configure_args;
    if (!built->has_sought_toolkit)
        built->toolkit = toolkit_named_in(prediction->check->context, &evidence->configure_args);
    built->has_sought_toolkit = true;
    evidence->toolkit = built->toolkit;
    evidence->build_command = project_usual_command(prediction->tree->project);
    if (!evidence->gpu_architectures.len || !line->sources.len)
        return;
    prediction_read_text(prediction);
    const Strings numbers = architectures_to_keep(arena, &evidence->requested_architectures,
                                                  &evidence->gpu_architectures);
    const char *source =
        path_join(arena, prediction->tree->source_dir,
                  tree_relative(prediction->tree, from_here(arena, line->sources.at[0])));
    evidence->architecture_flag =
        numbers.len ? architecture_flag(arena, prediction_options(prediction), source, &numbers)
                    : NULL;
}

static const char *source_of_object(void *data, const char *path)
{
    return source_of_built_object(data, path);
}

static Strings library_dirs(void *data)
{
    const BuiltFiles *built = data;
    Arena *arena = built->prediction->arena, *scratch = arena_create();
    Map seen = {0};
    Strings dirs = {0};
    vec_each (link, built->links) {
        const Strings own = command_values(scratch, &(*link)->line, OPT_LIBRARY_DIR);
        vec_each (dir, &own)
            if (**dir == '/' && map_add(scratch, &seen, *dir))
                vec_push(arena, &dirs, *dir);
    }
    arena_destroy(scratch);
    return dirs;
}

BuildHooks evidence_for_links(BuiltFiles *built)
{
    return (BuildHooks){built->prediction->tree->project,
                        refine_symbol,
                        refine_message,
                        refine_evidence,
                        source_of_object,
                        library_dirs,
                        built};
}

static bool is_built(const void *data, const Source *source)
{
    const BuiltFiles *built = data;
    return unit_that_compiles(built, built->prediction->sources->all.at[source->number]) != NULL;
}

/* Returns the symbols that only the objects of PART define. */
static Map defined_only_by(const BuiltFiles *built, const UnitList *units, const char *part)
{
    Arena *arena = built->prediction->arena;
    Map inside = {0}, outside = {0}, only = {0};
    vec_each (unit, units) {
        const Binary *object = unit_symbols(built->units, *unit);
        const bool is_inside =
            str_compare(tree_part_of(built->prediction->tree, (*unit)->target), part) == 0;
        for (size_t i = 0; object && i < object->symbols.len; i++)
            if (symbol_is_extern_definition(&object->symbols.at[i]))
                map_add(arena, is_inside ? &inside : &outside, object->symbols.at[i].name);
    }
    vec_each (entry, &inside.entries)
        if (!map_has(&outside, entry->key))
            map_add(arena, &only, entry->key);
    return only;
}

static const char *dependent(const void *data, const char *part)
{
    const BuiltFiles *built = data;
    const UnitList units = units_current(built->units);
    const Map names = defined_only_by(built, &units, part);
    vec_each (unit, &units) {
        const Binary *object = unit_symbols(built->units, *unit);
        const char *own = tree_part_of(built->prediction->tree, (*unit)->target);
        for (size_t i = 0; object && str_compare(own, part) != 0 && i < object->symbols.len; i++) {
            const Symbol *symbol = &object->symbols.at[i];
            if (!symbol_is_strong_reference(symbol) || !map_has(&names, symbol->name) ||
                is_registration(symbol->name, own))
                continue;
            const char *source = source_of_unit(built, *unit);
            return source ? source : (*unit)->target;
        }
    }
    return NULL;
}

BuildFacts evidence_for_flags(BuiltFiles *built)
{
    return (BuildFacts){is_built, dependent, built};
}
