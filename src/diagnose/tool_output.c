/* Runs the message reader over a tool's output, and picks the errors that stopped a compile. */
#include "diagnose/tool_output.h"

#include "diagnose/messages/compile_errors.h"
#include "diagnose/messages/known_failures.h"
#include "diagnose/messages/reader.h"

Diagnostics diagnostics_parse(Arena *arena, const char *text)
{
    Reader *reader = reader_create(arena, (PatternTable){0});
    if (strstr(text, "‘")) /* GCC's quotes in a UTF-8 locale */
        text = str_replace(arena, str_replace(arena, text, "‘", "'"), "’", "'");
    reader_scan(reader, text, 0, strlen(text), 0);
    return *reader_diagnostics(reader);
}

static bool stops_a_compile(const Diagnostic *diagnostic)
{
    const DiagnosticKind kind = diagnostic->kind;
    return is_compile_error((int)kind) || kind == DIAGNOSTIC_GPU_UNSUPPORTED ||
           kind == DIAGNOSTIC_HOST_COMPILER || kind == DIAGNOSTIC_BAD_FLAG ||
           kind == DIAGNOSTIC_BAD_HOST_FLAG || kind == DIAGNOSTIC_BAD_INPUT ||
           kind == DIAGNOSTIC_NO_PROGRAM || kind == DIAGNOSTIC_UNDEFINED_DEVICE ||
           (diagnostic->failure && diagnostic->failure->severity == SEVERITY_ERROR);
}

/*
 * FILE was read as one word, so a path with spaces lost its start. In a compiler's own output the
 * whole path starts a line, and is recovered from there.
 */
static const char *whole_file_name(Arena *arena, const char *output, const char *file)
{
    const Strings lines = str_split(arena, output, "\n");
    vec_each (line, &lines) {
        const char *name = str_slice(arena, *line, strcspn(*line, ":"));
        const char *word = strstr(name, str_format(arena, " %s", file));
        const char *end = word ? word + 1 + strlen(file) : NULL;
        if (end && (!*end || *end == '(') && *name != ' ' && !str_starts(name, "In "))
            return str_slice(arena, name, (size_t)(end - name));
    }
    return file;
}

Diagnostics diagnostics_of_compile(Arena *arena, const char *source, const char *output)
{
    const Diagnostics all = diagnostics_parse(arena, output);
    const Diagnostic first = first_compile_error(arena, source, output);
    Diagnostics causes = {0};
    vec_each (diagnostic, &all) {
        const bool is_in_source = diagnostic->failure && !diagnostic->failure->message;
        if (!diagnostic->file) {
            diagnostic->file = is_in_source ? first.file : source;
            diagnostic->line = is_in_source ? first.line : 0;
        }
        diagnostic->unit = source;
        if (stops_a_compile(diagnostic))
            vec_push(arena, &causes, *diagnostic);
    }
    if (!causes.len)
        vec_push(arena, &causes, first);
    vec_each (cause, &causes)
        if (cause->line)
            cause->file = whole_file_name(arena, output, cause->file);
    return causes;
}
