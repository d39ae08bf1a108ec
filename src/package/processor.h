/* The processors that packages are built for, under the names that each format has for them. */
#pragma once

#include "binary/binary.h"

typedef struct {
    const char *name;    /* as in a wheel's tag, and as uname -m prints it */
    const char *aliases; /* those of conda, Debian and rpm */
    Machine machine;
} Processor;

/* NULL if NAME is NULL, or is not known. */
const Processor *processor_named(const char *name);
const Processor *processor_of(Machine machine);
