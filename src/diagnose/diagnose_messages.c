/* Makes a fault of each message, unless it only follows from another. */
#include "diagnose/consequences.h"
#include "diagnose/groups.h"
#include "diagnose/mca.h"
#include "diagnose/rules.h"
#include "diagnose/rules/context.h"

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
    const Precursors precursors = precursors_in(arena, diagnostics);
    UnresolvedSymbols undefs = {0};
    vec_each (diagnostic, diagnostics)
        if (is_plainly_undefined(diagnostic) && !cause_of_undefined(&precursors, diagnostic) &&
            !is_redundant(&precursors, diagnostic))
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
static References *consequences_of(Arena *arena, const Precursors *precursors,
                                   const Diagnostics *diagnostics)
{
    References *lists = arena_array(arena, References, diagnostics->len);
    vec_each (diagnostic, diagnostics) {
        const Diagnostic *cause =
            is_plainly_undefined(diagnostic) ? cause_of_undefined(precursors, diagnostic) : NULL;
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
    context.ask_all_rules = rules_conclude;
    context.diagnostics = diagnostics;
    const Precursors precursors = precursors_in(arena, diagnostics);
    const References *consequences = consequences_of(arena, &precursors, diagnostics);
    ConcludedFaults faults = {0};
    vec_each (diagnostic, diagnostics) {
        if (diagnostic->kind >= DIAGNOSTIC_CUSTOM || is_plainly_undefined(diagnostic) ||
            is_redundant(&precursors, diagnostic))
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
