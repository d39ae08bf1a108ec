/*
 * A private, copy-on-write view of the whole file system. Inside it every file has its real path,
 * and nothing that is written reaches a real file. It needs no privilege and no namespace: a
 * seccomp filter stops each system call that takes a path, and the tracer redirects it. view/ has
 * the tracer's side.
 */
#pragma once

#include "binary/stand_in.h"
#include "tracer/tracer.h"

typedef struct {
    const Context *context; /* for use inside: the programs that it runs need no other sandbox */
    Tracer *tracer;
} PrivateView;

typedef enum {
    VIEW_RAN,
    VIEW_UNAVAILABLE, /* this system refuses what it takes */
    VIEW_FAILED,      /* there is no scratch folder, or no room for another process */
} ViewResult;

/*
 * Calls WORK on a thread that is inside a new view, as are the threads and processes that it
 * starts. It must end those threads. The upper folder of FOLDERS is chosen here.
 */
ViewResult private_view_run(const Context *context, ViewFolders folders,
                            void (*work)(const PrivateView *view, void *data), void *data,
                            Error *error);

/* The rest is for a thread inside a view. */

typedef struct {
    Buffer inputs; /* each file that was looked up, found or not, with what it was; for the next */
    Strings outputs; /* the files that were written */
} FileAccesses;

/* Records what this thread and the processes that it starts do to files, until the next. */
void view_start_recording(void);
/* False if an input has changed meanwhile. */
bool view_stop_recording(Arena *arena, FileAccesses *accesses);
/* Whether the INPUTS of a recording, which may be of an earlier run, are all as they were. */
bool view_inputs_hold(const char *inputs, size_t size);
Strings view_input_paths(Arena *arena, const Buffer *inputs);

typedef struct {
    unsigned long generation; /* grows once a watched file has changed, come or gone */
    bool is_settled; /* make has waited for the writer of each before it started this recipe */
} WatchState;

/* Until the next, each path whose status this thread asks for is watched, from then on. */
WatchState view_start_watching(void);
void view_stop_watching(void);

/* The stand-ins in the files that the build was not allowed to run or read; with repeats. */
StandInNumbers view_refused_stand_ins(Arena *arena);

/* A file that a recipe has used although make had not waited for its writer's end; or NULL. */
const char *view_raced_file(Arena *arena);

/* The real files that make or ninja has looked up, and that nothing has changed in the view. */
Strings view_examined_files(Arena *arena);
/* The files that it has looked up and that are absent, such as targets that it could not make. */
Strings view_unmade_files(Arena *arena);

/* For a child of vfork(): has the tracer report what it and its children print as messages. */
void view_report_messages(void);
