/* Installs the view's seccomp filters, and dispatches the system calls that they stop. */
#pragma once

#include "tracer/view/call.h"

/*
 * Makes the view's calls stop for the tracer, in this thread and all that it starts. Without a
 * tracer those calls fail. Returns false, with errno set, if the filter cannot be installed.
 */
bool calls_install_filter(void);
/* Also stops write() and writev() to standard output and error. Safe after vfork(). */
bool calls_install_output_filter(void);

/* Fills in CALL, and runs the handler for TASK->call. */
CallOutcome calls_decide(ViewState *view, ViewTask *task, Call *call);

/*
 * Handles TASK->call, which has stopped under ptrace. Returns true if calls_finish() must run when
 * the call returns. Sets *LIMITATION as in Call.
 */
bool calls_handle(ViewState *view, ViewTask *task, const char **limitation);
void calls_finish(ViewState *view, ViewTask *task);
