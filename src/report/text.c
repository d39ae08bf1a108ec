/*
 * Prints a report as text. Each finding starts with a compiler-style `file:line: error:` line, and
 * the report ends with the command or flags to paste, if there are any.
 */
#include "base/escape.h"
#include "base/path.h"
#include "report/print.h"

enum { SHORT_LIST = 12, MAX_ALIGNED_NAME_WIDTH = 48 };

typedef struct {
    Arena *arena;
    TextStyle style;
    FILE *stream;
    bool has_printed;
    bool is_in_minor_findings; /* the current paragraph lists them */
} Printer;

#define BOLD "1"

static const char *escaped(const Printer *printer, const char *text)
{
    return escape_for_terminal(printer->arena, text);
}

static const char *colored(const Printer *printer, const char *color, const char *text)
{
    text = escaped(printer, text);
    return printer->style.color ? str_format(printer->arena, "\033[%sm%s\033[m", color, text)
                                : text;
}

static void begin_paragraph(Printer *printer)
{
    if (printer->has_printed)
        fputc('\n', printer->stream);
    printer->has_printed = true;
    printer->is_in_minor_findings = false;
}

static void print_row(const Printer *printer, const char *label, const char *text)
{
    if (text)
        fprintf(printer->stream, "  %-7s %s\n", label, escaped(printer, text));
}

static size_t shown_count(const Printer *printer, size_t count)
{
    return printer->style.in_full || count <= SHORT_LIST + 1 ? count : SHORT_LIST;
}

static void print_rest(const Printer *printer, size_t count)
{
    const size_t rest = count - shown_count(printer, count);
    if (rest)
        print_row(printer, "",
                  str_format(printer->arena, "and %zu more (--verbose lists all)", rest));
}

static const char *place(Arena *arena, const char *file, unsigned line)
{
    return line ? str_format(arena, "%s:%u", file, line) : file;
}

static const char *references_label(const Finding *finding)
{
    if (finding->references_label)
        return finding->references_label;
    if (finding->cause == CAUSE_DUPLICATE_SYMBOL)
        return "twice";
    return finding->fails_at != STAGE_NONE ? "needs" : "names";
}

static void print_references(const Printer *printer, const Finding *finding)
{
    Arena *arena = printer->arena;
    const Reference *references = finding->references.at;
    const size_t shown = shown_count(printer, finding->references.len);
    size_t width = 0;
    for (size_t i = 0; i < shown; i++) {
        const size_t length = strlen(reference_name(&references[i]));
        if (length > width && length <= MAX_ALIGNED_NAME_WIDTH)
            width = length;
    }
    for (size_t i = 0; i < shown; i++) {
        const Reference *reference = &references[i];
        const char *row = reference_name(reference);
        if (reference->file && (reference->line || str_compare(reference->file, finding->file)))
            row = str_format(arena, "%-*s  %s", (int)width, row,
                             place(arena, path_base(reference->file), reference->line));
        print_row(printer, i ? "" : references_label(finding), row);
    }
    print_rest(printer, finding->references.len);
}

static const char *when(Arena *arena, const Finding *finding)
{
    static const char *const stages[] = {[STAGE_CONFIGURE] = "at configure time",
                                         [STAGE_BUILD] = "at build time",
                                         [STAGE_LOAD] = "at load time",
                                         [STAGE_CALL] = "at the first call"};
    const char *stage = finding->severity == SEVERITY_NOTE ? NULL : stages[finding->fails_at];
    if (stage && finding->when)
        return str_format(arena, "%s, %s", stage, finding->when);
    return stage ? stage : finding->when;
}

static void print_headline(const Printer *printer, const Finding *finding)
{
    static const char *const colors[] = {
        [SEVERITY_ERROR] = "1;31", [SEVERITY_WARNING] = "1;35", [SEVERITY_NOTE] = "1;36"};
    const char *origin =
        finding->file ? place(printer->arena, finding->file, finding->line) : "cuda-probe";
    fprintf(printer->stream, "%s: %s: %s", colored(printer, BOLD, origin),
            colored(printer, colors[finding->severity], severity_name(finding->severity)),
            escaped(printer, finding->message));
    if (finding->severity != SEVERITY_NOTE)
        fprintf(printer->stream, "%s [%s]",
                finding->certainty == CERTAINTY_LIKELY ? " (likely)" : "",
                cause_name(finding->cause));
    fputc('\n', printer->stream);
}

void finding_print_headline(Arena *arena, const Finding *finding, FILE *stream)
{
    print_headline(&(Printer){arena, .stream = stream}, finding);
}

static void print_finding(Printer *printer, const Finding *finding)
{
    begin_paragraph(printer);
    print_headline(printer, finding);
    print_references(printer, finding);
    print_row(printer, "why", finding->why);
    for (size_t i = 0; i < shown_count(printer, finding->details.len); i++)
        print_row(printer, "", finding->details.at[i]);
    print_rest(printer, finding->details.len);
    print_row(printer, "when", when(printer->arena, finding));
    for (size_t i = 0; i < shown_count(printer, finding->affected.len); i++)
        print_row(printer, i ? "" : "also", finding->affected.at[i]);
    print_rest(printer, finding->affected.len);
    vec_each (fix, &finding->fixes)
        print_row(printer, "fix", fix_text(printer->arena, fix));
}

/* Consecutive minor findings share one paragraph. */
static void print_minor_finding(Printer *printer, const Finding *finding)
{
    if (!printer->is_in_minor_findings)
        begin_paragraph(printer);
    printer->is_in_minor_findings = true;
    Arena *arena = printer->arena;
    const size_t others = finding->other_files.len;
    Finding headline = *finding;
    headline.message = str_format(
        arena, "%s (%ssee --verbose)", finding->message,
        others ? str_format(arena, "also %s; ", str_count(arena, others, "other file")) : "");
    print_headline(printer, &headline);
    vec_each (fix, &finding->fixes)
        print_row(printer, "fix", fix_text(printer->arena, fix));
}

static void print_facts(Printer *printer, const Report *report)
{
    VEC(Fact) shown = {0};
    size_t width = 0;
    vec_each (fact, &report->facts) {
        if (fact->is_detail && !printer->style.in_full)
            continue;
        vec_push(printer->arena, &shown, *fact);
        width = strlen(fact->label) > width ? strlen(fact->label) : width;
    }
    if (shown.len)
        begin_paragraph(printer);
    vec_each (fact, &shown)
        fprintf(printer->stream, "%-*s  %s\n", (int)width, escaped(printer, fact->label),
                escaped(printer, fact->text));
}

static void print_unchecked(Printer *printer, const Report *report)
{
    if (report->unchecked.len)
        begin_paragraph(printer);
    for (size_t i = 0; i < shown_count(printer, report->unchecked.len); i++)
        fprintf(printer->stream, "%s: not checked: %s\n",
                colored(printer, BOLD, report->unchecked.at[i].what),
                escaped(printer, report->unchecked.at[i].why));
    print_rest(printer, report->unchecked.len);
}

static const char *summary(const Report *report)
{
    const size_t errors = report_count(report, SEVERITY_ERROR);
    if (errors)
        return str_count(report->arena, errors, "error");
    return report->unchecked.len ? "Incomplete: no error in what could be checked"
                                 : "No error found";
}

void report_print_text(const Report *report, TextStyle style, FILE *stream)
{
    Printer printer = {report->arena, style, .stream = stream};
    print_facts(&printer, report);
    vec_each (each, &report->findings) {
        const Finding *finding = *each;
        if (finding->is_in_baseline && !style.in_full)
            continue;
        if (finding->is_minor && finding->severity != SEVERITY_ERROR && !style.in_full)
            print_minor_finding(&printer, finding);
        else
            print_finding(&printer, finding);
    }
    print_unchecked(&printer, report);
    if (report->coverage) {
        begin_paragraph(&printer);
        fprintf(stream, "%s. %s\n", summary(report), escaped(&printer, report->coverage));
    }
    if (report->remedy_reasons.len) {
        begin_paragraph(&printer);
        fputs("Added to your line:\n", stream);
    }
    vec_each (reason, &report->remedy_reasons)
        fprintf(stream, "  %s\n      since %s\n", escaped(&printer, reason->label),
                escaped(&printer, reason->text));
    if (report->remedy) {
        begin_paragraph(&printer);
        fprintf(stream, "%s\n  %s\n", escaped(&printer, report->remedy_lead),
                colored(&printer, BOLD, report->remedy));
    }
}
