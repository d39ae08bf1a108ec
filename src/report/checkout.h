/* The files that a report names, as a code-scanning service names them: from the checkout's top. */
#pragma once

#include "report/report.h"

typedef struct {
    const Report *report;
    const char *current_dir; /* real, like the next */
    const char *top;         /* the nearest folder above it that has .git; else the same */
} Checkout;

Checkout checkout_of(const Report *report);

/*
 * Absolute if FILE is outside the checkout. A member of a package or an archive is given as that
 * file. A name that leads to no file, as one from another machine's log, stays as it is.
 */
const char *checkout_path(const Checkout *checkout, const char *file);
