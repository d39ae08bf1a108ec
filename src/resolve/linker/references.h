/*
 * Finds the objects whose references can change the outcome of a link. predict links stand-in
 * objects, which may have more references than the real ones, and uses this to choose the
 * translation units that it must really compile.
 */
#pragma once

#include "resolve/linker/linker.h"

/*
 * Returns the objects and archive members on which the success of JOB may depend:
 *
 * - GNU ld and gold do not rescan an archive or an --as-needed library. A later input may use a
 *   definition that is loaded only because an earlier object referred to the same member or
 *   library.
 * - An object's reference may have extracted a member that defines a name in NEEDED_ELSEWHERE.
 * - Whether an object may use a library's protected symbol depends on its relocations.
 */
LinkFiles linker_success_depends_on(Linker *linker, Arena *arena, const LinkJob *job,
                                    const Map *needed_elsewhere);

/* Returns the files whose references pulled in a member or library that mentions one of NAMES. */
LinkFiles linker_failure_depends_on(Linker *linker, Arena *arena, const LinkJob *job,
                                    const Map *names);
