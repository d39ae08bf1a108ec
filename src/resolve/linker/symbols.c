#include "resolve/linker/symbols.h"

#include "resolve/linker/exports.h"
#include "resolve/linker/table.h"

#define LINKER_DEFINED                                                                             \
    "_GLOBAL_OFFSET_TABLE_ _DYNAMIC .TOC. _TLS_MODULE_BASE_ __dso_handle __start_* __stop_* "      \
    "__*_array_start __*_array_end __bss_start __ehdr_start __executable_start __etext _etext "    \
    "etext _edata edata _end end __TMC_END__ __rela_iplt_* lt_*_LTX_preloaded_symbols"

static const char *name_of_state(const SymbolTable *table, const NameState *state)
{
    return table->linker->names.at[state - table->linker->states.at].text;
}

static bool is_kept_local(const SymbolTable *table, const NameState *state)
{
    return state->is_hidden || exports_hide(&table->job->exports, state->definition->name,
                                            state->archive ? state->archive->path : NULL);
}

static void add_undefined(const SymbolTable *table, const LinkFile *referrer,
                          const NameState *state, UndefinedSymbols *undefined)
{
    const char *name = name_of_state(table, state);
    if (!name_matches(name, LINKER_DEFINED))
        vec_push(table->arena, undefined,
                 (UndefinedSymbol){name, referrer, state->is_hidden && !state->definition});
}

static void check_object(const SymbolTable *table, const LinkFile *object,
                         UndefinedSymbols *undefined)
{
    vec_each (symbol, &object->binary->symbols) {
        if (symbol->is_defined || symbol->binding == BINDING_LOCAL)
            continue;
        const NameState *state = table_state(table, object, symbol);
        /* In GNU ld, one strong reference to a name makes all references to it strong. */
        const bool is_required = symbol_is_strong_reference(symbol) ||
                                 (table->job->kind == LINKER_BFD && state->referrer &&
                                  !state->object_needs && object != table->job->option_symbols);
        if (!is_required || (state->definition && !state->is_indirect) ||
            (symbol->version && state->has_old_version))
            continue;
        add_undefined(table, object, state, undefined);
    }
}

static bool has_all_it_needs(const SymbolTable *table, const LinkFile *library)
{
    vec_each (soname, &library->binary->needed)
        if (!map_has(&table->sonames, *soname))
            return false;
    return true;
}

/*
 * Adds the references of a shared library that this linker would report. GNU ld also reports a
 * reference to a definition that the program does not export.
 */
static void check_library(const SymbolTable *table, const LinkFile *library,
                          UndefinedSymbols *undefined)
{
    const LinkJob *job = table->job;
    const bool is_bfd = job->kind == LINKER_BFD;
    const bool must_resolve = !job->allows_shlib_undefined && job->kind != LINKER_MOLD &&
                              (is_bfd || has_all_it_needs(table, library));
    const bool checks_local = is_bfd && !job->is_shared;
    for (size_t i = 0; (must_resolve || checks_local) && i < library->binary->symbols.len; i++) {
        const Symbol *symbol = &library->binary->symbols.at[i];
        const NameState *state =
            symbol_is_strong_reference(symbol) ? table_state(table, library, symbol) : NULL;
        if (!state || (symbol->version && (state->has_old_version || state->definition)))
            continue;
        if (state->definition
                ? checks_local && is_defined_by_object(state) && is_kept_local(table, state)
                : must_resolve && !(is_bfd && state->object_needs))
            add_undefined(table, library, state, undefined);
    }
}

UndefinedSymbols linker_undefined(Linker *linker, Arena *arena, const LinkJob *job)
{
    SymbolTable table = {linker, arena, .job = job};
    UndefinedSymbols undefined = {0};
    table_load(&table);
    check_object(&table, job->option_symbols, &undefined);
    vec_each (loaded, &table.loaded) {
        if (is_shared_library(loaded->file))
            check_library(&table, loaded->file, &undefined);
        else
            check_object(&table, loaded->file, &undefined);
    }
    return undefined;
}
