/* Clocks for timeouts and for comparing with file times. */
#pragma once

#include <stdint.h>

/* Returns a monotonic time in milliseconds. */
long long clock_milliseconds(void);
/* Returns the time stamp that a file written now would get, in the units of path_modified(). */
int64_t clock_file_time(void);
