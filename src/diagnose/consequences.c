/* Compares each message with the others, to find the follow-on errors. */
#include "diagnose/consequences.h"

#include "base/path.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/logged_link.h"
#include "diagnose/mca.h"
#include "diagnose/messages/compile_errors.h"
#include "diagnose/messages/known_failures.h"
#include "diagnose/symbol_name.h"

/* Each message is compared with each missing library, so the lists of those are limited. */
enum { MAX_CAUSES = 64 };

static const char *readable(Arena *arena, const char *name)
{
    const char *demangled = demangle(arena, name);
    return demangled ? demangled : name;
}

static const char *place_of(Arena *arena, const Diagnostic *diagnostic)
{
    return str_format(arena, "%s:%u", diagnostic->file, diagnostic->line);
}

/* A library's symbol that a header merely declares hidden counts as undefined too. */
bool is_plainly_undefined(const Diagnostic *diagnostic)
{
    return diagnostic->kind == DIAGNOSTIC_UNDEFINED ||
           (diagnostic->kind == DIAGNOSTIC_HIDDEN && !diagnostic->other &&
            (library_of_symbol(diagnostic->subject) ||
             name_matches(diagnostic->subject, "__fatbin* __hip_*")));
}

DiagnosticIndex diagnostic_index_create(Arena *arena, const Diagnostics *diagnostics)
{
    DiagnosticIndex index = {arena, .all = diagnostics};
    vec_each (diagnostic, diagnostics) {
        if (!index.primary || (is_symptom(index.primary) && !is_symptom(diagnostic)))
            index.primary = diagnostic;
        if (is_compile_error((int)diagnostic->kind) && diagnostic->line)
            map_add(arena, &index.places, place_of(arena, diagnostic));
        else if (is_plainly_undefined(diagnostic))
            map_add(arena, &index.undefined, readable(arena, diagnostic->subject));
        else if (diagnostic->kind == DIAGNOSTIC_HIDDEN)
            map_add(arena, &index.hidden, readable(arena, diagnostic->subject));
        else if ((diagnostic->kind == DIAGNOSTIC_NO_NEEDED ||
                  diagnostic->kind == DIAGNOSTIC_NO_LIBRARY) &&
                 diagnostic->stage == STAGE_BUILD && index.missing.len < MAX_CAUSES)
            vec_push(arena, &index.missing, diagnostic);
        else if (diagnostic->kind == DIAGNOSTIC_SKIPPED && index.skipped.len < MAX_CAUSES)
            vec_push(arena, &index.skipped, diagnostic);
    }
    return index;
}

/* gold continues after a library is not found, and then reports its symbols as undefined. */
static bool follows_from_no_library(const Diagnostic *undefined, const Diagnostic *no_library)
{
    return undefined->offset > no_library->offset &&
           library_of_symbol(undefined->subject) == library_named(no_library->subject) &&
           !api_change(undefined->subject) && !api_was_removed(api_history(undefined->subject)) &&
           !str_starts(undefined->subject, "mca_");
}

static bool follows_from_no_needed(Arena *arena, const Diagnostic *undefined,
                                   const Diagnostic *missing)
{
    if (missing->found)
        return undefined->found == missing->found;
    const KnownLibrary *owner = library_of_symbol(undefined->subject);
    const KnownLibrary *missed = library_named(library_name_of_file(arena, missing->subject));
    if (str_compare(undefined->other, missing->subject) == 0) /* CUDA's version nodes are sonames */
        return true;
    if (owner || (missed && missed->kind <= LIBRARY_DRIVER))
        return owner == missed;
    return undefined->file && missing->file &&
           !mca_component_of_symbol(arena, undefined->subject) &&
           str_eq(path_base(undefined->file), path_base(missing->file));
}

/* Returns whether the linker skipped a library, and then reported the same one as MISSING. */
static bool is_same_library(Arena *arena, const Diagnostic *skipped, const Diagnostic *missing)
{
    const char *name = missing->kind == DIAGNOSTIC_NO_LIBRARY ? missing->subject
                       : missing->kind == DIAGNOSTIC_NO_INPUT
                           ? library_name_of_file(arena, file_name_in_log(missing->subject))
                           : NULL;
    return name && strstr(skipped->subject, name) &&
           str_compare(library_name_of_file(arena, file_name_in_log(skipped->subject)), name) == 0;
}

static const Diagnostic *skipped_before(const DiagnosticIndex *index, const Diagnostic *missing)
{
    vec_each (skipped, &index->skipped)
        if (is_same_library(index->arena, *skipped, missing))
            return *skipped;
    return NULL;
}

const Diagnostic *cause_of_undefined(const DiagnosticIndex *index, const Diagnostic *undefined)
{
    vec_each (each, &index->missing) {
        const Diagnostic *missing = *each;
        if (undefined->stage == STAGE_BUILD &&
            (missing->kind == DIAGNOSTIC_NO_LIBRARY
                 ? follows_from_no_library(undefined, missing)
                 : follows_from_no_needed(index->arena, undefined, missing))) {
            const Diagnostic *skipped = skipped_before(index, missing);
            return skipped ? skipped : missing;
        }
    }
    /* MSVC only warns about a library for another architecture. */
    vec_each (skipped, &index->skipped)
        if (str_ends((*skipped)->subject, ".lib"))
            return *skipped;
    return NULL;
}

/* A linker skips incompatible files in good links too. That matters only if it finds no other. */
static bool skipping_matters(const DiagnosticIndex *index, const Diagnostic *skipped)
{
    vec_each (other, index->all)
        if (is_same_library(index->arena, skipped, other) ||
            ((other->kind == DIAGNOSTIC_UNDEFINED || other->kind == DIAGNOSTIC_UNDEFINED_COUNT) &&
             str_ends(skipped->subject, ".lib")))
            return true;
    return false;
}

static bool plugin_has_own_message(const DiagnosticIndex *index, const Diagnostic *no_component)
{
    const char *plugin =
        str_format(index->arena, "mca_%s_%s", no_component->other, no_component->subject);
    vec_each (other, index->all)
        if (str_compare(other->plugin, plugin) == 0)
            return true;
    return false;
}

bool is_redundant(const DiagnosticIndex *index, const Diagnostic *diagnostic)
{
    Arena *arena = index->arena;
    if (is_plainly_undefined(diagnostic))
        return map_has(&index->hidden, readable(arena, diagnostic_symbol(diagnostic)));
    switch (diagnostic->kind) {
    case DIAGNOSTIC_NOT_PIC: /* a linker also complains of relocations against undefined symbols */
        return map_has(&index->undefined, readable(arena, diagnostic->subject));
    case DIAGNOSTIC_DUPLICATE: /* a Fortran compiler added its own main(), which calls MAIN__ */
        return str_eq(diagnostic->subject, "main") &&
               (map_has(&index->undefined, "MAIN__") || map_has(&index->undefined, "MAIN_"));
    case DIAGNOSTIC_OVERFLOW:
        return diagnostic->other && map_has(&index->undefined, readable(arena, diagnostic->other));
    case DIAGNOSTIC_NO_LIBRARY:
    case DIAGNOSTIC_NO_INPUT:
        return skipped_before(index, diagnostic);
    case DIAGNOSTIC_SKIPPED:
        return !skipping_matters(index, diagnostic);
    case DIAGNOSTIC_KNOWN:
        if (is_symptom(diagnostic))
            return diagnostic != index->primary;
        return !diagnostic->failure->message && diagnostic->line &&
               map_has(&index->places, place_of(arena, diagnostic));
    case DIAGNOSTIC_NO_COMPONENT:
        return plugin_has_own_message(index, diagnostic);
    default:
        return false;
    }
}
