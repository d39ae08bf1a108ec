/*
 * A cheaper way for calls that only read to reach the tracer: seccomp's notifications, on x86-64
 * with Linux 5.19 or later. The handlers are the same as for a stop under ptrace.
 */
#pragma once

#include "tracer/view/call.h"

/*
 * For a thread that has the filter of calls.h. Returns the listener, which the tracer must be given
 * before the thread names another path; or -1, and then every call stops under ptrace.
 */
int notifications_start(void);

typedef struct {
    int listener;
    uint64_t id;
    pid_t pid;
    SystemCall call; /* without registers */
} Notification;

/* Call it when poll() says that LISTENER has one. False if a signal has withdrawn it. */
bool notification_receive(int listener, Notification *notification);

/* TASK is NULL if its thread is not traced. Returns why it failed only because of the view, or
 * NULL. */
const char *notification_handle(const Notification *notification, ViewState *view, ViewTask *task);

/* For a thread that a signal or the tracer has stopped: a notified call is made again, and gets no
 * EINTR. */
void notification_continue_after_stop(ViewTask *task);
/* For one whose call has stopped under ptrace: it will not see a flag that was added to get there.
 */
void notification_restore_flags(ViewTask *task);
