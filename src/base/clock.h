/* The time, for limits and deadlines. */
#pragma once

#include <stdint.h>

/* From some fixed moment. It never goes back. */
long long clock_milliseconds(void);
/* The time that a file gets if it is written now, as path_modified() counts. */
int64_t clock_file_time(void);
