#include "base/escape.h"

#include "base/str.h"

#include <ctype.h>

enum { MAX_LINK_LENGTH = 256 };

/* The ranges are those of table 3-7 in the Unicode standard. */
size_t utf8_length(const char *character)
{
    const unsigned char *text = (const unsigned char *)character;
    const unsigned lead = text[0];
    if (lead < 0x80)
        return 1;
    const unsigned lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || text[1] < lowest || text[1] > highest)
        return 0;
    const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((text[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

static bool is_control(const unsigned char *character)
{
    return character[0] < 0x20 || character[0] == 0x7f ||
           (character[0] == 0xc2 && character[1] < 0xa0);
}

static const char *escape(Arena *arena, const char *text, bool keep_controls)
{
    Buffer escaped = {0};
    const char *pending = text;
    while (*text) {
        const unsigned char *character = (const unsigned char *)text;
        const size_t length = utf8_length(text);
        if (length && (keep_controls || !is_control(character))) {
            text += length;
            continue;
        }
        buffer_add(arena, &escaped, pending, (size_t)(text - pending));
        buffer_add_text(arena, &escaped, str_format(arena, "\\x%02x", *character));
        pending = ++text;
    }
    if (!escaped.len)
        return pending;
    buffer_add_text(arena, &escaped, pending);
    return buffer_text(arena, &escaped);
}

const char *escape_for_json(Arena *arena, const char *text)
{
    return escape(arena, text, true);
}

const char *escape_for_terminal(Arena *arena, const char *text)
{
    return escape(arena, text, false);
}

const char *skip_colour(const char *text)
{
    const char *body = *text == '\033' ? text + 1 : str_starts(text, "^[[") ? text + 2 : text;
    if (*body == ']' && body != text) { /* a hyperlink or a title */
        const size_t length = strcspn(body, "\a\033\n");
        return length > MAX_LINK_LENGTH ? body : body + length + (body[length] == '\a');
    }
    if (*body != '[')
        return body + (body != text && *body == '\\');
    const char *end = body + 1;
    while (end - body < 32 && (isdigit((unsigned char)*end) || *end == ';' || *end == '?'))
        end++;
    if (body != text)
        return end + (isalpha((unsigned char)*end) != 0);
    if (str_starts(end, "m[K"))
        return end + 3;
    return *end == 'm' && end > body + 1 ? end + 1 : text;
}

char *without_colour(Arena *arena, const char *text)
{
    Buffer plain = {0};
    for (const char *escape; (escape = strchr(text, '\033')); text = skip_colour(escape))
        buffer_add(arena, &plain, text, (size_t)(escape - text));
    buffer_add_text(arena, &plain, text);
    return buffer_text(arena, &plain);
}
