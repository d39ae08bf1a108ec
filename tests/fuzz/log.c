/* Fuzzes all of `explain` with a log, and prints the text and JSON reports. */
#include "harness.h"

#include "checks/explain/explain.h"
#include "checks/explain/log_patterns.h"
#include "diagnose/messages/reader.h"
#include "report/print.h"

enum { PIECE_SIZE = 1 << 20 }; /* what explain reads at a time */

/* Pads a log that starts with a form feed, so that it straddles two pieces. */
static Bytes placed(Arena *arena, Bytes input)
{
    if (*input.data != '\f' || input.size > PIECE_SIZE)
        return input;
    const size_t filler = PIECE_SIZE - input.size / 2;
    const Bytes log = {arena_alloc(arena, filler + input.size, 1), filler + input.size};
    for (size_t i = 0; i < filler; i++)
        log.data[i] = i % 1000 ? '~' : '\n';
    memcpy(log.data + filler, input.data, input.size);
    return log;
}

/* Scans TEXT in place. explain's own buffers are large, and would hide a read past its end. */
static void scan_tightly(Arena *arena, const char *text)
{

    reader_scan(reader_create(arena, log_patterns()), text, 0, strlen(text), 0);
}

static void print(Report *report)
{
    FILE *nowhere = fopen("/dev/null", "we");
    report_sort(report);
    report_print_text(report, (TextStyle){0}, nowhere);
    report_print_json(report, nowhere);
    fclose(nowhere);
}

void fuzz(Arena *arena, Bytes input)
{
    if (!input.size)
        return;
    scan_tightly(arena, input_text(arena, input));
    Error error;
    const Context context = {.arena = arena, .jobs = 1}; /* no cleanup: nothing may be run */
    const Check check = {arena, &context, engine_open(&context, BACKEND_CPU, &error),
                         report_create(arena)};
    const Bytes log = placed(arena, input);
    stdin = fmemopen(log.data, log.size, "r");
    if (explain(&check, NULL, NULL, &error))
        print(check.report);
    fclose(stdin);
}
