/* The system calls that the view takes part in: which stop, and who handles each. */
#pragma once

#include "tracer/view/call.h"

/*
 * Has those calls stop for the tracer, in this thread and all that it starts. With no tracer they
 * fail. False, with errno set, if the kernel has no seccomp filters.
 */
bool calls_install_filter(void);
/* Has write() and writev() to standard output and error stop as well. Safe after vfork(). */
bool calls_install_output_filter(void);

/* Has the handler of TASK->call say what is to become of it. Fills in CALL. */
CallOutcome calls_decide(ViewState *view, ViewTask *task, Call *call);

/*
 * Handles TASK->call, which has stopped under ptrace. True if calls_finish() is due when it
 * returns. HINDRANCE is set to why it failed only because of the view, or to NULL.
 */
bool calls_handle(ViewState *view, ViewTask *task, const char **limitation);
void calls_finish(ViewState *view, ViewTask *task);
