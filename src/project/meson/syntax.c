/*
 * A tokenizer for Meson's language. With the brackets paired, arguments can be found without a full
 * parser.
 */
#include "project/meson/syntax.h"

#include <ctype.h>

static const char *after_blanks(const char *at)
{
    while (*(at += strspn(at, " \t\r\n\\")) == '#')
        at = strchrnul(at, '\n');
    return at;
}

/* AT is just after the opening QUOTE. Returns the closing quote, or the end of the text. */
static const char *end_of_string(const char *at, const char *quote)
{
    while (*at && !str_starts(at, quote))
        at += *at == '\\' && at[1] && !quote[1] ? 2 : 1;
    return at;
}

static MesonToken read_token(const BuildFile *file, const char *at)
{
    const char *quote = str_starts(at, "'''") ? "'''" : *at == '\'' ? "'" : "";
    const char *start = at + strlen(quote), *end = start;
    if (*quote)
        end = end_of_string(start, quote);
    else
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
    end += end == at;
    const Extent extent = {(size_t)(at - file->text),
                           (size_t)(end - file->text) + (*end ? strlen(quote) : 0)};
    return (MesonToken){{str_slice(file->arena, start, (size_t)(end - start)), extent},
                        .is_string = *quote};
}

const MesonTokens *meson_tokens(BuildFile *file)
{
    if (file->syntax)
        return file->syntax;
    Arena *arena = file->arena;
    MesonTokens *tokens = file->syntax = arena_new(arena, MesonTokens);
    VEC(size_t) open = {0};
    vec_push(arena, tokens, (MesonToken){.word.text = ""});
    for (const char *at = file->text + build_file_start(file); *(at = after_blanks(at));) {
        const MesonToken token = read_token(file, at);
        if (strchr("([{", *at)) {
            vec_push(arena, &open, tokens->len);
        } else if (strchr(")]}", *at) && open.len) {
            const size_t index = open.at[--open.len];
            tokens->at[index].partner = tokens->len - index;
        }
        vec_push(arena, tokens, token);
        at = file->text + token.word.extent.end;
    }
    vec_push(arena, tokens, (MesonToken){.word.text = ""});
    return tokens;
}

bool meson_is(const MesonToken *token, const char *text)
{
    return !token->is_string && str_eq(token->word.text, text);
}

/* Returns the argument or list item that starts at FIRST, inside brackets that end at CLOSE. */
static MesonValue item_at(const MesonToken *first, const MesonToken *close)
{
    const MesonToken *next = first;
    while (next < close && !meson_is(next, ","))
        next += next->partner + 1;
    return next > first ? (MesonValue){first, next - 1} : (MesonValue){0};
}

MesonValue meson_keyword(const MesonToken *open, const char *name)
{
    const MesonToken *close = open + open->partner;
    for (MesonValue item = item_at(open + 1, close); item.first;
         item = item_at(item.last + 2, close))
        if (meson_is(item.first, name) && meson_is(item.first + 1, ":"))
            return item_at(item.first + 2, close);
    return (MesonValue){0};
}

MesonValue meson_last_item(const MesonToken *open)
{
    const MesonToken *close = open + open->partner;
    MesonValue last = {0};
    for (MesonValue item = item_at(open + 1, close); item.first;
         item = item_at(item.last + 2, close))
        last = item;
    return last;
}

const char *meson_quote(Arena *arena, const char *text)
{
    return str_format(arena, "'%s'",
                      str_replace(arena, str_replace(arena, text, "\\", "\\\\"), "'", "\\'"));
}
