/* Prints a report as --format=patch. */
#include "base/escape.h"
#include "report/print.h"

void report_print_patch(const Report *report, FILE *stream, FILE *messages)
{
    Arena *arena = report->arena;
    fputs(report->patch ? report->patch : "", stream);
    Strings lines = {0};
    vec_each (each, &report->findings) {
        const Finding *finding = *each;
        if (finding->why_unpatched)
            vec_push(arena, &lines,
                     str_format(arena, "not in the patch: %s%s%s [%s]: %s",
                                finding->file ? finding->file : "", finding->file ? ": " : "",
                                finding->message, cause_name(finding->cause),
                                finding->why_unpatched));
    }
    vec_each (item, &report->unchecked)
        vec_push(arena, &lines, str_format(arena, "not checked: %s: %s", item->what, item->why));
    if (report->patch_fixes_all)
        vec_push(arena, &lines, "with this patch, predict finds no error");
    vec_each (line, &lines)
        fprintf(messages, "cuda-probe: %s\n", escape_for_terminal(arena, *line));
}
