/* Decides which definitions the linker puts in the output's dynamic symbol table. */
#pragma once

#include "resolve/linker/linker.h"

/* Adds a version script. One that we cannot parse, as with extern "C++", hides no symbols. */
void exports_add_version_script(Arena *arena, ExportRules *rules, const char *text);
/* Applies Libtool's -export-symbols. LIST has one name on each line. */
void exports_limit_to(Arena *arena, ExportRules *rules, const char *list);
/* Applies Libtool's -export-symbols-regex. An invalid PATTERN hides no symbols. */
void exports_set_regex(Arena *arena, ExportRules *rules, const char *pattern);

/* Returns whether NAME is made local. ARCHIVE is the archive that defines it, or NULL. */
bool exports_hide(const ExportRules *rules, const char *name, const char *archive);
