/*
 * The linker tells which symbols are undefined, and the rules in diagnose tell why. The rules run
 * up to three times, each time with more evidence and only for the symbols that remain unexplained:
 * 1. the project's binaries, and the libraries that are known to define such names;
 * 2. the project's sources;
 * 3. all installed libraries, which is slow.
 */
#include "checks/link/undefined.h"

#include "base/path.h"
#include "checks/link/sources.h"
#include "diagnose/libraries.h"
#include "resolve/linker/symbols.h"

typedef VEC(const UndefinedSymbol *) LinkReferences;

/* Returns a map from each undefined name to its references, according to the linker's model. */
static Map find_references(const LinkFailure *failure)
{
    Arena *arena = failure->arena;
    const UndefinedSymbols undefined =
        linker_undefined(failure->reader->linker, arena, failure->inputs.job);
    Map references = {0};
    vec_each (symbol, &undefined) {
        LinkReferences *list = map_obtain(arena, &references, symbol->name, LinkReferences);
        vec_push(arena, list, symbol);
    }
    return references;
}

/*
 * Returns the reference that DIAGNOSTIC is about. The message may name a source or a temporary file
 * rather than the input.
 */
static const UndefinedSymbol *reference_for(const LinkReferences *references,
                                            const Diagnostic *diagnostic)
{
    const char *const files[] = {diagnostic->object, diagnostic->file};
    array_each (file, files) {
        vec_each (reference, references)
            if (*file && strstr(path_base((*reference)->referrer->path), path_base(*file)))
                return *reference;
    }
    vec_each (reference, references)
        if (!is_system_path((*reference)->referrer->path))
            return *reference;
    return references->at[0];
}

/*
 * Turns messages about a hidden symbol or a missing DSO into plain undefined symbols. The rules
 * work out those causes from the files.
 */
static void normalize_to_undefined(Arena *arena, Diagnostic *diagnostic)
{
    if (diagnostic->kind == DIAGNOSTIC_HIDDEN || diagnostic->kind == DIAGNOSTIC_DSO_MISSING)
        *diagnostic =
            (Diagnostic){DIAGNOSTIC_UNDEFINED, STAGE_BUILD,
                         str_slice(arena, diagnostic->subject, strcspn(diagnostic->subject, "@")),
                         .file = diagnostic->kind == DIAGNOSTIC_HIDDEN ? NULL : diagnostic->file};
}

/* Returns each undefined symbol once, with the input that refers to it. */
static UnresolvedSymbols gather_undefs(LinkFailure *failure)
{
    Arena *arena = failure->arena;
    vec_each (diagnostic, &failure->diagnostics)
        normalize_to_undefined(arena, diagnostic);
    const UnresolvedSymbols named = unresolved_symbols_in(arena, &failure->diagnostics);
    const Map references = named.len ? find_references(failure) : (Map){0};
    const BuildHooks *hooks = failure->request->hooks;
    Map seen = {0};
    UnresolvedSymbols undefs = {0};
    vec_each (undef, &named) {
        if (!map_add(arena, &seen, undef->name))
            continue;
        const LinkReferences *known = map_get(&references, undef->name);
        const UndefinedSymbol *reference = known ? reference_for(known, undef->origin) : NULL;
        vec_push(
            arena, &undefs,
            (UnresolvedSymbol){
                undef->name, .version = undef->version,
                .file = reference ? reference->referrer->path : diagnostic_referrer(undef->origin),
                .target = failure->request->unresolved ? path_base(failure->link.output) : NULL,
                .is_hidden = reference && reference->is_hidden});
        if (hooks)
            hooks->refine_symbol(hooks->data, failure->line, vec_last(&undefs));
    }
    return undefs;
}

/*
 * Returns the DT_NEEDED libraries of the inputs. The linker reads them, but does not resolve the
 * objects' references with them.
 */
static Binaries indirect_libraries(const LinkFailure *failure)
{
    Strings sonames = {0};
    vec_each (binary, &failure->inputs.binaries)
        for (size_t i = 0; i < (*binary)->needed.len; i++)
            strings_add_once(failure->arena, &sonames, (*binary)->needed.at[i]);
    Binaries libraries = {0};
    failure_add_candidates(
        failure,
        search_libraries_matching(failure->search, strings_join(failure->arena, &sonames, " ")),
        &libraries);
    return libraries;
}

/* Whether LIBRARY defines some of NAMES, and exports none of them. */
static bool only_hides(Arena *arena, const Binary *library, const Map *names)
{
    Symbols all;
    Error ignored; /* a stripped library shows no hidden symbols */
    bool defines = false;
    if (is_system_path(library->path) || !binary_read_all_symbols(arena, library, &all, &ignored))
        return false;
    vec_each (symbol, &all) {
        if (!symbol->is_defined || !map_has(names, symbol->name))
            continue;
        if (symbol_is_export(symbol))
            return false;
        defines = true;
    }
    return defines;
}

/*
 * Adds to IN_SCOPE the libraries that define one of UNDEFS without exporting it. Linking such a
 * library, or one of its objects, would not help, so it counts as linked already.
 */
static void add_hiding_libraries(const LinkFailure *failure, const UnresolvedSymbols *undefs,
                                 Binaries *in_scope)
{
    Arena *scratch = arena_create();
    Map names = {0};
    vec_each (undef, undefs)
        map_add(scratch, &names, undef->name);
    Binaries libraries = indirect_libraries(failure);
    /* A plugin's host has libraries that the plugin does not link. */
    if (failure->request->unresolved)
        failure_add_candidates(failure, search_project_binaries(failure->search), &libraries);
    vec_move(failure->arena, in_scope);
    vec_each (library, &libraries)
        if ((*library)->kind == BINARY_SHARED && only_hides(scratch, *library, &names))
            vec_push(failure->arena, in_scope, *library);
    arena_destroy(scratch);
}

static bool lacks_main(const UnresolvedSymbols *undefs)
{
    vec_each (undef, undefs)
        if (str_among(undef->name, "main WinMain"))
            return true;
    return false;
}

static bool has_main(const Binary *binary)
{
    const Symbol *main = binary_symbol(binary, "main");
    vec_each (member, &binary->members)
        if (has_main(member))
            return true;
    return main && main->is_defined;
}

static Binaries without_main(const LinkFailure *failure, Binaries binaries)
{
    Binaries kept = {0};
    vec_each (binary, &binaries)
        if (!has_main(*binary))
            vec_push(failure->arena, &kept, *binary);
    return kept;
}

/*
 * Whether OBJECT can be suggested. One with a main() belongs to another program, and a generated
 * one whose source is gone is stale.
 */
static bool may_be_added(const LinkFailure *failure, const Binary *object, bool wants_main)
{
    return (wants_main || !has_main(object)) &&
           (!is_generated_object(object->path) || source_of_object(failure->search, object->path));
}

static Binaries likely_providers(const LinkFailure *failure, const UnresolvedSymbols *undefs)
{
    Arena *arena = failure->arena;
    Strings names = {0};
    vec_each (undef, undefs) {
        const SymbolName name = parse_symbol_name(arena, undef->name);
        const KnownLibrary *known = library_of_symbol(name.raw);
        known = known ? known : library_of_symbol(name.qualified);
        if (known)
            strings_add_once(arena, &names, known->name);
    }
    Binaries unlinked = {0}, project = {0};
    vec_each (name, &names)
        failure_add_candidates(failure, search_libraries_named(failure->search, *name), &unlinked);
    failure_add_candidates(failure, indirect_libraries(failure), &unlinked);
    const Binaries own = search_project_binaries(failure->search);
    const bool wants_main = lacks_main(undefs);
    vec_each (binary, &own)
        if ((*binary)->kind != BINARY_OBJECT || may_be_added(failure, *binary, wants_main))
            vec_push(arena, &project, *binary);
    failure_add_candidates(failure, project, &unlinked);
    return unlinked;
}

/* Whether a wider search could still find a better answer. */
static bool needs_wider_search(const Diagnosis *diagnosis)
{
    const Cause cause = diagnosis->finding.cause;
    if (diagnosis->undefs.at[0].built)
        return false;
    if (diagnosis->is_tentative)
        return true;
    if (diagnosis->provider) /* the C library has a function of almost any short name */
        return cause != CAUSE_LIBRARY_ORDER &&
               name_matches(path_base(diagnosis->provider->path), "libc.*");
    return cause == CAUSE_UNDEFINED_SYMBOL || cause == CAUSE_MISSING_LIBRARY ||
           cause == CAUSE_MISSING_RUNTIME || cause == CAUSE_MPI_MISMATCH;
}

/*
 * Keeps the diagnoses that a wider search cannot improve, or all of them if IS_LAST. Returns the
 * remaining symbols.
 */
static UnresolvedSymbols keep_final(LinkFailure *failure, const Evidence *evidence,
                                    const UnresolvedSymbols *undefs, bool is_last)
{
    const Diagnoses diagnoses = diagnose(evidence, undefs);
    UnresolvedSymbols pending = {0};
    vec_each (diagnosis, &diagnoses) {
        if (is_last || !needs_wider_search(diagnosis))
            vec_push(failure->arena, &failure->diagnoses, *diagnosis);
        else
            vec_each (undef, &diagnosis->undefs)
                vec_push(failure->arena, &pending, *undef);
    }
    return pending;
}

void failure_diagnose_undefined(LinkFailure *failure)
{
    UnresolvedSymbols pending = gather_undefs(failure);
    if (!pending.len)
        return;
    Evidence evidence = failure_evidence(failure);
    add_hiding_libraries(failure, &pending, &evidence.in_scope);
    evidence.out_of_scope = likely_providers(failure, &pending);
    pending = keep_final(failure, &evidence, &pending, false);
    if (!pending.len)
        return;
    search_sources(failure->search, &failure->inputs, &pending);
    pending = keep_final(failure, &evidence, &pending, false);
    if (!pending.len)
        return;
    const Binaries installed = search_installed_binaries(failure->search, failure->link.is_static);
    /*
     * Test frameworks and lex have libraries with a main(), which would link but is not the one
     * meant.
     */
    failure_add_candidates(failure,
                           lacks_main(&pending) ? without_main(failure, installed) : installed,
                           &evidence.out_of_scope);
    keep_final(failure, &evidence, &pending, true);
}
