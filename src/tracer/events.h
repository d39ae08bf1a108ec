/*
 * The protocol between cuda-probe and the tracer process: events one way, and requests the other.
 */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <sys/types.h>

/* The directories of a private view. */
typedef struct {
    const char *upper_dir;  /* an empty directory that receives the view's writes */
    const char *shared_dir; /* only cuda-probe's threads write here for real; or NULL */
    Strings tree_dirs;      /* writable as for their owner, whoever that is */
    const char *save_to;    /* where the written files are saved at the end, or NULL */
    const char *start_from; /* the save_to of an earlier view to start from, or NULL */
} ViewFolders;

/* Each comment gives the meaning of the event's number, and then of its text. */
typedef enum {
    EVENT_FORKED,         /* the parent, or 0 for the build's first process */
    EVENT_STARTED,        /* 1 if the view made the program; its directory and arguments */
    EVENT_WROTE,          /* the size of a write of messages (not data); its last bytes */
    EVENT_HIT_LIMITATION, /* none; the limitation of the view that made a system call fail */
    EVENT_READ_BINARY,    /* none; sent for a recipe's first process (see has_read_binary) */
    EVENT_ENDED,          /* the exit status, as the shell reports it */
} EventKind;

/* On the socket, the event's text follows this header. */
typedef struct {
    EventKind kind;
    pid_t pid;
    int number;
    uint32_t text_size;
} EventHeader;

/*
 * How a held process continues. A process is held when it starts a program, and a step is also held
 * when it ends.
 */
typedef enum {
    RESUME_PLAIN,
    RESUME_AS_BUILD_TOOL, /* the view notes which files it looks up */
    RESUME_AS_STEP,       /* its children count as part of it, and have no events */
    RESUME_AS_LINK,       /* a step that may read stand-in objects */
    RESUME_AS_COPIER,     /* may read stand-ins too, since it ignores an object's code */
    RESUME_UNTRACED,      /* detach from it; ignored in a view */
    RESUME_TO_EXIT,       /* exit with the given status, without running the program */
} ResumeMode;

typedef enum {
    REQUEST_RESUME, /* the value is a Resumption */
    REQUEST_SIGNAL, /* sends the signal in VALUE to the process and its descendants */
    /* The next four are acknowledged with an errno, or 0. */
    REQUEST_ATTACH,      /* traces a thread of cuda-probe; VALUE is starts_build */
    REQUEST_JOIN_RECIPE, /* a thread of cuda-probe joins the recipe of process VALUE */
    /* Sends the signal in VALUE to the build's processes, or to all if STATUS is set, and waits. */
    REQUEST_STOP,
    REQUEST_LISTEN, /* carries the descriptor of the notification listener */
    REQUEST_QUIT,
} RequestKind;

typedef struct {
    RequestKind kind;
    pid_t pid;
    int value, status;
} Request;
