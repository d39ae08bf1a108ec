/* The objects of a link whose result may change if they lose a reference, or get real code. */
#pragma once

#include "resolve/linker/linker.h"

/*
 * The objects and members that the success of JOB may rest on:
 *
 * - GNU ld and gold do not go back to an archive, or to a library under --as-needed. A later input
 *   can still use what the reference of an earlier object has taken from one.
 * - Such a reference may have taken a member that defines one of the names NEEDED_ELSEWHERE.
 * - Whether code may use a library's protected symbol depends on its relocations.
 */
LinkFiles linker_success_rests_on(Linker *linker, Arena *arena, const LinkJob *job,
                                  const Map *needed_elsewhere);

/* Those whose references have taken a member or a library that mentions one of the NAMES. */
LinkFiles linker_failure_rests_on(Linker *linker, Arena *arena, const LinkJob *job,
                                  const Map *names);
