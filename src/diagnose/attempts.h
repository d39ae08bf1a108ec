/*
 * Summarizes repeated attempts at one link. One fault can hide another, so a link is retried with
 * the fixes from the previous attempt. A later attempt may then fail because of those fixes, and
 * such failures must not be reported as the user's.
 */
#pragma once

#include "diagnose/evidence.h"

typedef struct {
    Diagnoses diagnoses;
    bool was_rearranged; /* cuda-probe has added or moved inputs in this attempt's command */
    bool was_guessed;    /* the command has a change that may itself be wrong */
} LinkAttempt;

typedef VEC(LinkAttempt) LinkAttempts;

/*
 * Returns the faults of the original command, each once. IS_LINKED says that the last attempt's
 * fixes made the link succeed, which confirms the guesses.
 */
Findings findings_of_attempts(Arena *arena, const LinkAttempts *attempts, bool is_linked);
