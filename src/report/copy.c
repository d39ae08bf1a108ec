/* Copies a report out of an arena that is about to be destroyed. */
#include "report/report.h"

static void copy_text(Arena *arena, const char **text)
{
    *text = *text ? str_copy(arena, *text) : NULL;
}

static void copy_strings(Arena *arena, Strings *list)
{
    vec_move(arena, list);
    vec_each (text, list)
        copy_text(arena, text);
}

static void copy_references(Arena *arena, References *references)
{
    vec_move(arena, references);
    vec_each (reference, references) {
        copy_text(arena, &reference->name);
        copy_text(arena, &reference->readable);
        copy_text(arena, &reference->file);
    }
}

static void copy_finding(Arena *arena, Finding *finding)
{
    const char **const texts[] = {
        &finding->component,  &finding->file,   &finding->message,
        &finding->why,        &finding->when,   &finding->references_label,
        &finding->root_cause, &finding->source, &finding->masked_by};
    array_each (text, texts)
        copy_text(arena, *text);
    copy_references(arena, &finding->references);
    copy_references(arena, &finding->repeats);
    copy_strings(arena, &finding->other_files);
    copy_strings(arena, &finding->details);
    copy_strings(arena, &finding->affected);
    vec_move(arena, &finding->fixes);
    vec_each (fix, &finding->fixes)
        *fix = fix_copy(arena, fix);
}

Report *report_copy(Arena *arena, const Report *report)
{
    Report *copy = report_create(arena);
    vec_each (finding, &report->findings)
        copy_finding(arena, report_add(copy, *finding));
    vec_each (item, &report->unchecked)
        report_unchecked(copy, str_copy(arena, item->what), str_copy(arena, item->why));
    copy->coverage = report->coverage;
    copy_text(arena, &copy->coverage);
    copy->configure_flags = report->configure_flags;
    copy_strings(arena, &copy->configure_flags);
    copy->passed = report->passed;
    copy_strings(arena, &copy->passed);
    json_object_update(copy->extra, report->extra);
    return copy;
}
