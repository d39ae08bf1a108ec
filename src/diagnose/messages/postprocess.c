/*
 * The steps after a pattern has matched: rejecting accidental matches, and normalizing the fields.
 * Logs and pasted reports contain prose and source code, which can match a pattern by chance.
 */
#include "diagnose/messages/pattern.h"

#include "base/path.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/messages/known_failures.h"

#include <ctype.h>

/*
 * Returns whether the subject is really a symbol. Without a location or quotes, "undefined
 * reference to it" is probably prose.
 */
static bool names_symbol(const char *text, const PatternMatch *fields)
{
    const Span symbol = fields->subject;
    if (!symbol.start || str_starts(symbol.end + is_quote(*symbol.end), "..."))
        return false; /* configure's "checking for ..." */
    if (strchr(":[", *symbol.end) && span_among(symbol, "collect2 make gmake ninja ld clang"))
        return false; /* a parallel job has written into the middle of the message */
    const char *before = symbol.start;
    while (before > text && is_blank(before[-1]))
        before--;
    return fields->place.file.start || (before > text && before[-1] == ':') ||
           looks_like_code(text, symbol) || span_among(symbol, "main sqrt pow dlopen dlsym") ||
           str_starts(skip_blanks(symbol.end), "referenced in");
}

static bool names_compiler(Span path)
{
    const char *slash = memrchr(path.start, '/', span_length(path));
    return span_among((Span){slash ? slash + 1 : path.start, path.end},
                      "nvcc cl.exe mpicc mpicxx mpic++ mpiCC mpifort mpif90 mpif77 mpirun mpiexec");
}

/* Recognizes "/opt/mpi/bin/mpicc: line 301: icc: command not found". */
static bool is_from_mpi_wrapper(const char *text, Span program)
{
    const Span lead = line_before(text, program.start, MAX_WORD_LENGTH);
    const char *end = span_find(lead, ": line ");
    const char *slash = end ? memrchr(lead.start, '/', (size_t)(end - lead.start)) : NULL;
    return slash && str_starts(slash, "/mpi") && !memchr(slash, '.', (size_t)(end - slash)) &&
           !str_starts(slash, "/mpirun") && !str_starts(slash, "/mpiexec");
}

/* An IDE's list of errors omits nvlink's name, but keeps its capital U and its quotes. */
static bool is_from_nvlink(const PatternMatch *fields)
{
    const Span file = fields->place.file;
    return !str_starts(fields->message.start + 1, "ndefined") ||
           (*fields->message.start == 'U' && file.start && is_quote(*file.end) && is_object(file));
}

/* A host compiler passes a .cu file to the linker unchanged. */
static bool names_refused_input(Span path)
{
    return !path.start || names_link_input(path) ||
           (span_length(path) > 3 && memcmp(path.end - 3, ".cu", 3) == 0);
}

static bool is_in_debug_line(const char *text, Span message)
{
    enum { MAX_LEAD_LENGTH = 300 };
    return is_debug_line(
        (Span){line_before(text, message.start, MAX_LEAD_LENGTH).start, message.end});
}

/*
 * Returns whether a known failure is really being reported. The same words, and especially the name
 * of an error code, also appear in quoted source, warnings and debug output.
 */
static bool is_reported_failure(const MessagePattern *row, const char *text, Span message)
{
    const Span lead = line_before(text, message.start, MAX_WORD_LENGTH);
    const bool is_cmake_status =
        str_starts(skip_blanks(lead.start), "-- ") && row->failure->is_symptom;
    if (is_quoted_source(lead) || is_in_debug_line(text, message) || is_cmake_status)
        return false;
    if (strchr(row->pattern, ' '))
        return true;
    return !is_name_char(*message.end) && !span_find(lead, "arning") && !span_find(lead, "note:") &&
           !span_find(lead, "case ") && !span_find(lead, " == ") && !span_find(lead, "#define");
}

bool match_is_valid(const MessagePattern *row, const char *text, const PatternMatch *fields)
{
    const Span subject = fields->subject;
    switch (row->kind) {
    case DIAGNOSTIC_UNDEFINED:
    case DIAGNOSTIC_DUPLICATE:
        return names_symbol(text, fields);
    case DIAGNOSTIC_UNDEFINED_DEVICE:
        return is_from_nvlink(fields);
    case DIAGNOSTIC_NO_INPUT:
        return names_link_input(subject);
    case DIAGNOSTIC_WRONG_MACHINE:
        return names_refused_input(subject.start ? subject : fields->place.file);
    case DIAGNOSTIC_NO_NEEDED:
        return !span_find(subject, ".dylib") && !is_in_debug_line(text, fields->message);
    case DIAGNOSTIC_NO_VERSION:
        return names_link_input(fields->other);
    case DIAGNOSTIC_BAD_HOST_FLAG:
    case DIAGNOSTIC_BAD_LINKER_FLAG:
        return *subject.start == '-' || str_starts(subject.start, "encode");
    case DIAGNOSTIC_NO_PROGRAM:
        return names_compiler(subject) || is_from_mpi_wrapper(text, subject);
    case DIAGNOSTIC_NOT_FOUND_BY_CMAKE:
        return strstr(row->pattern, "NOTFOUND") || span_find(subject, "_LIB") ||
               span_find(subject, "::");
    case DIAGNOSTIC_KNOWN:
        return is_reported_failure(row, text, fields->message);
    default:
        return true;
    }
}

/* Splits "name@VERSION" and "name@@VERSION", but not MSVC's "?f@@YAXXZ" or "_f@8". */
static void split_version(Arena *arena, Diagnostic *diagnostic)
{
    const char *name = diagnostic->subject, *mark = strchr(name, '@');
    const char *version = mark ? mark + strspn(mark, "@") : NULL;
    if (!version || strchr(name, '?') || !isalpha((unsigned char)*version))
        return;
    diagnostic->subject = str_slice(arena, name, (size_t)(mark - name));
    if (diagnostic->kind == DIAGNOSTIC_UNDEFINED)
        diagnostic->other = version;
}

/* Returns just the file of a location such as "a.o:a.c:(.text+0x0)". */
static const char *file_of(Arena *arena, const char *text)
{
    MessagePlace place = {0};
    place_read((Span){text, text + strlen(text)}, &place);
    const Span file = place.object.start ? place.object : place.file;
    return file.start ? str_slice(arena, file.start, span_length(file)) : NULL;
}

/* Handles nvcc's "Value 'X' is not defined for option 'Y'". */
static void normalize_bad_value(Arena *arena, Diagnostic *diagnostic)
{
    if (str_among(diagnostic->subject, "gpu-architecture gpu-code gpu-name arch")) {
        diagnostic->kind = DIAGNOSTIC_GPU_UNSUPPORTED;
        diagnostic->subject = diagnostic->other;
    } else {
        diagnostic->subject = str_format(arena, "--%s=%s", diagnostic->subject, diagnostic->other);
    }
    diagnostic->other = NULL;
}

void diagnostic_normalize(Arena *arena, Diagnostic *diagnostic)
{
    diagnostic->is_from_linker = diagnostic->kind == DIAGNOSTIC_BAD_LINKER_FLAG;
    if (diagnostic->is_from_linker)
        diagnostic->kind = DIAGNOSTIC_BAD_HOST_FLAG;
    const DiagnosticKind kind = diagnostic->kind;
    if (kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_DSO_MISSING)
        split_version(arena, diagnostic);
    if (kind == DIAGNOSTIC_DUPLICATE && diagnostic->other)
        diagnostic->other = file_of(arena, diagnostic->other);
    if (!*diagnostic->subject && diagnostic->file &&
        (kind == DIAGNOSTIC_WRONG_MACHINE || kind == DIAGNOSTIC_SKIPPED ||
         kind == DIAGNOSTIC_NOT_PIC))
        diagnostic->subject = diagnostic->file;
    if (kind == DIAGNOSTIC_BAD_HOST_FLAG && *diagnostic->subject != '-')
        diagnostic->subject = "-gencode"; /* which gcc reads as -g with a level */
    if (diagnostic->plugin)
        diagnostic->plugin = path_stem(arena, diagnostic->plugin);
    if (kind == DIAGNOSTIC_NO_LIBRARY && name_matches(diagnostic->subject, "*-NOTFOUND *::*"))
        diagnostic->kind = DIAGNOSTIC_NOT_FOUND_BY_CMAKE;
    compile_error_normalize(arena, diagnostic);
    if (kind == DIAGNOSTIC_BAD_FLAG && diagnostic->other)
        normalize_bad_value(arena, diagnostic);
}
