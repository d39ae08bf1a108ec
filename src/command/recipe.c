#include "command/recipe.h"

#include "base/shell.h"

#include <ctype.h>

#define ENDS_COMMAND ";&|()\n"
#define ENDS_WORD ENDS_COMMAND " \t<>"

/* Returns the position after the `...` or $(...) at TEXT. */
static const char *skip_substitution(const char *text)
{
    if (*text == '`') {
        const char *close = strchr(text + 1, '`');
        return close ? close + 1 : text + strlen(text);
    }
    size_t depth = 0;
    for (text++; *text; text++) {
        depth += *text == '(';
        if (*text == ')' && --depth == 0)
            return text + 1;
    }
    return text;
}

static const char *read_word(Arena *arena, const char *start, RecipeWord *word)
{
    const char *at = start + strcspn(start, ENDS_WORD "\\'\"`$");
    if (!*at || strchr(ENDS_WORD, *at)) { /* most words are plain */
        word->raw = word->text = str_slice(arena, start, (size_t)(at - start));
        return at;
    }
    Buffer text = {0};
    for (at = start; *at && !strchr(ENDS_WORD, *at);) {
        const char *piece = at;
        if (*at == '`' || str_starts(at, "$(")) {
            at = skip_substitution(at);
            buffer_add(arena, &text, piece, (size_t)(at - piece));
        } else {
            at = shell_read_piece(arena, at, &text);
        }
        if (*piece != '\'' && *piece != '\\')
            word->has_substitution |= memchr(piece, '`', (size_t)(at - piece)) ||
                                      memchr(piece, '$', (size_t)(at - piece));
    }
    word->raw = str_slice(arena, start, (size_t)(at - start));
    word->text = buffer_text(arena, &text);
    return at;
}

static const char *skip_redirection(Arena *arena, const char *at)
{
    RecipeWord file = {0};
    at += strspn(at, "<>&");
    return read_word(arena, at + strspn(at, " \t"), &file);
}

RecipeCommands recipe_commands(Arena *arena, const char *line)
{
    RecipeCommands commands = {0};
    RecipeCommand command = {0};
    for (const char *at = line;;) {
        if (!*at || strchr(ENDS_COMMAND, *at)) {
            if (command.len)
                vec_push(arena, &commands, command);
            command = (RecipeCommand){0};
            if (!*at++)
                return commands;
        } else if (*at == ' ' || *at == '\t' || str_starts(at, "\\\n")) {
            at += *at == '\\' ? 2 : 1;
        } else if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (*at == '<' || *at == '>' || (isdigit((unsigned char)*at) && at[1] == '>')) {
            at = skip_redirection(arena, at + 1);
        } else {
            RecipeWord word = {0};
            at = read_word(arena, at, &word);
            if (command.len || !str_among(word.raw, "if then else elif do { } ! fi done exec env"))
                vec_push(arena, &command, word);
        }
    }
}
