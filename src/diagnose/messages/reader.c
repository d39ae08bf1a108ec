/*
 * Turns the output of tools into Diagnostics. There are many hundreds of patterns (english.c and
 * *_failures.c), and a log may be gigabytes long, so the patterns are not tried one by one:
 *
 *   1. The first KEY_BYTES significant bytes of each pattern's anchor are its key in a hash table.
 *   2. One pass over the text keeps the last significant bytes in a register, and looks them up.
 *   3. On a hit, the patterns with that key are matched in order (pattern.c, with span.c).
 *   4. Accidental matches are rejected (postprocess.c and compile_errors.c).
 *   5. A match that is new is copied into a Diagnostic, and normalized (postprocess.c). Scanning
 *      resumes after the message.
 *
 * Only a new diagnostic allocates memory. The scan ignores line breaks, so it also works on a
 * pasted log whose lines were wrapped or joined.
 */
#include "diagnose/messages/reader.h"

#include "base/map.h"
#include "diagnose/libraries.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/messages/known_failures.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

enum { KEY_BYTES = 6, SLOT_BITS = 14, MAX_KINDS = 96 };

typedef struct Candidate {
    uint64_t key;
    const MessagePattern *row;
    MatchValidator *is_valid;
    struct Candidate *next;
} Candidate;

struct Reader {
    Arena *arena;
    unsigned char fold[UCHAR_MAX + 1];
    uint16_t slots[1 << SLOT_BITS]; /* one more than an index into `chains`; 0 is free */
    VEC(Candidate *) chains;
    /* A ring buffer of the offsets of the last known failures in the whole input. */
    struct {
        size_t start, end;
    } latest[REMEMBERED_FAILURES];
    size_t failure_count;
    uint64_t recent; /* the last significant bytes */

    Buffer object;        /* from GNU ld's "a.o: in function" */
    Buffer object_source; /* the source that the first diagnostic after that line named */

    Buffer draft; /* scratch space for a key of `known` */
    /* The set of diagnostics that were already recorded. */
    Map known;
    Diagnostics diagnostics;
    unsigned counts[MAX_KINDS];
    size_t text_size;
    bool has_overflowed;
};

static uint64_t key_of(uint64_t recent)
{
    return recent << (64 - CHAR_BIT * KEY_BYTES);
}

static size_t slot_of(uint64_t key)
{
    return (size_t)(((key >> 16) * 0x9e3779b97f4a7c15U) >> (64 - SLOT_BITS));
}

static void add_pattern(Reader *reader, const MessagePattern *row, MatchValidator *is_valid)
{
    uint64_t recent = 0;
    const char *at = pattern_anchor(row->pattern);
    for (int length = 0; length < KEY_BYTES; at++) {
        if (!*at || *at == '{')
            die("a message pattern's first literal is too short");
        if (reader->fold[(unsigned char)*at]) {
            recent = recent << CHAR_BIT | reader->fold[(unsigned char)*at];
            length++;
        }
    }
    uint16_t *slot = &reader->slots[slot_of(key_of(recent))];
    if (!*slot) {
        vec_push(reader->arena, &reader->chains, NULL);
        *slot = (uint16_t)reader->chains.len;
    }
    Candidate **last = &reader->chains.at[*slot - 1];
    while (*last)
        last = &(*last)->next;
    *last = arena_new(reader->arena, Candidate);
    **last = (Candidate){key_of(recent), row, is_valid, NULL};
}

static void add_table(Reader *reader, PatternTable table)
{
    vec_each (row, &table)
        add_pattern(reader, row, table.is_valid);
}

static void add_failures(Reader *reader, KnownFailures failures)
{
    for (const KnownFailure *failure = failures.at; failure < failures.at + failures.len; failure++)
        for (size_t i = 0; i < MAX_PATTERNS && failure->patterns[i]; i++) {
            MessagePattern *row = arena_new(reader->arena, MessagePattern);
            *row = (MessagePattern){DIAGNOSTIC_KNOWN, failure->stage, failure->patterns[i],
                                    .failure = failure};
            add_pattern(reader, row, match_is_valid);
        }
}

Reader *reader_create(Arena *arena, PatternTable more)
{
    Reader *reader = arena_new(arena, Reader);
    reader->arena = arena;
    for (unsigned byte = 0; byte <= UCHAR_MAX; byte++)
        reader->fold[byte] = pattern_fold((unsigned char)byte);
    /* A known failure is more specific than any other pattern with the same anchor. */
    const KnownFailures *const tables[] = FAILURE_TABLES;
    array_each (table, tables)
        add_failures(reader, **table);
    add_table(reader, english_patterns());
    add_table(reader, more);
    return reader;
}

static const char *text_of(Reader *reader, Span span)
{
    if (!span.start)
        return NULL;
    Buffer text = {0};
    vec_reserve(reader->arena, &text, span_length(span) + 1);
    span_unwrap(reader->arena, span, &text);
    reader->text_size += text.len;
    return buffer_text(reader->arena, &text);
}

static void copy_span(Reader *reader, Buffer *buffer, Span span)
{
    buffer->len = 0;
    span_unwrap(reader->arena, span, buffer);
}

/* GNU ld names the object once, and then only the source of each reference in that object. */
static void add_object(Reader *reader, MessagePlace *place)
{
    if (!reader->object.len || place->object.start)
        return;
    const Buffer *source = &reader->object_source;
    if (!place->file.start && source->len)
        return;
    if (!place->file.start) /* the source was cut out of a pasted log */
        place->file = (Span){reader->object.at, reader->object.at + reader->object.len};
    if (!source->len)
        copy_span(reader, &reader->object_source, place->file);
    if (source->len == span_length(place->file) &&
        !memcmp(source->at, place->file.start, source->len))
        place->object = (Span){reader->object.at, reader->object.at + reader->object.len};
}

/* Returns whether this diagnostic is new and within the limits, and if so counts it. */
static bool is_new_diagnostic(Reader *reader, const MessagePattern *row, const PatternMatch *fields)
{
    const int kind = row->kind;
    const char *message = row->failure ? row->failure->why : "";
    const Span identity[] = {
        fields->subject, fields->place.file, fields->plugin, {message, message + strlen(message)}};
    copy_span(reader, &reader->draft, (Span){0});
    vec_push(reader->arena, &reader->draft, (char)(kind + 1));
    array_each (span, identity) {
        span_unwrap(reader->arena, *span, &reader->draft);
        vec_push(reader->arena, &reader->draft, '\n');
    }
    if (map_find(&reader->known, reader->draft.at, reader->draft.len))
        return false;
    if (reader->counts[kind] == MAX_DIAGNOSTICS_OF_A_KIND ||
        reader->text_size > (size_t)DIAGNOSTIC_TEXT_LIMIT_MIB << 20) {
        reader->has_overflowed = true;
        return false;
    }
    reader->counts[kind]++;
    map_add(reader->arena, &reader->known,
            str_slice(reader->arena, reader->draft.at, reader->draft.len));
    return true;
}

static void record(Reader *reader, const MessagePattern *row, PatternMatch *fields, size_t offset)
{
    if (row->kind == PATTERN_OBJECT) {
        copy_span(reader, &reader->object, fields->place.object);
        reader->object_source.len = 0;
    }
    if (row->kind < 0)
        return;
    if (!row->failure)
        add_object(reader, &fields->place);
    if (!is_new_diagnostic(reader, row, fields))
        return;
    const bool has_own_object = fields->place.object.start != fields->place.file.start;
    Diagnostic diagnostic = {
        .kind = (DiagnosticKind)row->kind,
        .stage = row->stage,
        .subject = fields->subject.start ? text_of(reader, fields->subject) : "",
        .other = text_of(reader, fields->other),
        .file = text_of(reader, fields->place.file),
        .line = fields->place.line,
        .object = has_own_object ? text_of(reader, fields->place.object) : NULL,
        .mangled = text_of(reader, fields->mangled),
        .plugin = text_of(reader, fields->plugin),
        .offset = offset,
        .is_from_msvc = row->is_msvc,
        .failure = row->failure,
    };
    diagnostic_normalize(reader->arena, &diagnostic);
    vec_push(reader->arena, &reader->diagnostics, diagnostic);
}

/*
 * Returns whether NAME continues a list of symbols. After a comma or a word such as "and", any name
 * does. After a weaker SEPARATOR, the name must be quoted or belong to a known library.
 */
static bool is_list_item(const char *separator, const char *at, Span name)
{
    char text[MAX_WORD_LENGTH];
    snprintf(text, sizeof text, "%.*s", (int)span_length(name), name.start);
    const bool stands_alone = name.start > at && !is_name_char(name.start[-1]) && *name.end != ':';
    return stands_alone && (*separator == ',' || isalpha((unsigned char)*separator) ||
                            is_quote(name.start[-1]) || library_of_symbol(text));
}

/*
 * Reads the rest of a list in prose, as in "undefined references to a_b, c_d and e_f". Returns the
 * end of the list.
 */
static const char *read_list(Reader *reader, const MessagePattern *row, const char *text,
                             const char *at, size_t offset)
{
    static const char *const separators[] = {
        ", and {code}",      ", or {code}",    ", {code}",   "and also {code}",
        "and to {code}",     "and for {code}", "and {code}", "or {code}",
        "as well as {code}", "plus {code}",    "; {code}",   "/ {code}",
        "& {code}",          "- {code}",       "* {code}",   "{code}"};
    const char *limit = at + MAX_SYMBOL_LENGTH;
    for (size_t i = 0; i < COUNT_OF(separators) && at < limit;) {
        PatternMatch fields;
        const char *end = pattern_match_here(separators[i++], text, at, &fields);
        if (end && is_list_item(separators[i - 1], at, fields.subject)) {
            record(reader, row, &fields, offset);
            at = end;
            i = 0;
        }
    }
    return at;
}

/*
 * Returns the end of the text that a known failure covers. The length is limited, because a log may
 * have lost its line breaks.
 */
static const char *end_of_coverage(Coverage covers, const char *message_end)
{
    enum { MAX_LINE_LENGTH = 200, MAX_BLOCK_LENGTH = 1500 };
    if (covers == COVERS_MESSAGE)
        return message_end;
    const Span rest = {message_end, message_end + strnlen(message_end, covers == COVERS_LINE
                                                                           ? MAX_LINE_LENGTH
                                                                           : MAX_BLOCK_LENGTH)};
    const char *end = span_find(rest, covers == COVERS_LINE ? "\n" : "--------");
    return end ? end : !*rest.end ? rest.end : message_end;
}

/* Tries the patterns whose key ends just before END. Returns the end of the message, or NULL. */
static const char *read_message(Reader *reader, const Candidate *candidate, const char *text,
                                const char *end, size_t base)
{
    const uint64_t key = key_of(reader->recent);
    const char *start = NULL;
    for (; candidate; candidate = candidate->next) {
        if (candidate->key != key)
            continue;
        if (!start) {
            start = end;
            for (int length = 0; length < KEY_BYTES && start > text;)
                length += reader->fold[(unsigned char)*--start] != 0;
        }
        PatternMatch fields;
        const MessagePattern *row = candidate->row;
        const char *after = pattern_match(row->pattern, text, start, &fields);
        if (!after || !candidate->is_valid(row, text, &fields) ||
            (pattern_is_compile_error(row) && !compile_error_read(row, text, &fields)))
            continue;
        const size_t offset = base + (size_t)(start - text);
        record(reader, row, &fields, offset);
        if (row->failure) {
            after = end_of_coverage(row->failure->covers, after);
            const size_t slot = reader->failure_count++ % REMEMBERED_FAILURES;
            reader->latest[slot].start = offset;
            reader->latest[slot].end = base + (size_t)(after - text);
        }
        const bool is_prose = row->kind == DIAGNOSTIC_UNDEFINED && !fields.place.file.start;
        return is_prose ? read_list(reader, row, text, after, offset) : after;
    }
    return NULL;
}

size_t reader_scan(Reader *reader, const char *text, size_t from, size_t to, size_t base)
{
    uint64_t recent = reader->recent;
    while (from < to) {
        const unsigned char byte = reader->fold[(unsigned char)text[from++]];
        recent = byte ? recent << CHAR_BIT | byte : recent;
        const unsigned chain = reader->slots[slot_of(key_of(recent))];
        if (!chain || !byte)
            continue;
        reader->recent = recent;
        const char *end =
            read_message(reader, reader->chains.at[chain - 1], text, text + from, base);
        if (end) {
            from = (size_t)(end - text);
            recent = 0;
        }
    }
    reader->recent = recent;
    return from;
}

void reader_blank_latest_failures(const Reader *reader, char *text, size_t base)
{
    array_each (failure, reader->latest) {
        if (failure->start < base || !failure->end)
            continue;
        char *at = text + (failure->start - base);
        at -= span_length(line_before(text, at, SIZE_MAX));
        for (const char *end = strchrnul(text + (failure->end - base) - 1, '\n'); at < end; at++)
            *at = *at == '\n' ? '\n' : ' ';
    }
}

const Diagnostics *reader_diagnostics(const Reader *reader)
{
    return &reader->diagnostics;
}

bool reader_overflowed(const Reader *reader)
{
    return reader->has_overflowed;
}
