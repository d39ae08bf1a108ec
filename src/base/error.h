/*
 * Error messages for the user. A function that can fail takes an Error as its last parameter. On
 * failure it fills the Error in, and returns false or NULL.
 */
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    char text[1024];
} Error;

void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets ERROR and yields false, for `return fail(...)`. A macro, so that analyzers see the value. */
#define fail(error, ...) (error_set((error), __VA_ARGS__), false)

/* Prints REASON and exits with status 2. Only for running out of memory or threads. */
_Noreturn void die(const char *reason);
