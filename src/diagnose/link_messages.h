/* Filters the messages of a failed link by comparing them with the link's files. */
#pragma once

#include "diagnose/link_evidence.h"
#include "diagnose/messages/diagnostic.h"

/*
 * Returns the diagnostics that deserve a diagnosis. These are one for each input that is built for
 * another machine, and those of DIAGNOSTICS that are not just a consequence of such an input or of
 * a missing input.
 */
Diagnostics primary_link_diagnostics(Arena *arena, const LinkEvidence *link,
                                     const Diagnostics *diagnostics);
