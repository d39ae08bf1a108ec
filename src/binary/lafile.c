#include "binary/lafile.h"

#include "base/shell.h"

const char *libtool_setting(Arena *arena, const char *text, const char *name)
{
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n");
        const char *value = str_after(line, name);
        if (!value || *value++ != '=')
            continue;
        const Strings words = shell_split(arena, str_slice(arena, value, strcspn(value, "\n")));
        return words.len ? words.at[0] : "";
    }
    return "";
}
