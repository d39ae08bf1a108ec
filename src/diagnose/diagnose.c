/*
 * The diagnosis turns what went wrong in a compile, a link or a load into findings, each with a
 * cause and fixes. The input is a list of unresolved symbols or of tools' messages (see messages/),
 * and the Evidence that the check has gathered.
 *
 *   1. Messages that are only a consequence of other messages are dropped (consequences.c).
 *   2. Each remaining message or symbol becomes a Fault. For symbols, one pass over the binaries
 *      collects the definitions with similar names (rules/definitions.c).
 *   3. The rules examine each fault, and the conclusion with the strongest evidence wins
 *      (rules/dispatch.c; rules/rule.h says how to write a rule).
 *   4. Symbols that no rule explains are compared with the defined names, to find misspellings.
 *   5. Faults with the same conclusion are grouped into one finding, and the check's callbacks
 *      adapt its fixes to the project's build files (groups.c).
 *
 * Every command uses the same rules, so a fault is explained in the same way whether it was found
 * in a link, an installed tree or a pasted log. Only the amount of evidence differs. loading.c and
 * configure/ are two more entries to the rules, for the loader's model and for configure steps.
 */
#include "diagnose/diagnose.h"

#include "diagnose/antonyms.h"
#include "diagnose/consequences.h"
#include "diagnose/groups.h"
#include "diagnose/mca.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/definitions.h"
#include "diagnose/rules/dispatch.h"
#include "diagnose/rules/logged_files.h"

/* Records what FAULT shows about the version of its library, or that the library is not linked. */
static void note_release(RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const ApiHistory *history = fault->history;
    const char *name = fault->name.readable;
    if (api_was_removed(history))
        *map_obtain(arena, &context->outdated, history->library, const ApiHistory *) = history;
    if (api_was_added(history)) {
        const ApiHistory **newest =
            map_obtain(arena, &context->newest_needed, history->library, const ApiHistory *);
        if (!*newest || api_is_newer_than(history, (*newest)->first))
            *newest = history;
    } else if (fault->library && !api_was_removed(history) && !api_change(name) &&
               !mpi_flavour_of_symbol(name)) {
        strings_add_once(arena, &context->unlinked, fault->library->name);
    }
}

/* Records the facts that the rules draw from the set of unresolved symbols as a whole. */
static void summarize_symbols(RuleContext *context, const Faults *faults)
{
    context->all_use_new_abi = true;
    vec_each (fault, faults) {
        note_release(context, fault);
        context->has_stale_device_link |=
            !fault->library && str_starts(fault->name.readable, "__fatbinwrap_");
        context->all_use_new_abi &= strstr(fault->name.readable, "cxx11") != NULL;
    }
}

static void add_defined_names(Arena *arena, const Binary *binary, Names *names)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_extern_definition(symbol))
            vec_push(arena, names, name_of(symbol->name, 0));
    vec_each (member, &binary->members)
        add_defined_names(arena, member, names);
}

/*
 * A symbol that no rule explains may be misspelled. Finds the nearest defined name for all such
 * symbols in one search, and runs the rules on them again.
 */
static void suggest_nearest_names(const RuleContext *context, ConcludedFaults *list)
{
    Arena *arena = context->arena;
    const Evidence *evidence = context->evidence;
    Names queries = {0}, defined = {0};
    for (size_t i = 0; i < list->len; i++)
        if (list->at[i].conclusion.is_default)
            vec_push(arena, &queries, name_of(list->at[i].fault.name.raw, (uint32_t)i));
    if (!queries.len)
        return;
    vec_each (binary, &evidence->in_scope)
        add_defined_names(arena, *binary, &defined);
    vec_each (name, &evidence->defined_in_text)
        vec_push(arena, &defined, name_of(*name, 0));
    const uint32_t *nearest =
        defined.len ? engine_nearest(evidence->engine, arena, &queries, &defined) : NULL;
    for (size_t i = 0; nearest && i < queries.len; i++) {
        ConcludedFault *entry = &list->at[queries.at[i].tag];
        if (nearest[i] == NO_MATCH ||
            names_are_opposite(queries.at[i].text, defined.at[nearest[i]].text))
            continue;
        entry->fault.nearest = defined.at[nearest[i]].text;
        entry->conclusion = rules_conclude(context, &entry->fault);
    }
}

Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs)
{
    Arena *arena = arena_create();
    const Faults faults = faults_of_symbols(arena, evidence, undefs);
    RuleContext context = rule_context_of(arena, evidence);
    summarize_symbols(&context, &faults);
    if (evidence->logged)
        context.logged_files = logged_files_index(arena, evidence->logged, faults.len);
    ConcludedFaults concluded = {0};
    vec_reserve(arena, &concluded, faults.len);
    vec_each (fault, &faults)
        conclude_fault(&context, &concluded, *fault);
    suggest_nearest_names(&context, &concluded);
    const Diagnoses diagnoses = group_faults(&context, &concluded);
    arena_destroy(arena);
    return diagnoses;
}

static const char *component_of(Arena *arena, const Diagnostic *diagnostic)
{
    if (diagnostic->component)
        return diagnostic->component;
    const char *const files[] = {diagnostic->plugin, diagnostic->object, diagnostic->file};
    array_each (file, files) {
        const char *component = *file ? mca_component_of_file(arena, *file) : NULL;
        if (component)
            return component;
    }
    return NULL;
}

UnresolvedSymbols unresolved_symbols_in(Arena *arena, const Diagnostics *diagnostics)
{
    const DiagnosticIndex index = diagnostic_index_create(arena, diagnostics);
    UnresolvedSymbols undefs = {0};
    vec_each (diagnostic, diagnostics)
        if (is_plainly_undefined(diagnostic) && !cause_of_undefined(&index, diagnostic) &&
            !is_redundant(&index, diagnostic))
            vec_push(arena, &undefs,
                     (UnresolvedSymbol){.name = diagnostic_symbol(diagnostic),
                                        .version = diagnostic->other,
                                        .file = diagnostic->file,
                                        .line = diagnostic->line,
                                        .component = component_of(arena, diagnostic),
                                        .origin = diagnostic});
    return undefs;
}

/*
 * Returns an array that holds, for each diagnostic, the symbols that are undefined because of it.
 */
static References *consequences_of(Arena *arena, const DiagnosticIndex *index,
                                   const Diagnostics *diagnostics)
{
    References *lists = arena_array(arena, References, diagnostics->len);
    vec_each (diagnostic, diagnostics) {
        const Diagnostic *cause =
            is_plainly_undefined(diagnostic) ? cause_of_undefined(index, diagnostic) : NULL;
        if (cause)
            vec_push(arena, &lists[cause - diagnostics->at],
                     (Reference){diagnostic->subject, .file = diagnostic->file,
                                 .line = diagnostic->line});
    }
    return lists;
}

Diagnoses diagnose_messages(const Evidence *evidence, const Diagnostics *diagnostics)
{
    Arena *arena = arena_create();
    RuleContext context = rule_context_of(arena, evidence);
    context.run_all_rules = rules_conclude;
    context.diagnostics = diagnostics;
    const DiagnosticIndex index = diagnostic_index_create(arena, diagnostics);
    const References *consequences = consequences_of(arena, &index, diagnostics);
    ConcludedFaults faults = {0};
    vec_each (diagnostic, diagnostics) {
        if (diagnostic->kind >= DIAGNOSTIC_CUSTOM || is_plainly_undefined(diagnostic) ||
            is_redundant(&index, diagnostic))
            continue;
        const Fault fault = {diagnostic->kind,        diagnostic->stage,
                             diagnostic->subject,     diagnostic->file,
                             diagnostic->line,        component_of(arena, diagnostic),
                             .diagnostic = diagnostic};
        conclude_fault(&context, &faults, fault)->consequences =
            consequences[diagnostic - diagnostics->at];
    }
    const Diagnoses diagnoses = group_faults(&context, &faults);
    arena_destroy(arena);
    return diagnoses;
}
