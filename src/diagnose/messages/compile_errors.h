/* A compiler's errors count only where a table knows the name or the header that they are about. */
#pragma once

#include "diagnose/messages/wording.h"

static inline bool is_compile_error(int kind)
{
    return kind == DIAGNOSTIC_UNDECLARED || kind == DIAGNOSTIC_ARGUMENTS ||
           kind == DIAGNOSTIC_NO_HEADER || kind == DIAGNOSTIC_SYSTEM_HEADER;
}

/* Whether the wording is that of an error in a source, for which compile_error_read() is due. */
bool wording_is_compile_error(const Wording *wording);

/* Reads the place that opens the line of the message, and says whether that is such an error. */
bool compile_error_read(const Wording *wording, const char *text, Fields *fields);
/* Gives it the subject of its kind, such as "TYPE.FIELD" for a member and its type. */
void compile_error_settle(Arena *arena, Diagnostic *diagnostic);

/* The product whose headers change from release to release, if NAME looks like one of its own. */
const char *product_by_look(const char *name);
