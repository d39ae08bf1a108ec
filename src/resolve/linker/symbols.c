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

static void add_undefined(SymbolTable *table, LinkFile *referrer, const NameState *state,
                          bool is_fatal)
{
    const char *name = name_of_state(table, state);
    if (name_matches(name, LINKER_DEFINED))
        return;
    vec_push(table->arena, &table->result.undefined,
             (UndefinedSymbol){name, referrer, state->definition ? state->definer : NULL,
                               state->is_hidden && !state->definition, is_fatal});
    table->result.is_refused |= is_fatal;
}

static void check_object(SymbolTable *table, LinkFile *object, bool may_stay_open)
{
    vec_each (symbol, &object->binary->symbols) {
        if (symbol->is_defined || symbol->binding == BINDING_LOCAL)
            continue;
        const NameState *state = table_state(table, object, symbol);
        /* To GNU ld, one reference that is not weak makes them all strong. */
        const bool is_need = symbol_is_need(symbol) ||
                             (table->job->kind == LINKER_BFD && state->referrer &&
                              !state->object_needs && object != table->job->option_symbols);
        if (!is_need || (state->definition && !state->is_indirect) ||
            (symbol->version && state->has_old_version))
            continue;
        add_undefined(table, object, state,
                      !may_stay_open || state->is_hidden || state->definition);
    }
}

static bool has_all_it_needs(const SymbolTable *table, const LinkFile *library)
{
    vec_each (soname, &library->binary->needed)
        if (!map_has(&table->sonames, *soname))
            return false;
    return true;
}

static void check_library(SymbolTable *table, LinkFile *library)
{
    const LinkJob *job = table->job;
    const bool is_bfd = job->kind == LINKER_BFD;
    const bool must_resolve = !job->allows_shlib_undefined && job->kind != LINKER_MOLD &&
                              (is_bfd || has_all_it_needs(table, library));
    const bool minds_local = is_bfd && !job->is_shared;
    for (size_t i = 0; (must_resolve || minds_local) && i < library->binary->symbols.len; i++) {
        const Symbol *symbol = &library->binary->symbols.at[i];
        const NameState *state =
            symbol_is_need(symbol) ? table_state(table, library, symbol) : NULL;
        if (!state || (symbol->version && (state->has_old_version || state->definition)))
            continue;
        if (state->definition
                ? minds_local && is_defined_by_object(state) && is_kept_local(table, state)
                : must_resolve && !(is_bfd && state->object_needs))
            add_undefined(table, library, state, true);
    }
}

/* lld and mold decide last which libraries under --as-needed stay. */
static void mark_used_libraries(SymbolTable *table)
{
    Map used = {0};
    vec_each (loaded, &table->result.loaded) {
        vec_each (symbol, &loaded->file->binary->symbols) {
            if (is_shared_library(loaded->file))
                break;
            const NameState *state =
                symbol_is_need(symbol) ? table_state(table, loaded->file, symbol) : NULL;
            if (state && state->definition && is_shared_library(state->definer))
                map_add(table->arena, &used, state->definer->path);
        }
    }
    vec_each (loaded, &table->result.loaded)
        loaded->is_needed |= map_has(&used, loaded->file->path);
}

static bool is_exported(const SymbolTable *table, const NameState *state)
{
    return (table->job->is_shared || state->library_knows ||
            exports_ask_for(&table->job->exports, state->definition)) &&
           !table->job->is_static && !is_kept_local(table, state);
}

typedef VEC(uint32_t) NameNumbers;

static void add_dynamic_symbols(const SymbolTable *table, const LinkFile *object, Symbols *symbols,
                                NameNumbers *numbers)
{
    vec_each (symbol, &object->binary->symbols) {
        NameState *state =
            symbol->binding == BINDING_LOCAL ? NULL : table_state(table, object, symbol);
        if (!state || state->is_listed)
            continue;
        state->is_listed = true;
        const bool is_own = is_defined_by_object(state);
        const char *name = name_of_state(table, state);
        if (is_own ? !is_exported(table, state)
                   : state->is_hidden || (!state->definition && name_matches(name, LINKER_DEFINED)))
            continue;
        const Symbol need = {.name = name,
                             .version = state->definition ? state->definition->version : NULL,
                             .binding = state->object_needs ? BINDING_GLOBAL : BINDING_WEAK,
                             .is_thread_local =
                                 symbol->is_thread_local ||
                                 (state->definition && state->definition->is_thread_local)};
        vec_push(table->arena, symbols, is_own ? *state->definition : need);
        vec_last(symbols)->is_common = false;
        vec_push(table->arena, numbers, (uint32_t)(state - table->linker->states.at));
    }
}

static void make_output(const SymbolTable *table, LinkFile *output)
{
    const LinkJob *job = table->job;
    Binary *binary = arena_new(table->arena, Binary);
    *binary = (Binary){.path = output->path,
                       .kind = job->is_shared ? BINARY_SHARED : BINARY_PROGRAM,
                       .machine = job->machine,
                       .soname = job->soname,
                       .runpath = strings_join(table->arena, &job->run_paths, ":")};
    NameNumbers numbers = {0};
    vec_reserve(table->arena, &numbers, 1);
    vec_each (loaded, &table->result.loaded) {
        if (loaded->is_needed)
            vec_push(table->arena, &binary->needed, link_file_soname(loaded->file));
        if (!is_shared_library(loaded->file))
            add_dynamic_symbols(table, loaded->file, &binary->symbols, &numbers);
    }
    add_dynamic_symbols(table, job->option_symbols, &binary->symbols, &numbers);
    output->binary = binary;
    output->name_numbers = numbers.at;
}

static bool lacks_input(const LinkJob *job)
{
    vec_each (library, &job->libraries)
        if (!library->found)
            return true;
    vec_each (input, &job->inputs)
        if (input->state.is_static && input->file->binary && is_shared_library(input->file))
            return true;
    return job->missing.len > 0;
}

Resolution linker_resolve(Linker *linker, Arena *arena, const LinkJob *job, LinkFile *output)
{
    SymbolTable table = {linker, arena, job, .result.unmodelled = job->unmodelled};
    table_load(&table);
    if (job->kind == LINKER_LLD || job->kind == LINKER_MOLD)
        mark_used_libraries(&table);
    check_object(&table, job->option_symbols, false);
    vec_each (loaded, &table.result.loaded) {
        if (is_shared_library(loaded->file))
            check_library(&table, loaded->file);
        else
            check_object(&table, loaded->file, job->allows_undefined);
    }
    Resolution *result = &table.result;
    result->is_refused |= result->duplicates.len || lacks_input(job);
    if (job->drops_unused_code && (result->undefined.len || result->duplicates.len) &&
        !result->unmodelled)
        result->unmodelled = "unused code is dropped";
    if (!job->is_shared && job->allows_undefined && result->undefined.len && !result->unmodelled)
        result->unmodelled = "a program is to keep undefined symbols";
    if (output)
        make_output(&table, output);
    return *result;
}
