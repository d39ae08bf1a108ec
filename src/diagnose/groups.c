#include "diagnose/groups.h"

enum { MOST_TEXTS = 64 }; /* nobody reads more details or fixes */

static void propose(Arena *arena, Group *group, Fix fix, const UnresolvedSymbol *undef)
{
    if ((fix.kind != FIX_IN_WORDS || fix.text) && group->fixes.len < MOST_TEXTS &&
        map_add(arena, &group->texts, fix_text(arena, &fix)))
        vec_push(arena, &group->fixes, (ProposedFix){fix, undef});
}

static Diagnosis first_diagnosis(const Evidence *evidence, const Conclusion *conclusion,
                                 const Finding *setting)
{
    Diagnosis diagnosis = {*setting, .provider = conclusion->provider,
                           .library = conclusion->library,
                           .is_tentative = conclusion->is_tentative};
    Finding *finding = &diagnosis.finding;
    finding->severity = conclusion->severity;
    finding->cause = conclusion->cause;
    finding->certainty = conclusion->is_from_text ? CERTAINTY_LIKELY : evidence->certainty;
    finding->message = conclusion->message;
    finding->why = conclusion->why;
    return diagnosis;
}

Group *group_join(const Premises *premises, Map *groups, const char *key,
                  const Conclusion *conclusion, const Finding *setting,
                  const UnresolvedSymbol *undef)
{
    Arena *arena = premises->arena;
    Group *group = map_obtain(arena, groups, key, Group);
    Finding *finding = &group->diagnosis.finding;
    if (!finding->why)
        group->diagnosis = first_diagnosis(premises->evidence, conclusion, setting);
    if (setting->fails_at < finding->fails_at)
        finding->fails_at = setting->fails_at;
    if (undef)
        vec_push(arena, &group->diagnosis.undefs, *undef);
    if (conclusion->detail) {
        const Strings lines = str_split(arena, conclusion->detail, NEXT_DETAIL);
        vec_each (line, &lines)
            if (finding->details.len < MOST_TEXTS && map_add(arena, &group->texts, *line))
                vec_push(arena, &finding->details, *line);
    }
    Fix alternative = conclusion->other_fix;
    alternative.is_alternative = true;
    propose(arena, group, conclusion->fix, undef);
    propose(arena, group, alternative, undef);
    const Toolkit *toolkit = local_toolkit_for(premises->local, conclusion);
    if (toolkit)
        propose(arena, group,
                (Fix){FIX_USE_TOOLKIT, true, .value = release_name(arena, toolkit->release),
                      .path = toolkit->root},
                undef);
    return group;
}

void group_add_reference(Arena *arena, Group *group, Reference reference)
{
    if (reference.name && *reference.name && map_add(arena, &group->names, reference.name))
        vec_push(arena, &group->diagnosis.finding.references, reference);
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
    if (diagnosis->undefs.at[0].target)
        return str_format(arena, "%s %s", diagnosis->undefs.at[0].target, verb);
    if (finding->references.len != 1)
        return str_format(arena, "%zu symbols are undefined", finding->references.len);
    const Spelling name = spelling_of(arena, finding->references.at[0].name);
    return str_format(arena, "%s is undefined",
                      str_starts(name.raw, "_ZT") ? name.readable : name.qualified);
}

static const char *with_names(Arena *arena, const char *text, const Finding *finding)
{
    const size_t count = finding->references.len;
    if (strstr(text, NAMES))
        text = str_replace(arena, text, NAMES,
                           count == 1 ? spelling_of(arena, finding->references.at[0].name).qualified
                                      : "them");
    return str_replace(arena, text, THEM, count <= 1 ? "it" : count == 2 ? "both" : "them");
}

static bool reads_the_same(Arena *arena, Fix a, Fix b)
{
    a.text = b.text = NULL;
    return str_eq(fix_text(arena, &a), fix_text(arena, &b));
}

/* A rule's own sentence is for when nothing is known of the build. */
static Fix placed(const Premises *premises, const ProposedFix *proposed, const Finding *finding)
{
    const Evidence *evidence = premises->evidence;
    Arena *arena = evidence->context->arena;
    Fix fix = proposed->fix;
    if (fix.text)
        fix.text = with_names(premises->arena, fix.text, finding);
    fix = fix_copy(arena, &fix);
    if (!evidence->place_fix)
        return fix;
    const char *own_text = fix.text;
    evidence->place_fix(evidence->data, proposed->undef, &fix);
    if (fix.kind != FIX_IN_WORDS && fix.text == own_text &&
        !reads_the_same(premises->arena, fix, proposed->fix))
        fix.text = NULL;
    return fix;
}

static void add_circumstances(Arena *arena, Finding *finding, const Circumstances *circumstances)
{
    if (circumstances->message)
        finding->message = circumstances->message;
    finding->when = circumstances->when;
    strings_append(arena, &finding->details, &circumstances->details);
    fixes_add(arena, &finding->fixes, (Fix){.is_alternative = true, .text = circumstances->hint});
    if (circumstances->is_unproved)
        finding->certainty = CERTAINTY_LIKELY;
    if (circumstances->may_be_harmless && finding->severity == SEVERITY_ERROR)
        finding->severity = SEVERITY_WARNING;
}

static const char *kept(Arena *arena, const char *text)
{
    return text ? str_copy(arena, text) : NULL;
}

static Diagnosis finish(const Premises *premises, const Group *group)
{
    const Evidence *evidence = premises->evidence;
    Arena *arena = evidence->context->arena;
    Diagnosis diagnosis = group->diagnosis;
    Finding *finding = &diagnosis.finding;

    vec_move(arena, &diagnosis.undefs);
    vec_move(arena, &finding->references);
    vec_move(arena, &finding->details);
    vec_each (reference, &finding->references)
        reference->readable = demangle(arena, reference->name);
    vec_each (detail, &finding->details)
        *detail = str_copy(arena, *detail);
    diagnosis.library = kept(arena, diagnosis.library);
    finding->component = kept(arena, finding->component);
    finding->message = headline(arena, &diagnosis);
    finding->why = str_copy(arena, with_names(premises->arena, finding->why, finding));
    for (int alternatives = 0; alternatives <= 1; alternatives++)
        vec_each (proposed, &group->fixes)
            if (proposed->fix.is_alternative == alternatives)
                fixes_add(arena, &finding->fixes, placed(premises, proposed, finding));
    if (finding->severity == SEVERITY_NOTE)
        finding->fails_at = STAGE_NONE;
    if (evidence->describe) {
        const Circumstances circumstances = evidence->describe(evidence->data, &diagnosis);
        add_circumstances(arena, finding, &circumstances);
    }
    return diagnosis;
}

Diagnoses groups_finish(const Premises *premises, const Map *groups)
{
    const size_t count = groups->entries.len;
    Diagnosis *all = arena_array(premises->evidence->context->arena, Diagnosis, count);
    for (size_t i = 0; i < count; i++)
        all[i] = finish(premises, groups->entries.at[i].value);
    return (Diagnoses){.at = all, .len = count};
}
