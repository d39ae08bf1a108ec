/* What the tracer process tells of a build's processes, and what it is told to do with them. */
#pragma once

#include "base/str.h"

#include <stdint.h>
#include <sys/types.h>

/* The folders of a private view. */
typedef struct {
    const char *upper_dir;  /* an empty one, for what is written in the view */
    const char *shared_dir; /* which our own threads, and they alone, write for real; or NULL */
    Strings tree_dirs;      /* which may be written as their owner could, whoever that is */
    const char
        *save_to; /* a folder that keeps what has been written, once the view ends; or NULL */
    const char *start_from; /* such a folder, whose files the view starts with; or NULL */
} ViewFolders;

/* Beside each kind: what its number is, and what its text. */
typedef enum {
    EVENT_FORKED,  /* the parent, or 0 for the build's first process */
    EVENT_STARTED, /* 1 for a program that was made in the view; its folder, and its arguments */
    EVENT_WROTE,   /* how many bytes; the last of them. Only messages count, not a program's data */
    EVENT_HINDERED,    /* none; why a system call has failed only because of the view */
    EVENT_READ_BINARY, /* none; for a recipe's first process. See ViewRecipe.has_read_binary */
    EVENT_ENDED,       /* its status, as in the shell */
} EventKind;

/* The text follows it. */
typedef struct {
    EventKind kind;
    pid_t pid;
    int number;
    uint32_t text_size;
} EventHeader;

/* A process that has started a program waits for one of these. So does a step that has ended. */
typedef enum {
    RESUME_PLAIN,
    RESUME_AS_BUILD_TOOL, /* the view notes which files it looks up */
    RESUME_AS_STEP,       /* what it starts counts as part of it, and has no events of its own */
    RESUME_AS_LINK,       /* a step that may read stand-ins, as no other process may but the next */
    RESUME_AS_COPIER,     /* it does the same with an object whatever code is in it */
    RESUME_UNTRACED,      /* not in a view */
    RESUME_TO_EXIT,       /* its program never runs, and it ends with the given status */
} Resumption;

typedef enum {
    REQUEST_RESUME, /* the value is a Resumption */
    REQUEST_SIGNAL, /* the value goes to that process and its descendants */
    /* These are acknowledged with an errno, or 0. */
    REQUEST_ATTACH,      /* a thread of ours. With a value of 1, what it starts is the build */
    REQUEST_JOIN_RECIPE, /* a thread of ours joins the recipe of the process that is the value */
    /* Sends the value to the build's processes, or with a status to all, and awaits their end. */
    REQUEST_STOP,
    REQUEST_LISTEN, /* comes with the listener for notifications, and is acknowledged */
    REQUEST_QUIT,
} RequestKind;

typedef struct {
    RequestKind kind;
    pid_t pid;
    int value, status;
} Request;
