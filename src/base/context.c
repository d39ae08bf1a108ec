#include "base/context.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/path.h"

#include <stdio.h>

void context_trace(const Context *context, const char *format, ...)
{
    if (!context->verbose)
        return;
    Arena *arena = arena_create();
    va_list arguments;
    va_start(arguments, format);
    const char *line = str_vformat(arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "cuda-probe: %s\n", escape_for_terminal(arena, line));
    arena_destroy(arena);
}

void context_progress(const Context *context, const char *activity, size_t done, size_t total)
{
    if (context->progress)
        progress_update(context->progress, activity, done, total);
}

const char *context_scratch(const Context *context, const char *name, Error *error)
{
    const char *root = cleanup_scratch(context->cleanup, error);
    if (!root)
        return NULL;
    const char *dir = path_join(context->arena, root, name);
    if (dir_make(context->arena, dir, error))
        return dir;
    error_set(error, "cannot make %s: %s", dir, error->text);
    return NULL;
}
