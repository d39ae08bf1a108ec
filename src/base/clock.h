/* The time, for limits and deadlines. */
#pragma once

/* From some fixed moment. It never goes back. */
long long clock_milliseconds(void);
