/*
 * The patterns that recognize tools' messages. A pattern is literal text with fields in braces:
 *
 *     "{file} undefined reference to {symbol}, version {other}"
 *
 * A pattern matches anywhere in the text, and need not cover a whole line. Literal text ignores
 * case, white space, line breaks, quotes and ">", because pasting a log changes those. So write a
 * pattern without the message's quotes. There are no wildcards or escapes, and "{" always starts a
 * field.
 *
 * The first literal is the anchor, which the reader searches for. It must have at least six
 * significant characters, or the program stops when it creates a reader. At most one field may
 * precede the anchor. That field is read backwards, as one word; a leading {file} may be absent.
 *
 * Each field matches some text, and stores it in a member of the Diagnostic:
 *
 *   {name}     one word or a quoted string: a file, flag or version      subject
 *   {library}  a word that contains ".so" or ".dll"                      subject
 *   {input}    a word that names an object file or a library             subject
 *   {symbol}   a C or C++ name, which may be quoted or contain spaces    subject
 *   {code}     a {symbol} that cannot be an English word                 subject
 *   {early}    the first {code} in the next few words, in any language   subject
 *   {text}     one or more words, up to the next literal or to ": "      subject
 *   {other}    one word or a quoted string                               other
 *   {mangled}  a word                                                    mangled
 *   {plugin}   a word that contains "mca_"                               plugin
 *   {file}     a location, such as "a.o:a.c:(.text+0x5)"                 file, line, object
 *   {where}    a location over lld's two lines; if a pattern has two,    file, line, object
 *              the file of the first becomes `other`
 *   {any}      anything, up to the next literal; at most 400 bytes       nothing
 *
 * A word extends to white space or a quote, without trailing punctuation such as ":" or ",". {text}
 * and {any} end between words, or inside a word if a literal follows them without a space.
 */
#pragma once

#include "diagnose/messages/diagnostic.h"
#include "diagnose/messages/span.h"

/* A pattern, and the kind of diagnostic that it produces. */
typedef struct {
    int kind; /* a DiagnosticKind, a caller's own kind, or a negative value from below */
    Stage stage;
    const char *pattern;
    bool is_msvc;
    const KnownFailure *failure; /* for DIAGNOSTIC_KNOWN */
} MessagePattern;

/* The rows of a table. The name gives the stage at which the message appears. */
/* clang-format off */
#define AT_BUILD(kind, pattern) {DIAGNOSTIC_##kind, STAGE_BUILD, pattern, false, NULL}
#define AT_LOAD(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_LOAD, pattern, false, NULL}
#define AT_CALL(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_CALL, pattern, false, NULL}
#define BY_MSVC(kind, pattern)  {DIAGNOSTIC_##kind, STAGE_BUILD, pattern, true, NULL}
#define HARMLESS(pattern)       {PATTERN_HARMLESS, STAGE_NONE, pattern, false, NULL}
#define IN_FUNCTION(words)      {PATTERN_OBJECT, STAGE_NONE, "{file}: " words, false, NULL}
/* clang-format on */

/* The kinds of patterns that produce no diagnostic. */
enum {
    PATTERN_HARMLESS = -1, /* skips text that would otherwise match another pattern */
    PATTERN_OBJECT = -2,   /* names the object that the following diagnostics are about */
};

/* The text that the fields of a pattern have matched. */
typedef struct {
    Span message; /* from the anchor to the end of the match */
    Span subject, other, mangled, plugin;
    MessagePlace place;
} PatternMatch;

/* Returns whether a match in TEXT is a real message, and not an accident. */
typedef bool MatchValidator(const MessagePattern *row, const char *text,
                            const PatternMatch *fields);

/* A table of patterns. Of those with the same anchor, the first valid match wins. */
typedef struct {
    const MessagePattern *at;
    size_t len;
    MatchValidator *is_valid;
} PatternTable;

PatternTable english_patterns(void);

/* Returns the value that BYTE is compared as in literal text, or 0 if it is ignored. */
static inline unsigned char pattern_fold(unsigned char byte)
{
    if (byte >= 'A')
        return byte <= 'Z' ? byte | 0x20 : byte == '`' ? 0 : byte;
    return byte <= ' ' || byte == '"' || byte == '\'' || byte == '>' ? 0 : byte;
}

/* Returns the part of PATTERN from its anchor on. */
const char *pattern_anchor(const char *pattern);

/*
 * Matches PATTERN with its anchor at AT. Returns the end of the match, or NULL. A leading field may
 * look back as far as TEXT.
 */
const char *pattern_match(const char *pattern, const char *text, const char *at,
                          PatternMatch *fields);
/* Like pattern_match(), but the whole pattern starts at AT, including a leading field. */
const char *pattern_match_here(const char *pattern, const char *text, const char *at,
                               PatternMatch *fields);

/* These two are in postprocess.c. The first validates the matches of all built-in patterns. */
MatchValidator match_is_valid;
/* Removes the differences between tools, such as "name@VERSION" for a versioned symbol. */
void diagnostic_normalize(Arena *arena, Diagnostic *diagnostic);
