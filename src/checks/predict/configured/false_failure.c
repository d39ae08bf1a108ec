/*
 * A cheap object keeps the references in dead code, which can fail a link that would really
 * succeed. This file traces the symbols in a linker's errors back to the units that may be
 * responsible.
 */
#include "checks/predict/configured/false_failure.h"

#include "diagnose/symbol_name.h"
#include "diagnose/tool_output.h"
#include "symbols/compile.h"

/* Symbols that depend on the list of GPU architectures. Thrust and CUB put it in a namespace. */
#define NAMES_OF_ARCHITECTURES                                                                     \
    "*THRUST_[0-9]*_NS* *CUB_[0-9]* __cudaRegisterLinkedBinary* __fatbinwrap*"

/* The symbols in a linker's errors, as it printed them. */
typedef struct {
    Map names;
    bool are_demangled;
} NameSet;

/* With --wrap, the linker reports __wrap_X where the object references X. */
static void names_add(Arena *arena, NameSet *set, const char *name)
{
    const char *wrapped = str_after(name, "__wrap_");
    if (wrapped)
        map_add(arena, &set->names, wrapped);
    map_add(arena, &set->names, str_slice(arena, name, strcspn(name, "@")));
    set->are_demangled |= strpbrk(name, "(:< ") != NULL;
}

static bool mentions_any(const Binary *object, const NameSet *set)
{
    Arena *scratch = arena_create();
    bool is_found = false;
    for (size_t i = 0; !is_found && i < object->symbols.len; i++) {
        const Symbol *symbol = &object->symbols.at[i];
        if (symbol->binding == BINDING_LOCAL)
            continue;
        const char *readable = set->are_demangled ? demangle(scratch, symbol->name) : NULL;
        is_found =
            map_has(&set->names, symbol->name) || (readable && map_has(&set->names, readable));
    }
    arena_destroy(scratch);
    return is_found;
}

static void add_definitions(Arena *arena, NameSet *set, const Binary *object)
{
    vec_each (symbol, &object->symbols)
        if (symbol_is_extern_definition(symbol) && symbol->binding == BINDING_GLOBAL)
            map_add(arena, &set->names, symbol->name);
}

/*
 * Marks the units that mention a symbol in SET. Such a unit may have been pulled from its archive,
 * or kept by --gc-sections, only because of dead code in another unit. So its definitions join SET,
 * and the search repeats.
 */
static void recompile_users(Recompiles *recompiles, NameSet *set, bool names_archive,
                            bool collects_sections)
{
    Arena *arena = recompiles->check->arena;
    Arena *scratch = arena_create(); /* freed at once, as thousands of links may fail */
    const Map direct = directly_linked(recompiles, scratch);
    UnitList left = units_current(recompiles->units);
    for (size_t before = 0; before != set->names.entries.len;) {
        before = set->names.entries.len;
        size_t kept = 0;
        vec_each (each, &left) {
            Unit *unit = *each;
            const Binary *object = unit_symbols(recompiles->units, unit);
            if (!unit->object)
                continue;
            if (object && !mentions_any(object, set)) {
                left.at[kept++] = unit;
                continue;
            }
            if (unit->reductions & REDUCED_SYMBOLS)
                recompile_unit(recompiles, unit, LEVEL_EXACT);
            const bool is_taken_whole =
                object && (map_has(&direct, object_key(scratch, unit->object)) ||
                           (str_ends(unit->target, ".lo") && !names_archive));
            if (object && (!is_taken_whole || collects_sections))
                add_definitions(arena, set, object);
        }
        left.len = kept;
    }
    arena_destroy(scratch);
}

static bool is_about_symbol(DiagnosticKind kind)
{
    return kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_DUPLICATE ||
           kind == DIAGNOSTIC_HIDDEN || kind == DIAGNOSTIC_DSO_MISSING;
}

/* These errors do not depend on the contents of any object. */
static bool is_about_command(DiagnosticKind kind)
{
    return kind == DIAGNOSTIC_NO_LIBRARY || kind == DIAGNOSTIC_NO_INPUT ||
           kind == DIAGNOSTIC_BAD_FLAG || kind == DIAGNOSTIC_BAD_HOST_FLAG ||
           kind == DIAGNOSTIC_NO_PROGRAM || kind == DIAGNOSTIC_GPU_UNSUPPORTED ||
           kind == DIAGNOSTIC_NO_NEEDED || kind == DIAGNOSTIC_SKIPPED;
}

static void recompile_for_names(Recompiles *recompiles, const BuildStep *link, NameSet *set,
                                bool names_archive)
{
    if (!set->names.entries.len)
        return;
    const CheapUnits cheap = cheap_units(recompiles);
    recompile_all(recompiles, units_behind_failure(&cheap, link, &set->names));
    vec_each (name, &set->names.entries)
        if (name_matches(name->key, NAMES_OF_ARCHITECTURES))
            recompile_reduced(recompiles, REDUCED_ARCHITECTURES, LEVEL_EXACT);
    const bool collects = command_find(&link->line, OPT_GC_SECTIONS) != NULL;
    recompile_users(recompiles, set, names_archive, collects);
}

void recompile_for_link_failure(Recompiles *recompiles, const BuildFailure *failure)
{
    Arena *arena = recompiles->check->arena;
    const Diagnostics diagnostics = diagnostics_parse(arena, failure->messages);
    NameSet set = {0};
    bool has_other_error = !diagnostics.len;
    vec_each (diagnostic, &diagnostics) {
        if (is_about_symbol(diagnostic->kind))
            names_add(arena, &set, diagnostic->subject);
        else
            has_other_error |= !is_about_command(diagnostic->kind);
    }
    if (has_other_error)
        recompile_inputs(recompiles, failure->step, REDUCED_SYMBOLS);
    recompile_for_names(recompiles, failure->step, &set, strstr(failure->messages, ".a("));
}

void recompile_for_load_failure(Recompiles *recompiles, const BuildStep *link, const Strings *names)
{
    NameSet set = {0};
    vec_each (name, names)
        names_add(recompiles->check->arena, &set, *name);
    if (names->len && !is_compile_and_link(&link->line))
        recompile_for_names(recompiles, link, &set, false);
    else
        recompile_inputs(recompiles, link, REDUCED_SYMBOLS);
}
