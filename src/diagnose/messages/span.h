/*
 * Finds where a word, a symbol or a location starts and ends in a message. The functions tolerate
 * the damage that pasting does to a log, such as wrapped lines and lost quotes.
 */
#pragma once

#include "base/str.h"

enum { MAX_SYMBOL_LENGTH = 8192, MAX_WORD_LENGTH = 1024 };

/* A range of a text, which may contain line breaks. A zeroed span means "none". */
typedef struct {
    const char *start, *end;
} Span;

/* The location in a message. FILE is the source if the message names one, else the object. */
typedef struct {
    Span file, object;
    unsigned line;
} MessagePlace;

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.start);
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\n' || c == '\t' || c == '\r';
}

static inline bool is_quote(char c)
{
    return c == '\'' || c == '`' || c == '"';
}

bool is_name_char(char c);

/* Returns the first occurrence of PART in SPAN, or NULL. */
const char *span_find(Span span, const char *part);
/* Returns the line up to AT, or its last LONGEST bytes. TEXT is the start of the whole text. */
Span line_before(const char *text, const char *at, size_t longest);
/* Returns whether the line that starts with LINE is source code that a compiler quotes. */
bool is_quoted_source(Span line);
/* Returns whether LINE is the "^~~~" with which a compiler points into the source line above. */
bool is_caret_line(const char *line);
/*
 * Returns whether the line that starts with LINE is info or debug output of NCCL, UCX or the like.
 */
bool is_debug_line(Span line);
/* Returns whether SPAN is one of the space-separated words of LIST. */
bool span_among(Span span, const char *list);
/* Appends SPAN to BUFFER, without the line breaks that wrapping has inserted. */
void span_unwrap(Arena *arena, Span span, Buffer *buffer);

/* Skips white space, and the ">>>" that starts the continuation lines of lld and mold. */
const char *skip_blanks(const char *at);
/* Returns whether a name cannot continue at AT, because the text ends or has ": " or ":(" there. */
bool ends_phrase(const char *at);

/*
 * These read forwards from AT, or backwards from AT to no further than TEXT. The result excludes
 * quotes, and is zeroed if there is nothing to read.
 */
Span word_at(const char *at);
Span word_before(const char *text, const char *at);
Span symbol_at(const char *at);
Span first_symbol_in_sentence(
    const char *at); /* the first word of a sentence that looks like code */
Span place_at(const char *at);
Span place_before(const char *text, const char *at);

/*
 * Returns whether SYMBOL is quoted, or is spelled as no English word is: a_b, a::b, f(), aB. TEXT
 * is the start of the whole text.
 */
bool looks_like_code(const char *text, Span symbol);

/* Returns whether PATH names an object file or an archive member. */
bool is_object(Span path);
/* Returns whether PATH names an object file, an archive member or a library. */
bool names_link_input(Span path);

/* Adds to PLACE the files and the line in a span such as "libx.a(a.o):a.c:12:(.text+0x5)". */
void place_read(Span span, MessagePlace *place);
/*
 * Reads lld's two-line location: "a.c:12 (/x/a.c:12)", then "a.o:(f) in archive libx.a". Returns
 * its end, or NULL.
 */
const char *place_read_lines(const char *at, MessagePlace *place);
