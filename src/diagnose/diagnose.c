/* Tries the rules on each unresolved symbol, most specific first, and gathers like verdicts into
 * findings.
 */
#include "diagnose/history.h"
#include "diagnose/rules.h"

#include "base/map.h"

static Rule *const rules[] = {
    rule_unbuilt_source, rule_device_link,       rule_other_mpi,
    rule_api_change,     rule_version_node,      rule_hidden,
    rule_library_order,  rule_other_cxx_library, rule_hidden_and_stripped,
    rule_at_hand,        rule_foreign_runtime,   rule_other_entry_point,
    rule_cxx_abi,        rule_signature,         rule_c_linkage,
    rule_fortran_name,   rule_other_scope,       rule_built_definition,
    rule_known_library,  rule_by_look,           rule_retired,
};

static void add_linked(Inquiry *inquiry, const char *name)
{
    const KnownLibrary *known = name ? library_named(name) : NULL;
    if (name)
        vec_push(inquiry->arena, &inquiry->linked, known ? known->name : name);
}

static Inquiry open_inquiry(const Evidence *evidence, const Needs *needs)
{
    Arena *arena = evidence->context->arena;
    Inquiry inquiry = {arena, evidence, evidence->in_scope.len > 0, .all_use_new_abi = true};
    vec_each (name, &evidence->linked)
        add_linked(&inquiry, *name);
    vec_each (binary, &evidence->in_scope) {
        add_linked(&inquiry, library_name_of_file(arena, (*binary)->path));
        if (!inquiry.mpi && mpi_flavour_of_library(*binary))
            inquiry.mpi = *binary;
    }
    vec_each (need, needs) {
        const KnownLibrary *known = need_library(need);
        const char *name = need->name.readable;
        if (known && !api_change(name) && !mpi_flavour_of_symbol(name))
            strings_add_once(arena, &inquiry.absent, known->name);
        inquiry.all_use_new_abi &= strstr(name, "cxx11") != NULL;
    }
    return inquiry;
}

static Verdict judge(const Inquiry *inquiry, const Need *need)
{
    array_each (rule, rules) {
        const Verdict verdict = (*rule)(inquiry, need);
        if (verdict.why)
            return verdict;
    }
    return NO_VERDICT;
}

static void add_text(Arena *arena, Strings *list, const char *text)
{
    enum { MOST_TEXTS = 64 }; /* nobody reads more, and the search for repeats is quadratic */
    if (text && list->len < MOST_TEXTS)
        strings_add_once(arena, list, text);
}

static Diagnosis open_diagnosis(const Evidence *evidence, const UnresolvedSymbol *first,
                                const Verdict *verdict)
{
    return (Diagnosis){.finding = {.severity = SEVERITY_ERROR,
                                   .cause = verdict->cause,
                                   .certainty = evidence->certainty,
                                   .fails_at = evidence->fails_at,
                                   .component = first->component,
                                   .file = first->file,
                                   .line = first->line,
                                   .why = verdict->why},
                       .provider = verdict->provider,
                       .library = verdict->library,
                       .is_tentative = verdict->is_tentative};
}

static const char *headline(Arena *arena, const Finding *finding)
{
    const char *verb = finding->fails_at == STAGE_LOAD   ? "will not load"
                       : finding->fails_at == STAGE_CALL ? "will fail when called"
                                                         : "will not link";
    if (finding->component)
        return str_format(arena, "component %s %s", finding->component, verb);
    if (finding->references.len > 1)
        return str_format(arena, "%zu symbols are undefined", finding->references.len);
    const Reference *only = finding->references.at;
    const Spelling name = spelling_of(arena, only->name);
    return str_format(arena, "%s is undefined",
                      str_starts(name.raw, "_ZT") ? name.readable : name.qualified);
}

static void close_diagnosis(Arena *arena, Finding *finding)
{
    const size_t count = finding->references.len;
    const char *them = count == 1 ? "it" : count == 2 ? "both" : "them";
    finding->message = headline(arena, finding);
    finding->why = str_replace(arena, finding->why, THEM, them);
    vec_each (fix, &finding->fixes)
        fix->text = str_replace(arena, fix->text, THEM, them);
}

Diagnoses diagnose(const Evidence *evidence, const UnresolvedSymbols *undefs)
{
    typedef struct {
        Diagnosis diagnosis;
        Map names;
    } Group;
    Arena *arena = evidence->context->arena;
    const Needs needs = needs_gather(evidence, undefs);
    const Inquiry inquiry = open_inquiry(evidence, &needs);
    Verdict *verdicts = arena_array(arena, Verdict, needs.len);
    for (size_t i = 0; i < needs.len; i++)
        verdicts[i] = judge(&inquiry, &needs.at[i]);
    judge_the_rest(&inquiry, &needs, verdicts);

    Map groups = {0};
    for (size_t i = 0; i < needs.len; i++) {
        const UnresolvedSymbol *undef = needs.at[i].undef;
        const Verdict *verdict = &verdicts[i];
        const char *key =
            str_format(arena, "%s\n%s", undef->component ? undef->component : "", verdict->why);
        Group *group = map_obtain(arena, &groups, key, Group);
        Diagnosis *diagnosis = &group->diagnosis;
        if (!diagnosis->undefs.len)
            *diagnosis = open_diagnosis(evidence, undef, verdict);
        Finding *finding = &diagnosis->finding;
        vec_push(arena, &diagnosis->undefs, *undef);
        if (map_add(arena, &group->names, undef->name))
            vec_push(
                arena, &finding->references,
                (Reference){undef->name, demangle(arena, undef->name), undef->file, undef->line});
        add_text(arena, &finding->details, verdict->detail);
        fixes_add_words(arena, &finding->fixes, verdict->fix);
        fixes_add_words(arena, &finding->fixes, verdict->other_fix);
    }
    Diagnoses diagnoses = {0};
    vec_each (entry, &groups.entries) {
        Group *group = entry->value;
        close_diagnosis(arena, &group->diagnosis.finding);
        vec_push(arena, &diagnoses, group->diagnosis);
    }
    return diagnoses;
}
