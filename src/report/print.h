/* Prints a report in each of its formats. The caller checks the stream for errors afterwards. */
#pragma once

#include "report/report.h"

#include <stdio.h>

typedef struct {
    bool color;
    bool in_full; /* do not abbreviate long lists or hide baseline findings */
} TextStyle;

void report_print_text(const Report *report, TextStyle style, FILE *stream);
/* Prints only the first line of FINDING in the text format. */
void finding_print_headline(Arena *arena, const Finding *finding, FILE *stream);
void report_print_json(const Report *report, FILE *stream);
void report_print_sarif(const Report *report, FILE *stream);
/*
 * Prints only the recommended configure flags, for `./configure $(cuda-probe predict
 * --format=flags)`. If a flag contains white space, it prints an explanation to NOTES instead.
 */
void report_print_flags(const Report *report, FILE *stream, FILE *notes);

/* Prints the patch to STREAM, and a list of what it does not fix to MESSAGES. */
void report_print_patch(const Report *report, FILE *stream, FILE *messages);
/* Prints VALUE with indentation, and releases it. */
void report_print_json_value(json_t *value, FILE *stream);
