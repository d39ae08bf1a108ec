#include "command/response.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    Tool tool;
    const char *dir;
    size_t files, bytes; /* read so far */
    ExpandedWords expanded;
} ResponseExpander;

Strings nvcc_split_list(Arena *arena, const char *list)
{
    Strings items = {0};
    Buffer item = {0};
    bool is_quoted = false;
    for (const char *at = list;; at++) {
        if (*at && (*at != ',' || is_quoted)) {
            is_quoted ^= *at == '"';
            at += at[0] == '\\' && at[1] == ',';
            buffer_add(arena, &item, at, 1);
            continue;
        }
        if (item.len)
            vec_push(arena, &items, str_slice(arena, item.at, item.len));
        item.len = 0;
        if (!*at)
            return items;
    }
}

/* Splits TEXT in place. Unlike in a shell, a backslash escapes inside any kind of quotes. */
static Strings split_in_place(Arena *arena, char *text, const char *quotes)
{
    Strings words = {0};
    for (char *at = text; *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        char *end = at, quote = '\0';
        vec_push(arena, &words, at);
        for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (at[0] == '\\' && at[1])
                *end++ = *++at;
            else if (quote ? *at == quote : strchr(quotes, *at) != NULL)
                quote = (char)(quote ? '\0' : *at);
            else
                *end++ = *at;
        }
        at += *at != '\0';
        *end = '\0';
    }
    return words;
}

static bool read_words(ResponseExpander *expander, const char *name, bool is_options_file,
                       int depth, Strings *words)
{
    Arena *arena = expander->arena;
    const char *path = expander->dir ? path_join(arena, expander->dir, name) : NULL;
    struct stat status;
    char *text = NULL;
    if (path && stat(path, &status) == 0) {
        expander->bytes += (size_t)status.st_size;
        expander->expanded.is_past_limits |= depth == MAX_RESPONSE_FILE_DEPTH ||
                                             ++expander->files > MAX_RESPONSE_FILES ||
                                             expander->bytes > RESPONSE_FILES_LIMIT_MIB << 20;
        Error ignored; /* like the tools, treat an unreadable file as an ordinary word */
        text = expander->expanded.is_past_limits ? NULL : file_read_text(arena, path, &ignored);
    }
    expander->expanded.has_unread |= !text;
    if (text) {
        const Strings more = split_in_place(arena, text, is_options_file ? "\"" : "\"'");
        strings_append(arena, words, &more);
    }
    return text != NULL;
}

static void add_words(ResponseExpander *expander, const Strings *words, int depth);

/* Appends the words of a gcc or ld response file to WORDS, and expands nested files. */
static bool read_nested(ResponseExpander *expander, const char *name, int depth, Strings *words)
{
    Strings own = {0};
    if (!read_words(expander, name, false, depth, &own))
        return false;
    vec_each (word, &own)
        if (**word != '@' || !read_nested(expander, *word + 1, depth + 1, words))
            vec_push(expander->arena, words, *word);
    return true;
}

/* Expands -Wl,@FILE or -Xcompiler @FILE. Each word is preceded by OPTION, which forwards it. */
static bool add_forwarded(ResponseExpander *expander, const char *option, const char *list,
                          int depth)
{
    Arena *arena = expander->arena;
    const Strings items = str_split(arena, list, ",");
    Strings words = {0};
    bool has_read = false;
    vec_each (item, &items) {
        const bool is_read = **item == '@' && read_nested(expander, *item + 1, depth, &words);
        if (!is_read)
            vec_push(arena, &words, *item);
        has_read |= is_read;
    }
    for (size_t i = 0; has_read && i < words.len; i++) {
        const bool needs_quotes = expander->tool == TOOL_NVCC && strpbrk(words.at[i], ", ");
        vec_push(arena, &expander->expanded.words, option);
        vec_push(arena, &expander->expanded.words,
                 needs_quotes ? str_format(arena, "\"%s\"", words.at[i]) : words.at[i]);
    }
    return has_read;
}

static bool add_options_files(ResponseExpander *expander, const char *list, int depth)
{
    const Strings names = str_split(expander->arena, list, ",");
    Strings words = {0};
    vec_each (name, &names)
        if (!read_words(expander, *name, true, depth, &words))
            return false;
    add_words(expander, &words, depth + 1);
    return true;
}

/*
 * Expands the response file that WORD names, alone or together with NEXT. Returns the number of
 * words consumed, which is 0 if there is no readable response file.
 */
static size_t add_response_file(ResponseExpander *expander, const char *word, const char *next,
                                int depth)
{
    Arena *arena = expander->arena;
    Strings words = {0};
    if (*word == '@') {
        if (!read_words(expander, word + 1, false, depth, &words))
            return 0;
        add_words(expander, &words, depth + 1);
        return 1;
    }
    if (str_starts(word, "-Wl,"))
        return strstr(word, ",@") && add_forwarded(expander, "-Xlinker", word + 4, depth);
    if (*word != '-' || !word[1] || !strchr("Xo-", word[1]))
        return 0;
    const char *equals = strchr(word, '='), *value = equals ? equals + 1 : next;
    const char *option = equals ? str_slice(arena, word, (size_t)(equals - word)) : word;
    bool is_read = false;
    if (value && expander->tool == TOOL_NVCC && str_among(option, "-optf --options-file"))
        is_read = add_options_files(expander, value, depth);
    else if (value && (*value == '@' || strstr(value, ",@")) &&
             str_among(option, "-Xlinker --linker-options -Xcompiler --compiler-options"))
        is_read = add_forwarded(expander, option, value, depth);
    return !is_read ? 0 : equals ? 1 : 2;
}

static void add_words(ResponseExpander *expander, const Strings *words, int depth)
{
    ExpandedWords *expanded = &expander->expanded;
    for (size_t i = 0; i < words->len;) {
        const size_t first = expanded->words.len;
        const size_t taken = add_response_file(expander, words->at[i],
                                               i + 1 < words->len ? words->at[i + 1] : NULL, depth);
        if (!taken)
            vec_push(expander->arena, &expanded->words, words->at[i]);
        else if (!depth)
            vec_push(expander->arena, &expanded->files,
                     (ResponseFile){strings_from(expander->arena, &words->at[i], taken), first,
                                    expanded->words.len});
        i += taken ? taken : 1;
    }
}

ExpandedWords response_files_read(Arena *arena, const Strings *argv, size_t driver_at, Tool tool,
                                  const char *dir)
{
    ResponseExpander expander = {.arena = arena, .tool = tool, .dir = dir};
    const size_t kept = driver_at + 1;
    vec_reserve(arena, &expander.expanded.words, argv->len);
    strings_append(arena, &expander.expanded.words, &(Strings){argv->at, kept, 0});
    add_words(&expander, &(Strings){argv->at + kept, argv->len - kept, 0}, 0);
    return expander.expanded;
}

const char *response_file_text(Arena *arena, Tool tool, const Strings *words)
{
    Buffer text = {0};
    vec_each (word, words) {
        const bool is_quoted = !**word || strpbrk(*word, " \t\n\r\f\v");
        buffer_add_text(arena, &text, is_quoted ? "\"" : "");
        for (const char *at = *word; *at; at++) {
            if (strchr(tool == TOOL_NVCC ? "\"\\" : "\"\\'", *at))
                buffer_add_text(arena, &text, "\\");
            buffer_add(arena, &text, at, 1);
        }
        buffer_add_text(arena, &text, is_quoted ? "\"\n" : "\n");
    }
    return buffer_text(arena, &text);
}
