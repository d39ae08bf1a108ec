/* The handler of execve() and execveat(). */
#pragma once

#include "tracer/view/call.h"

CallHandler handle_exec;
