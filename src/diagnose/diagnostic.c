#include "diagnose/diagnostic.h"

#include "diagnose/messages/reader.h"

Diagnostics diagnostics_parse(Arena *arena, const char *text)
{
    Reader *reader = reader_create(arena, (Wordings){0});
    if (strstr(text, "‘")) /* GCC's quotes in a UTF-8 locale */
        text = str_replace(arena, str_replace(arena, text, "‘", "'"), "’", "'");
    reader_scan(reader, text, 0, strlen(text), 0);
    return *reader_diagnostics(reader);
}

const Diagnostic *diagnostics_find(const Diagnostics *diagnostics, DiagnosticKind kind)
{
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == kind)
            return diagnostic;
    return NULL;
}
