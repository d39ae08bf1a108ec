/* Prints a report as JSON, in the format that docs/report.schema.json describes. */
#include "report/print.h"

static json_t *line_json(unsigned line)
{
    return line ? json_integer(line) : json_null();
}

static json_t *fixes_json(const Report *report, const Fixes *fixes)
{
    json_t *array = json_array();
    vec_each (fix, fixes)
        json_array_append_new(array, report_json_text(report, fix_text(report->arena, fix)));
    return array;
}

static json_t *edits_json(const Report *report, const Fixes *fixes)
{
    json_t *array = json_array();
    const FixTarget *last = NULL;
    vec_each (fix, fixes) {
        const FixTarget *target = &fix->target;
        if (fix->is_alternative || !target->file ||
            (last && last->line == target->line && str_eq(last->file, target->file)))
            continue;
        json_array_append_new(array,
                              json_pack("{so so}", "file", report_json_text(report, target->file),
                                        "line", line_json(target->line)));
        last = target;
    }
    return array;
}

static json_t *references_json(const Report *report, const Finding *finding)
{
    json_t *array = json_array();
    const References *lists[] = {&finding->references, &finding->repeats};
    array_each (list, lists)
        vec_each (use, *list)
            if (use->file)
                json_array_append_new(array, json_pack("{so so so}", "symbol",
                                                       report_json_text(report, use->name), "file",
                                                       report_json_text(report, use->file), "line",
                                                       line_json(use->line)));
    return array;
}

static json_t *finding_json(const Report *report, const Finding *finding)
{
    static const char *const stages[] = {[STAGE_CONFIGURE] = "configure",
                                         [STAGE_BUILD] = "build",
                                         [STAGE_LOAD] = "load",
                                         [STAGE_CALL] = "call"};
    json_t *symbols = json_array();
    vec_each (reference, &finding->references)
        json_array_append_new(symbols, report_json_text(report, reference->name));
    const Stage stage = finding->severity == SEVERITY_NOTE ? STAGE_NONE : finding->fails_at;
    const struct {
        const char *name;
        json_t *value;
    } members[] = {
        {"id", json_string(finding->id)},
        {"severity", json_string(severity_name(finding->severity))},
        {"cause", json_string(cause_name(finding->cause))},
        {"certainty", json_string(finding->certainty == CERTAINTY_PROVED ? "proved" : "likely")},
        {"fails_at", report_json_text(report, stages[stage])},
        {"component", report_json_text(report, finding->component)},
        {"file", report_json_text(report, finding->file)},
        {"line", line_json(finding->line)},
        {"symbols", symbols},
        {"references", references_json(report, finding)},
        {"other_files", report_json_texts(report, &finding->other_files)},
        {"message", report_json_text(report, finding->message)},
        {"why", report_json_text(report, finding->why)},
        {"when", report_json_text(report, finding->when)},
        {"affected", report_json_texts(report, &finding->affected)},
        {"details", report_json_texts(report, &finding->details)},
        {"fixes", fixes_json(report, &finding->fixes)},
        {"edits", edits_json(report, &finding->fixes)},
        {"masked_by", report_json_text(report, finding->masked_by)},
        {"in_baseline", json_boolean(finding->is_in_baseline)},
    };
    json_t *object = json_object();
    array_each (member, members)
        json_object_set_new(object, member->name, member->value);
    return object;
}

void report_print_json(const Report *report, FILE *stream)
{
    json_t *findings = json_array(), *unchecked = json_array();
    vec_each (finding, &report->findings)
        json_array_append_new(findings, finding_json(report, *finding));
    vec_each (item, &report->unchecked)
        json_array_append_new(unchecked,
                              json_pack("{so so}", "what", report_json_text(report, item->what),
                                        "why", report_json_text(report, item->why)));
    json_t *root =
        json_pack("{si so so so so so}", "schema", REPORT_SCHEMA, "roots",
                  report_json_texts(report, &report->roots), "findings", findings,
                  "configure_flags", report_json_texts(report, &report->configure_flags),
                  "unchecked", unchecked, "coverage", report_json_text(report, report->coverage));
    if (json_object_update(root, report->extra) != 0)
        die("out of memory");
    report_print_json_value(root, stream);
}

void report_print_json_value(json_t *value, FILE *stream)
{
    if (!value)
        die("out of memory");
    json_dumpf(value, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(value);
}
