/* One system call that has stopped for the view, and what all of its handlers share. */
#pragma once

#include "binary/stand_in.h"
#include "tracer/tracee.h"
#include "tracer/view/recording.h"
#include "tracer/view/watch.h"

typedef struct {
    Overlay *overlay;
    const char *shared_dir; /* which our own threads write for real; or NULL */
    /* Grows whenever a process may have changed its folder, which makes each ViewTask ask again. */
    unsigned long dir_changes;
    Provenance provenance;
    Watch watch;
    StandInNumbers refused_stand_ins;
} ViewState;

/* What the view knows of one thread. */
typedef struct {
    pid_t pid;
    bool is_own;          /* a thread of cuda-probe */
    bool is_build_tool;   /* make or ninja */
    bool is_watching;     /* the files whose status it asks for are watched */
    bool needs_real_code; /* it may not open what a stand-in is part of */
    ViewRecipe *recipe;   /* that it is part of, or works for; or NULL */
    Recording *recording; /* or NULL */
    Node *dir;            /* its current folder, as of `dir_changes` */
    bool is_dir_redirected;
    unsigned long dir_changes;
    /* The call that it is in, if that needs more work when it returns. */
    SystemCall call;
    bool has_result, changes_dir;
    long result;
    char *redirected_path; /* during a notification, room for the path that it is redirected to; or
                              NULL */
    bool must_open_under_ptrace; /* see notifications.c */
} ViewTask;

typedef enum {
    CALL_UNCHANGED, /* the kernel makes it as it is */
    CALL_CHANGED,   /* the kernel makes it as ViewTask.call now says */
    CALL_ANSWERED,  /* it is not made, and returns ViewTask.result */
} CallOutcome;

typedef struct Call Call;
typedef CallOutcome CallHandler(Call *call);

enum { NO_ARGUMENT = -1 };

/* Which arguments of a system call have a path, and the folder that it starts at. */
typedef struct {
    signed char dir, path;
} PathArguments;

typedef struct {
    int number;
    CallHandler *handle;
    PathArguments first, second;
    signed char flags;  /* the argument that has its AT_* or O_* flags */
    bool keeps_symlink; /* at the end of the first path, whatever the flags */
} CallSpec;

struct Call {
    ViewState *view;
    ViewTask *task;
    const CallSpec *spec;
    uint64_t *arguments;
    const char *limitation; /* set by a handler: why the call failed only because of the view */
};

/* The flags of the call, or 0 if it has none. */
unsigned call_flags(const Call *call);

/*
 * Follows the path at WHERE. An empty or null path means the file that the folder's argument has
 * open, if the call's flags say so. The result is an error if the path cannot be read.
 */
void call_lookup(Call *call, PathArguments where, bool follows_last, Lookup *lookup);
/* The same for the first path, with a last symlink followed if the call follows it. */
void call_lookup_to_read(Call *call, Lookup *lookup);
/* The same for a path that has been read. */
void call_lookup_path(Call *call, int dir, const char *path, bool follows_last, Lookup *lookup);
/* The same for the file that DESCRIPTOR has open. */
void call_lookup_descriptor(Call *call, int descriptor, Lookup *lookup);

CallOutcome call_answer(Call *call, long result);
/* With success if ERROR is 0. */
CallOutcome call_fail(Call *call, int error);
CallOutcome call_refuse(Call *call, int error, const char *limitation);
/* Gives the call PATH for its argument at INDEX. */
CallOutcome call_redirect(Call *call, int index, const char *path);
/* Has the call go to where LOOKUP came out, by its first path. */
CallOutcome call_pass(Call *call, const Lookup *lookup);

/*
 * Whether NODE, which may be NULL, is made from stand-ins. If so the call is to fail, and they are
 * noted, so that the build can be run again with real objects in their place.
 */
bool call_blocks_stand_in(Call *call, Node *node);

/* These tell the task's recording, if it has one, and its recipe. */

/* A LookupOptions.visit, with the Call for DATA. */
void call_note_lookup(void *data, Node *node);
/* NODE may be NULL. */
void call_note_reading(const Call *call, Node *node);
void call_note_output(const Call *call, Node *node);
