/*
 * The cleaned text has ASCII quotes, no colour codes and no line prefixes. Wrapped lines are
 * joined, and each real line break is a bare newline, even where only the " >" of a quoted mail
 * remains of it. Runs of ordinary bytes are copied in a tight loop, since a log may be very large.
 */
#include "checks/explain/cleaner.h"

#include "base/escape.h"
#include "checks/explain/prefixes.h"

#include <limits.h>

static const bool is_special[UCHAR_MAX / 2 + 1] = {
    ['\0'] = true, ['\n'] = true, ['\r'] = true, ['\033'] = true, ['\\'] = true, ['\''] = true,
    ['<'] = true,  ['>'] = true,  ['&'] = true,  ['['] = true,    ['^'] = true,
};

typedef struct {
    const char *from, *to;
} TextMapping;

static const TextMapping typography[] = {
    {"‘", "'"},      {"’", "'"},     {"‚", "'"},     {"′", "'"},     {"´", "'"},   {"“", "\""},
    {"”", "\""},     {"„", "\""},    {"«", "\""},    {"»", "\""},    {"「", "\""}, {"」", "\""},
    {"–", "-"},      {"‑", "-"},     {"—", "--"},    {"…", "..."},   {"：", ": "}, {"\u00a0", " "},
    {"\u202f", " "}, {"\u200b", ""}, {"\u00ad", ""}, {"\ufeff", ""},
};

static const TextMapping markup[] = {
    {"&lt;", "<"},   {"&amp;", "&"}, {"&quot;", "\""}, {"&#39;", "'"},   {"&#039;", "'"},
    {"&#x27;", "'"}, {"&#96;", "`"}, {"&apos;", "'"},  {"&lsquo;", "'"}, {"&rsquo;", "'"},
    {"&nbsp;", " "}, {"<br>", "\n"}, {"<br/>", "\n"},  {"<br />", "\n"},
};

/* The cleaner's positions in its input and output. */
typedef struct {
    Cleaner *cleaner;
    const char *in;
    const char *line; /* the start of the input line, or of this piece if that is later */
    char *out;
    const char *out_start;
    /* The start of the output line if it follows a real line break; otherwise NULL. */
    char *out_line;
} Cursor;

static bool replace(Cursor *at, const TextMapping *table, size_t count)
{
    for (const TextMapping *entry = table; entry < table + count; entry++) {
        const char *rest = *at->in == *entry->from ? str_after(at->in, entry->from) : NULL;
        if (rest) {
            at->in = rest;
            at->out = mempcpy(at->out, entry->to, strlen(entry->to));
            return true;
        }
    }
    return false;
}

static char last_written(const Cursor *at, ptrdiff_t back)
{
    if (at->out - at->out_start < back)
        return '\0';
    return at->out[-back];
}

static void start_line(Cursor *at)
{
    const char *text = skip_prefixes(at->in);
    at->cleaner->line_has_prefix = text != at->in;
    at->cleaner->indent = is_numbered(at->in, text) ? (size_t)(text - at->in) : 0;
    at->cleaner->is_in_line = true;
    at->in = text;
}

static void break_line(Cursor *at, size_t length)
{
    at->in += length;
    *at->out++ = '\n';
    at->out_line = NULL;
    at->cleaner->is_in_line = false;
    at->cleaner->open_templates = at->cleaner->stray_bytes = 0;
}

static void clean_line_end(Cursor *at)
{
    Cleaner *cleaner = at->cleaner;
    const size_t width = cleaner->column + (size_t)(at->in - at->line);
    const size_t length = strspn(at->in, "\r"), ending = length + (at->in[length] == '\n');
    if (cleaner->indent && strspn(at->in + ending, " ") >= cleaner->indent) {
        at->line = at->in + ending;
        at->in = at->line + cleaner->indent;
    } else if (width && width == cleaner->wrap_width) {
        at->in += ending;
        at->line = at->in;
        const bool goes_on_with_space = at->in[0] == ' ' && at->in[1] != ' ';
        if (cleaner->line_has_prefix && !goes_on_with_space)
            at->in = skip_prefixes(at->in);
    } else {
        break_line(at, ending);
        at->line = at->in;
        at->out_line = at->out;
    }
    cleaner->column = 0;
}

/*
 * Whether the input is at one of lld's continuation lines, which start with ">>>". Any text before
 * that on the line is an unrecognized prefix.
 */
static bool follows_unknown_prefix(const Cursor *at)
{
    static const char *const openings[] = {">>> referenced ", ">>> defined ", ">>> did you mean",
                                           ">>>           "};
    const size_t length = at->out_line ? (size_t)(at->out - at->out_line) : 0;
    if (!length || length > MAX_PREFIX_LENGTH || at->in[1] != '>' || at->cleaner->open_templates)
        return false;
    array_each (opening, openings)
        if (str_starts(at->in, *opening))
            return !memmem(at->out_line, length, "symbol", strlen("symbol"));
    return false;
}

/*
 * Handles a ">". In a quoted mail that has lost its line breaks, each " >" was a line break, except
 * in a template such as "vector<pair<A, B> >".
 */
static void clean_closing_angle(Cursor *at, size_t length)
{
    Cleaner *cleaner = at->cleaner;
    const bool closes_template = cleaner->open_templates && last_written(at, 2) == '>';
    if (follows_unknown_prefix(at)) {
        at->out = at->out_line;
        cleaner->is_in_line = false;
        return;
    }
    if (last_written(at, 1) == ' ' && !closes_template) {
        at->out--;
        break_line(at, length);
        return;
    }
    cleaner->open_templates -= cleaner->open_templates > 0;
    at->in += length;
    *at->out++ = '>';
}

static void clean_backslash(Cursor *at)
{
    Cleaner *cleaner = at->cleaner;
    const char next = at->in[1];
    cleaner->has_windows_paths |= (next >= 'A' && next <= 'Z') || last_written(at, 1) == ':';
    if (next == '\n' || next == '\r') { /* a continued command line */
        at->in += str_starts(at->in, "\\\r\n") ? 3 : 2;
        at->line = at->in = skip_prefixes(at->in);
        *at->out++ = ' ';
    } else if (next == 'n' && !cleaner->has_windows_paths) { /* a log inside a JSON string */
        break_line(at, 2);
    } else if (next && strchr("'\"`_*", next) && !cleaner->has_windows_paths) {
        at->in++;
    } else {
        *at->out++ = *at->in++;
    }
}

static void clean_non_ascii(Cursor *at)
{
    /*
     * A few invalid bytes in a line may be an accented name, but more suggest a translated message.
     */
    enum { MAX_STRAY_BYTES = 3 };
    const size_t length = utf8_length(at->in);
    if (length && replace(at, typography, COUNT_OF(typography)))
        return;
    if (!length && ++at->cleaner->stray_bytes > MAX_STRAY_BYTES)
        at->cleaner->has_unread_line = true;
    at->out = mempcpy(at->out, at->in, length ? length : 1);
    at->in += length ? length : 1;
}

static void clean_punctuation(Cursor *at)
{
    const bool may_be_markup = *at->in == '&' || str_starts(at->in, "<b");
    if (!may_be_markup || !replace(at, markup, COUNT_OF(markup)))
        *at->out++ = *at->in++;
    if (at->out[-1] == '<')
        at->cleaner->open_templates++;
    else if (at->out[-1] == '\'')
        at->cleaner->open_templates = 0;
}

static void clean_special(Cursor *at)
{
    const char c = *at->in;
    const char *plain = skip_colour(at->in);
    if (plain != at->in) {
        at->in = plain;
    } else if (c == '\n' || c == '\r') {
        clean_line_end(at);
    } else if (c == '>' || str_starts(at->in, "&gt;")) {
        clean_closing_angle(at, c == '>' ? 1 : strlen("&gt;"));
    } else if (c == '\\') {
        clean_backslash(at);
    } else if ((unsigned char)c >= COUNT_OF(is_special)) {
        clean_non_ascii(at);
    } else {
        clean_punctuation(at);
    }
}

const char *cleaner_run(Cleaner *cleaner, const char *raw, const char *end, char **out)
{
    Cursor at = {cleaner, raw, raw, *out, *out, NULL};
    if (!cleaner->has_started)
        cleaner->wrap_width = fold_width(raw);
    cleaner->has_started = true;
    while (at.in < end) {
        if (!cleaner->is_in_line)
            start_line(&at);
        const unsigned char *in = (const unsigned char *)at.in;
        char *to = at.out;
        while (*in < COUNT_OF(is_special) && !is_special[*in])
            *to++ = (char)*in++;
        at.in = (const char *)in;
        at.out = to;
        if (at.in < end)
            clean_special(&at);
    }
    cleaner->column += (size_t)(at.in - at.line);
    *out = at.out;
    return at.in;
}
