/*
 * The handlers of the system calls that may change a file. None lets such a call reach a real
 * file, other than a terminal, a pipe, a socket or a device such as /dev/null.
 */
#pragma once

#include "tracer/view/call.h"

CallHandler handle_open, handle_truncate;
/* Handles mkdir(), mknod() and symlink(). */
CallHandler handle_create;
/* Handles chmod(), chown(), utimensat(), setxattr() and similar, by path or by descriptor. */
CallHandler handle_change_status;
CallHandler handle_unlink, handle_rmdir, handle_rename, handle_link;
CallHandler handle_bind, handle_connect;
