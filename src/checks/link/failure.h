/* One failed run of a link: the linker's messages, its inputs, and their diagnoses. */
#pragma once

#include "checks/link/request.h"
#include "checks/link/search.h"
#include "diagnose/link_evidence.h"

typedef struct {
    Arena *arena;
    InputReader *reader;
    const LinkRequest *request;
    const CommandLine *line; /* the command of this attempt */
    Diagnostics diagnostics;
    LinkInputs inputs;
    LinkSearch *search;
    LinkEvidence link;
    Diagnoses diagnoses;
} LinkFailure;

/*
 * Returns the evidence for the rules. The caller adds the binaries that exist but are not linked.
 */
Evidence failure_evidence(LinkFailure *failure);
/*
 * Adds to UNLINKED the CANDIDATES that suit the link, and are neither among its inputs nor its
 * output.
 */
void failure_add_candidates(const LinkFailure *failure, Binaries candidates, Binaries *unlinked);
/* Returns the shortest arguments that add the library at PATH to the command. */
Strings failure_words_for(const LinkFailure *failure, const char *path);
