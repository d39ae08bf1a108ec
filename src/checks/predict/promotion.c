/*
 * An object that was not optimised refers to more than the planned one, since dead code is kept. It
 * also defines more: each inline function and template instance that it uses. The first can make a
 * link fail, or hide a wrong order of libraries, and the second can make one succeed. A stand-in
 * has the first fault alone. The optimizer, in turn, adds calls of the C library, such as memset()
 * for a loop.
 */
#include "checks/predict/promotion.h"

#include "base/path.h"
#include "checks/predict/link_references.h"
#include "command/link_options.h"
#include "diagnose/diagnostic.h"
#include "diagnose/spelling.h"
#include "project/files.h"
#include "symbols/compile.h"

/* Thrust and CUB put the list of architectures into their namespace. */
#define NAMES_OF_ARCHITECTURES                                                                     \
    "*THRUST_[0-9]*_NS* *CUB_[0-9]* __cudaRegisterLinkedBinary* __fatbinwrap*"
/* Each unit that uses one of these has its definition, or else the C++ library has. */
#define STANDARD_NAMES                                                                             \
    "_ZSt* _ZNS[tadios]* _ZNKS[tadios]* _ZN9__gnu_cxx* _ZNK9__gnu_cxx* _Z[nd][wal]*"

bool promote_unit(Promotions *promotions, Unit *unit, Effort effort)
{
    if (unit->effort >= effort || !unit->source)
        return false;
    if (unit->least_effort < effort || !map_has(&promotions->listed, unit->target)) {
        unit->least_effort = unit->least_effort < effort ? effort : unit->least_effort;
        map_add(promotions->check->arena, &promotions->listed, unit->target);
        vec_push(promotions->check->arena, &promotions->promoted, unit);
    }
    return true;
}

static UnitList reduced_units(const Promotions *promotions, unsigned reductions)
{
    UnitList units = units_in_view(promotions->units);
    size_t kept = 0;
    vec_each (unit, &units)
        if ((*unit)->reductions & reductions)
            units.at[kept++] = *unit;
    units.len = kept;
    return units;
}

bool promote_reduced(Promotions *promotions, unsigned reductions, Effort effort)
{
    const UnitList units = reduced_units(promotions, reductions);
    bool has_promoted = false;
    vec_each (unit, &units)
        has_promoted |= promote_unit(promotions, *unit, effort);
    return has_promoted;
}

static bool promote_all(Promotions *promotions, UnitList units)
{
    bool has_promoted = false;
    vec_each (unit, &units)
        has_promoted |= promote_unit(promotions, *unit, EFFORT_EXACT);
    return has_promoted;
}

static CheapUnits cheap_units(const Promotions *promotions)
{
    return (CheapUnits){promotions->check, promotions->front_end,
                        reduced_units(promotions, REDUCED_OPTIMIZATION | REDUCED_TO_STAND_IN)};
}

/* The unit whose stand-in has that NUMBER in its marker; or NULL. */
static Unit *unit_numbered(const Promotions *promotions, size_t number)
{
    return number < promotions->units->all.len ? promotions->units->all.at[number] : NULL;
}

/* The names of a fault, as a linker has printed them. */
typedef struct {
    Map names;
    bool are_demangled;
} NameSet;

/* Under --wrap, a linker names the wrapper for what the code calls by its own name. */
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

static const char *object_key(Arena *arena, const char *path)
{
    return str_replace(arena, path_normalize(arena, path), "/.libs/", "/");
}

/* The objects that are named on some link's line, and so are taken whether needed or not. */
static Map directly_linked(const Promotions *promotions)
{
    Arena *arena = promotions->check->arena;
    Map objects = {0};
    vec_each (link, promotions->links)
        vec_each (argument, &(*link)->line.arguments)
            if (argument->id == OPT_FILE)
                map_add(arena, &objects,
                        object_key(arena, path_join(arena, (*link)->dir, argument->value)));
    return objects;
}

static void add_definitions(Arena *arena, NameSet *set, const Binary *object)
{
    vec_each (symbol, &object->symbols)
        if (symbol_is_offer(symbol) && symbol->binding == BINDING_GLOBAL)
            map_add(arena, &set->names, symbol->name);
}

/*
 * The units that mention the names. Dead code in another unit may be all that has pulled one of
 * those out of its archive, or kept its section, so then the users of that one count as well.
 */
static bool promote_users(Promotions *promotions, NameSet *set, bool names_archive,
                          bool collects_sections)
{
    Arena *arena = promotions->check->arena;
    const Map direct = directly_linked(promotions);
    UnitList left = units_in_view(promotions->units);
    bool has_promoted = false;
    for (size_t before = 0; before != set->names.entries.len;) {
        before = set->names.entries.len;
        size_t kept = 0;
        vec_each (each, &left) {
            Unit *unit = *each;
            const Binary *object = unit_symbols(promotions->units, unit);
            if (!unit->object)
                continue;
            if (object && !mentions_any(object, set)) {
                left.at[kept++] = unit;
                continue;
            }
            if (unit->reductions & REDUCED_SYMBOLS)
                has_promoted |= promote_unit(promotions, unit, EFFORT_EXACT);
            const bool is_taken_whole =
                object && (map_has(&direct, object_key(arena, unit->object)) ||
                           (str_ends(unit->target, ".lo") && !names_archive));
            if (object && (!is_taken_whole || collects_sections))
                add_definitions(arena, set, object);
        }
        left.len = kept;
    }
    return has_promoted;
}

/* The base names of the objects that LINK is given, alone or in archives. */
static Map input_names(Arena *arena, const BuildStep *link, bool takes_whole_archives)
{
    const LinkOptions options = link_options_of(arena, &link->line);
    Map names = {0};
    vec_each (input, &options.inputs) {
        Strings paths = strings_of(arena, input->name);
        for (size_t i = 0; input->kind == INPUT_LIBRARY && i < options.library_dirs.len; i++)
            vec_push(arena, &paths,
                     str_format(arena, "%s/lib%s.a", options.library_dirs.at[i], input->name));
        vec_each (path, &paths) {
            Error ignored; /* the link says what it cannot read */
            const char *file = path_join(arena, link->dir, *path);
            const bool is_read = str_ends(file, ".a") && !is_system_path(file) &&
                                 (takes_whole_archives || !input->state.is_whole_archive);
            const Binary *archive = is_read ? binary_read(arena, file, &ignored) : NULL;
            for (size_t i = 0; archive && i < archive->members.len; i++) {
                const char *member = archive->members.at[i].path + strlen(file) + strlen("(");
                map_add(arena, &names, path_base(str_slice(arena, member, strlen(member) - 1)));
            }
            if (takes_whole_archives || !strstr(file, "/.libs/"))
                map_add(arena, &names, path_base(file));
        }
    }
    return names;
}

/* The UNITS that LINK compiles, or whose objects have one of those base NAMES. */
static bool promote_named(Promotions *promotions, const UnitList *units, const BuildStep *link,
                          const Map *names)
{
    bool has_promoted = false;
    vec_each (unit, units)
        if ((*unit)->object ? map_has(names, path_base((*unit)->object))
                            : str_eq((*unit)->target, link->target))
            has_promoted |= promote_unit(promotions, *unit, EFFORT_EXACT);
    return has_promoted;
}

static bool promote_inputs(Promotions *promotions, const BuildStep *link, unsigned reductions)
{
    Arena *arena = promotions->check->arena;
    const UnitList units = reduced_units(promotions, reductions);
    const Map names = units.len ? input_names(arena, link, reductions != REDUCED_TO_PIC) : (Map){0};
    bool has_promoted = promote_named(promotions, &units, link, &names);
    if (!units.len || !(reductions & REDUCED_TO_STAND_IN))
        return has_promoted;
    const CheapUnits cheap = cheap_units(promotions);
    const StandInNumbers numbers = stand_ins_of_link(&cheap, link);
    vec_each (number, &numbers)
        if (unit_numbered(promotions, *number))
            has_promoted |=
                promote_unit(promotions, unit_numbered(promotions, *number), EFFORT_EXACT);
    return has_promoted;
}

static bool is_about_symbol(DiagnosticKind kind)
{
    return kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_DUPLICATE ||
           kind == DIAGNOSTIC_HIDDEN || kind == DIAGNOSTIC_DSO_MISSING;
}

/* No object's contents make a difference to these. */
static bool is_about_command(DiagnosticKind kind)
{
    return kind == DIAGNOSTIC_NO_LIBRARY || kind == DIAGNOSTIC_NO_INPUT ||
           kind == DIAGNOSTIC_BAD_FLAG || kind == DIAGNOSTIC_BAD_HOST_FLAG ||
           kind == DIAGNOSTIC_NO_PROGRAM || kind == DIAGNOSTIC_GPU_UNSUPPORTED ||
           kind == DIAGNOSTIC_NO_NEEDED || kind == DIAGNOSTIC_SKIPPED;
}

static bool promote_for_names(Promotions *promotions, const BuildStep *link, NameSet *set,
                              bool names_archive)
{
    const CheapUnits cheap = cheap_units(promotions);
    bool has_promoted = set->names.entries.len &&
                        promote_all(promotions, units_behind_failure(&cheap, link, &set->names));
    vec_each (name, &set->names.entries)
        if (name_matches(name->key, NAMES_OF_ARCHITECTURES))
            has_promoted |= promote_reduced(promotions, REDUCED_ARCHITECTURES, EFFORT_EXACT);
    const bool collects = command_find(&link->line, OPT_GC_SECTIONS) != NULL;
    return promote_users(promotions, set, names_archive, collects) || has_promoted;
}

bool promote_for_link(Promotions *promotions, const BuildFailure *failure)
{
    Arena *arena = promotions->check->arena;
    const Diagnostics diagnostics = diagnostics_parse(arena, failure->messages);
    NameSet set = {0};
    bool is_unplaced = !diagnostics.len;
    vec_each (diagnostic, &diagnostics) {
        if (is_about_symbol(diagnostic->kind))
            names_add(arena, &set, diagnostic->subject);
        else
            is_unplaced |= !is_about_command(diagnostic->kind);
    }
    const bool has_inputs =
        is_unplaced && promote_inputs(promotions, failure->step, REDUCED_SYMBOLS);
    return promote_for_names(promotions, failure->step, &set, strstr(failure->messages, ".a(")) ||
           has_inputs;
}

bool promote_for_load(Promotions *promotions, const BuildStep *link, const Strings *names)
{
    NameSet set = {0};
    vec_each (name, names)
        names_add(promotions->check->arena, &set, *name);
    return names->len && !is_compile_and_link(&link->line)
               ? promote_for_names(promotions, link, &set, false)
               : promote_inputs(promotions, link, REDUCED_SYMBOLS);
}

/* A class's vtable and type information are written whether or not anything uses them. */
static bool is_inline_definition(const Unit *unit, const Symbol *symbol)
{
    return unit->reductions & REDUCED_OPTIMIZATION && symbol->is_defined &&
           symbol->binding == BINDING_WEAK && str_starts(symbol->name, "_Z") &&
           !str_starts(symbol->name, "_ZT");
}

static void add_needs(Arena *arena, Names *needs, const Binary *binary)
{
    for (size_t i = 0; binary && i < binary->symbols.len; i++) {
        const Symbol *symbol = &binary->symbols.at[i];
        if (symbol_is_need(symbol) && !name_matches(symbol->name, STANDARD_NAMES))
            vec_push(arena, needs, name_of(symbol->name, 0));
    }
}

static bool compiles_cxx(const BuildStep *link)
{
    vec_each (source, &link->line.sources)
        if (source_language(*source) == LANGUAGE_CXX || source_language(*source) == LANGUAGE_CUDA)
            return true;
    return false;
}

/* Optimization may inline every use of such a function, and leave none for another unit to call. */
static bool promote_inline_definers(Promotions *promotions, Arena *arena)
{
    const UnitList units = units_in_view(promotions->units);
    Names definitions = {0}, needs = {0};
    bool has_cxx = false, has_promoted = false;
    vec_each (unit, &units)
        has_cxx |= (*unit)->reductions & REDUCED_OPTIMIZATION &&
                   source_language((*unit)->source) != LANGUAGE_C;
    if (!has_cxx)
        return false;
    for (uint32_t number = 0; number < units.len; number++) {
        const Binary *object = unit_symbols(promotions->units, units.at[number]);
        add_needs(arena, &needs, object);
        for (size_t i = 0; object && i < object->symbols.len; i++)
            if (is_inline_definition(units.at[number], &object->symbols.at[i]))
                vec_push(arena, &definitions, name_of(object->symbols.at[i].name, number));
    }
    /* Such a link leaves no object, and its output shows only its needs of shared libraries. */
    vec_each (link, promotions->links) {
        Error ignored; /* it has failed */
        if (!compiles_cxx(*link))
            continue;
        add_needs(arena, &needs, binary_read(arena, (*link)->output, &ignored));
        has_promoted |= promote_inputs(promotions, *link, REDUCED_OPTIMIZATION);
    }
    const uint32_t *matches =
        definitions.len && needs.len
            ? engine_match(promotions->check->engine, arena, &definitions, &needs, NULL)
            : NULL;
    for (size_t i = 0; matches && i < definitions.len; i++)
        if (matches[i] != NO_MATCH)
            has_promoted |= promote_unit(promotions, units.at[definitions.at[i].tag], EFFORT_EXACT);
    return has_promoted;
}

static bool lacks_c_library(Arena *arena, const CommandLine *line)
{
    bool has_default = line->tool != TOOL_LINKER, is_named = false;
    vec_each (argument, &line->arguments) {
        const char *text = argument_text(arena, argument);
        has_default &= !str_among(text, "-nostdlib -nodefaultlibs -nolibc");
        is_named |= str_eq(text, "-lc");
    }
    return !has_default && !is_named && !command_find(line, OPT_RELOCATABLE);
}

/* It may limit the size of what is linked, or drop the sections of a stand-in. */
static bool has_linker_script(const CommandLine *line)
{
    vec_each (argument, &line->arguments)
        if (argument->id == OPT_SCRIPT ||
            (argument->id == OPT_FILE && file_kind(argument->value) == FILE_OTHER &&
             name_matches(argument->value, "*.ld *.lds *.x")))
            return true;
    return false;
}

bool promote_for_false_success(Promotions *promotions)
{
    Arena *scratch = arena_create();
    bool has_promoted = promote_inline_definers(promotions, scratch);
    const CheapUnits cheap = cheap_units(promotions);
    if (cheap.units.len)
        has_promoted |= promote_all(promotions, units_behind_success(&cheap, promotions->links));
    vec_each (link, promotions->links) {
        if (has_linker_script(&(*link)->line))
            has_promoted |= promote_inputs(promotions, *link, REDUCED_SYMBOLS);
        if (lacks_c_library(scratch, &(*link)->line))
            has_promoted |= promote_inputs(promotions, *link, REDUCED_OPTIMIZATION);
        /* Libtool's static objects are not fit for a shared library, and our copies are. */
        if (command_find(&(*link)->line, OPT_SHARED))
            has_promoted |= promote_inputs(promotions, *link, REDUCED_TO_PIC);
    }
    arena_destroy(scratch);
    return has_promoted;
}

/* A program's own units would be promoted once more when it has run, so they are exact at once. */
bool promote_refused_stand_ins(Promotions *promotions)
{
    Arena *arena = promotions->check->arena;
    const StandInNumbers numbers = view_refused_stand_ins(arena);
    const Map direct = numbers.len ? directly_linked(promotions) : (Map){0};
    bool has_promoted = false;
    if (numbers.len)
        context_trace(promotions->check->context,
                      "the build has tried to run or to read stand-ins");
    vec_each (number, &numbers) {
        Unit *unit = unit_numbered(promotions, *number);
        const bool is_own = unit && !str_ends(unit->target, ".lo") &&
                            (!unit->object || map_has(&direct, object_key(arena, unit->object)));
        has_promoted |=
            unit && promote_unit(promotions, unit, is_own ? EFFORT_EXACT : EFFORT_REDUCED);
    }
    return has_promoted;
}

bool promote_for_running(Promotions *promotions, const Map *programs)
{
    Arena *arena = promotions->check->arena;
    const UnitList units = reduced_units(promotions, REDUCED_OPTIMIZATION);
    bool has_promoted = false;
    vec_each (link, promotions->links) {
        Map names = {0};
        if (!map_has(programs, (*link)->output))
            continue;
        vec_each (argument, &(*link)->line.arguments)
            if (argument->id == OPT_FILE)
                map_add(arena, &names, path_base(argument->value));
        has_promoted |= promote_named(promotions, &units, *link, &names);
    }
    return has_promoted;
}
