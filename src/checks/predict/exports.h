/* Which names a shared library keeps to itself by order of its link line. */
#pragma once

#include "checks/predict/link_line.h"

#include <regex.h>

typedef struct {
    regex_t *regex;          /* -export-symbols-regex */
    Strings shown, withheld; /* patterns, from -export-symbols or a version script */
} ExportFilter;

/* A list that does not exist yet, or that cannot be understood, withholds nothing. */
ExportFilter export_filter_of(Arena *arena, const LinkLine *line);
void export_filter_add_script(Arena *arena, ExportFilter *filter, const char *version_script);

bool export_filter_passes(const ExportFilter *filter, const char *name);
