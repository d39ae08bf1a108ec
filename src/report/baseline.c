/*
 * Findings are split into faults for the comparison. A fault is one file together with one symbol,
 * or with one cause and subject. Comparing ids would be too strict, because a finding's id changes
 * when it loses a symbol or is merged differently, although nothing new is wrong.
 */
#include "report/baseline.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "report/identity.h"

typedef struct {
    const char *file; /* as the report shows it */
    const char *name; /* a symbol, or a cause followed by a subject */
    const char *title;
} BaselineEntry;

typedef VEC(BaselineEntry) BaselineEntries;

struct Baseline {
    Arena *arena;
    const char *path;
    Map roots;
    bool has_roots;        /* false for a report of version 0.1.0 */
    bool has_masked_notes; /* false for a report of a version before 0.3.0 */
    /* The accepted faults, as sets of key_of(): by the path as shown, and relative to its root. */
    Map by_path, by_identity;
};

static BaselineEntries faults_of(Arena *arena, const Finding *finding, const char *cause)
{
    BaselineEntries faults = {0};
    const char *own = finding->file ? finding->file : "";
    const References *lists[] = {&finding->references, &finding->repeats};
    array_each (list, lists)
        vec_each (use, *list)
            vec_push(arena, &faults,
                     (BaselineEntry){use->file ? use->file : own, use->name, use->name});
    if (faults.len)
        return faults;
    Strings files = strings_of(arena, own);
    strings_append(arena, &files, &finding->other_files);
    const Strings subjects = identity_subjects(arena, finding);
    vec_each (file, &files)
        vec_each (subject, &subjects)
            vec_push(arena, &faults,
                     (BaselineEntry){*file, str_format(arena, "%s %s", cause, *subject),
                                     **subject ? *subject : cause});
    return faults;
}

static const char *key_of(Arena *arena, const char *name, const char *file)
{
    return str_format(arena, "%s\n%s", name, file);
}

/* If the report has no roots, any directory of the path may have been one, so each is accepted. */
static void accept_fault(Baseline *baseline, const BaselineEntry *fault)
{
    Arena *arena = baseline->arena;
    map_add(arena, &baseline->by_path,
            key_of(arena, fault->name, path_normalize(arena, fault->file)));
    if (baseline->has_roots) {
        const char *within = identity_file(arena, &baseline->roots, fault->file);
        map_add(arena, &baseline->by_identity, key_of(arena, fault->name, within));
        return;
    }
    const char *whole = identity_file(
        arena, &(Map){0}, str_format(arena, "top/%s", fault->file + strspn(fault->file, "./")));
    for (const char *slash = whole; (slash = strchr(slash + 1, '/'));)
        map_add(arena, &baseline->by_identity, key_of(arena, fault->name, slash + 1));
}

static const char *member_text(Arena *arena, const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? str_copy(arena, text) : NULL;
}

static Strings member_texts(Arena *arena, const json_t *object, const char *name)
{
    Strings texts = {0};
    const json_t *array = json_object_get(object, name);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            vec_push(arena, &texts, str_copy(arena, json_string_value(json_array_get(array, i))));
    return texts;
}

/* Version 0.1.0 listed a finding's other files only in `details`, without their symbols. */
static void read_files_in_prose(Arena *arena, const json_t *object, Finding *finding)
{
    const Strings details = member_texts(arena, object, "details");
    vec_each (detail, &details)
        if (str_starts(*detail, "the same holds for "))
            vec_push(arena, &finding->other_files, str_after(*detail, "the same holds for "));
    Strings files = strings_of(arena, finding->file);
    strings_append(arena, &files, &finding->other_files);
    const Strings symbols = member_texts(arena, object, "symbols");
    vec_each (file, &files)
        vec_each (symbol, &symbols)
            vec_push(arena, &finding->repeats, (Reference){.name = *symbol, .file = *file});
}

static Finding read_finding(Arena *arena, const json_t *object)
{
    Finding finding = {.file = member_text(arena, object, "file"),
                       .message = member_text(arena, object, "message"),
                       .why = member_text(arena, object, "why"),
                       .other_files = member_texts(arena, object, "other_files")};
    Map placed = {0};
    const json_t *references = json_object_get(object, "references");
    for (size_t i = 0; i < json_array_size(references); i++) {
        const json_t *use = json_array_get(references, i);
        const char *symbol = member_text(arena, use, "symbol");
        if (!symbol)
            continue;
        map_add(arena, &placed, symbol);
        vec_push(arena, &finding.references,
                 (Reference){.name = symbol, .file = member_text(arena, use, "file")});
    }
    const Strings symbols = member_texts(arena, object, "symbols");
    vec_each (symbol, &symbols)
        if (!map_has(&placed, *symbol))
            vec_push(arena, &finding.references, (Reference){.name = *symbol});
    if (!json_object_get(object, "other_files"))
        read_files_in_prose(arena, object, &finding);
    return finding;
}

static bool accept_finding(Baseline *baseline, const json_t *object)
{
    Arena *arena = baseline->arena;
    const char *severity = member_text(arena, object, "severity");
    const char *cause = member_text(arena, object, "cause");
    if (!severity || !cause)
        return false;
    /* Plain notes are not accepted, so that a note that has become an error is reported. */
    const json_t *masked_by = json_object_get(object, "masked_by");
    baseline->has_masked_notes |= masked_by != NULL;
    if (str_eq(severity, "note") && !json_is_true(json_object_get(object, "in_baseline")) &&
        !json_is_string(masked_by))
        return true;
    const Finding finding = read_finding(arena, object);
    const BaselineEntries faults = faults_of(arena, &finding, cause);
    vec_each (fault, &faults)
        accept_fault(baseline, fault);
    return true;
}

static bool accept_report(Baseline *baseline, const json_t *report, Error *error)
{
    const json_t *schema = json_object_get(report, "schema");
    const json_t *findings = json_object_get(report, "findings");
    if (!json_is_integer(schema) || !json_is_array(findings))
        return fail(error, "is not a report that --format=json wrote");
    if (json_integer_value(schema) != REPORT_SCHEMA)
        return fail(error, "has schema %" JSON_INTEGER_FORMAT ", and this release reads schema %d",
                    json_integer_value(schema), REPORT_SCHEMA);
    baseline->has_roots = json_object_get(report, "roots") != NULL;
    const Strings roots = member_texts(baseline->arena, report, "roots");
    baseline->roots = identity_roots(baseline->arena, &roots);
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!accept_finding(baseline, json_array_get(findings, i)))
            return fail(error, "finding %zu has no severity or no cause", i + 1);
    return true;
}

static bool parse(Baseline *baseline, const char *text, Error *error)
{
    json_error_t syntax;
    json_t *report = json_loads(text, 0, &syntax);
    if (!report)
        return fail(error, "is not a report that --format=json wrote: line %d: %s", syntax.line,
                    syntax.text);
    const bool is_read = accept_report(baseline, report, error);
    json_decref(report);
    return is_read;
}

Baseline *baseline_read(Arena *arena, const char *path, Error *error)
{
    Baseline *baseline = arena_new(arena, Baseline);
    *baseline = (Baseline){.arena = arena, .path = path};
    Error reason;
    const char *text = file_read_text(arena, path, &reason);
    if (text && parse(baseline, text, &reason))
        return baseline;
    error_set(error, "%s: %s", path, reason.text);
    return NULL;
}

static bool is_accepted(const Baseline *baseline, Arena *arena, const Map *roots,
                        const BaselineEntry *fault)
{
    /* The baseline's strings were escaped when it was written. */
    const char *file = escape_for_json(arena, fault->file);
    const char *name = escape_for_json(arena, fault->name);
    return map_has(&baseline->by_path, key_of(arena, name, path_normalize(arena, file))) ||
           map_has(&baseline->by_identity, key_of(arena, name, identity_file(arena, roots, file)));
}

static void apply_to_finding(const Baseline *baseline, Arena *arena, const Map *roots,
                             Finding *finding)
{
    const BaselineEntries faults = faults_of(arena, finding, cause_name(finding->cause));
    Strings new_faults = {0};
    vec_each (fault, &faults)
        if (!is_accepted(baseline, arena, roots, fault))
            vec_push(
                arena, &new_faults,
                str_format(arena, "not in the baseline: %s, for %s", fault->title, fault->file));
    if (!new_faults.len) {
        finding->severity = SEVERITY_NOTE;
        finding->is_in_baseline = true;
    } else if (new_faults.len < faults.len) {
        strings_append(arena, &new_faults, &finding->details);
        finding->details = new_faults;
    }
}

/*
 * Reports a masked finding in full, since the baseline accepts the missing library that masked it.
 * The finding must then be in the baseline itself. An old baseline could not record masked
 * findings, so against it a likely one is only a warning.
 */
static void unmask(const Baseline *baseline, Arena *arena, const Map *roots, Finding *finding)
{
    const bool may_be_old = !baseline->has_masked_notes && finding->certainty == CERTAINTY_LIKELY;
    finding->severity = may_be_old ? SEVERITY_WARNING : SEVERITY_ERROR;
    apply_to_finding(baseline, arena, roots, finding);
}

void baseline_apply(const Baseline *baseline, Report *report)
{
    const Map roots = identity_roots(report->arena, &report->roots);
    size_t accepted = 0;
    Arena *arena = report->arena;
    Map libraries = {0}; /* the subjects of accepted findings */
    vec_each (finding, &report->findings) {
        if ((*finding)->severity != SEVERITY_NOTE)
            apply_to_finding(baseline, arena, &roots, *finding);
        const Strings subjects =
            (*finding)->is_in_baseline ? identity_subjects(arena, *finding) : (Strings){0};
        vec_each (subject, &subjects)
            map_add(arena, &libraries, *subject);
    }
    vec_each (finding, &report->findings) {
        const char *library = (*finding)->masked_by;
        if (library && map_has(&libraries, identity_file(arena, &(Map){0}, path_base(library))))
            unmask(baseline, arena, &roots, *finding);
        accepted += (*finding)->is_in_baseline;
    }
    report->coverage = str_format(report->arena, "%s Accepted %s from %s.",
                                  report->coverage ? report->coverage : "",
                                  str_count(report->arena, accepted, "finding"), baseline->path);
    if (!report_count(report, SEVERITY_ERROR)) {
        report->configure_flags.len = 0;
        report->remedy = NULL;
    }
}
