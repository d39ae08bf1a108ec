/*
 * A log passes through two buffers of fixed size, one for raw text and one for cleaned text. The
 * second is a sliding window that keeps some text behind the reader, so that the commands before a
 * diagnostic are still available when it is found.
 */
#include "checks/explain/log.h"

#include "checks/explain/cleaner.h"
#include "checks/explain/last_lines.h"
#include "checks/explain/log_patterns.h"
#include "checks/explain/markers.h"
#include "checks/explain/text_stream.h"
#include "diagnose/configure/reader.h"
#include "diagnose/messages/reader.h"

enum {
    PIECE_SIZE = 1 << 20,
    LOOK_BEHIND = 256 << 10,
    WINDOW_SIZE = LOOK_BEHIND + MESSAGE_REACH + PIECE_SIZE,
    MAX_CONTEXT_WINDOWS = 2,
    MAX_LOADED = 256,
};

typedef struct {
    Arena *arena;
    Log *log;
    Reader *reader;
    ConfigureReader *configure;
    Markers markers;
    char *text;
    size_t length, scanned;
    size_t base;        /* the offset of TEXT in the cleaned log */
    size_t context_end; /* the offset up to which commands and listings were read */
    unsigned context_windows;
} Window;

static void read_loaded(Arena *arena, const char *text, Strings *paths)
{
    for (const char *at = text; (at = strstr(at, " => /")) && paths->len < MAX_LOADED;) {
        at += strlen(" => ");
        vec_push(arena, paths, str_slice(arena, at, strcspn(at, " \n")));
    }
}

/*
 * Reads the commands, nm listings and ldd listings in the window. This goes word by word, which is
 * slow, so it is done only around the first undefined symbols.
 */
static void read_context(Window *window)
{
    if (window->context_windows++ >= MAX_CONTEXT_WINDOWS)
        return;
    Log *log = window->log;
    const size_t done = window->context_end > window->base ? window->context_end - window->base : 0;
    const char *text = window->text + done;
    commands_read(window->arena, text, window->base + done, &log->commands);
    shown_symbols_read(window->arena, text, &log->definitions);
    read_loaded(window->arena, text, &log->loaded);
    const char *source = cuda_source_in(window->arena, text);
    log->cuda_source = source ? source : log->cuda_source;
    window->context_end = window->base + window->length;
}

static void scan(Window *window, size_t end)
{
    const Diagnostics *found = reader_diagnostics(window->reader);
    const size_t known = found->len, diagnostics = window->log->diagnostics.len;
    window->scanned = reader_scan(window->reader, window->text, window->scanned, end, window->base);
    for (size_t i = known; i < found->len; i++)
        markers_add(&window->markers, &found->at[i], window->text, window->base);
    for (size_t i = diagnostics; i < window->log->diagnostics.len; i++)
        if (window->log->diagnostics.at[i].kind == DIAGNOSTIC_UNDEFINED) {
            read_context(window);
            break;
        }
}

static void slide(Window *window)
{
    if (window->length <= LOOK_BEHIND + MESSAGE_REACH)
        return;
    const size_t dropped = window->length - LOOK_BEHIND - MESSAGE_REACH;
    window->length -= dropped;
    window->scanned -= dropped;
    window->base += dropped;
    memmove(window->text, window->text + dropped, window->length);
}

/*
 * Cleans and scans RAW, except for a tail that cannot be cleaned without the next piece. Returns
 * the start of that tail.
 */
static const char *take_piece(Window *window, Cleaner *cleaner, const char *raw, size_t size,
                              bool is_last)
{
    const size_t ready = is_last ? size : size > CLEANER_LOOKAHEAD ? size - CLEANER_LOOKAHEAD : 0;
    char *const start = window->text + window->length;
    char *end = start;
    const char *rest = cleaner_run(cleaner, raw, raw + ready, &end);
    *end = '\0';
    configure_reader_add(window->configure, start, (size_t)(end - start));
    window->log->is_blank &= start + strspn(start, " \t\n") == end;
    window->length = (size_t)(end - window->text);
    if (is_last || window->length > MESSAGE_REACH)
        scan(window, is_last ? window->length : window->length - MESSAGE_REACH);
    slide(window);
    return rest;
}

/*
 * Looks for an unrecognized error at the end of the log. The tests of a configure step are skipped,
 * since they fail routinely, and so are the messages that were recognized.
 */
static const char *last_error_line(Window *window)
{
    reader_blank_latest_failures(window->reader, window->text, window->base);
    const size_t offset = window->log->configure.test_range.end;
    const char *const end = window->text + window->length, *start = window->text;
    if (offset > window->base)
        start = offset - window->base < window->length
                    ? strchrnul(start + (offset - window->base - 1), '\n')
                    : end;
    return last_error_line_in(window->arena, start, (size_t)(end - start));
}

bool log_read(Arena *arena, FILE *stream, const char *encoding, Log *log, Error *error)
{
    *log = (Log){.is_blank = true, .configuration.project = project_mca()};
    TextStream *text = text_stream_open(arena, stream, encoding, error);
    if (!text)
        return false;
    Window window = {arena,
                     log,
                     reader_create(arena, log_patterns()),
                     configure_reader_create(arena, CONFIGURE_UNKNOWN),
                     {.arena = arena, .log = log},
                     .text = arena_array(arena, char, WINDOW_SIZE + 1)};
    Cleaner cleaner = {0};
    char *raw = arena_array(arena, char, PIECE_SIZE + 1);
    for (size_t size = 0, got; !text_stream_is_over(text);) {
        if (!text_stream_read(text, raw + size, PIECE_SIZE - size, &got, error))
            return false;
        size += got;
        raw[size] = '\0';
        const char *rest = take_piece(&window, &cleaner, raw, size, text_stream_is_over(text));
        size -= (size_t)(rest - raw);
        memmove(raw, rest, size);
    }
    log->size = text_stream_offset(text);
    log->has_undecoded_part = text_stream_has_skipped(text) || cleaner.has_unread_line;
    log->has_overflowed = reader_overflowed(window.reader);
    log->configure = configure_reader_finish(window.configure);
    markers_close(&window.markers);
    window.text[window.length] = '\0';
    log->last_error_line = last_error_line(&window);
    return true;
}
