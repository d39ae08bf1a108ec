#include "base/shell.h"

#include "base/escape.h"

#include <ctype.h>

static bool is_plain(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_-+=/.,:@%", c));
}

/* Uses printf since dash lacks $'...'. Trailing newlines stay outside $(...), which drops them. */
static const char *quote_with_printf(Arena *arena, const char *word)
{
    const char *end = word + strlen(word);
    while (end > word && end[-1] == '\n')
        end--;
    Buffer format = {0};
    for (const char *at = word; at < end; at++) {
        if ((is_plain(*at) || *at == ' ') && *at != '%' && (*at != '-' || at > word))
            buffer_add(arena, &format, at, 1);
        else
            buffer_add_text(arena, &format, str_format(arena, "\\%03o", (unsigned char)*at));
    }
    return str_format(arena, "\"$(printf '%s')%s\"", buffer_text(arena, &format), end);
}

const char *shell_quote(Arena *arena, const char *word)
{
    const char *end = word;
    while (is_plain(*end))
        end++;
    if (*word && !*end)
        return word;
    if (!str_eq(escape_for_terminal(arena, word), word))
        return quote_with_printf(arena, word);
    return str_format(arena, "'%s'", str_replace(arena, word, "'", "'\\''"));
}

char *shell_join(Arena *arena, const Strings *words)
{
    Strings quoted = {0};
    vec_each (word, words)
        vec_push(arena, &quoted, shell_quote(arena, *word));
    return strings_join(arena, &quoted, " ");
}

static const char *read_escape(Arena *arena, const char *backslash, Buffer *word)
{
    if (backslash[1] != '\n') /* backslash-newline is a line continuation */
        buffer_add(arena, word, backslash + 1, 1);
    return backslash + 2;
}

static const char *read_double_quoted(Arena *arena, const char *text, Buffer *word)
{
    while (*text && *text != '"') {
        if (text[0] == '\\' && text[1] && strchr("$`\"\\\n", text[1]))
            text = read_escape(arena, text, word);
        else
            buffer_add(arena, word, text++, 1);
    }
    return *text ? text + 1 : text;
}

const char *shell_read_piece(Arena *arena, const char *text, Buffer *word)
{
    if (*text == '"')
        return read_double_quoted(arena, text + 1, word);
    if (*text == '\'') {
        const char *end = strchrnul(text + 1, '\'');
        buffer_add(arena, word, text + 1, (size_t)(end - text - 1));
        return *end ? end + 1 : end;
    }
    if (text[0] == '\\' && text[1])
        return read_escape(arena, text, word);
    buffer_add(arena, word, text, 1);
    return text + 1;
}

Strings shell_split(Arena *arena, const char *line)
{
    Strings words = {0};
    Buffer word = {0};
    while (*line) {
        if (isspace((unsigned char)*line) || str_starts(line, "\\\n")) {
            line++;
            continue;
        }
        for (word.len = 0; *line && !isspace((unsigned char)*line);)
            line = shell_read_piece(arena, line, &word);
        vec_push(arena, &words, str_copy(arena, buffer_text(arena, &word)));
    }
    return words;
}
