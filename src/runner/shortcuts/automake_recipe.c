/*
 * A parser for the one shell command that Automake writes for a compile. With all of its optional
 * parts, the command is:
 *
 *     echo "  CC      " x.lo;depbase=`echo x.lo | sed 's|[^/]*$|.deps/&|;s|\.lo$||'`;\
 *     COMMAND -MF $depbase.Tpo -c -o x.lo `test -f 'x.c' || echo '../src/'`x.c &&\
 *     mv -f $depbase.Tpo $depbase.Plo
 *
 * Any other expansion, operator or pattern in it is left to the real shell.
 */
#include "runner/shortcuts/automake_recipe.h"

#include "base/path.h"
#include "base/shell.h"

#include <ctype.h>

#define PLAIN_CHARACTERS "+,-./:=@_%"

typedef struct {
    Arena *arena;
    const char *at, *dir;
    const char *depbase; /* NULL unless it has been set */
} RecipeReader;

bool may_be_automake_recipe(const char *text)
{
    return strstr(text, " -c ");
}

static bool accept(RecipeReader *reader, const char *text)
{
    const char *rest = str_after(reader->at, text);
    reader->at = rest ? rest : reader->at;
    return rest;
}

static void skip_blanks(RecipeReader *reader)
{
    while (accept(reader, " ") || accept(reader, "\t") || accept(reader, "\\\n")) {
    }
}

static bool is_plain(char c)
{
    return isalnum((unsigned char)c) || (c && strchr(PLAIN_CHARACTERS, c));
}

/* Consumes non-special characters and then END. Returns the characters, or NULL without END. */
static const char *plain_text_until(RecipeReader *reader, const char *end)
{
    const char *start = reader->at;
    while (is_plain(*reader->at))
        reader->at++;
    const char *text = str_slice(reader->arena, start, (size_t)(reader->at - start));
    return accept(reader, end) ? text : NULL;
}

static bool skip_silent_rule(RecipeReader *reader)
{
    if (!accept(reader, "echo \""))
        return true;
    while (*reader->at == ' ' || is_plain(*reader->at))
        reader->at++;
    return accept(reader, "\" ") && plain_text_until(reader, ";");
}

static bool read_depbase(RecipeReader *reader)
{
    if (!accept(reader, "depbase=`echo "))
        return true;
    const char *object = plain_text_until(reader, " | sed 's|[^/]*$|");
    const char *dir = object ? plain_text_until(reader, "&|;s|\\") : NULL;
    const char *suffix = dir ? plain_text_until(reader, "$||'`;") : NULL;
    if (!suffix || !str_among(suffix, ".o .lo") || !str_ends(object, suffix) || *object == '-')
        return false;
    const char *name = path_base(object);
    reader->depbase = str_format(reader->arena, "%.*s%s%.*s", (int)(name - object), object, dir,
                                 (int)(strlen(name) - strlen(suffix)), name);
    return true;
}

static bool read_source_folder(RecipeReader *reader, Buffer *word)
{
    const char *source = plain_text_until(reader, "' || echo '");
    const char *folder = source ? plain_text_until(reader, "'`") : NULL;
    if (folder && !path_is_file(path_join(reader->arena, reader->dir, source)))
        buffer_add_text(reader->arena, word, folder);
    return folder;
}

static bool read_quoted(RecipeReader *reader, Buffer *word)
{
    const char *start = reader->at;
    reader->at = shell_read_piece(reader->arena, start, word);
    const size_t length = (size_t)(reader->at - start);
    if (*start == '\\')
        return length > 1;
    return length > 1 && reader->at[-1] == *start && *reader->at &&
           (*start == '\'' || (!memchr(start, '$', length) && !memchr(start, '`', length)));
}

static bool read_piece(RecipeReader *reader, Buffer *word)
{
    if (is_plain(*reader->at)) {
        buffer_add(reader->arena, word, reader->at++, 1);
        return true;
    }
    if (reader->depbase && accept(reader, "$depbase.")) {
        buffer_add_text(reader->arena, word, str_format(reader->arena, "%s.", reader->depbase));
        return true;
    }
    if (accept(reader, "`test -f '"))
        return read_source_folder(reader, word);
    return strchr("'\"\\", *reader->at) && read_quoted(reader, word);
}

/* Reads words up to "&&" or the end of the recipe. */
static bool read_command(RecipeReader *reader, Strings *words)
{
    for (skip_blanks(reader); *reader->at && !str_starts(reader->at, "&&"); skip_blanks(reader)) {
        Buffer word = {0};
        while (*reader->at && !strchr(" \t", *reader->at) && !str_starts(reader->at, "&&"))
            if (!read_piece(reader, &word))
                return false;
        if (!word.len)
            return false;
        vec_push(reader->arena, words, buffer_text(reader->arena, &word));
    }
    return words->len && !strchr(words->at[0], '=');
}

bool automake_recipe_read(Arena *arena, const char *text, const char *dir, AutomakeRecipe *recipe)
{
    RecipeReader reader = {arena, text, .dir = dir};
    Strings move = {0};
    *recipe = (AutomakeRecipe){0};
    if (!skip_silent_rule(&reader) || !read_depbase(&reader) ||
        !read_command(&reader, &recipe->command))
        return false;
    if (!accept(&reader, "&&"))
        return true;
    if (!read_command(&reader, &move) || *reader.at || move.len != 4 || !str_eq(move.at[0], "mv") ||
        !str_eq(move.at[1], "-f") || !str_ends(move.at[2], ".Tpo"))
        return false;
    recipe->new_dependencies = move.at[2];
    recipe->dependencies = move.at[3];
    return true;
}
