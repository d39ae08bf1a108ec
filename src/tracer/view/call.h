/* A system call that has stopped for the view, and the functions that all its handlers use. */
#pragma once

#include "binary/stand_in.h"
#include "tracer/tracee.h"
#include "tracer/view/recording.h"
#include "tracer/view/watch.h"

typedef struct {
    Overlay *overlay;
    const char *shared_dir; /* cuda-probe's threads write here for real; or NULL */
    /* Increases whenever a current directory may have changed, which invalidates ViewTask.dir. */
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
    bool is_watching;     /* the files that it calls stat() on become watched */
    bool needs_real_code; /* it may not open a file that contains a stand-in */
    ViewRecipe *recipe;   /* the recipe that it belongs to or has joined, or NULL */
    Recording *recording; /* or NULL */
    Node *dir;            /* its current directory, valid while `dir_changes` matches */
    bool is_dir_redirected;
    unsigned long dir_changes;
    /* The current call, and what remains to be done when it returns. */
    SystemCall call;
    bool has_result, changes_dir;
    long result;
    char *redirected_path;       /* in a notification, a buffer for the new path; else NULL */
    bool must_open_under_ptrace; /* see notifications.c */
} ViewTask;

typedef enum {
    CALL_UNCHANGED, /* the kernel executes the call as it is */
    CALL_CHANGED,   /* the kernel executes the modified ViewTask.call */
    CALL_ANSWERED,  /* the call is skipped, and returns ViewTask.result */
} CallOutcome;

typedef struct Call Call;
typedef CallOutcome CallHandler(Call *call);

enum { NO_ARGUMENT = -1 };

/* The indexes of a path argument and of the directory descriptor that it is relative to. */
typedef struct {
    signed char dir, path;
} PathArguments;

typedef struct {
    int number;
    CallHandler *handle;
    PathArguments first, second;
    signed char flags;  /* the index of the argument with AT_* or O_* flags */
    bool keeps_symlink; /* never follows a symlink at the end of the first path */
} CallSpec;

struct Call {
    ViewState *view;
    ViewTask *task;
    const CallSpec *spec;
    uint64_t *arguments;
    const char *limitation; /* set by a handler if the call fails only because of the view */
};

/* Returns the flags argument of the call, or 0 if it has none. */
unsigned call_flags(const Call *call);

/*
 * Resolves the path in the arguments WHERE. A null path, or an empty one with AT_EMPTY_PATH, means
 * the file that the descriptor has open. Sets lookup->error if the path cannot be read.
 */
void call_lookup(Call *call, PathArguments where, bool follows_last, Lookup *lookup);
/* Resolves the call's first path, and follows a final symlink if the call itself would. */
void call_lookup_to_read(Call *call, Lookup *lookup);
/* Resolves PATH relative to the descriptor DIR. */
void call_lookup_path(Call *call, int dir, const char *path, bool follows_last, Lookup *lookup);
/* Resolves the file that DESCRIPTOR has open. */
void call_lookup_descriptor(Call *call, int descriptor, Lookup *lookup);

CallOutcome call_answer(Call *call, long result);
/* Makes the call fail with ERROR, or return 0 if ERROR is 0. */
CallOutcome call_fail(Call *call, int error);
/* Makes the call fail with ERROR, and reports the LIMITATION of the view that is to blame. */
CallOutcome call_refuse(Call *call, int error, const char *limitation);
/* Replaces the call's argument at INDEX by PATH. */
CallOutcome call_redirect(Call *call, int index, const char *path);
/* Lets the call proceed on the file that LOOKUP found, redirecting its first path if necessary. */
CallOutcome call_pass(Call *call, const Lookup *lookup);

/*
 * Whether NODE, which may be NULL, contains stand-ins, in which case the caller must fail the call.
 * The stand-ins are recorded, so that the build can be run again with real objects.
 */
bool call_blocks_stand_in(Call *call, Node *node);

/* These report an access to the task's recipe, and to its recording if it has one. */

/* This is a LookupOptions.visit callback, whose DATA is the Call. */
void call_note_lookup(void *data, Node *node);
/* NODE may be NULL. */
void call_note_reading(const Call *call, Node *node);
void call_note_output(const Call *call, Node *node);
