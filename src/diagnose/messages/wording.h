/*
 * The wording of a message, as a pattern: literal text, and fields in braces.
 *
 * Literal text matches whatever its case, spacing, line breaks and quotes, since those are what
 * pasting changes. The first literal is the anchor that the reader looks for, and one field may
 * stand before it. The fields:
 *
 *   {symbol}  a C or C++ name, quoted or not            -> subject
 *   {code}    the same, if no English word looks so     -> subject
 *   {early}   the same, a few words on in any language  -> subject
 *   {text}    anything up to the next literal           -> subject
 *   {name}    a word: a file, flag or version           -> subject
 *   {library} a word that names a library file          -> subject
 *   {input}   a word that names an object or a library  -> subject
 *   {other}   a word                                    -> other
 *   {mangled} a word                                    -> mangled
 *   {plugin}  a word that names an MCA plugin           -> plugin
 *   {file}    a place, such as "a.o:a.c:(.text+0x5)"    -> file, line, object
 *   {where}   the same, over lld's two lines; an earlier one becomes `other`
 *   {any}     a short stretch up to the next literal
 */
#pragma once

#include "diagnose/diagnostic.h"
#include "diagnose/messages/span.h"

typedef struct {
    int kind; /* a DiagnosticKind, or one from DIAGNOSTIC_CUSTOM on */
    Stage stage;
    const char *pattern;
    bool is_msvc;
    const KnownFailure *failure; /* for DIAGNOSTIC_KNOWN */
} Wording;

/* clang-format off */
#define AT_BUILD(kind, pattern) {DIAGNOSTIC_##kind, STAGE_BUILD, pattern, false, NULL}
#define AT_LOAD(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_LOAD, pattern, false, NULL}
#define AT_CALL(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_CALL, pattern, false, NULL}
#define BY_MSVC(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_BUILD, pattern, true, NULL}
#define HARMLESS(pattern)       {WORDING_HARMLESS, STAGE_NONE, pattern, false, NULL}
#define IN_FUNCTION(words)      {WORDING_OBJECT, STAGE_NONE, "{file}: " words, false, NULL}
/* clang-format on */

/* Wordings that make no diagnostic of their own. */
enum {
    WORDING_HARMLESS = -1, /* looks like a diagnostic, and is none */
    WORDING_OBJECT = -2,   /* names the object that the next diagnostics are about */
};

typedef struct {
    Span message; /* from its anchor on */
    Span subject, other, mangled, plugin;
    Place place;
} Fields;

/* Whether the fields are of the sort that this kind has in TEXT, and no chance likeness. */
typedef bool Plausible(const Wording *wording, const char *text, const Fields *fields);

/* Among those with the same anchor, the first that matches and is plausible wins. */
typedef struct {
    const Wording *at;
    size_t len;
    Plausible *is_plausible;
} Wordings;

Wordings english_wordings(void);

/* What a byte of literal text is compared as; 0 if it does not count. */
static inline unsigned char wording_fold(unsigned char byte)
{
    if (byte >= 'A')
        return byte <= 'Z' ? byte | 0x20 : byte == '`' ? 0 : byte;
    return byte <= ' ' || byte == '"' || byte == '\'' || byte == '>' ? 0 : byte;
}

/* The part of PATTERN from its anchor on. */
const char *wording_anchor(const char *pattern);

/* The end of the message whose anchor is at AT, or NULL. It may look back as far as TEXT. */
const char *wording_match(const char *pattern, const char *text, const char *at, Fields *fields);
/* The same, for a pattern that is to match from AT with its first field too. */
const char *wording_match_here(const char *pattern, const char *text, const char *at,
                               Fields *fields);

Plausible diagnostic_is_plausible;
/* Evens out what tools spell differently, such as "name@VERSION". */
void diagnostic_settle(Arena *arena, Diagnostic *diagnostic);
