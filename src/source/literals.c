/* Decodes numeric, character and string literals. */
#include "source/literals.h"

#include <ctype.h>

static unsigned digit_value(char c)
{
    return isdigit((unsigned char)c)    ? (unsigned)(c - '0')
           : isxdigit((unsigned char)c) ? (unsigned)((c | 0x20) - 'a' + 10)
                                        : 16;
}

/* Skips digits, and any digit separator (') that stands between two digits. */
static const char *skip_digits(const char *start, unsigned base)
{
    const char *at = start;
    while (digit_value(*at) < base || (*at == '\'' && at > start && digit_value(at[1]) < base))
        at++;
    return at;
}

static bool read_integer_suffix(const char *at, IntegerLiteral *literal)
{
    for (; *at; at++) {
        if ((*at | 0x20) == 'u' && !literal->is_unsigned) {
            literal->is_unsigned = true;
        } else if ((*at | 0x20) == 'l' && !literal->long_count) {
            literal->long_count = at[1] == at[0] ? 2 : 1;
            at += literal->long_count - 1;
        } else {
            return false;
        }
    }
    return true;
}

bool literal_read_integer(const char *text, IntegerLiteral *literal)
{
    const unsigned base = text[0] != '0'            ? 10
                          : (text[1] | 0x20) == 'x' ? 16
                          : (text[1] | 0x20) == 'b' ? 2
                                                    : 8;
    const char *start = base == 16 || base == 2 ? text + 2 : text, *end = skip_digits(start, base);
    *literal = (IntegerLiteral){.is_decimal = base == 10};
    for (const char *at = start; at < end; at++)
        if (*at != '\'' &&
            (__builtin_mul_overflow(literal->value, base, &literal->value) ||
             __builtin_add_overflow(literal->value, digit_value(*at), &literal->value)))
            return false;
    return end > start && read_integer_suffix(end, literal);
}

const char *literal_floating_suffix(const char *text)
{
    const bool is_hexadecimal = text[0] == '0' && (text[1] | 0x20) == 'x';
    const unsigned base = is_hexadecimal ? 16 : 10;
    const char *start = is_hexadecimal ? text + 2 : text, *at = skip_digits(start, base);
    const bool has_point = *at == '.';
    if (has_point)
        at = skip_digits(at + 1, base);
    if (at - start == has_point)
        return NULL;
    if ((*at | 0x20) != (is_hexadecimal ? 'p' : 'e'))
        return has_point && !is_hexadecimal ? at : NULL;
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    return isdigit((unsigned char)*at) ? skip_digits(at, 10) : NULL;
}

/*
 * Decodes the escape sequence whose backslash precedes *AT. Returns false if it is invalid or is a
 * universal character name, which is left to the compiler.
 */
static bool read_escape(const char **at, uint32_t *unit)
{
    static const char letters[] = "abefnrtv", values[] = "\a\b\033\f\n\r\t\v";
    const char c = **at;
    if (c != 'x' && digit_value(c) >= 8) {
        const char *letter = strchr(letters, c);
        *unit = (unsigned char)(letter ? values[letter - letters] : c);
        ++*at;
        return !strchr("uUNo", c) && !(c & 0x80);
    }
    const unsigned base = c == 'x' ? 16 : 8, most_digits = c == 'x' ? 8 : 3;
    const char *start = *at += c == 'x';
    for (*unit = 0; digit_value(**at) < base && *at < start + most_digits; ++*at)
        *unit = *unit * base + digit_value(**at);
    return *at > start && (base == 8 || digit_value(**at) >= base);
}

bool literal_read_text(const Token *token, TextLiteral *literal, Arena *arena, Buffer *bytes)
{
    const char *at = token_text(token), *end = at + atom_length(token->atom) - 1;
    const Encoding encoding = *at == 'L'     ? ENCODING_WIDE
                              : *at == 'U'   ? ENCODING_UTF32
                              : *at != 'u'   ? ENCODING_PLAIN
                              : at[1] == '8' ? ENCODING_UTF8
                                             : ENCODING_UTF16;
    const uint32_t largest = encoding <= ENCODING_UTF8    ? UINT8_MAX
                             : encoding == ENCODING_UTF16 ? UINT16_MAX
                                                          : UINT32_MAX;
    at += encoding == ENCODING_UTF8 ? 2 : encoding != ENCODING_PLAIN;
    *literal = (TextLiteral){.encoding = encoding};
    if (at >= end || *at++ != *end)
        return false;
    for (; at < end; literal->length++) {
        literal->last = (unsigned char)*at++;
        if (literal->last == '\\' ? !read_escape(&at, &literal->last) || literal->last > largest
                                  : literal->last > INT8_MAX && encoding != ENCODING_PLAIN)
            return false;
        if (bytes)
            vec_push(arena, bytes, (char)literal->last);
    }
    return true;
}

bool literal_read_character(const Token *token, bool has_unsigned_char, Encoding *encoding,
                            int64_t *value)
{
    TextLiteral literal;
    const bool is_read = literal_read_text(token, &literal, NULL, NULL) && literal.length == 1;
    *encoding = literal.encoding;
    *value = literal.last;
    if (*encoding == ENCODING_PLAIN && !has_unsigned_char && *value > INT8_MAX)
        *value -= UINT8_MAX + 1;
    return is_read && *value <= INT32_MAX;
}
