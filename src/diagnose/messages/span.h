/* Where a word, a symbol or a place in a message starts and ends. Nothing here allocates. */
#pragma once

#include "base/str.h"

enum { LONGEST_SYMBOL = 8192, LONGEST_WORD = 1024 };

/* A stretch of a text, which may hold line breaks. A zeroed one is absent. */
typedef struct {
    const char *start, *end;
} Span;

typedef struct {
    Span file, object;
    unsigned line;
} Place;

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

/* Where PART first stands in SPAN, or NULL. */
const char *span_holds(Span span, const char *part);
/* The line up to AT, or the last LONGEST bytes of that. */
Span line_before(const char *text, const char *at, size_t longest);
/* Whether a line that starts so is source code, as a compiler quotes it. */
bool is_quoted_source(Span line);
/* With which a compiler points into the source line above. */
bool is_caret_line(const char *line);
/* Whether a line that starts so is logged below the level of a warning, by NCCL, UCX or the like.
 */
bool is_routine_line(Span line);
/* Whether SPAN is one of the space-separated words of LIST. */
bool span_among(Span span, const char *list);
/* Appends SPAN as it was before its lines were wrapped. */
void span_unwrap(Arena *arena, Span span, Buffer *buffer);

/* Past white space, and the ">>>" that opens lld's and mold's further lines. */
const char *skip_blanks(const char *at);
/* Whether the text at AT goes on with a message's next part, and so is no more of a name. */
bool ends_phrase(const char *at);

/* These read forwards from AT, or backwards to no further than TEXT. Quotes are left out. */
Span word_at(const char *at);
Span word_before(const char *text, const char *at);
Span symbol_at(const char *at);
Span early_symbol_at(const char *at); /* the first among the words of a sentence */
Span place_at(const char *at);
Span place_before(const char *text, const char *at);

/* Whether it is quoted, or has what no English word has. TEXT is where its text starts. */
bool looks_like_code(const char *text, Span symbol);

/* Whether it is an object, or a member of an archive. */
bool is_object(Span path);
/* Whether it is that, or a library. */
bool names_link_input(Span path);

/* Adds to PLACE the files and the line in a span such as "libx.a(a.o):a.c:12:(.text+0x5)". */
void place_read(Span span, Place *place);
/* The same for lld's "a.c:12 (/x/a.c:12)", then "a.o:(f) in archive libx.a". Returns its end. */
const char *place_read_lines(const char *at, Place *place);
