#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set(Error *error, const char *format, ...)
{
    Error composed; /* the arguments may point into *error */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(composed.text, sizeof composed.text, format, arguments);
    va_end(arguments);
    *error = composed;
}

void die(const char *reason)
{
    fprintf(stderr, "cuda-probe: %s\n", reason);
    exit(2);
}
