/* Which of an output's definitions get into its dynamic symbol table. */
#pragma once

#include "resolve/linker/linker.h"

/* Both are false if the text has more than plain patterns, such as a block of C++ names. */
bool exports_add_version_script(Arena *arena, ExportRules *rules, const char *text);
bool exports_add_dynamic_list(Arena *arena, ExportRules *rules, const char *text);
void exports_add_dynamic_symbol(Arena *arena, ExportRules *rules, const char *pattern);
/* Libtool's -export-symbols: LIST has one name a line. */
void exports_limit_to(Arena *arena, ExportRules *rules, const char *list);
/* Libtool's -export-symbols-regex. False if PATTERN is no extended regular expression. */
bool exports_set_regex(Arena *arena, ExportRules *rules, const char *pattern);

/* Whether a definition of NAME is made local. ARCHIVE is the path of the one it is from, or NULL.
 */
bool exports_hide(const ExportRules *rules, const char *name, const char *archive);
/* Whether a program exports SYMBOL even though no shared library of its link asks for it. */
bool exports_ask_for(const ExportRules *rules, const Symbol *symbol);
