/*
 * The processes of a build, and which of their failures the build failed for. A build also runs
 * commands to see whether they work, and that shows only in how the processes above them end.
 */
#pragma once

#include "base/map.h"
#include "runner/step.h"
#include "runner/tool_messages.h"

typedef struct BuildProcess BuildProcess;
typedef struct Recipe Recipe;

typedef enum {
    FAILURE_OF_STEP,   /* a compile or a link */
    FAILURE_OF_RECIPE, /* in which no step and no other recipe has failed */
    FAILURE_OF_TOOL,   /* make or ninja has an error of its own */
} FailureKind;

typedef enum {
    FAILURE_EXPECTED,  /* it was a test of what works, or only follows from one within it */
    FAILURE_TOLERATED, /* what ran it went on regardless */
    FAILURE_FATAL,
} FailureImpact;

typedef struct {
    FailureKind kind;
    const char *key; /* the same for the same failure in another run */
    const char *dir;
    int status;
    const BuildStep *step;      /* of FAILURE_OF_STEP */
    const char *command;        /* of FAILURE_OF_RECIPE; "" if it could not be started */
    ToolMessage tool_message;   /* by make or ninja. Like the next, it is seen only in a view */
    const char *messages;       /* the end of what it printed; or "" */
    const char *external_cause; /* why it may have failed only because of us; or NULL */
    bool has_read_binary; /* one that the build has made in the view, or a file made from it */
    bool follows_stop;    /* we had stopped a recipe of another make before, which it may need */
    bool is_logged;       /* its messages went to a file that the user does not see */
    bool is_relink; /* of a file that will not load, and that the build itself would leave alone */
    FailureImpact impact; /* known once the build has ended */
    BuildProcess *process;
} BuildFailure;

typedef VEC(BuildFailure *) BuildFailures;

/* A command that make or ninja runs, or the build's first process. */
struct Recipe {
    BuildProcess *process;
    Recipe *outer;
    Arena *arena; /* for its texts and messages; NULL once it has ended */
    const char *command, *dir;
    const char *stdout_target, *stderr_target;
    Buffer messages;
    size_t message_size; /* with what was not kept */
    const char *external_cause;
    bool has_read_binary;
    bool is_query;         /* make's $(shell), which may fail without harm */
    unsigned inner_count;  /* the recipes within it that are running, and the held processes */
    long long progress_at; /* when it started, or a part of it ended */
    BuildFailure *failure, *step_failure; /* its own, and that of its last failed step */
    bool has_inner_recipes, has_inner_failure;
};

/* What is kept of make or ninja. */
typedef struct {
    const char *dir, *stdout_target;
    bool is_ninja;
    Buffer unread; /* the start of a line of its messages */
    const char *last_line;
    BuildFailures failed;      /* its recipes */
    bool has_reported_failure; /* so that it would also have named any other that counts */
    unsigned starts;           /* make starts again whenever it has remade a makefile */
} BuildTool;

struct BuildProcess {
    pid_t pid;
    BuildProcess *parent; /* NULL for the first */
    Recipe *recipe;       /* the innermost that it is part of */
    BuildTool *tool;      /* if it is one */
    BuildStep *step;      /* if it is one */
    Buffer step_messages;
    const char *name; /* of its program; NULL until it has one */
    bool has_ended, has_succeeded;
    /* A child inherits the rest. */
    const char *libtool_target;
    unsigned configure_depth; /* 1 in a configure step that the user ran, 2 in one of the build's */
    bool extracts_symbols;    /* see program_extracts_symbols() */
    bool runs_unchanged;      /* no shortcut is tried */
};

typedef struct {
    Arena *arena;
    Map by_pid;
    Recipe *first;
    const Recipe *stopped; /* the first that we have stopped; or NULL */
    VEC(Recipe *) running;
    BuildFailures failures; /* in the order in which they happened */
    BuildFailures
        confirmed;    /* those that make or ninja has just stopped for; the caller empties it */
    Map failed_steps; /* by key */
} BuildProcesses;

/* NULL if it is unknown or has ended. */
BuildProcess *processes_find(const BuildProcesses *processes, pid_t pid);
BuildProcess *processes_add(BuildProcesses *processes, pid_t pid, pid_t parent);

/* PROCESS is about to run ARGV in DIR. */
void process_note_start(BuildProcesses *processes, BuildProcess *process, const Strings *argv,
                        const char *dir);
/* It has printed SIZE bytes, which end in TEXT. */
void process_note_message(BuildProcesses *processes, BuildProcess *process, const char *text,
                          size_t size);
/* Its step has ended. Returns the failure, or NULL. */
BuildFailure *process_note_step_end(BuildProcesses *processes, BuildProcess *process, int status);
void process_note_end(BuildProcesses *processes, BuildProcess *process, int status);

/* Once the build has ended: the failures that are not expected, each with its weight. */
BuildFailures processes_classify_failures(BuildProcesses *processes);
