/* Which of an output's definitions get into its dynamic symbol table. */
#pragma once

#include "resolve/linker/linker.h"

/* A text with more than plain patterns, such as a block of C++ names, hides nothing. */
void exports_add_version_script(Arena *arena, ExportRules *rules, const char *text);
/* Libtool's -export-symbols: LIST has one name a line. */
void exports_limit_to(Arena *arena, ExportRules *rules, const char *list);
/* Libtool's -export-symbols-regex. A PATTERN that is no extended regular expression hides nothing.
 */
void exports_set_regex(Arena *arena, ExportRules *rules, const char *pattern);

/* Whether a definition of NAME is made local. ARCHIVE is the path of the one it is from, or NULL.
 */
bool exports_hide(const ExportRules *rules, const char *name, const char *archive);
