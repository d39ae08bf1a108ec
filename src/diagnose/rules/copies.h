/* Which of several copies of a library a link has taken, and why. */
#pragma once

#include "diagnose/rules/rule.h"

typedef struct {
    const char *path; /* NULL if that is not known, like the rest */
    const char *via;  /* what has led the linker to it; NULL if the command itself names it */
    const char *text; /* a sentence that says both */
} TakenCopy;

/* For libNAME: the link's own, or else the one that the file which needs the symbol brings in. */
TakenCopy copy_taken(const RuleContext *context, const Fault *fault, const char *name);
