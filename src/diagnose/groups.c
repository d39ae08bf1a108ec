/*
 * Builds one finding from each group of faults. Faults are grouped by their target, their component
 * and the key of their conclusion. The finding collects the symbols, details and fixes of all
 * members, without repeats.
 */
#include "diagnose/groups.h"

#include "diagnose/messages/compile_errors.h"
#include "diagnose/rules/dispatch.h"
#include "diagnose/rules/local_machine.h"

enum { MAX_TEXTS = 64 }; /* the limit on the details, and on the fixes, of one finding */

/* A fix, and the first symbol that needed it. */
typedef struct {
    Fix fix;
    const UnresolvedSymbol *undef;
} ProposedFix;

typedef struct {
    VEC(const ConcludedFault *) members;
    Diagnosis diagnosis; /* its strings are in the rules' arena until finish() copies them */
    VEC(ProposedFix) fixes;
    Map texts, names; /* sets of the details and fixes, and of the symbols, added so far */
} Group;

ConcludedFault *conclude_fault(const RuleContext *context, ConcludedFaults *list, Fault fault)
{
    fault.them = fault.names = "them";
    vec_push(context->arena, list,
             (ConcludedFault){fault, .conclusion = rules_conclude(context, &fault)});
    return vec_last(list);
}

static const char *component_of(const ConcludedFault *member)
{
    return member->conclusion.is_about_machine ? NULL : member->fault.component;
}

static const char *key_of(Arena *arena, const ConcludedFault *member)
{
    const Conclusion *conclusion = &member->conclusion;
    const UnresolvedSymbol *undef = member->fault.undef;
    const char *component = component_of(member);
    return str_format(arena, "%s\n%s\n%s", undef && undef->target ? undef->target : "",
                      component ? component : "",
                      conclusion->key                 ? conclusion->key
                      : conclusion->message && !undef ? conclusion->message
                                                      : conclusion->why);
}

static Stage stage_of(const RuleContext *context, const ConcludedFault *member)
{
    if (context->evidence->fails_at == STAGE_CONFIGURE)
        return STAGE_CONFIGURE;
    /* The function that a device link defines is called by a constructor, so at load time. */
    return member->fault.fails_at == STAGE_CALL &&
                   member->conclusion.cause == CAUSE_MISSING_DEVICE_LINK
               ? STAGE_LOAD
               : member->fault.fails_at;
}

static Reference reference_of(const ConcludedFault *member)
{
    const Fault *fault = &member->fault;
    const char *file = member->conclusion.file;
    return (Reference){fault->undef ? fault->undef->name : member->conclusion.symbol,
                       .file = file ? file : fault->file, .line = file ? 0 : fault->line};
}

static Diagnosis first_diagnosis(const RuleContext *context, const ConcludedFault *member)
{
    const Conclusion *conclusion = &member->conclusion;
    const Diagnostic *diagnostic = member->fault.diagnostic;
    const Reference place = reference_of(member);
    return (Diagnosis){
        {conclusion->severity, conclusion->cause,
         conclusion->is_from_text ? CERTAINTY_LIKELY : context->evidence->certainty,
         stage_of(context, member), component_of(member), place.file, .line = place.line,
         .is_from_compiler =
             diagnostic && (diagnostic->unit || is_compile_error((int)diagnostic->kind)),
         .root_cause = conclusion->root},
        .diagnostic = diagnostic,
        .provider = conclusion->provider,
        .library = conclusion->library,
        .is_tentative = conclusion->is_tentative};
}

static void add_reference(Arena *arena, Group *group, Reference reference)
{
    if (reference.name && *reference.name && map_add(arena, &group->names, reference.name))
        vec_push(arena, &group->diagnosis.finding.references, reference);
}

static void add_member(const RuleContext *context, Group *group, const ConcludedFault *member)
{
    Arena *arena = context->arena;
    Finding *finding = &group->diagnosis.finding;
    if (!group->members.len)
        group->diagnosis = first_diagnosis(context, member);
    vec_push(arena, &group->members, member);
    if (stage_of(context, member) < finding->fails_at)
        finding->fails_at = stage_of(context, member);
    if (member->fault.undef)
        vec_push(arena, &group->diagnosis.undefs, *member->fault.undef);
    add_reference(arena, group, reference_of(member));
    vec_each (consequence, &member->consequences) {
        finding->severity = SEVERITY_ERROR;
        add_reference(arena, group, *consequence);
    }
}

/*
 * The rules first ran with the pronoun "them", because the size of the group was not known. If the
 * group has only one or two symbols, runs the rules again to get "it" or "both".
 */
static Conclusion with_final_pronoun(const RuleContext *context, const Group *group,
                                     const ConcludedFault *member)
{
    const References *references = &group->diagnosis.finding.references;
    if (!references->len || references->len > 2 || member->consequences.len)
        return member->conclusion;
    Fault fault = member->fault;
    fault.them = references->len == 1 ? "it" : "both";
    if (references->len == 1)
        fault.names = parse_symbol_name(context->arena, references->at[0].name).qualified;
    return rules_conclude(context, &fault);
}

static void add_detail(Arena *arena, Group *group, const char *detail)
{
    Strings *details = &group->diagnosis.finding.details;
    if (detail && details->len < MAX_TEXTS && map_add(arena, &group->texts, detail))
        vec_push(arena, details, detail);
}

static void add_fix(Arena *arena, Group *group, Fix fix, const UnresolvedSymbol *undef)
{
    if ((fix.kind != FIX_MANUAL || fix.text) && group->fixes.len < MAX_TEXTS &&
        map_add(arena, &group->texts, fix_text(arena, &fix)))
        vec_push(arena, &group->fixes, (ProposedFix){fix, undef});
}

static void add_texts(const RuleContext *context, Group *group, const ConcludedFault *member)
{
    Arena *arena = context->arena;
    const UnresolvedSymbol *undef = member->fault.undef;
    Finding *finding = &group->diagnosis.finding;
    Conclusion conclusion = with_final_pronoun(context, group, member);
    if (!finding->why) {
        finding->message = conclusion.message;
        finding->why = conclusion.why;
    }
    add_detail(arena, group, conclusion.detail);
    vec_each (detail, &conclusion.more_details)
        add_detail(arena, group, *detail);
    conclusion.other_fix.is_alternative = true;
    conclusion.fix.is_alternative |= conclusion.configure_fix.text != NULL;
    add_fix(arena, group, conclusion.configure_fix, undef);
    add_fix(arena, group, conclusion.fix, undef);
    add_fix(arena, group, conclusion.other_fix, undef);
    const Toolkit *toolkit =
        local_toolkit_between(context->local, conclusion.cuda_from, conclusion.cuda_before);
    if (toolkit)
        add_fix(arena, group,
                (Fix){FIX_USE_TOOLKIT, true, .value = release_name(arena, toolkit->release),
                      .path = toolkit->root},
                undef);
}

static const char *headline(Arena *arena, const Diagnosis *diagnosis)
{
    const Finding *finding = &diagnosis->finding;
    const char *verb = finding->fails_at == STAGE_LOAD   ? "will not load"
                       : finding->fails_at == STAGE_CALL ? "will fail when called"
                                                         : "will not link";
    if (finding->message)
        return finding->component
                   ? str_format(arena, "component %s: %s", finding->component, finding->message)
                   : str_copy(arena, finding->message);
    if (finding->component)
        return str_format(arena, "component %s %s", finding->component, verb);
    if (diagnosis->undefs.len && diagnosis->undefs.at[0].target)
        return str_format(arena, "%s %s", diagnosis->undefs.at[0].target, verb);
    if (finding->references.len != 1)
        return str_format(arena, "%zu symbols are undefined", finding->references.len);
    const SymbolName name = parse_symbol_name(arena, finding->references.at[0].name);
    return str_format(arena, "%s is undefined",
                      str_starts(name.raw, "_ZT") ? name.readable : name.qualified);
}

static bool reads_the_same(Arena *arena, Fix a, Fix b)
{
    a.text = b.text = NULL;
    return str_eq(fix_text(arena, &a), fix_text(arena, &b));
}

/*
 * Lets the check adapt a fix to the build files. If the check changes the fix, the rule's own
 * sentence no longer fits and is dropped, so that a new one is generated.
 */
static Fix adapt_fix(const RuleContext *context, const ProposedFix *proposed)
{
    const Evidence *evidence = context->evidence;
    Fix fix = fix_copy(evidence->context->arena, &proposed->fix);
    if (!evidence->place_fix)
        return fix;
    const char *own_text = fix.text;
    evidence->place_fix(evidence->data, proposed->undef, &fix);
    if (fix.kind != FIX_MANUAL && fix.text == own_text &&
        !reads_the_same(context->arena, fix, proposed->fix))
        fix.text = NULL;
    return fix;
}

static void apply_overrides(Arena *arena, Finding *finding, const FindingOverrides *overrides)
{
    if (overrides->message)
        finding->message = overrides->message;
    finding->when = overrides->when;
    strings_append(arena, &finding->details, &overrides->details);
    fixes_add(arena, &finding->fixes, (Fix){.is_alternative = true, .text = overrides->hint});
    if (overrides->is_unproved)
        finding->certainty = CERTAINTY_LIKELY;
    if (overrides->may_be_harmless && finding->severity == SEVERITY_ERROR)
        finding->severity = SEVERITY_WARNING;
}

static const char *copy_or_null(Arena *arena, const char *text)
{
    return text ? str_copy(arena, text) : NULL;
}

static Diagnosis finish(const RuleContext *context, Group *group)
{
    const Evidence *evidence = context->evidence;
    Arena *arena = evidence->context->arena;
    vec_each (member, &group->members)
        add_texts(context, group, *member);
    Diagnosis diagnosis = group->diagnosis;
    Finding *finding = &diagnosis.finding;

    vec_move(arena, &diagnosis.undefs);
    vec_move(arena, &finding->references);
    vec_move(arena, &finding->details);
    vec_each (reference, &finding->references)
        reference->readable = demangle(arena, reference->name);
    vec_each (detail, &finding->details)
        *detail = str_copy(arena, *detail);
    diagnosis.library = copy_or_null(arena, diagnosis.library);
    finding->component = copy_or_null(arena, finding->component);
    finding->root_cause = copy_or_null(arena, finding->root_cause);
    finding->message = headline(arena, &diagnosis);
    finding->why = str_copy(arena, finding->why);
    for (int alternatives = 0; alternatives <= 1; alternatives++)
        vec_each (proposed, &group->fixes)
            if (proposed->fix.is_alternative == alternatives)
                fixes_add(arena, &finding->fixes, adapt_fix(context, proposed));
    if (finding->severity == SEVERITY_NOTE)
        finding->fails_at = STAGE_NONE;
    if (evidence->describe) {
        const FindingOverrides overrides = evidence->describe(evidence->data, &diagnosis);
        apply_overrides(arena, finding, &overrides);
    }
    return diagnosis;
}

Diagnoses group_faults(const RuleContext *context, const ConcludedFaults *list)
{
    Arena *arena = context->arena;
    Map groups = {0};
    vec_each (member, list)
        if (member->conclusion.why)
            add_member(context, map_obtain(arena, &groups, key_of(arena, member), Group), member);
    Diagnoses diagnoses = {0};
    vec_each (entry, &groups.entries)
        vec_push(context->evidence->context->arena, &diagnoses, finish(context, entry->value));
    return diagnoses;
}
