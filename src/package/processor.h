/* The architectures that packages are built for, and their names in each package format. */
#pragma once

#include "binary/binary.h"

typedef struct {
    const char *name;    /* as in a wheel's tag, and as uname -m prints it */
    const char *aliases; /* patterns for the names in conda, Debian and rpm */
    Machine machine;
} Processor;

/* These return NULL for an unknown architecture. NAME may be NULL. */
const Processor *processor_named(const char *name);
const Processor *processor_of(Machine machine);
