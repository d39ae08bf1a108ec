/* Extracts the target, the makefile line and the exit status from an error of make or ninja. */
#include "runner/tool_messages.h"

#include "base/path.h"

#include <ctype.h>
#include <stdlib.h>

/* Stores the "FILE:LINE: " at the start of TEXT, if there is one, and returns the rest. */
static const char *read_place(Arena *arena, const char *text, ToolMessage *message)
{
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        char *end;
        const unsigned long line = strtoul(colon + 1, &end, 10);
        if (isdigit((unsigned char)colon[1]) && str_starts(end, ": ")) {
            message->file = str_slice(arena, text, (size_t)(colon - text));
            message->line = (unsigned)line;
            return end + strlen(": ");
        }
    }
    return text;
}

/* Returns the quoted name after LEAD, or NULL. Make before 4.0 opens it with a backquote. */
static const char *quoted_after(Arena *arena, const char *text, const char *lead)
{
    const char *at = strstr(text, lead);
    if (!at || !strchr("'`", at[strlen(lead)]) || !at[strlen(lead)])
        return NULL;
    at += strlen(lead) + 1;
    return str_slice(arena, at, strcspn(at, "'"));
}

/* Parses "[Makefile:3: app] Error 1 (ignored)". */
static ToolMessage read_failed_recipe(Arena *arena, const char *text)
{
    const char *close = strrchr(text, ']');
    ToolMessage message = {str_ends(text, "(ignored)") ? TOOL_RECIPE_IGNORED : TOOL_RECIPE_FAILED,
                           .text = text};
    const char *inside = str_slice(arena, text + 1, (size_t)(close - text - 1));
    const char *number = str_after(close, "] Error ");
    const char *builtin = str_after(inside, "<builtin>: ");
    message.target = builtin ? builtin : read_place(arena, inside, &message);
    message.status = number ? (int)strtol(number, NULL, 10) : 0;
    return message;
}

static ToolMessage read_ninja_error(Arena *arena, const char *text)
{
    ToolMessage message = {0};
    message.text = read_place(arena, text, &message);
    message.missing = strstr(text, "missing and no known rule")
                          ? quoted_after(arena, text, "")
                          : quoted_after(arena, text, "unknown target ");
    message.target = quoted_after(arena, text, "needed by ");
    message.kind = message.missing ? TOOL_NO_RULE : TOOL_OTHER_ERROR;
    /* The failed step is reported separately. */
    return name_matches(text, "rebuilding*subcommand?failed* rebuilding*previous?errors*")
               ? (ToolMessage){0}
               : message;
}

ToolMessage tool_message_read(Arena *arena, const char *line)
{
    const char *after_name = strstr(line, ": "), *marks = strstr(line, "*** ");
    if (str_starts(line, "ninja: error: ") || str_starts(line, "ninja: fatal: "))
        return read_ninja_error(arena, line + strlen("ninja: error: "));
    const char *text = marks ? marks + strlen("*** ") : after_name ? after_name + strlen(": ") : "";
    if (*text == '[' && strchr(text, ']') && (marks || str_ends(text, "(ignored)")))
        return read_failed_recipe(arena, text);
    if (!marks || name_matches(text, "Waiting?for* Deleting?* Warning:*"))
        return (ToolMessage){0};
    const size_t length = strlen(text) - (str_ends(text, ".  Stop.") ? strlen(".  Stop.")
                                          : str_ends(text, ".")      ? 1
                                                                     : 0);
    ToolMessage message = {TOOL_OTHER_ERROR, str_slice(arena, text, length),
                           .target = quoted_after(arena, text, "needed by "),
                           .missing = quoted_after(arena, text, "No rule to make target ")};
    read_place(arena, str_slice(arena, line, (size_t)(marks - line)), &message);
    message.kind = message.missing ? TOOL_NO_RULE : TOOL_OTHER_ERROR;
    return message;
}

const char *tool_working_dir(Arena *arena, const Strings *argv, const char *dir)
{
    for (size_t i = 1; i < argv->len; i++) {
        const char *named = str_after(argv->at[i], "-C");
        named = named ? named : str_after(argv->at[i], "--directory=");
        if (named)
            dir = path_from(arena, dir, *named || i + 1 == argv->len ? named : argv->at[++i]);
    }
    return str_copy(arena, dir);
}
