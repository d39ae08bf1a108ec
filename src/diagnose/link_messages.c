/* Removes the follow-on errors that only the files of a link reveal. */
#include "diagnose/link_messages.h"

#include "base/path.h"

static bool is_refused(const Diagnostics *diagnostics, const Binary *binary)
{
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_WRONG_MACHINE &&
            strstr(diagnostic->subject, path_base(binary->path)))
            return true;
    return false;
}

/*
 * Returns a diagnostic for each input for another machine, or an empty list if there is none. Of
 * the other errors it keeps only missing libraries that the command itself names, because a link
 * for the wrong machine also fails to find the compiler's own libraries.
 */
static Diagnostics with_foreign_inputs(Arena *arena, const LinkEvidence *link,
                                       const Diagnostics *diagnostics)
{
    Diagnostics kept = {0};
    Map foreign = {0};
    vec_each (input, &link->foreign)
        if ((!input->was_skipped || is_refused(diagnostics, input->binary)) &&
            map_add(arena, &foreign, input->word))
            vec_push(arena, &kept,
                     (Diagnostic){DIAGNOSTIC_WRONG_MACHINE, STAGE_BUILD,
                                  .subject = input->binary->path});
    vec_each (diagnostic, diagnostics) {
        if (!foreign.entries.len || diagnostic->kind != DIAGNOSTIC_NO_LIBRARY)
            continue;
        const char *word = str_format(arena, "-l%s", diagnostic->subject);
        if (map_has(&link->words, word) && !map_has(&foreign, word))
            vec_push(arena, &kept, *diagnostic);
    }
    return kept;
}

/*
 * Returns the error for an undefined main() if a library was linked as a program, or NULL. Such a
 * link also lacks every symbol that the library's host would supply.
 */
static const Diagnostic *main_missing_in_library(const LinkEvidence *link,
                                                 const Diagnostics *diagnostics)
{
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED &&
            str_among(diagnostic->subject, "main WinMain") && link_is_named_like_library(link))
            return diagnostic;
    return NULL;
}

/*
 * The linker only warns when it cannot find a DT_NEEDED library. That is an error if symbols are
 * undefined as a result. Finds the library on this machine, and stores its path in `found` of
 * NEEDED and of each undefined symbol that it defines.
 */
static void find_needed_library(Arena *arena, const LinkEvidence *link, Diagnostic *needed,
                                const Diagnostics *diagnostics)
{
    const Binaries libraries = link_libraries_with_soname(arena, link, needed->subject);
    if (!libraries.len)
        return;
    needed->found = libraries.at[0]->path;
    Map defined = {0};
    vec_each (symbol, &libraries.at[0]->symbols)
        if (symbol->is_defined)
            map_add(arena, &defined, symbol->name);
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED && !diagnostic->found && diagnostic->file &&
            strstr(path_base(diagnostic->file), ".so") && map_has(&defined, diagnostic->subject))
            diagnostic->found = needed->found;
}

Diagnostics primary_link_diagnostics(Arena *arena, const LinkEvidence *link,
                                     const Diagnostics *diagnostics)
{
    Diagnostics kept = with_foreign_inputs(arena, link, diagnostics);
    if (kept.len)
        return kept;
    /* gold continues without a missing input, and then reports its symbols as undefined. */
    const bool lacks_input = diagnostics_find(diagnostics, DIAGNOSTIC_NO_LIBRARY) ||
                             diagnostics_find(diagnostics, DIAGNOSTIC_NO_INPUT) ||
                             diagnostics_find(diagnostics, DIAGNOSTIC_NO_INDEX);
    const Diagnostic *no_main = main_missing_in_library(link, diagnostics);
    vec_each (diagnostic, diagnostics)
        if (diagnostic->kind != DIAGNOSTIC_UNDEFINED ||
            (!lacks_input && (!no_main || diagnostic == no_main)))
            vec_push(arena, &kept, *diagnostic);
    vec_each (diagnostic, &kept)
        if (diagnostic->kind == DIAGNOSTIC_NO_NEEDED)
            find_needed_library(arena, link, diagnostic, &kept);
    return kept;
}
