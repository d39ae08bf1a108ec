#include "binary/ldscript.h"

#define SPACE " \t\r\n\f\v"

static const char *skip_space_and_comments(const char *text)
{
    for (;;) {
        text += strspn(text, SPACE);
        if (*text == '#') {
            text = strchrnul(text, '\n');
        } else if (str_starts(text, "/*")) {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

Strings ldscript_tokens(Arena *arena, const char *text, const char *punctuation)
{
    const char *ends = str_format(arena, SPACE "%s", punctuation);
    Strings tokens = {0};
    while (*(text = skip_space_and_comments(text))) {
        const bool is_quoted = *text == '"';
        const char *start = text + is_quoted;
        const size_t length = is_quoted                    ? strcspn(start, "\"")
                              : strchr(punctuation, *text) ? 1
                                                           : strcspn(start, ends);
        vec_push(arena, &tokens, str_slice(arena, start, length));
        text = start + length + (is_quoted && start[length]);
    }
    return tokens;
}

LinkerScript ldscript_parse(Arena *arena, const char *text)
{
    const Strings tokens = ldscript_tokens(arena, text, "(),;");
    LinkerScript script = {0};
    const char *command = "";
    unsigned depth = 0, groups = 0;
    vec_each (each, &tokens) {
        const char *token = *each;
        if (str_eq(token, "(")) {
            depth++;
        } else if (str_eq(token, ")")) {
            depth -= depth > 0;
        } else if (str_among(token, ", ; AS_NEEDED")) {
            continue;
        } else if (!depth) {
            command = token;
            groups += str_eq(command, "GROUP");
        } else if (str_eq(command, "SEARCH_DIR")) {
            vec_push(arena, &script.search_dirs, token);
        } else if (str_among(command, "INPUT GROUP")) {
            vec_push(arena, &script.inputs,
                     (ScriptInput){token, str_eq(command, "GROUP") ? groups : 0, depth > 1});
        }
    }
    return script;
}
