/*
 * Recognizes line prefixes by a table of shapes, and folding by the lengths and ends of the lines.
 */
#include "checks/explain/prefixes.h"

#include "base/escape.h"
#include "checks/explain/commands.h"

#include <ctype.h>

enum { NARROWEST_FOLD = 40, MAX_FOLD_WIDTH = 300 };

/*
 * In these shapes, 9 stands for a number, T for the rest of a time stamp, W for a word and _ for
 * any spaces.
 */
static const char *const prefixes[] = {
    ">",        "&gt;",      "|",        "\xef\xbb\xbf", /* mail, and Spack's ">>"; BitBake */
    "9-9-T 9O", "9-9-T 9E",                              /* GitLab */
    "9-9-T ",   "9:9:T ",    "[9-9-T]",  "[9-9-T T]",     "[9:9:T]", /* CI systems */
    "##[W]",    "[W]",       "[_9s]", /* GitHub and Azure, VS Code and Ant, OBS */
    "#9 ",      "9.9 ",      "W_| ",  /* Docker, and its Compose */
    "9>",                             /* MSBuild */
    "9  ",                            /* Spack's line numbers */
    "9: ",      "[9,9]<W>:",          /* CTest and MPI launchers */
    "remote: ", "DEBUG: ",   "= note: ", "BUILDSTDERR: ", "cargo:warning=",
};

static bool is_of_class(char class, unsigned char c)
{
    switch (class) {
    case '9':
        return c >= '0' && c <= '9';
    case 'T':
        return c && strchr("0123456789-:.,+TZ", c);
    case 'W':
        return isalnum(c) || c == '_' || c == '-';
    default:
        return c == ' ';
    }
}

static const char *past_shape(const char *shape, const char *text)
{
    for (; *shape; shape++) {
        if (*shape != '9' && *shape != 'T' && *shape != 'W' && *shape != '_') {
            if (*text++ != *shape)
                return NULL;
            continue;
        }
        const char *start = text;
        while (text - start < MAX_PREFIX_LENGTH && is_of_class(*shape, (unsigned char)*text))
            text++;
        if (text == start && *shape != '_')
            return NULL;
    }
    return text;
}

static const char *past_one_prefix(const char *text)
{
    if (*text == ' ' || *text == '\t')
        return text + 1;
    array_each (shape, prefixes) {
        const char first = **shape;
        const bool may_match =
            first == '9' ? is_of_class('9', (unsigned char)*text) : first == *text || first == 'W';
        const char *rest = may_match ? past_shape(*shape, text) : NULL;
        if (rest)
            return rest;
    }
    return skip_colour(text);
}

const char *skip_prefixes(const char *line)
{
    const char *text = line;
    for (const char *next;
         text - line < MAX_PREFIX_LENGTH && (next = past_one_prefix(text)) != text;)
        text = next;
    return text;
}

bool is_numbered(const char *line, const char *text)
{
    const char *end = text;
    while (end > line && end[-1] == ' ')
        end--;
    return text - end >= 4 && end > line && isdigit((unsigned char)end[-1]);
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

/* Whether NEXT reads as the rest of LINE, rather than as a new message, command or sentence. */
static bool continues(const char *line, const char *next)
{
    const char *text = skip_prefixes(next);
    const Span word = {text, text + strcspn(text, " \r\n")};
    const bool is_sentence = isupper((unsigned char)*text) && *word.end == ' ' &&
                             text + 1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz") == word.end;
    const bool is_place = memchr(text, ':', span_length(word)) || str_starts(word.end, " : ");
    const char *answer = memmem(line, (size_t)(next - line), "... ", strlen("... "));
    const bool is_answered_check =
        answer &&
        span_among((Span){answer + strlen("... "), answer + strcspn(answer, "\r\n")}, "yes no");
    /* gcc quotes a source line as "   12 | int x;", which looks like a prefix. */
    const bool is_numbered_source =
        skip_prefixes(line) == line && str_starts(next + strspn(next, " 0123456789"), "| ");
    return span_length(word) && !is_numbered_source && !is_answered_check && !is_sentence &&
           !is_place && !span_among(word, "$ % # make") && !is_compiler(word) &&
           !memmem(next, (size_t)(text - next), ">>> ", 4) &&
           strncmp(skip_prefixes(line), text, 3) != 0;
}

static size_t line_length(const char *line)
{
    return strcspn(line, "\r\n");
}

/*
 * Whether LINE looks word-wrapped at WIDTH. A mailer breaks between words, and reaches the margin
 * only by chance.
 */
static bool wraps_between_words(const char *line, const char *next, size_t width)
{
    const size_t length = line_length(line);
    if (length == width) /* prose, or punctuation whose space a fold would have kept */
        return strcspn(line, ":/=\n") >= length || (strchr(",;", line[length - 1]) && *next != ' ');
    return length + 1 + strcspn(skip_prefixes(next), " \r\n") > width;
}

static bool is_usual_width(size_t width)
{
    static const size_t usual_widths[] = {60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132};
    array_each (usual, usual_widths)
        if (*usual == width)
            return true;
    return false;
}

/*
 * Lines of equal length are common by chance, so the longest lines must also end in mid-sentence.
 */
size_t fold_width(const char *text)
{
    size_t width = 0;
    for (const char *line = text; *line && width <= MAX_FOLD_WIDTH; line = next_line(line))
        width = line_length(line) > width ? line_length(line) : width;
    if (width < NARROWEST_FOLD || width > MAX_FOLD_WIDTH)
        return 0;
    size_t folds = 0, wraps = 0;
    const char *first = NULL;
    bool lines_differ = false;
    for (const char *line = text, *next; *line; line = next) {
        next = next_line(line);
        if (wraps_between_words(line, next, width)) {
            wraps += continues(line, next);
        } else if (line_length(line) == width && continues(line, next)) {
            first = folds++ ? first : skip_prefixes(line);
            lines_differ |= strncmp(first, skip_prefixes(line), 4) != 0;
        }
    }
    return folds > wraps && (lines_differ || is_usual_width(width)) ? width : 0;
}
