#include "base/context.h"

#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"

#include <pthread.h>
#include <stdio.h>

struct TraceTopics {
    Arena *arena;
    pthread_mutex_t lock;
    Map counts;
    size_t suppressed;
};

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

TraceTopics *trace_topics_create(Arena *arena)
{
    TraceTopics *topics = arena_new(arena, TraceTopics);
    *topics = (TraceTopics){arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    return topics;
}

bool context_may_trace(const Context *context, const char *topic, size_t limit)
{
    TraceTopics *topics = context->topics;
    if (!context->verbose || !topics)
        return context->verbose;
    pthread_mutex_lock(&topics->lock);
    size_t *count = map_get(&topics->counts, topic);
    if (!count)
        count = map_obtain(topics->arena, &topics->counts, str_copy(topics->arena, topic), size_t);
    const bool is_within_limit = ++*count <= limit;
    topics->suppressed += !is_within_limit;
    pthread_mutex_unlock(&topics->lock);
    return is_within_limit;
}

void context_trace_suppressed(const Context *context)
{
    if (context->topics && context->topics->suppressed)
        context_trace(context, "left out %zu repeats of the steps above",
                      context->topics->suppressed);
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
