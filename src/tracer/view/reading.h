/* The handlers of the system calls that change no file. */
#pragma once

#include "tracer/view/call.h"

/* Handles access(), getxattr() and similar calls. */
CallHandler handle_inspect;
CallHandler handle_stat, handle_statx;
CallHandler handle_readlink, handle_chdir, handle_getcwd, handle_getdents;
