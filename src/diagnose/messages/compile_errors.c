/* Parses the locations and names in the errors of GCC, Clang, gfortran, nvcc and MSVC. */
#include "diagnose/messages/compile_errors.h"

#include "base/path.h"
#include "command/file_type.h"
#include "diagnose/headers.h"
#include "diagnose/history.h"
#include "diagnose/messages/known_failures.h"
#include "diagnose/symbol_name.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_LEAD_LENGTH = 1000, MAX_NAME_LENGTH = 256, LINES_OF_AN_ERROR = 2 };

const char *product_by_prefix(const char *name)
{
    static const char *const products[][2] = {
        {"UCX", "uc[mpst]_* UC[MPST]_*"},
        {"UCC", "ucc_* UCC_*"},
        {"hwloc", "hwloc_* HWLOC_*"},
        {"PMIx", "pmix_* PMIX_* PMIx_*"},
        {"libfabric", "fi_* FI_*"},
        {"GDRCopy", "gdr_* GDR_*"},
        {"rdma-core", "ibv_* IBV_* mlx5dv_* MLX5DV_* efadv_* EFADV_*"},
    };
    array_each (product, products)
        if (name_matches(name, (*product)[1]))
            return (*product)[0];
    return NULL;
}

bool pattern_is_compile_error(const MessagePattern *row)
{
    return is_compile_error(row->kind) || (row->failure && !row->failure->message);
}

/* Returns the type's name in "const struct cudaDeviceProp", or "thrust" in "thrust::THRUST_NS". */
static Span bare_type(Span type)
{
    const char *blank = memrchr(type.start, ' ', span_length(type));
    const char *start = blank ? blank + 1 : type.start, *end = start;
    while (end < type.end && is_name_char(*end))
        end++;
    return (Span){start, end};
}

static bool is_known_name(const PatternMatch *fields)
{
    const Span member = fields->subject,
               type = fields->other.start ? bare_type(fields->other) : member;
    char name[MAX_NAME_LENGTH];
    snprintf(name, sizeof name, "%.*s.%.*s", (int)span_length(type), type.start,
             (int)span_length(member), member.start);
    if (!fields->other.start)
        snprintf(name, sizeof name, "%.*s", (int)span_length(member), member.start);
    char *scope = strstr(name, "::");
    if (scope) { /* "std::vector" */
        *scope = '.';
        memmove(scope + 1, scope + 2, strlen(scope + 2) + 1);
    }
    const ApiHistory *history = api_history(name);
    if (standard_header_of(name, false) || architecture_of_intrinsic(name))
        return fields->place.line;
    if (!history)
        return product_by_prefix(name) != NULL;
    return (api_was_added(history) || api_was_removed(history)) && !str_starts(name, "nvtx");
}

/*
 * Returns the function with changed parameters that the error is about. The compiler names it in
 * the message, or quotes the call on the next line.
 */
static Span changed_function(const char *at)
{
    const char *const limit = at + strnlen(at, 2 * (size_t)MAX_LEAD_LENGTH);
    for (int lines = 0; at < limit && lines < LINES_OF_AN_ERROR;) {
        const char *end = at;
        while (is_name_char(*end))
            end++;
        const size_t length = unversioned_length(at, (size_t)(end - at));
        if (length && api_signature_history(at, length))
            return (Span){at, at + length};
        lines += *at == '\n';
        at = end > at ? end : at + 1;
    }
    return (Span){0};
}

/*
 * Reads "a.c:12:3" of GCC and Clang, or "a.cu(12)" of nvcc and MSVC. Returns true for the latter.
 */
static bool read_place(Span word, MessagePlace *place)
{
    const char *open = word.end[-1] == ')' ? memrchr(word.start, '(', span_length(word)) : NULL;
    if (open)
        *place = (MessagePlace){{word.start, open}, .line = (unsigned)strtoul(open + 1, NULL, 10)};
    else
        place_read(word, place);
    return open != NULL;
}

static bool is_system_header(Span path)
{
    char text[MAX_LEAD_LENGTH];
    snprintf(text, sizeof text, "%.*s", (int)span_length(path), path.start);
    return name_matches(text,
                        "*/include/c++/* */lib*/gcc/* */include/bits/* */include/*-linux-*/bits/* "
                        "*/usr/include/std*.h */usr/include/wchar.h */usr/include/math.h "
                        "*/crt/math_functions.h*");
}

static bool is_library_header(Span path)
{
    char file[MAX_LEAD_LENGTH];
    snprintf(file, sizeof file, "%.*s", (int)span_length(path), path.start);
    return package_of_header(path_base(file)) || package_of_header(file) || is_system_header(path);
}

/*
 * Libraries rename and remove functions with macros, and GCC reports the error in the macro's
 * definition. Moves PLACE out of the library's headers to where the macro is used. Returns the
 * macro that the source uses, as the notes of GCC or Clang name it.
 */
static Span move_to_expansion(const char *message, MessagePlace *place)
{
    static const char by_gcc[] = ": note: in expansion of macro",
                      by_clang[] = ": note: expanded from macro";
    const Span rest = {message, message + strnlen(message, 4 * (size_t)MAX_LEAD_LENGTH)};
    const char *next_error = span_find(rest, ": error");
    const char *const end = next_error ? next_error : rest.end;
    const char *note = span_find((Span){message, end}, by_clang);
    Span macro = note ? word_at(note + strlen(by_clang)) : (Span){0};
    for (const char *at = message; place->file.start && is_library_header(place->file) &&
                                   (note = span_find((Span){at, end}, by_gcc));
         at = note + 1) {
        *place = (MessagePlace){0};
        read_place(word_before(message, note), place);
        macro = word_at(note + strlen(by_gcc));
    }
    return macro;
}

/* Returns the first ": error" or similar marker in TEXT, or NULL. */
static const char *severity_in(Span text)
{
    static const char *const severities[] = {": error", ": fatal error", ": catastrophic error"};
    const char *first = NULL;
    array_each (severity, severities) {
        const char *found = span_find(text, *severity);
        first = found && (!first || found < first) ? found : first;
    }
    return first;
}

/* Returns the compiler's whole error text. LEAD is the part of the line before MESSAGE. */
static Span error_text(Span lead, Span message)
{
    const char *error = span_find((Span){lead.start, message.end}, "rror: ");
    const char *end = message.end + strnlen(message.end, MAX_LEAD_LENGTH);
    const char *line_end = memchr(message.end, '\n', (size_t)(end - message.end));
    return (Span){error ? error + strlen("rror: ") : message.start, line_end ? line_end : end};
}

static bool looks_like_header(const PatternMatch *fields)
{
    char name[MAX_LEAD_LENGTH];
    snprintf(name, sizeof name, "%.*s", (int)span_length(fields->subject), fields->subject.start);
    return fields->place.line || package_of_header(name) || is_header(name);
}

bool compile_error_read(const MessagePattern *row, const char *text, PatternMatch *fields)
{
    const Span lead = line_before(text, fields->message.start, MAX_LEAD_LENGTH);
    const Span line = {lead.start, fields->message.end};
    const char *error = severity_in(line);
    if ((!error && span_find(lead, "arning") && !span_find(lead, "error")) ||
        span_find(lead, ": note:"))
        return false;
    const Span word = error ? word_before(text, error) : (Span){0};
    const bool is_from_nvcc = word.start && read_place(word, &fields->place);
    const Span macro = word.start && !is_from_nvcc
                           ? move_to_expansion(fields->message.end, &fields->place)
                           : (Span){0};
    switch (row->kind) {
    case DIAGNOSTIC_KNOWN:
        fields->subject = error_text(lead, fields->message);
        return span_find(line, "rror");
    case DIAGNOSTIC_NO_HEADER:
        return looks_like_header(fields);
    case DIAGNOSTIC_ARGUMENTS:
        fields->subject = changed_function(fields->message.end);
        if (str_starts(fields->message.start, "too "))
            fields->other = word_at(fields->message.start + strlen("too "));
        return fields->subject.start;
    case DIAGNOSTIC_SYSTEM_HEADER:
        return is_from_nvcc && span_length(fields->place.file) &&
               is_system_header(fields->place.file);
    default:
        if (!fields->subject.start && macro.start && str_starts(macro.start, "MPI_"))
            fields->subject = macro; /* Open MPI defines a removed function as a static assertion */
        return fields->subject.start && is_known_name(fields);
    }
}

void compile_error_normalize(Arena *arena, Diagnostic *diagnostic)
{
    const char *other = diagnostic->other;
    if (diagnostic->kind == DIAGNOSTIC_SYSTEM_HEADER) {
        diagnostic->other = diagnostic->subject;
        diagnostic->subject = diagnostic->file;
    }
    if (diagnostic->kind == DIAGNOSTIC_UNDECLARED && !other)
        diagnostic->subject = str_replace(arena, diagnostic->subject, "::", ".");
    if (diagnostic->kind != DIAGNOSTIC_UNDECLARED || !other)
        return;
    const Span type = bare_type((Span){other, other + strlen(other)});
    diagnostic->subject =
        str_format(arena, "%.*s.%s", (int)span_length(type), type.start, diagnostic->subject);
    diagnostic->other = NULL;
}

/* gfortran prints the location on its own line, then quotes the source, and then prints "Error". */
static void read_fortran_error(const char *output, MessagePlace *place, const char **words)
{
    const char *error = strstr(output, "\nError: ");
    error = error ? error : strstr(output, "\nFatal Error: ");
    for (const char *at = output; error && (at = strstr(at, ":\n\n")) && at < error; at++) {
        *place = (MessagePlace){0};
        place_read(word_before(output, at), place);
        *words = strchr(error, ':') + strlen(": ");
    }
}

Diagnostic first_compile_error(Arena *arena, const char *source, const char *output)
{
    const char *error = severity_in((Span){output, output + strlen(output)});
    if (!error && str_starts(output, "Assembler messages:\n"))
        output = strchr(output, '\n') + 1;
    const Span word = error ? word_before(output, error) : (Span){0};
    MessagePlace place = {0};
    if (word.start && !read_place(word, &place))
        move_to_expansion(error + 1, &place);
    const char *colon = error ? strchr(error + 1, ':') : NULL;
    const char *words = skip_blanks(colon ? colon + 1 : output);
    if (!error)
        read_fortran_error(output, &place, &words);
    return (Diagnostic){DIAGNOSTIC_COMPILE_ERROR,
                        STAGE_BUILD,
                        *words ? str_slice(arena, words, strcspn(words, "\n"))
                               : "the compiler fails without a message",
                        NULL,
                        place.line && place.file.start
                            ? str_slice(arena, place.file.start, span_length(place.file))
                            : source,
                        .line = place.line,
                        .unit = source};
}
