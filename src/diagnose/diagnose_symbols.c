/* Tries the rules on each unresolved symbol, most specific first. */
#include "diagnose/groups.h"
#include "diagnose/history.h"

static SymbolRule *const rules[] = {
    rule_hidden_reference,
    rule_provider,
    rule_device_link,
    rule_other_mpi,
    rule_api_change,
    rule_older_system_library,
    rule_vendor_library,
    rule_pytorch_extension,
    rule_other_python,
    rule_version_node,
    rule_local_kernel_stub,
    rule_hidden,
    rule_library_order,
    rule_other_cxx_library,
    rule_hidden_and_stripped,
    rule_at_hand,
    rule_foreign_runtime,
    rule_other_entry_point,
    rule_cxx_abi,
    rule_architecture_namespace,
    rule_signature,
    rule_c_linkage,
    rule_fortran_name,
    rule_other_scope,
    rule_built_definition,
    rule_logged_library,
    rule_older_library,
    rule_known_library,
    rule_by_look,
    rule_retired,
    rule_dropped,
    rule_own_component,
    rule_mixed_open_mpi,
    rule_old_string_abi,
    rule_logged_commands,
};

/* What the other unresolved names of its library say about one. */
static void note_release(Premises *premises, const Need *need)
{
    Arena *arena = premises->arena;
    const ApiHistory *history = need->history;
    const char *name = need->name.readable;
    if (api_was_removed(history))
        *map_obtain(arena, &premises->outdated, history->library, const ApiHistory *) = history;
    if (api_was_added(history)) {
        const ApiHistory **newest =
            map_obtain(arena, &premises->newest_needed, history->library, const ApiHistory *);
        if (!*newest || api_is_newer_than(history, (*newest)->first))
            *newest = history;
    } else if (need->library && !api_was_removed(history) && !api_change(name) &&
               !mpi_flavour_of_symbol(name)) {
        strings_add_once(arena, &premises->absent, need->library->name);
    }
}

static void add_common_traits(Premises *premises, const Needs *needs)
{
    premises->all_use_new_abi = true;
    vec_each (need, needs) {
        note_release(premises, need);
        premises->has_stale_device_link |=
            !need->library && str_starts(need->name.readable, "__fatbinwrap_");
        premises->all_use_new_abi &= strstr(need->name.readable, "cxx11") != NULL;
    }
}

/* Where a name is known to have been dropped, its look and its likeness to others count for less.
 */
static bool is_outweighed(const Need *need, const Conclusion *conclusion)
{
    const Cause cause = conclusion->cause;
    return need->undef->provider.state == PROVIDER_DROPPED &&
           (cause == CAUSE_UNDEFINED_SYMBOL ||
            (!conclusion->provider && cause != CAUSE_REMOVED_API &&
             cause != CAUSE_VERSION_MISMATCH && cause != CAUSE_MPI_MISMATCH));
}

static Conclusion conclude(const Premises *premises, const Need *need)
{
    array_each (rule, rules) {
        const Conclusion conclusion = (*rule)(premises, need);
        if (conclusion.why && !is_outweighed(need, &conclusion))
            return conclusion;
    }
    return NO_CONCLUSION;
}

static void add_to_group(const Premises *premises, Map *groups, const Need *need,
                         const Conclusion *conclusion)
{
    const UnresolvedSymbol *undef = need->undef;
    const char *key = str_format(premises->arena, "%s\n%s\n%s", undef->target ? undef->target : "",
                                 undef->component ? undef->component : "",
                                 conclusion->key ? conclusion->key : conclusion->why);
    /* A constructor makes the call that a device link would have defined. */
    const bool is_early =
        need->fails_at == STAGE_CALL && conclusion->cause == CAUSE_MISSING_DEVICE_LINK;
    const char *file = undef->use_file ? undef->use_file : undef->file;
    const unsigned line = undef->use_file ? undef->use_line : undef->line;
    const Finding setting = {.fails_at = is_early ? STAGE_LOAD : need->fails_at,
                             .component = undef->component,
                             .file = file,
                             .line = line};
    Group *group = group_join(premises, groups, key, conclusion, &setting, undef);
    group_add_reference(premises->arena, group,
                        (Reference){undef->name, .file = file, .line = line});
}

Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs)
{
    Arena *arena = arena_create();
    const Needs needs = needs_gather(arena, evidence, undefs);
    Premises premises = premises_of(arena, evidence);
    add_common_traits(&premises, &needs);
    if (evidence->logged)
        premises.logged_files = logged_files_index(arena, evidence->logged, needs.len);
    Conclusion *conclusions = arena_array(arena, Conclusion, needs.len);
    for (size_t i = 0; i < needs.len; i++)
        conclusions[i] = conclude(&premises, &needs.at[i]);
    conclude_the_rest(&premises, &needs, conclusions);

    Map groups = {0};
    for (size_t i = 0; i < needs.len; i++) {
        const Conclusion conclusion =
            unless_excluded(&premises, undefs->at[i].component,
                            for_installed_user(&premises, &needs.at[i], conclusions[i]));
        add_to_group(&premises, &groups, &needs.at[i], &conclusion);
    }
    const Diagnoses diagnoses = groups_finish(&premises, &groups);
    arena_destroy(arena);
    return diagnoses;
}
