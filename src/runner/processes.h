/*
 * The process tree of a build, and the failures in it.
 *
 * Not every failed command is a fault: builds also run commands just to test whether they work. The
 * difference shows only in how the command's ancestors exit, so failures are classified after the
 * build has ended.
 */
#pragma once

#include "base/map.h"
#include "runner/step.h"
#include "runner/tool_messages.h"

typedef struct BuildProcess BuildProcess;
typedef struct Recipe Recipe;

typedef enum {
    FAILURE_OF_STEP,   /* a compile or a link */
    FAILURE_OF_RECIPE, /* a recipe in which no step and no nested recipe failed */
    FAILURE_OF_TOOL,   /* an error of make or ninja itself */
} FailureKind;

typedef enum {
    FAILURE_EXPECTED,  /* a feature test, or only the result of a nested failure */
    FAILURE_TOLERATED, /* the build continued despite it */
    FAILURE_FATAL,
} FailureImpact;

typedef struct {
    FailureKind kind;
    const char *key; /* identifies the failure across runs of the build */
    const char *dir;
    int status;
    const BuildStep *step;      /* for FAILURE_OF_STEP */
    const char *command;        /* for FAILURE_OF_RECIPE; "" if it could not be started */
    ToolMessage tool_message;   /* what make or ninja printed about it; only in a view */
    const char *messages;       /* its error output, possibly truncated; only in a view */
    const char *external_cause; /* why the build may not be to blame, or NULL */
    bool has_read_binary;       /* it read a binary built in the view, or a file derived from one */
    bool follows_stop;    /* we had earlier killed a recipe of another make, which it may need */
    bool is_logged;       /* its error output went to a file that the user does not see */
    bool is_relink;       /* we forced this link, to diagnose a file that does not load */
    FailureImpact impact; /* set when the build has ended */
    BuildProcess *process;
} BuildFailure;

typedef VEC(BuildFailure *) BuildFailures;

/* A command that make or ninja runs, or the build's first process. */
struct Recipe {
    BuildProcess *process;
    Recipe *outer;
    Arena *arena; /* holds its strings and messages; NULL once it has ended */
    const char *command, *dir;
    const char *stdout_target, *stderr_target;
    Buffer messages;
    size_t message_size; /* includes the output that was discarded */
    const char *external_cause;
    bool has_read_binary;
    bool is_query;         /* run by make's $(shell), so its failure is harmless */
    unsigned inner_count;  /* its running nested recipes, plus processes held for a shortcut */
    long long progress_at; /* when it started or last finished a step, for the timeout */
    BuildFailure *failure, *step_failure; /* its own, and that of its last failed step */
    bool has_inner_recipes, has_inner_failure;
};

/* The state of a make or ninja process. */
typedef struct {
    const char *dir, *stdout_target;
    bool is_ninja;
    Buffer unread; /* an incomplete line of its error output */
    const char *last_line;
    BuildFailures failed;      /* its failed recipes */
    bool has_reported_failure; /* it prints failed recipes, so any that it omits are harmless */
    unsigned starts;           /* make re-executes itself after remaking a makefile */
} BuildTool;

struct BuildProcess {
    pid_t pid;
    BuildProcess *parent; /* NULL for the first process */
    Recipe *recipe;       /* the innermost recipe that contains it */
    BuildTool *tool;      /* NULL unless it is make or ninja */
    BuildStep *step;      /* NULL unless it is a compile or a link */
    Buffer step_messages;
    const char *name; /* the name of its program; NULL until it has one */
    bool has_ended, has_succeeded;
    /* A child inherits the remaining members. */
    const char *libtool_target;
    unsigned configure_depth; /* 1 in a configure step run by the user, 2 in one run by make */
    bool extracts_symbols;    /* see program_extracts_symbols() */
    bool runs_unchanged;      /* no shortcut is tried for it */
};

typedef struct {
    Arena *arena;
    Map by_pid;
    Recipe *first;
    const Recipe *stopped; /* the first recipe that we killed, or NULL */
    VEC(Recipe *) running;
    BuildFailures failures; /* in the order in which they happened */
    BuildFailures
        /* Failures for which make or ninja has just abandoned a target. The caller clears it. */
        confirmed;
    Map failed_steps; /* by key */
} BuildProcesses;

/* Returns NULL if PID is unknown or has ended. */
BuildProcess *processes_find(const BuildProcesses *processes, pid_t pid);
BuildProcess *processes_add(BuildProcesses *processes, pid_t pid, pid_t parent);

/* Records that PROCESS is about to run ARGV in DIR. */
void process_note_start(BuildProcesses *processes, BuildProcess *process, const Strings *argv,
                        const char *dir);
/* Records that PROCESS has printed SIZE bytes, which end with TEXT. */
void process_note_message(BuildProcesses *processes, BuildProcess *process, const char *text,
                          size_t size);
/* Records the end of the compile or link in PROCESS. Returns its failure, or NULL on success. */
BuildFailure *process_note_step_end(BuildProcesses *processes, BuildProcess *process, int status);
void process_note_end(BuildProcesses *processes, BuildProcess *process, int status);

/* Sets the impact of each failure after the build, and returns those that are not expected. */
BuildFailures processes_classify_failures(BuildProcesses *processes);
