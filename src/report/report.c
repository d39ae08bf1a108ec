#include "report/report.h"

#include "base/escape.h"

static void release_json(void *value)
{
    json_decref(value);
}

Report *report_create(Arena *arena)
{
    Report *report = arena_new(arena, Report);
    report->arena = arena;
    report->extra = json_object();
    arena_defer(arena, release_json, report->extra);
    return report;
}

Finding *report_add(Report *report, const Finding *finding)
{
    Finding *added = arena_new(report->arena, Finding);
    *added = *finding;
    vec_push(report->arena, &report->findings, added);
    return added;
}

void report_unchecked(Report *report, const char *what, const char *why)
{
    /* WHY is copied, because it is often the text of an Error on the caller's stack. */
    vec_push(report->arena, &report->unchecked, (Unchecked){what, str_copy(report->arena, why)});
}

void report_take_findings(Report *whole, const Report *part)
{
    vec_each (fact, &part->facts)
        vec_push(whole->arena, &whole->facts, *fact);
    vec_each (finding, &part->findings)
        report_add(whole, *finding);
    vec_each (item, &part->unchecked)
        report_unchecked(whole, item->what, item->why);
}

static int compare_numbers(unsigned a, unsigned b)
{
    return (a > b) - (a < b);
}

static int by_place(const void *left, const void *right)
{
    const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
    const int keys[] = {
        compare_numbers(a->severity, b->severity), str_compare(a->file, b->file),
        compare_numbers(a->line, b->line),         compare_numbers(a->cause, b->cause),
        str_compare(a->message, b->message),       str_compare(a->why, b->why),
    };
    array_each (key, keys)
        if (*key)
            return *key;
    return 0;
}

void report_sort(Report *report)
{
    vec_sort(&report->findings, by_place);
}

size_t report_count(const Report *report, Severity severity)
{
    size_t count = 0;
    vec_each (finding, &report->findings)
        count += (*finding)->severity == severity;
    return count;
}

ExitStatus report_exit_status(const Report *report)
{
    if (report_count(report, SEVERITY_ERROR))
        return EXIT_FOUND_ERRORS;
    return report->unchecked.len ? EXIT_INCOMPLETE : EXIT_CLEAN;
}

json_t *report_json_text(const Report *report, const char *text)
{
    return text ? json_string(escape_for_json(report->arena, text)) : json_null();
}

json_t *report_json_texts(const Report *report, const Strings *texts)
{
    json_t *array = json_array();
    vec_each (text, texts)
        json_array_append_new(array, report_json_text(report, *text));
    return array;
}

const char *reference_name(const Reference *reference)
{
    return reference->readable ? reference->readable : reference->name;
}

const char *severity_name(Severity severity)
{
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
    return names[severity];
}
