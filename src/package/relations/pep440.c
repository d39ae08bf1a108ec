#include "package/relations/pep440.h"

#include "package/relations/comparison.h"

#include <ctype.h>
#include <stdint.h>
#include <strings.h>

/* The phases of one release, from the oldest to the newest. */
typedef enum { PHASE_DEVELOPMENT, PHASE_ALPHA, PHASE_BETA, PHASE_CANDIDATE, PHASE_FINAL } Phase;

/* A parsed version. Numbers are kept as pointers to their digits, so they may have any length. */
typedef struct {
    bool is_valid;
    Strings release; /* the epoch comes first */
    Phase phase;
    const char *pre, *post, *dev; /* NULL if there is no such part */
    const char *local;
} PythonVersion;

static const char *take_number(const char **text)
{
    const char *number = *text;
    *text += strspn(*text, "0123456789");
    return number;
}

/* If WORD is next, with optional separators around it, returns the number after it; else NULL. */
static const char *take_suffix(const char **text, const char *word)
{
    const char *rest = str_after(*text + (strspn(*text, "._-") > 0), word);
    if (!rest)
        return NULL;
    const bool has_separator = strspn(rest, "._-") > 0;
    *text = rest + (has_separator && !isalpha((unsigned char)rest[1]));
    return take_number(text);
}

static void take_suffixes(const char **text, PythonVersion *version)
{
    static const struct {
        const char *word;
        Phase phase;
    } phases[] = {{"alpha", PHASE_ALPHA},  {"a", PHASE_ALPHA},           {"beta", PHASE_BETA},
                  {"b", PHASE_BETA},       {"preview", PHASE_CANDIDATE}, {"pre", PHASE_CANDIDATE},
                  {"rc", PHASE_CANDIDATE}, {"c", PHASE_CANDIDATE}};
    static const char *const post_words[] = {"post", "rev", "r"};
    array_each (row, phases)
        if (!version->pre && (version->pre = take_suffix(text, row->word)))
            version->phase = row->phase;
    if (**text == '-' && isdigit((unsigned char)(*text)[1]))
        version->post = take_suffix(text, "");
    array_each (word, post_words)
        version->post = version->post ? version->post : take_suffix(text, *word);
    version->dev = take_suffix(text, "dev");
    if (!version->pre)
        version->phase = version->dev && !version->post ? PHASE_DEVELOPMENT : PHASE_FINAL;
}

static PythonVersion parse(Arena *arena, const char *text)
{
    PythonVersion version = {0};
    text = str_lower(arena, str_trim(arena, text));
    text += *text == 'v';
    const size_t digits = strspn(text, "0123456789");
    const bool has_epoch = digits && text[digits] == '!';
    vec_push(arena, &version.release, has_epoch ? text : "0");
    text += has_epoch ? digits + 1 : 0;
    while (isdigit((unsigned char)*text)) {
        vec_push(arena, &version.release, take_number(&text));
        text += *text == '.' && isdigit((unsigned char)text[1]);
    }
    take_suffixes(&text, &version);
    version.local = *text == '+' ? text + 1 : NULL;
    version.is_valid = version.release.len > 1 && (!*text || (version.local && *version.local));
    return version;
}

bool pep440_is_version(Arena *arena, const char *text)
{
    return parse(arena, text).is_valid;
}

/* A missing part sorts before any number. */
static int compare_numbers(const char *a, const char *b)
{
    return a && b ? compare_digits(&a, &b) : (a != NULL) - (b != NULL);
}

/* Compares the first COUNT numbers. */
static int compare_releases(const Strings *a, const Strings *b, size_t count)
{
    int order = 0;
    for (size_t i = 0; !order && i < count && (i < a->len || i < b->len); i++)
        order = compare_numbers(i < a->len ? a->at[i] : "0", i < b->len ? b->at[i] : "0");
    return order;
}

static int compare_public(const PythonVersion *a, const PythonVersion *b)
{
    const int keys[] = {
        a->is_valid - b->is_valid,
        compare_releases(&a->release, &b->release, SIZE_MAX),
        (int)a->phase - (int)b->phase,
        compare_numbers(a->pre, b->pre),
        compare_numbers(a->post, b->post),
        (a->dev && b->dev ? 1 : -1) * compare_numbers(a->dev, b->dev),
    };
    array_each (key, keys)
        if (*key)
            return *key;
    return 0;
}

/* Compares local versions segment by segment. A number sorts after any word. */
static int compare_local(Arena *arena, const char *a, const char *b)
{
    const Strings first = str_split(arena, a ? a : "", "._-"),
                  second = str_split(arena, b ? b : "", "._-");
    for (size_t i = 0; i < first.len && i < second.len; i++) {
        const char *left = first.at[i], *right = second.at[i];
        const bool is_left_number = !left[strspn(left, "0123456789")];
        const bool is_right_number = !right[strspn(right, "0123456789")];
        const int order =
            is_left_number || is_right_number
                ? compare_numbers(is_left_number ? left : NULL, is_right_number ? right : NULL)
                : strcmp(left, right);
        if (order)
            return order;
    }
    return (first.len > second.len) - (first.len < second.len);
}

int pep440_compare(Arena *arena, const char *a, const char *b)
{
    const PythonVersion first = parse(arena, a), second = parse(arena, b);
    const int order = compare_public(&first, &second);
    return order ? order : compare_local(arena, first.local, second.local);
}

/* Evaluates <V or >V. <V excludes V's pre-releases and >V its post-releases, unless V is one. */
static bool is_strictly_beyond(const PythonVersion *version, PythonVersion bound, bool is_below)
{
    if (is_below && !bound.pre && !bound.dev) {
        bound.dev = "0";
        bound.phase = bound.post ? PHASE_FINAL : PHASE_DEVELOPMENT;
    }
    if (is_below)
        return compare_public(version, &bound) < 0;
    PythonVersion without_post = *version;
    if (version->post && !bound.post && !bound.dev)
        without_post.post = without_post.dev = NULL;
    return compare_public(&without_post, &bound) > 0;
}

static bool matches_specifier(Arena *arena, const char *text, const char *specifier)
{
    const char *operand = str_trim(arena, after_operator(specifier));
    if (str_starts(specifier, "==="))
        return strcasecmp(text, operand) == 0;
    const bool is_prefix = str_ends(operand, ".*");
    const PythonVersion version = parse(arena, text);
    const PythonVersion wanted =
        parse(arena, str_slice(arena, operand, strlen(operand) - (is_prefix ? 2 : 0)));
    int order = compare_public(&version, &wanted);
    if (*specifier == '~')
        return order >= 0 &&
               compare_releases(&version.release, &wanted.release, wanted.release.len - 1) == 0;
    if (strchr("<>", *specifier) && specifier[1] != '=')
        return is_strictly_beyond(&version, wanted, *specifier == '<');
    if (is_prefix)
        order = compare_releases(&version.release, &wanted.release, wanted.release.len);
    else if (!order && wanted.local)
        order = compare_local(arena, version.local, wanted.local);
    return operator_accepts(specifier, order);
}

bool pep440_matches(Arena *arena, const char *version, const char *specifiers)
{
    const Strings list = str_split(arena, str_replace(arena, specifiers, " ", ""), ",");
    vec_each (specifier, &list)
        if (!matches_specifier(arena, version, *specifier))
            return false;
    return true;
}
