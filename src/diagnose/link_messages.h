/* Compares the messages of a failed link with its files. */
#pragma once

#include "diagnose/diagnostic.h"
#include "diagnose/link_evidence.h"

/*
 * The messages that are worth a diagnosis: one for each input that is built for another machine,
 * and those of DIAGNOSTICS that do not merely follow from such an input or from a missing one.
 */
Diagnostics link_messages_that_matter(Arena *arena, const LinkEvidence *link,
                                      const Diagnostics *diagnostics);
