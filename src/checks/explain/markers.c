/* Rejects chance matches of the patterns, and stores the real ones in the Log. */
#include "checks/explain/markers.h"

#include "checks/explain/components.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/messages/known_failures.h"

#include <ctype.h>

enum { LINE_SHOWN_BEFORE = 100, LINE_SHOWN_AFTER = 140, MAX_LIST_LENGTH = 4096 };

static const char list_chars[] = "abcdefghijklmnopqrstuvwxyz0123456789_-,";

/* Returns the line that contains AT, or only the part around AT if the line is long. */
static Span line_around(const char *text, const char *at)
{
    const char *start = at, *end = at;
    while (start > text && start[-1] != '\n' && at - start < LINE_SHOWN_BEFORE)
        start--;
    while (*end && *end != '\n' && end - at < LINE_SHOWN_AFTER)
        end++;
    return (Span){start, end};
}

static MarkedLine marked_line(Arena *arena, const char *text, const char *at, size_t offset)
{
    const Span line = line_around(text, at);
    return (MarkedLine){str_trim(arena, str_slice(arena, line.start, span_length(line))), offset};
}

static bool mentions(Span span, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (memmem(span.start, span_length(span), words[i], strlen(words[i])))
            return true;
    return false;
}

/*
 * Whether the match that ends at END is part of a name, as in Error::what, cudaError_t and
 * cudaerror.cu.
 */
static bool is_part_of_name(const char *end)
{
    if (end[-1] == ':' || end[-1] == '_')
        return *end == ':';
    return (*end == '_' || *end == '.') && isalpha((unsigned char)end[1]);
}

/*
 * Whether MESSAGE really reports a failure. A successful build mentions errors too: in warnings,
 * quoted source lines, configure checks and totals.
 */
static bool reports_failure(const char *text, Span message)
{
    static const char *const harmless[] = {"arning:", "arning #",   "note:",           "checking ",
                                           "Looking", "Performing", "configure: line "};
    const char *line = line_around(text, message.start).start, *end = message.end;
    const bool counts_none = str_starts(end, " 0") && (!end[2] || is_blank(end[2]));
    return !counts_none && !is_debug_line((Span){line, end}) &&
           !is_quoted_source((Span){line, message.start}) && !is_part_of_name(end) &&
           !mentions((Span){line, message.start}, harmless, COUNT_OF(harmless));
}

/*
 * Whether the REST of the line has the dynamic loader's own message, as in "Could not load library
 * X. Error: ...". That message is more precise.
 */
static bool gives_another_reason(const char *rest)
{
    static const char *const reasons[] = {"undefined symbol",   "version `",          "version '",
                                          "cannot open shared", "too short",          "ELF",
                                          "static TLS",         "not defined in file"};
    const char *end = rest + strnlen(rest, MAX_WORD_LENGTH),
               *line_end = memchr(rest, '\n', (size_t)(end - rest));
    return mentions((Span){rest, line_end ? line_end : end}, reasons, COUNT_OF(reasons));
}

bool marker_accepts_match(const MessagePattern *pattern, const char *text,
                          const PatternMatch *fields)
{
    if (pattern->kind == MARKER_ERROR_CODE)
        return !str_starts(fields->subject.start, "SUCCESS") &&
               reports_failure(text, fields->message);
    if (pattern->kind == MARKER_NOT_FOUND &&
        (gives_another_reason(fields->message.end) ||
         is_debug_line(
             (Span){line_around(text, fields->message.start).start, fields->message.end})))
        return false;
    if (pattern->kind == MARKER_ERROR || pattern->kind == MARKER_STOPPED)
        return reports_failure(text, fields->message);
    return match_is_valid(pattern, text, fields);
}

static bool is_framework(Arena *arena, const char *word)
{
    return mca_component_of_symbol(arena, str_format(arena, "mca_%s_a_b", word)) != NULL;
}

/* Whether the component LIST, which has reached the end of a line, continues with the line NEXT. */
static bool list_goes_on(Arena *arena, const char *list, const char *next)
{
    const char *comma = strrchr(list, ','), *last = comma ? comma + 1 : list;
    const size_t length = strspn(next, list_chars);
    if (!length || str_starts(next, "--") ||
        (next[length] && !is_blank(next[length]) && !is_quote(next[length])))
        return false;
    if (!*last || str_ends(last, "-") || *next == ',')
        return true;
    if (!strchr(last, '-'))
        return *next == '-' || !is_framework(arena, last);
    return memchr(next, ',', length - 1) != NULL;
}

/* Returns the value of the --enable-mca-no-build at AT, joining it if it was wrapped. */
static const char *read_no_build(Arena *arena, const char *at)
{
    Buffer list = {0};
    at = strchr(at, '=') + 1;
    at += strspn(at, "'\"");
    do {
        at = skip_blanks(at);
        const size_t length = strspn(at, list_chars);
        buffer_add(arena, &list, at, length < MAX_LIST_LENGTH ? length : 0);
        at += length;
        at += strspn(at, " ");
    } while (*at == '\n' && list.len < MAX_LIST_LENGTH &&
             list_goes_on(arena, buffer_text(arena, &list), skip_blanks(at)));
    return buffer_text(arena, &list);
}

/*
 * Whether the words before AT suggest the option. A reply that quotes a failure often gives the fix
 * too.
 */
static bool is_advice(const char *text, const char *at)
{
    static const char *const words[] = {"ry ",     "add",     "Add",    "around",
                                        "should ", "you can", "lease ", "again with"};
    return mentions((Span){at - text > LINE_SHOWN_BEFORE ? at - LINE_SHOWN_BEFORE : text, at},
                    words, COUNT_OF(words));
}

/*
 * Decides the kind of an ambiguous match by the name in it. Returns false if the match is not a
 * diagnostic.
 */
static bool classify(Arena *arena, Diagnostic *diagnostic)
{
    const char *name = diagnostic->subject;
    const int kind = (int)diagnostic->kind;
    if ((kind == MARKER_NOT_FOUND || kind == DIAGNOSTIC_NO_INPUT) &&
        name_matches(name, "lib*.so.[0-9]*") && !strchr(name, '/')) {
        diagnostic->kind = DIAGNOSTIC_NO_NEEDED;
        diagnostic->stage = STAGE_LOAD;
    } else if (kind == MARKER_NOT_FOUND && str_starts(name, "-l") && name[2]) {
        diagnostic->kind = DIAGNOSTIC_NO_LIBRARY;
        diagnostic->subject += 2;
    } else if (kind == MARKER_NO_RULE && name_matches(name, "/*.so /*.so.[0-9]* /*.a")) {
        diagnostic->kind = DIAGNOSTIC_NO_INPUT;
    } else if (kind == MARKER_PROSE_NAME && (library_of_symbol(name) || api_change(name) ||
                                             mca_component_of_symbol(arena, name))) {
        diagnostic->kind = DIAGNOSTIC_UNDEFINED;
    }
    return diagnostic->kind < DIAGNOSTIC_CUSTOM;
}

void markers_add(Markers *markers, const Diagnostic *found, const char *text, size_t base)
{
    Arena *arena = markers->arena;
    Log *log = markers->log;
    const char *at = text + (found->offset - base);
    Diagnostic diagnostic = *found;
    switch ((int)found->kind) {
    case MARKER_ERROR:
    case MARKER_ERROR_CODE:
        markers->error = marked_line(arena, text, at, found->offset);
        break;
    case MARKER_STOPPED:
        markers->stopped = marked_line(arena, text, at, found->offset);
        break;
    case MARKER_NO_BUILD: /* the last one wins, as in configure */
        log->configuration.configure_args = strings_of(
            arena, str_format(arena, "--enable-mca-no-build=%s", read_no_build(arena, at)));
        log->no_build_is_advice = is_advice(text, at);
        break;
    case MARKER_CUDA_SOURCE:
        log->cuda_source = "the .cu file";
        break;
    case MARKER_CONDA_LINKER:
        log->has_conda_linker = true;
        break;
    case MARKER_LOCAL_STUBS:
        log->has_local_stubs = true;
        break;
    case MARKER_DEFINITION:
        vec_push(arena, &log->definitions, (ShownSymbol){found->subject, found->other, false});
        break;
    default:
        if (!classify(arena, &diagnostic))
            break;
        if (diagnostic.file && (is_compile_error((int)diagnostic.kind) || diagnostic.failure))
            diagnostic.component =
                component_of_source(arena, log, diagnostic.file, (Span){text, at});
        vec_push(arena, &log->diagnostics, diagnostic);
    }
}

void markers_close(Markers *markers)
{
    Log *log = markers->log;
    const ConfigureLog *configure = &log->configure;
    size_t kept = 0;
    vec_each (diagnostic, &log->diagnostics) {
        if (diagnostic->stage == STAGE_BUILD && diagnostic->offset < configure->error_range.start)
            diagnostic->stage = STAGE_CONFIGURE;
        /* Drop the minor errors within a configure step that went on to finish. */
        const bool is_passed =
            (is_symptom(diagnostic) || diagnostic->kind == DIAGNOSTIC_NO_PROGRAM ||
             diagnostic->kind == DIAGNOSTIC_BAD_HOST_FLAG) &&
            log_range_has(configure->finished_range, diagnostic->offset);
        if (!is_passed && !log_range_has(configure->test_range, diagnostic->offset) &&
            !log_range_has(configure->error_range, diagnostic->offset))
            log->diagnostics.at[kept++] = *diagnostic;
    }
    log->diagnostics.len = kept;
    const MarkedLine *const failures[] = {&markers->stopped, &markers->error};
    array_each (failure, failures)
        if ((*failure)->line && !log_range_has(configure->test_range, (*failure)->offset) &&
            !log_range_has(configure->finished_range, (*failure)->offset)) {
            /* An error line says more than a stop line, so it comes last. */
            log->failure = (*failure)->line;
            log->failure_offset = (*failure)->offset;
        }
}
