/*
 * A private view is a copy-on-write view of the whole file system. Inside it every file has its
 * usual path, but no write reaches a real file.
 */
#pragma once

#include "binary/stand_in.h"
#include "tracer/tracer.h"

typedef struct {
    const Context *context; /* for use inside the view, where programs need no other sandbox */
    Tracer *tracer;
} PrivateView;

typedef enum {
    VIEW_RAN,
    VIEW_UNAVAILABLE, /* the system refuses a feature that the view needs */
    VIEW_FAILED,      /* the scratch directory or the tracer could not be created */
} ViewResult;

/*
 * Calls WORK on a thread inside a new view. The threads and processes that WORK starts are in the
 * view too, and WORK must join those threads. FOLDERS.upper_dir is chosen here.
 */
ViewResult private_view_run(const Context *context, ViewFolders folders,
                            void (*work)(const PrivateView *view, void *data), void *data,
                            Error *error);

/* Only a thread inside a view may call the remaining functions. */

typedef struct {
    Buffer inputs;   /* each path looked up, found or not, with its fingerprint */
    Strings outputs; /* the files that were written */
} FileAccesses;

/* Starts to record the file accesses of this thread and of the processes that it starts. */
void view_start_recording(void);
/* Ends the recording. Returns false if an input changed while it ran. */
bool view_stop_recording(Arena *arena, FileAccesses *accesses);
/* Whether all INPUTS of a recording, possibly from an earlier run, are unchanged. */
bool view_inputs_unchanged(const char *inputs, size_t size);
Strings view_input_paths(Arena *arena, const Buffer *inputs);

typedef struct {
    unsigned long generation; /* increases when a watched file is changed, created or removed */
    bool is_race_free;        /* make waited for each watched file's writer before this recipe */
} WatchState;

/* Until view_stop_watching(), each path that this thread calls stat() on becomes watched. */
WatchState view_start_watching(void);
void view_stop_watching(void);

/* Returns the stand-ins in files that the build was not allowed to run or read, with duplicates. */
StandInNumbers view_refused_stand_ins(Arena *arena);

/* Returns a file that a recipe used although make had not waited for its writer, or NULL. */
const char *view_raced_file(Arena *arena);

/* Returns the real files that make or ninja looked up, and that the view has not changed. */
Strings view_examined_files(Arena *arena);
/* Returns the absent files that make or ninja looked up, such as targets that failed. */
Strings view_missing_files(Arena *arena);

/*
 * Makes the tracer report the messages that this process and its children print. It is safe to call
 * after vfork().
 */
void view_report_messages(void);
