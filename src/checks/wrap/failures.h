/* The steps of a build that failed, and which of them it failed for. */
#pragma once

#include "checks/wrap/step.h"

typedef struct FailedStep FailedStep;

typedef struct {
    const Check *check;
    const char *own_messages[2]; /* where our standard output and error go */
    Map by_output;               /* to each FailedStep */
    Map ancestors;               /* from the number of each living one, to its ProcessEnd */
    size_t analyses;
    const Project *project; /* that of the first finding, or NULL */
} Failures;

Failures failures_create(const Check *check);

/* STEP has just ended with STATUS, and its parent does not know yet. */
void failures_add(Failures *failures, const BuildStep *step, int status);
/* A later step has made what a failed one did not. */
void failures_cancel(Failures *failures, const BuildStep *step);
/* Any process has ended. */
void failures_note_end(Failures *failures, pid_t pid, int status);

/* Adds what is to be said of them, once the build has ended. Returns how many there are. */
size_t failures_report(Failures *failures);
