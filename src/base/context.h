/* The state that one run of the program shares: its memory, settings and progress output. */
#pragma once

#include "base/progress.h"
#include "base/sandbox.h"
#include "base/str.h"

/* Counts the --verbose lines of each topic, for all threads. */
typedef struct TraceTopics TraceTopics;

typedef struct {
    Arena *arena; /* lives as long as the run */
    Cleanup *cleanup;
    Sandbox *sandbox;
    Progress *progress; /* NULL unless standard error is a terminal */
    /* The most threads or child processes to run at once. */
    unsigned jobs;
    unsigned timeout_seconds; /* for each helper program that we run */
    bool verbose;
    TraceTopics *topics; /* NULL if repeated lines are not limited */
} Context;

/* With --verbose, prints one line on standard error, such as a command that is being run. */
void context_trace(const Context *context, const char *format, ...) PRINTF_LIKE(2);

TraceTopics *trace_topics_create(Arena *arena);
/*
 * For a --verbose line that a large tree would repeat thousands of times. Returns true the first
 * LIMIT times that it is called for TOPIC, and always false without --verbose.
 */
bool context_may_trace(const Context *context, const char *topic, size_t limit);
/* Says how many lines context_may_trace() has suppressed, if any. */
void context_trace_suppressed(const Context *context);

/* Calls progress_update(), unless there is no progress line. */
void context_progress(const Context *context, const char *activity, size_t done, size_t total);

/*
 * Returns the subdirectory NAME of the scratch directory, creating it if needed. NULL on failure.
 */
const char *context_scratch(const Context *context, const char *name, Error *error);
