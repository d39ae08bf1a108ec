/* One failed run of a link: what the linker said, what it had, and what the rules make of that. */
#pragma once

#include "checks/link/request.h"
#include "checks/link/search.h"
#include "diagnose/link_evidence.h"

typedef struct {
    Arena *arena;
    InputReader *reader;
    const LinkRequest *request;
    const CommandLine *line; /* of this attempt */
    Diagnostics diagnostics;
    LinkInputs inputs;
    LinkSearch *search;
    LinkEvidence link;
    Diagnoses diagnoses;
} LinkFailure;

/* The binaries at hand are left to the caller. */
Evidence failure_evidence(LinkFailure *failure);
/* Adds those of CANDIDATES that the link could use, does not have, and does not make. */
void failure_add_candidates(const LinkFailure *failure, Binaries candidates, Binaries *unlinked);
/* The fewest words that put the library at PATH on the command line. */
Strings failure_words_for(const LinkFailure *failure, const char *path);
