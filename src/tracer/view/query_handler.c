/* Answers the queries of query.h, in the tracer process. */
#include "tracer/view/query_handler.h"

#include "tracer/view/query.h"

#include <errno.h>

static void add_path(Arena *arena, Buffer *paths, const Node *node)
{
    buffer_add(arena, paths, node->path, strlen(node->path) + 1);
}

static void add_examined_files(Arena *arena, const Node *dir, bool wants_absent, Buffer *paths)
{
    vec_each (entry, &dir->children.entries) {
        Node *node = entry->value;
        if (node->is_examined &&
            (wants_absent ? !node_exists(node) : !node->is_private && node_type(node) == DT_REG))
            add_path(arena, paths, node);
        add_examined_files(arena, node, wants_absent, paths);
    }
}

static long fill_buffer(const Call *call, Buffer bytes)
{
    return !bytes.len || bytes.len > call->arguments[3] ||
                   tracee_write(call->task->pid, call->arguments[2], bytes.at, bytes.len)
               ? (long)bytes.len
               : -EFAULT;
}

static long check_inputs(Call *call, Arena *arena)
{
    const size_t size = call->arguments[3];
    char *bytes = arena_array(arena, char, size + 1);
    if (!tracee_read(call->task->pid, call->arguments[2], bytes, size))
        return -EFAULT;
    const Strings inputs = strings_unpack(arena, bytes, size);
    return inputs_unchanged(call->view->overlay, &inputs,
                            &(LookupOptions){.visit = call_note_lookup, .data = call});
}

static long answer(Call *call, Arena *arena, Recording *recording)
{
    Overlay *overlay = call->view->overlay;
    const StandInNumbers *refused = &call->view->refused_stand_ins;
    Buffer bytes = {0};
    switch ((ViewQuery)call->arguments[1]) {
    case QUERY_START_RECORDING:
        recording_start(recording);
        return 0;
    case QUERY_RECORDED_INPUTS:
        return recording_inputs(recording, overlay, arena, &bytes) ? fill_buffer(call, bytes)
                                                                   : -ESTALE;
    case QUERY_RECORDED_OUTPUTS:
        return fill_buffer(call, recording_outputs(recording, arena));
    case QUERY_STOP_RECORDING:
        recording_stop(recording);
        return 0;
    case QUERY_INPUTS_UNCHANGED:
        return check_inputs(call, arena);
    case QUERY_RACED_FILE:
        if (call->view->provenance.raced_file)
            add_path(arena, &bytes, call->view->provenance.raced_file);
        return fill_buffer(call, bytes);
    case QUERY_EXAMINED_FILES:
    case QUERY_MISSING_FILES:
        add_examined_files(arena, overlay->root, call->arguments[1] == QUERY_MISSING_FILES, &bytes);
        return fill_buffer(call, bytes);
    case QUERY_REFUSED_STAND_INS:
        return fill_buffer(
            call, (Buffer){(char *)refused->at, .len = refused->len * sizeof *refused->at});
    case QUERY_START_WATCHING:
        call->task->is_watching = true;
        return 2 * (long)watch_generation(&call->view->watch, overlay) +
               watch_is_race_free_for(&call->view->watch, call->task->recipe);
    case QUERY_STOP_WATCHING:
        call->task->is_watching = false;
        return 0;
    }
    return -EINVAL;
}

CallOutcome handle_query(Call *call)
{
    ViewTask *task = call->task;
    if (!task->recording)
        task->recording = arena_new(call->view->overlay->arena, Recording);
    Arena *arena = arena_create();
    const long result = answer(call, arena, task->recording);
    arena_destroy(arena);
    return call_answer(call, result);
}
