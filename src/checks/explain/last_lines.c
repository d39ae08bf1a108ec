/*
 * Words such as "cannot" and "failed" are too common in a healthy build to count as errors
 * everywhere. But a failure usually ends the log, so they do count in its last lines, which are all
 * of a short paste.
 */
#include "checks/explain/last_lines.h"

#include "diagnose/messages/span.h"

#include <ctype.h>

enum { TAIL_BYTES = 3000, MAX_QUOTATION_LENGTH = 240 };

/* clang-format off */
static const char *const error_words[] = {
    "error", "errors", "failed", "failure", "fails", "fatal", "abort", "aborted", "aborting", "killed", "terminated",
    "cannot", "can not", "can't", "could not", "couldn't", "unable to", "not found", "no such", "not exist",
    "not available", "unavailable", "not supported", "unsupported", "not installed", "not permitted", "not compatible",
    "incompatible", "mismatch", "undefined", "unresolved", "unrecognized", "unknown option", "unknown type", "invalid", "is missing", "too old", "sorry",
    "unknown symbol", "unknown argument", "disagrees", "denied", "refused", "rejected", "timed out", "illegal", "exception",
    "crash", "crashed", "panic", "corrupt", "corrupted", "exceeded", "insufficient", "not allowed", "not enough", "not defined", "not recognized",
    "not implemented", "not valid", "not match", "not be", "not work", "not support", "unreachable", "unexpected", "err", "errno", "bad termination", "make sure",
};

/* Shell patterns for whole lines in which an error word does not count. */
#define HARMLESS_LINES \
    "*[Ww]arning* *WARNING* *note:* checking?* --?* [Ll]ooking?for?* Performing?* *skipping?incompatible* *(ignored)* " \
    "*[!a-z][Nn][Oo] Run-time?dependency?* Checking?* *?-[co]?* libtool:?*?-* HEAD?is?now?*"
/* The prefixes of errors and fatal errors in glog and Abseil. */
#define ERROR_LEVELS "[EF][0-9][0-9][0-9][0-9]?*]* [EF]?*.cc:*]* *:?[EF]?*.cc:*]*"
/* If a log ends with this warning of ld, it was cut off before the errors that follow from it. */
#define MISSING_DEPENDENCY_WARNING "*warning:*needed?by*not?found*"
#define SUCCESSES \
    "*Built?target?* *Build?files?have?been?written* config.status:?creating* configure:?exit?0 Successfully?* *tests?passed,?0?* Found?ninja*"
/* clang-format on */

/* Whether the match is a word by itself, unlike in "error.c", "-Werror" or "cuda_error". */
static bool is_whole_word(const char *line, const char *start, const char *end)
{
    const bool is_joined_before =
        start > line && (is_name_char(start[-1]) || strchr("-/.#", start[-1]));
    return !is_joined_before && !is_name_char(*end) &&
           !(*end && strchr("./-", *end) && isalnum((unsigned char)end[1]));
}

/*
 * Whether the match is a count of zero or a measurement, as in "0 errors", "no failure", "FAILED:
 * 0" and "error = 1.2e-08".
 */
static bool is_count_or_measure(const char *line, const char *start, const char *end)
{
    const Span before = word_before(line, start);
    const char *value = end + strspn(end, " :=");
    const size_t digits = strspn(value, "0123456789");
    return (before.start &&
            span_among(before, "0 no No without max Max mean relative absolute L2 RMS")) ||
           (digits == 1 && *value == '0') ||
           (digits && (value[digits] == 'e' ||
                       (value[digits] == '.' && isdigit((unsigned char)value[digits + 1]))));
}

static bool reports_error(const char *line)
{
    const Span whole = {line, line + strlen(line)};
    if (name_matches(line, HARMLESS_LINES) || is_quoted_source(whole) || is_debug_line(whole))
        return false;
    if (name_matches(line, ERROR_LEVELS))
        return true;
    array_each (word, error_words)
        for (const char *at = line; (at = strcasestr(at, *word)); at++)
            if (is_whole_word(line, at, at + strlen(*word)) &&
                !is_count_or_measure(line, at, at + strlen(*word)))
                return true;
    return false;
}

const char *last_error_line_in(Arena *arena, const char *text, size_t length)
{
    const char *tail = length > TAIL_BYTES ? strchrnul(text + length - TAIL_BYTES, '\n') : text;
    const Strings lines = str_split(arena, tail, "\n");
    const char *error_line = NULL;
    vec_each (line, &lines) {
        if (name_matches(*line, SUCCESSES))
            error_line = NULL;
        else if (!error_line && reports_error(*line) &&
                 (line == vec_last(&lines) || !is_caret_line(line[1])))
            error_line = *line;
    }
    if (!error_line && lines.len && name_matches(*vec_last(&lines), MISSING_DEPENDENCY_WARNING))
        error_line = *vec_last(&lines);
    return error_line ? str_format(arena, "%.*s", MAX_QUOTATION_LENGTH, error_line) : NULL;
}
