/*
 * Extra parsing for compile errors. Most compile errors are ordinary bugs, so a match counts only
 * if it is about a name or a header that the diagnosis can say something about.
 */
#pragma once

#include "diagnose/messages/pattern.h"

static inline bool is_compile_error(int kind)
{
    return kind == DIAGNOSTIC_UNDECLARED || kind == DIAGNOSTIC_ARGUMENTS ||
           kind == DIAGNOSTIC_NO_HEADER || kind == DIAGNOSTIC_SYSTEM_HEADER;
}

/* Returns whether the pattern is for an error in a source, and so needs compile_error_read(). */
bool pattern_is_compile_error(const MessagePattern *row);

/*
 * Reads the location at the start of the message's line into FIELDS, and completes the subject.
 * Returns false if the match should be ignored, as for a warning or an unknown name.
 */
bool compile_error_read(const MessagePattern *row, const char *text, PatternMatch *fields);
/* Rewrites the subject as DiagnosticKind specifies it, such as "TYPE.FIELD" for a member. */
void compile_error_normalize(Arena *arena, Diagnostic *diagnostic);

/* Returns the first error in a compiler's OUTPUT for SOURCE, as a DIAGNOSTIC_COMPILE_ERROR. */
Diagnostic first_compile_error(Arena *arena, const char *source, const char *output);

/*
 * Returns the library that NAME belongs to by its prefix, or NULL. It covers only libraries whose
 * headers change from version to version.
 */
const char *product_by_prefix(const char *name);
