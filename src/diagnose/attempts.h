/*
 * One fault of a link may hide another, so a link is tried again with the fixes of the attempt
 * before. What the attempts show is partly the user's fault, and partly that of those fixes.
 */
#pragma once

#include "diagnose/diagnose.h"

typedef struct {
    Diagnoses diagnoses;
    bool was_rearranged; /* its command has inputs that we put in, or moved */
    bool was_guessed;    /* or a change that may itself be wrong */
} LinkAttempt;

typedef VEC(LinkAttempt) LinkAttempts;

/* The user's own faults, each once. IS_LINKED: the fixes of the last attempt made a link. */
Findings findings_of_attempts(Arena *arena, const LinkAttempts *attempts, bool is_linked);
