/*
 * Matches one pattern at one position, by backtracking over the few possible ends of each field.
 * Only the first letter of a field's name is examined.
 */
#include "diagnose/messages/pattern.h"

#include <ctype.h>

enum { MAX_WRAPS = 3, MAX_GAP_LENGTH = 400, MAX_IGNORED_RUN_LENGTH = 256 };

typedef struct {
    const char *text; /* the start of the text, which limits looking back */
    PatternMatch *fields;
} Matcher;

static const char *match_from(const Matcher *matcher, const char *pattern, const char *at);

static const char *after_field(const char *field)
{
    return strchr(field, '}') + 1;
}

const char *pattern_anchor(const char *pattern)
{
    return *pattern == '{' ? after_field(pattern) : pattern;
}

/* Stores SPAN as the value of FIELD. Returns whether the field accepts that value. */
static bool store_field(const Matcher *matcher, const char *field, Span span)
{
    PatternMatch *fields = matcher->fields;
    switch (field[1]) {
    case 'a':
        return true;
    case 'c':
        fields->subject = span;
        return looks_like_code(matcher->text, span);
    case 'f':
        place_read(span, &fields->place);
        return true;
    case 'i':
        fields->subject = span;
        return names_link_input(span);
    case 'l':
        fields->subject = span;
        return span_find(span, ".so") || span_find(span, ".dll");
    case 'm':
        fields->mangled = span;
        return true;
    case 'o':
        fields->other = span;
        return true;
    case 'p':
        fields->plugin = span;
        return span_find(span, "mca_");
    default:
        fields->subject = span;
        return true;
    }
}

/* Gives FIELD the value SPAN, and matches the rest of the pattern. Returns its end, or NULL. */
static const char *match_after(const Matcher *matcher, const char *field, Span span)
{
    const MessagePlace before = matcher->fields->place;
    const char *rest = span.end + (field[1] != 'a' && is_quote(*span.end));
    const char *end =
        store_field(matcher, field, span) ? match_from(matcher, after_field(field), rest) : NULL;
    if (!end)
        matcher->fields->place = before;
    return end;
}

/*
 * {text} and {any} end at the first blank or quote after which the rest of the pattern matches.
 * They may also end inside a word if the pattern continues without a space, as in "{any}pmix".
 */
static const char *match_free_text(const Matcher *matcher, const char *field, const char *at)
{
    const bool is_name = field[1] == 't';
    const char *start = is_name ? skip_blanks(at) : at;
    const ptrdiff_t longest = is_name ? MAX_SYMBOL_LENGTH : MAX_GAP_LENGTH;
    const char adjacent = *after_field(field);
    const bool may_end_in_word = isalnum((unsigned char)adjacent) || adjacent == '-';
    unsigned breaks = 0;
    for (at = start + (is_name && *start); *at && at - start < longest; at++) {
        if (is_name && ends_phrase(at) &&
            !span_among((Span){start, at}, "public protected private"))
            return match_after(matcher, field, (Span){start, at});
        const char *end = may_end_in_word && *at == adjacent
                              ? match_after(matcher, field, (Span){start, at})
                              : NULL;
        if (end)
            return end;
        if (!(is_blank(*at) || (!is_name && is_quote(*at))) || (at > start && is_blank(at[-1])))
            continue;
        const char *next = skip_blanks(at);
        end = *next == '>' ? NULL : match_after(matcher, field, (Span){start, at});
        if (end)
            return end;
        if (!is_name && span_find((Span){at, next}, "\n") && ++breaks > MAX_WRAPS)
            break;
    }
    return NULL;
}

/* If the rest does not match, a word at the end of a line is retried as a wrapped word. */
static const char *match_word(const Matcher *matcher, const char *field, const char *at)
{
    Span span = field[1] == 's' || field[1] == 'c' ? symbol_at(at)
                : field[1] == 'e'                  ? first_symbol_in_sentence(at)
                : field[1] == 'f'                  ? place_at(at)
                                                   : word_at(at);
    for (unsigned wraps = 0; span.start; wraps++) {
        const char *end = match_after(matcher, field, span);
        const char *gap = span.end + (*span.end == '.');
        if (end || wraps == MAX_WRAPS || field[1] == 'c' || field[1] == 'i' ||
            gap[strspn(gap, " ")] != '\n')
            return end;
        const Span more = word_at(gap);
        span = more.start ? (Span){span.start, more.end} : more;
    }
    return NULL;
}

static const char *match_where(const Matcher *matcher, const char *field, const char *at)
{
    PatternMatch *fields = matcher->fields;
    if (fields->place.file.start)
        fields->other = fields->place.object.start ? fields->place.object : fields->place.file;
    fields->place = (MessagePlace){0};
    at = place_read_lines(at, &fields->place);
    return at ? match_from(matcher, after_field(field), at) : NULL;
}

static const char *match_from(const Matcher *matcher, const char *pattern, const char *at)
{
    for (; *pattern && *pattern != '{'; pattern++) {
        if (*pattern == *at && *at != ' ' && !is_quote(*at)) {
            at++;
            continue;
        }
        const unsigned char wanted = pattern_fold((unsigned char)*pattern);
        if (!wanted)
            continue;
        for (int ignored = 0; *at && !pattern_fold((unsigned char)*at); at++)
            if (++ignored > MAX_IGNORED_RUN_LENGTH)
                return NULL;
        if (pattern_fold((unsigned char)*at++) != wanted)
            return NULL;
    }
    if (!*pattern)
        return at;
    if (pattern[1] == 'w')
        return match_where(matcher, pattern, at);
    return pattern[1] == 't' || pattern[1] == 'a' ? match_free_text(matcher, pattern, at)
                                                  : match_word(matcher, pattern, at);
}

const char *pattern_match_here(const char *pattern, const char *text, const char *at,
                               PatternMatch *fields)
{
    *fields = (PatternMatch){0};
    const char *end = match_from(&(Matcher){text, fields}, pattern, at);
    fields->message = (Span){at, end};
    return end;
}

const char *pattern_match(const char *pattern, const char *text, const char *at,
                          PatternMatch *fields)
{
    const Matcher matcher = {text, fields};
    const char *end = pattern_match_here(pattern_anchor(pattern), text, at, fields);
    if (!end || *pattern != '{')
        return end;
    /* A message is often pasted without its place. */
    const bool is_place = pattern[1] == 'f';
    const Span lead = is_place ? place_before(text, at) : word_before(text, at);
    return (lead.start ? store_field(&matcher, pattern, lead) : is_place) ? end : NULL;
}
