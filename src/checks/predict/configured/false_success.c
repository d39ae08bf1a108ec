/*
 * Finds the ways in which a link can succeed with cheap objects but fail with real ones:
 *
 * - An unoptimized object defines an inline function that another unit uses.
 * - A reference in dead code pulls in an archive member or library that a later input needs.
 * - A linker script limits sizes or drops sections.
 * - The optimizer adds calls to the C library, which the link omits.
 * - Libtool's static objects are not PIC, but our copies of them are.
 */
#include "checks/predict/configured/false_success.h"

/* Standard library symbols, which the C++ library or each unit that uses them defines. */
#define STANDARD_NAMES                                                                             \
    "_ZSt* _ZNS[tadios]* _ZNKS[tadios]* _ZN9__gnu_cxx* _ZNK9__gnu_cxx* _Z[nd][wal]*"

/* Excludes vtables and type information (_ZT*), which are emitted even if unused. */
static bool is_inline_definition(const Unit *unit, const Symbol *symbol)
{
    return unit->reductions & REDUCED_OPTIMIZATION && symbol->is_defined &&
           symbol->binding == BINDING_WEAK && str_starts(symbol->name, "_Z") &&
           !str_starts(symbol->name, "_ZT");
}

static void add_references(Arena *arena, Names *references, const Binary *binary)
{
    for (size_t i = 0; binary && i < binary->symbols.len; i++) {
        const Symbol *symbol = &binary->symbols.at[i];
        if (symbol_is_strong_reference(symbol) && !name_matches(symbol->name, STANDARD_NAMES))
            vec_push(arena, references, name_of(symbol->name, 0));
    }
}

static bool compiles_cxx(const BuildStep *link)
{
    vec_each (source, &link->line.sources)
        if (source_language(*source) == LANGUAGE_CXX || source_language(*source) == LANGUAGE_CUDA)
            return true;
    return false;
}

/* The optimizer may inline every call of a function, leaving no definition for other units. */
static void recompile_inline_definers(Recompiles *recompiles, Arena *arena)
{
    const UnitList units = units_current(recompiles->units);
    Names definitions = {0}, references = {0};
    bool has_cxx = false;
    vec_each (unit, &units)
        has_cxx |= (*unit)->reductions & REDUCED_OPTIMIZATION &&
                   source_language((*unit)->source) != LANGUAGE_C;
    if (!has_cxx)
        return;
    for (uint32_t number = 0; number < units.len; number++) {
        const Binary *object = unit_symbols(recompiles->units, units.at[number]);
        add_references(arena, &references, object);
        for (size_t i = 0; object && i < object->symbols.len; i++)
            if (is_inline_definition(units.at[number], &object->symbols.at[i]))
                vec_push(arena, &definitions, name_of(object->symbols.at[i].name, number));
    }
    /* A command that compiles and links leaves no objects, so only its output can be examined. */
    vec_each (link, recompiles->links) {
        Error ignored; /* the link has failed */
        if (!compiles_cxx(*link))
            continue;
        add_references(arena, &references, binary_read(arena, (*link)->output, &ignored));
        recompile_inputs(recompiles, *link, REDUCED_OPTIMIZATION);
    }
    const uint32_t *matches =
        definitions.len && references.len
            ? engine_match(recompiles->check->engine, arena, &definitions, &references, NULL)
            : NULL;
    for (size_t i = 0; matches && i < definitions.len; i++)
        if (matches[i] != NO_MATCH)
            recompile_unit(recompiles, units.at[definitions.at[i].tag], LEVEL_EXACT);
}

static bool lacks_c_library(const CommandLine *line)
{
    bool has_default = line->tool != TOOL_LINKER, is_named = false;
    vec_each (argument, &line->arguments) {
        has_default &= argument->id != OPT_NO_C_LIBRARY;
        is_named |= argument->id == OPT_LIBRARY && str_eq(argument->value, "c");
    }
    return !has_default && !is_named && !command_find(line, OPT_RELOCATABLE);
}

/* A linker script may limit the size of the output, or discard the sections of a stand-in. */
static bool has_linker_script(const CommandLine *line)
{
    vec_each (argument, &line->arguments)
        if (argument->id == OPT_SCRIPT ||
            (argument->id == OPT_FILE && file_kind(argument->value) == FILE_OTHER &&
             name_matches(argument->value, "*.ld *.lds *.x")))
            return true;
    return false;
}

void recompile_for_false_success(Recompiles *recompiles)
{
    Arena *scratch = arena_create();
    recompile_inline_definers(recompiles, scratch);
    const CheapUnits cheap = cheap_units(recompiles);
    if (cheap.units.len)
        recompile_all(recompiles, units_behind_success(&cheap, recompiles->links));
    vec_each (link, recompiles->links) {
        if (has_linker_script(&(*link)->line))
            recompile_inputs(recompiles, *link, REDUCED_SYMBOLS);
        if (lacks_c_library(&(*link)->line))
            recompile_inputs(recompiles, *link, REDUCED_OPTIMIZATION);
        if (command_find(&(*link)->line, OPT_SHARED))
            recompile_inputs(recompiles, *link, REDUCED_TO_PIC);
    }
    arena_destroy(scratch);
}
