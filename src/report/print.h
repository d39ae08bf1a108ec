/* The forms of a report. Callers check the stream for errors afterwards. */
#pragma once

#include "report/report.h"

#include <stdio.h>

typedef struct {
    bool color;
    bool in_full; /* long lists are not cut short */
} TextStyle;

void report_print_text(const Report *report, TextStyle style, FILE *stream);
/* The first line of what that prints for FINDING. */
void finding_print_headline(Arena *arena, const Finding *finding, FILE *stream);
void report_print_json(const Report *report, FILE *stream);
void report_print_sarif(const Report *report, FILE *stream);
/* Only the advised configure flags, for `./configure $(cuda-probe predict --format=flags)`. */
void report_print_flags(const Report *report, FILE *stream, FILE *notes);

/* The diff goes to STREAM, and what it leaves unfixed to MESSAGES. */
void report_print_patch(const Report *report, FILE *stream, FILE *messages);
/* Prints and releases VALUE. */
void report_print_json_value(json_t *value, FILE *stream);
