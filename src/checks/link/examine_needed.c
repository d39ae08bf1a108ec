/* GNU ld opens the libraries that a shared library needs, by their sonames and never through -L. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/link/round.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

static const Binary *library_with_soname(const Round *round, const char *soname)
{
    const char *name = library_name_of_file(round->arena, soname);
    const Binaries candidates = name ? nearby_libraries_named(round->nearby, name)
                                     : nearby_libraries_matching(round->nearby, soname);
    vec_each (binary, &candidates)
        if (inputs_fit(round->inputs, *binary) && (*binary)->kind == BINARY_SHARED &&
            str_eq((*binary)->soname ? (*binary)->soname : path_base((*binary)->path), soname))
            return *binary;
    return NULL;
}

/* Takes the undefined symbols that LIBRARY would have supplied to a shared library. */
static void take_its_symbols(Round *round, const Binary *library, Finding *finding)
{
    Diagnostics kept = {0};
    vec_each (diagnostic, &round->diagnostics) {
        const bool is_by_library = diagnostic->kind == DIAGNOSTIC_UNDEFINED && diagnostic->file &&
                                   strstr(path_base(diagnostic->file), ".so");
        const Symbol *symbol = is_by_library ? binary_symbol(library, diagnostic->subject) : NULL;
        if (symbol && symbol->is_defined)
            vec_push(round->arena, &finding->references,
                     (Reference){symbol->name, demangle(round->arena, symbol->name),
                                 diagnostic->file, 0});
        else
            vec_push(round->arena, &kept, *diagnostic);
    }
    round->diagnostics = kept;
}

/* False if we have nothing to add to the linker's message. */
static bool examine_soname(Round *round, const Diagnostic *diagnostic)
{
    Arena *arena = round->arena;
    const char *soname = diagnostic->subject;
    const Binary *library = library_with_soname(round, soname);
    if (!library)
        return false;
    const char *dir = path_dir(arena, library->path);
    const bool is_named_so = path_is_file(path_join(arena, dir, soname));
    Finding finding = {
        .cause = CAUSE_LIBRARY_NOT_FOUND,
        .file = diagnostic->file,
        .message =
            str_format(arena, "the linker does not find %s, which this library needs", soname),
        .why = is_named_so
                   ? str_format(arena,
                                "it is in %s, and -L does not count for a library's own needs", dir)
                   : str_format(
                         arena,
                         "%s stands in for it under another name, so -rpath-link cannot find it",
                         library->path)};
    take_its_symbols(round, library, &finding);
    if (!finding.references.len) /* a mere warning */
        return true;
    const Strings words =
        is_named_so && !library_is_stub(arena, library)
            ? line_for_linker(arena, round->line, str_format(arena, "-rpath-link,%s", dir))
            : round_words_for(round, library);
    mend_append(round, words);
    round_add(round, finding,
              str_format(arena, "add %s to the link line, after the libraries",
                         shell_join(arena, &words)));
    return true;
}

void examine_needed(Round *round)
{
    const Diagnostics needed = round_take(round, DIAGNOSTIC_NO_NEEDED);
    vec_each (diagnostic, &needed)
        if (!examine_soname(round, diagnostic))
            vec_push(round->arena, &round->diagnostics, *diagnostic);
}
