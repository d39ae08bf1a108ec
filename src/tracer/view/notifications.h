/*
 * Seccomp notifications are a faster way for read-only calls to reach the tracer, on x86-64 with
 * Linux 5.19 or later. They go to the same handlers as ptrace stops do.
 */
#pragma once

#include "tracer/view/call.h"

/*
 * Installs the notification filter in a thread that already has the filter of calls.h. Returns the
 * listener, which must be sent to the tracer before the thread uses another path. Returns -1 if
 * notifications are unavailable, and every call then stops under ptrace.
 */
int notifications_start(void);

typedef struct {
    int listener;
    uint64_t id;
    pid_t pid;
    SystemCall call; /* without registers */
} Notification;

/* Call this when LISTENER is readable. Returns false if a signal cancelled the notification. */
bool notification_receive(int listener, Notification *notification);

/*
 * Handles a notification. TASK is NULL if its thread is not traced. Returns the limitation of the
 * view that made the call fail, or NULL.
 */
const char *notification_handle(const Notification *notification, ViewState *view, ViewTask *task);

/*
 * Call this when a signal or the tracer has stopped a thread. A call that was waiting for a
 * notification's reply then restarts, instead of failing with EINTR.
 */
void notification_continue_after_stop(ViewTask *task);
/* Call this at a ptrace stop. It hides the flag that was added to send an open() to ptrace. */
void notification_restore_flags(ViewTask *task);
