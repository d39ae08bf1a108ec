/* Prints a report as SARIF 2.1.0, for code-scanning services. Each cause is one SARIF rule. */
#include "base/path.h"
#include "config.h"
#include "report/print.h"

#include <ctype.h>

enum { MAX_LOCATIONS = 1000 }; /* GitHub refuses a result with more */

/* Code-scanning services expect paths that are relative to the top of the Git checkout. */
typedef struct {
    const Report *report;
    const char *current_dir; /* without symlinks */
    const char *top;         /* the nearest ancestor that contains .git, or else `current_dir` */
} Checkout;

static Checkout checkout_of(const Report *report)
{
    Arena *arena = report->arena;
    const char *current_dir = path_real(arena, ".");
    current_dir = current_dir ? current_dir : "/";
    for (const char *dir = current_dir; !str_eq(dir, "/"); dir = path_dir(arena, dir))
        if (path_modified(path_join(arena, dir, ".git")) >= 0)
            return (Checkout){report, current_dir, dir};
    return (Checkout){report, current_dir, current_dir};
}

/* Returns PATH if it exists, or else the archive or package that contains it, or else NULL. */
static const char *existing_part(Arena *arena, const char *path)
{
    if (path_modified(path) >= 0)
        return path;
    path = path_without_member(arena, path);
    while (!str_eq(path, "/") && path_modified(path) < 0)
        path = path_dir(arena, path);
    return path_is_file(path) ? path : NULL;
}

static const char *find_under(const Checkout *checkout, const Strings *dirs, const char *file)
{
    Arena *arena = checkout->report->arena;
    vec_each (name, dirs) {
        const char *dir = path_from(arena, checkout->current_dir, *name);
        const char *path =
            path_is_dir(dir) ? existing_part(arena, path_from(arena, dir, file)) : NULL;
        if (path)
            return path;
    }
    return NULL;
}

/*
 * Returns FILE relative to the checkout, or absolute if it is outside. A member of a package or an
 * archive is replaced by that file. A name that does not exist here, such as one from another
 * machine's log, is only normalized.
 */
static const char *checkout_path(const Checkout *checkout, const char *file)
{
    const Report *report = checkout->report;
    Arena *arena = report->arena;
    const Strings here = strings_of(arena, ".");
    const Strings *const starts[] = {&report->file_dirs, &here, &report->roots};
    array_each (dirs, starts) {
        const char *path = find_under(checkout, *dirs, file);
        if (!path)
            continue;
        const char *real = path_real(arena, path);
        const char *inside = path_within(path, checkout->top);
        inside = inside || !real ? inside : path_within(real, checkout->top);
        return inside ? inside : path;
    }
    return path_normalize(arena, file);
}

static const char *uri_of(Arena *arena, const char *path)
{
    Buffer uri = {0};
    if (*path == '/')
        buffer_add_text(arena, &uri, "file://");
    for (const char *at = path; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        if ((isascii(byte) && isalnum(byte)) || strchr("/-._~", byte))
            buffer_add(arena, &uri, at, 1);
        else
            buffer_add_text(arena, &uri, str_format(arena, "%%%02X", byte));
    }
    return buffer_text(arena, &uri);
}

static json_t *location_json(const Checkout *checkout, const char *file, unsigned line)
{
    return json_pack("{s{s{ss} s{sI}}}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(checkout->report->arena, checkout_path(checkout, file)), "region",
                     "startLine", (json_int_t)(line ? line : 1));
}

/* SARIF needs a location. Without a file, use the target of a fix, or else the first operand. */
static json_t *first_location(const Checkout *checkout, const Finding *finding)
{
    const Strings *roots = &checkout->report->roots;
    if (finding->file)
        return location_json(checkout, finding->source ? finding->source : finding->file,
                             finding->line);
    vec_each (fix, &finding->fixes)
        if (fix->target.file)
            return location_json(checkout, fix->target.file, fix->target.line);
    return location_json(checkout, roots->len && !str_eq(roots->at[0], "-") ? roots->at[0] : ".",
                         0);
}

/* Escapes braces and brackets, which SARIF reads as arguments and links (3.11.5 and 3.11.6). */
static json_t *message_json(const Report *report, const char *text)
{
    Buffer plain = {0};
    for (; *text; text++) {
        if (strchr("{}[]", *text))
            buffer_add(report->arena, &plain, strchr("{}", *text) ? text : "\\", 1);
        buffer_add(report->arena, &plain, text, 1);
    }
    return json_pack("{so}", "text", report_json_text(report, buffer_text(report->arena, &plain)));
}

static const char *description(Arena *arena, const Finding *finding)
{
    Strings lines = strings_of(arena, finding->message), names = {0};
    vec_each (reference, &finding->references)
        vec_push(arena, &names, reference_name(reference));
    if (names.len)
        vec_push(arena, &lines,
                 str_format(arena, "Symbols: %s", strings_join(arena, &names, ", ")));
    if (finding->why)
        vec_push(arena, &lines, str_format(arena, "Why: %s", finding->why));
    strings_append(arena, &lines, &finding->details);
    vec_each (fix, &finding->fixes)
        vec_push(arena, &lines, str_format(arena, "Fix: %s", fix_text(arena, fix)));
    return strings_join(arena, &lines, "\n");
}

/* `suppressions` is always present, since SARIF requires it on all results or none (3.27.23). */
static json_t *result_json(const Checkout *checkout, const Finding *finding)
{
    const Report *report = checkout->report;
    json_t *locations = json_pack("[o]", first_location(checkout, finding));
    vec_each (file, &finding->other_files)
        if (json_array_size(locations) < MAX_LOCATIONS)
            json_array_append_new(locations, location_json(checkout, *file, 0));
    return json_pack(
        "{ss ss so so s{ss} so}", "ruleId", cause_name(finding->cause), "level",
        severity_name(finding->severity), "message",
        message_json(report, description(report->arena, finding)), "locations", locations,
        "partialFingerprints", "cudaProbeId/v1", finding->id, "suppressions",
        finding->is_in_baseline ? json_pack("[{ss}]", "kind", "external") : json_array());
}

static json_t *rule_json(Cause cause)
{
    const char *summary = cause_summary(cause);
    return json_pack("{ss s{ss} s{ss} s{ss}}", "id", cause_name(cause), "shortDescription", "text",
                     summary, "fullDescription", "text", summary, "help", "text",
                     "The message of each result gives its reason and its fix.");
}

static json_t *rules_json(const Report *report)
{
    bool is_listed[CAUSE_COUNT] = {0};
    json_t *rules = json_array();
    vec_each (finding, &report->findings) {
        const Cause cause = (*finding)->cause;
        if (!is_listed[cause])
            json_array_append_new(rules, rule_json(cause));
        is_listed[cause] = true;
    }
    return rules;
}

/* Marks a run with unchecked items as unsuccessful, so that it is not mistaken for a clean run. */
static json_t *invocation_json(const Report *report)
{
    json_t *notifications = json_array();
    vec_each (item, &report->unchecked) {
        const char *text = str_format(report->arena, "%s: not checked: %s", item->what, item->why);
        json_array_append_new(notifications, json_pack("{ss so}", "level", "error", "message",
                                                       message_json(report, text)));
    }
    return json_pack("{sb so}", "executionSuccessful", !report->unchecked.len,
                     "toolExecutionNotifications", notifications);
}

void report_print_sarif(const Report *report, FILE *stream)
{
    const Checkout checkout = checkout_of(report);
    json_t *results = json_array();
    vec_each (finding, &report->findings)
        json_array_append_new(results, result_json(&checkout, *finding));
    json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", PACKAGE_NAME, "version",
                             PACKAGE_VERSION, "rules", rules_json(report));
    report_print_json_value(json_pack("{ss ss s[{so s[o] so}]}", "$schema",
                                      "https://json.schemastore.org/sarif-2.1.0.json", "version",
                                      "2.1.0", "runs", "tool", tool, "invocations",
                                      invocation_json(report), "results", results),
                            stream);
}
