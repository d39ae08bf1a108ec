/*
 * A log flows through two buffers of fixed size: raw, then cleaned. The cleaned one is a window
 * that keeps some text behind the reader, so that a new diagnostic can be seen with the commands
 * before it.
 */
#include "checks/explain/log.h"

#include "checks/explain/cleaner.h"
#include "checks/explain/clues.h"
#include "diagnose/messages/reader.h"

#include <errno.h>

enum {
    PIECE_SIZE = 1 << 20,
    LOOK_BEHIND = 256 << 10,
    WINDOW_SIZE = LOOK_BEHIND + MESSAGE_REACH + PIECE_SIZE,
    MOST_WINDOWS_STUDIED = 2,
};

typedef struct {
    Arena *arena;
    Log *log;
    Reader *reader;
    Clues clues;
    char *text;
    size_t length, scanned;
    size_t base;        /* the offset of TEXT in the cleaned log */
    size_t studied_end; /* the offset up to which commands and listings were read */
    unsigned windows_studied;
} Window;

static const struct {
    const char *magic, *what;
} other_formats[] = {
    {"\x1f\x8b", "is compressed; pipe it through zcat"},
    {"\xfd"
     "7zXZ",
     "is compressed; pipe it through xzcat"},
    {"\x28\xb5\x2f\xfd", "is compressed; pipe it through zstdcat"},
    {"BZh91AY", "is compressed; pipe it through bzcat"},
    {"PK\3\4", "is a zip archive; pipe it through unzip -p"},
    {"\177ELF", "is a binary, not a log; cuda-probe audit reads those"},
    {"!<arch>\n", "is an archive, not a log"},
    {"\x89PNG", "is an image, not a log"},
    {"%PDF-", "is a PDF file, not a log"},
};

static bool is_text(const char *start, Error *error)
{
    array_each (format, other_formats)
        if (str_starts(start, format->magic))
            return fail(error, "%s", format->what);
    return true;
}

/* Terminals leave NULs in logs, and without them UTF-16 from PowerShell reads as Latin-1. */
static size_t drop_nuls(char *bytes, size_t size)
{
    char *kept = memchr(bytes, '\0', size);
    if (!kept)
        return size;
    for (const char *next = kept; next < bytes + size; next++) {
        *kept = *next;
        kept += *next != '\0';
    }
    return (size_t)(kept - bytes);
}

/* Reads word by word, which is too slow for more than the text around the first diagnostics. */
static void study(Window *window)
{
    if (window->windows_studied++ >= MOST_WINDOWS_STUDIED)
        return;
    Log *log = window->log;
    const size_t done = window->studied_end > window->base ? window->studied_end - window->base : 0;
    const char *text = window->text + done;
    commands_read(window->arena, text, window->base + done, &log->commands);
    shown_symbols_read(window->arena, text, &log->definitions);
    const char *source = cuda_source_in(window->arena, text);
    log->cuda_source = source ? source : log->cuda_source;
    window->studied_end = window->base + window->length;
}

static void scan(Window *window, size_t end)
{
    const Diagnostics *found = reader_diagnostics(window->reader);
    const size_t known = found->len, diagnostics = window->log->diagnostics.len;
    window->scanned = reader_scan(window->reader, window->text, window->scanned, end, window->base);
    for (size_t i = known; i < found->len; i++)
        clues_add(&window->clues, &found->at[i], window->text, window->base);
    for (size_t i = diagnostics; i < window->log->diagnostics.len; i++)
        if (window->log->diagnostics.at[i].kind == DIAGNOSTIC_UNDEFINED) {
            study(window);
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

/* Cleans and scans RAW, but for a tail that needs what follows it. Returns where that starts. */
static const char *take_piece(Window *window, Cleaner *cleaner, const char *raw, size_t size,
                              bool is_last)
{
    const size_t ready = is_last ? size : size > CLEANER_LOOKAHEAD ? size - CLEANER_LOOKAHEAD : 0;
    char *const start = window->text + window->length;
    char *end = start;
    const char *rest = cleaner_run(cleaner, raw, raw + ready, &end);
    *end = '\0';
    window->log->is_blank &= start + strspn(start, " \t\n") == end;
    window->length = (size_t)(end - window->text);
    if (is_last || window->length > MESSAGE_REACH)
        scan(window, is_last ? window->length : window->length - MESSAGE_REACH);
    slide(window);
    return rest;
}

bool log_read(Arena *arena, FILE *stream, Log *log, Error *error)
{
    *log = (Log){.is_blank = true};
    Window window = {arena,
                     log,
                     reader_create(arena, log_wordings()),
                     {.arena = arena, .log = log},
                     .text = arena_array(arena, char, WINDOW_SIZE + 1)};
    Cleaner cleaner = {0};
    char *raw = arena_array(arena, char, PIECE_SIZE + 1);
    for (size_t size = 0; !feof(stream);) {
        const size_t got = fread(raw + size, 1, PIECE_SIZE - size, stream);
        if (ferror(stream))
            return fail(error, "%s", strerror(errno));
        if (!log->size && !is_text(raw, error))
            return false;
        log->size += got;
        size += drop_nuls(raw + size, got);
        raw[size] = '\0';
        const char *rest = take_piece(&window, &cleaner, raw, size, feof(stream));
        size -= (size_t)(rest - raw);
        memmove(raw, rest, size);
    }
    log->has_overflowed = reader_overflowed(window.reader);
    clues_close(&window.clues);
    return true;
}
