/*
 * Warns of exported variables that have grown. A program with a copy relocation holds its own copy
 * of the variable, with the size that it had at link time. The library then uses that copy too, and
 * would overrun it.
 */
#include "checks/diff/upgrade.h"

#include "base/pool.h"
#include "diagnose/symbol_name.h"

#include <inttypes.h>

static bool can_be_copied(const Symbol *symbol)
{
    return !symbol->is_function && symbol->size && !symbol->is_thread_local &&
           symbol_is_export(symbol) && !symbol->is_old_version;
}

/* A library may keep the old size under the old version node, and then no user is affected. */
static void compare_pair(void *data, size_t index)
{
    const Upgrade *upgrade = data;
    LibraryPair *pair = &upgrade->pairs.at[index];
    if (!pair->new || pair->old->binary->kind != BINARY_SHARED ||
        !str_eq(link_name_of(pair->old), link_name_of(pair->new)))
        return;
    Arena *scratch = arena_create();
    Map variables = {0};
    vec_each (symbol, &pair->old->binary->symbols)
        if (can_be_copied(symbol))
            map_put(scratch, &variables, symbol->name, symbol);
    vec_each (symbol, &pair->new->binary->symbols) {
        const Symbol *old = !symbol->is_function && symbol_is_export(symbol)
                                ? map_get(&variables, symbol->name)
                                : NULL;
        if (old && symbol->size > old->size &&
            (old->version && symbol->version ? str_eq(old->version, symbol->version)
                                             : !symbol->is_old_version))
            vec_push(upgrade->check->arena, &pair->grown_variables,
                     (GrownVariable){symbol->name, old->size, symbol->size});
    }
    arena_destroy(scratch);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const GrownVariable *)a)->name, ((const GrownVariable *)b)->name);
}

static void report_pair(const Check *check, LibraryPair *pair)
{
    Arena *arena = check->arena;
    Finding finding = {
        SEVERITY_WARNING,
        CAUSE_VERSION_MISMATCH,
        .fails_at = STAGE_CALL,
        .file = pair->new->shown,
        .message = str_format(arena, "%s enlarges %s", link_name_of(pair->new),
                              str_count(arena, pair->grown_variables.len, "variable")),
        .why = "a program that holds a copy of one has too little room for it",
        .fixes =
            manual_fixes(arena, "rebuild the programs that use these; --used-by PATH finds them"),
        .references_label = "larger"};
    vec_sort(&pair->grown_variables, by_name);
    vec_each (variable, &pair->grown_variables) {
        const char *readable = demangle(arena, variable->name);
        vec_push(arena, &finding.references,
                 (Reference){variable->name, .readable = str_format(
                                                 arena, "%s, from %" PRIu64 " to %" PRIu64 " bytes",
                                                 readable ? readable : variable->name,
                                                 variable->old_size, variable->new_size)});
    }
    report_add(check->report, &finding);
}

void variables_compare(Upgrade *upgrade)
{
    pool_run(upgrade->check->context->jobs, upgrade->pairs.len, compare_pair, upgrade);
    vec_each (pair, &upgrade->pairs)
        if (pair->grown_variables.len)
            report_pair(upgrade->check, pair);
}
