/* A parser for the CMake language that records the extent of each command and argument. */
#include "project/cmake/syntax.h"

#include <ctype.h>

#define BLANKS " \t\r\n"

/* Returns the end of the [[bracket]] or [=[bracket]=] at AT, or NULL if none starts there. */
static const char *after_bracket(const char *at)
{
    const size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (; (at = strchrnul(at, ']'))[0]; at++)
        if (strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    return at;
}

static const char *after_blanks(const char *at)
{
    while (*(at += strspn(at, BLANKS)) == '#') {
        const char *end = after_bracket(at + 1);
        at = end ? end : strchrnul(at, '\n');
    }
    return at;
}

static const char *after_argument(const char *at)
{
    const char *end = after_bracket(at);
    if (end)
        return end;
    for (bool is_quoted = false; *at && (is_quoted || !strchr(BLANKS "()#", *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
    }
    return at;
}

/* AT is just inside the opening parenthesis. Returns what follows the closing one. */
static const char *read_arguments(const BuildFile *file, const char *at, BuildWords *arguments)
{
    for (size_t depth = 1; depth && *(at = after_blanks(at));) {
        if (*at == '(' || *at == ')') {
            depth = *at++ == '(' ? depth + 1 : depth - 1;
            continue;
        }
        const char *end = after_argument(at);
        const size_t length = (size_t)(end - at), start = (size_t)(at - file->text);
        const size_t quote = length > 1 && *at == '"' && end[-1] == '"';
        vec_push(file->arena, arguments,
                 (BuildWord){str_slice(file->arena, at + quote, length - 2 * quote),
                             {start, start + length}});
        at = end;
    }
    return at;
}

static const char *condition_of(const CmakeCommand *command)
{
    const BuildFile *file = command->file;
    const size_t open = (size_t)(strchr(file->text + command->extent.start, '(') - file->text);
    const size_t close = command->extent.end - 1;
    return open < close ? str_trim(file->arena, build_file_slice(file, (Extent){open + 1, close}))
                        : "";
}

/* Returns the block that contains the commands after COMMAND. */
static const CmakeBlock *block_after(const CmakeCommand *command)
{
    Arena *arena = command->file->arena;
    const CmakeBlock *block = command->block;
    if (str_among(command->name, "endif endforeach endwhile endfunction endmacro"))
        return block ? block->outer : NULL;
    const bool is_later_branch = block && block->condition && str_starts(command->name, "else");
    if (!is_later_branch && !str_among(command->name, "if foreach while function macro"))
        return block;
    CmakeBlock *next = arena_new(arena, CmakeBlock);
    next->outer = is_later_branch ? block->outer : block;
    const char *own = condition_of(command);
    if (str_eq(command->name, "if")) {
        next->condition = own;
        next->otherwise = str_format(arena, "NOT (%s)", own);
    } else if (is_later_branch) {
        next->condition = str_eq(command->name, "else")
                              ? block->otherwise
                              : str_format(arena, "%s AND (%s)", block->otherwise, own);
        next->otherwise = str_format(arena, "%s AND NOT (%s)", block->otherwise, own);
    }
    return next;
}

const CmakeCommands *cmake_commands(BuildFile *file)
{
    if (file->syntax)
        return file->syntax;
    CmakeCommands *commands = file->syntax = arena_new(file->arena, CmakeCommands);
    const CmakeBlock *block = NULL;
    for (const char *at = file->text + build_file_start(file); *(at = after_blanks(at));) {
        const size_t length = strcspn(at, BLANKS "(");
        const char *open = at + length + strspn(at + length, " \t");
        if (*open != '(')
            break; /* CMake also stops parsing here */
        const char *name = str_lower(file->arena, str_slice(file->arena, at, length));
        CmakeCommand command = {file, name, .extent.start = (size_t)(at - file->text),
                                .block = block};
        at = read_arguments(file, open + 1, &command.arguments);
        command.extent.end = (size_t)(at - file->text);
        vec_push(file->arena, commands, command);
        block = block_after(&command);
    }
    return commands;
}

const char *cmake_argument(const CmakeCommand *command, size_t index)
{
    return index < command->arguments.len ? command->arguments.at[index].text : "";
}

const BuildWord *cmake_find_argument(const CmakeCommand *command, const char *text)
{
    vec_each (argument, &command->arguments)
        if (str_eq(argument->text, text))
            return argument;
    return NULL;
}

bool cmake_block_within(const CmakeBlock *inner, const CmakeBlock *outer)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

const char *cmake_quote(Arena *arena, const char *text)
{
    if (!strpbrk(text, BLANKS "()#\"\\;$"))
        return text;
    static const char *const escapes[] = {"\\\\", "\\\"", "\\$", "\\;"};
    array_each (escape, escapes)
        text = str_replace(arena, text, *escape + 1, *escape);
    return str_format(arena, "\"%s\"", text);
}
