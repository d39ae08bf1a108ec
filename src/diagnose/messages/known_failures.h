/* Messages that say it all: whatever else is in view, the cause and the fix are the same. */
#pragma once

#include "diagnose/diagnostic.h"

enum { MOST_PATTERNS = 12 };

/* In the texts, {name} and {other} stand for the fields of the pattern; see wording.h. */
struct KnownFailure {
    const char *patterns[MOST_PATTERNS];
    Stage stage;
    Cause cause;
    const char *message, *why, *fix;
    const char *other_fix; /* or NULL */
};

typedef struct {
    const KnownFailure *at;
    size_t len;
} KnownFailures;

/* Of compilers, linkers and build systems; and of the loader, the driver and programs. */
KnownFailures build_failures(void);
KnownFailures run_failures(void);
