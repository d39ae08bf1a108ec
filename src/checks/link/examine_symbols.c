/*
 * Undefined symbols. The linker says which; the shared rules say why, given ever more to look at:
 * first the project's binaries and the libraries that we know, then its sources, then all that is
 * installed.
 */
#include "base/path.h"
#include "checks/link/round.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

/* The objects and libraries that refer to each of the names in USERS. */
static void find_users(const Round *round, Map *users)
{
    vec_each (holder, &round->inputs->holders) {
        vec_each (symbol, &(*holder)->symbols) {
            Binaries *list = symbol->is_defined ? NULL : map_get(users, symbol->name);
            if (list)
                vec_push(round->arena, list, *holder);
        }
    }
}

/* A message may name the source, or a temporary file, where we want the input. */
static const char *input_meant(const Binaries *users, const Diagnostic *diagnostic)
{
    const char *const files[] = {diagnostic->object, diagnostic->file};
    array_each (file, files) {
        vec_each (user, users)
            if (*file && strstr(path_base((*user)->path), path_base(*file)))
                return (*user)->path;
    }
    vec_each (user, users)
        if (!is_system_path((*user)->path))
            return (*user)->path;
    return users->len ? users->at[0]->path : diagnostic->file;
}

/* We can see for ourselves whether a name is hidden, or in a library that is not on the line. */
static void make_plainly_undefined(Arena *arena, Diagnostic *diagnostic)
{
    if (diagnostic->kind == DIAGNOSTIC_HIDDEN || diagnostic->kind == DIAGNOSTIC_DSO_MISSING)
        *diagnostic =
            (Diagnostic){DIAGNOSTIC_UNDEFINED, STAGE_BUILD,
                         str_slice(arena, diagnostic->subject, strcspn(diagnostic->subject, "@")),
                         .file = diagnostic->kind == DIAGNOSTIC_HIDDEN ? NULL : diagnostic->file};
}

/* Each undefined name once, with the input that uses it. */
static UnresolvedSymbols gather_undefs(Round *round)
{
    Arena *arena = round->arena;
    Map first_diagnostic = {0}, users = {0};
    vec_each (diagnostic, &round->diagnostics) {
        make_plainly_undefined(arena, diagnostic);
        const char *name = diagnostic->mangled ? diagnostic->mangled : diagnostic->subject;
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED && !map_has(&first_diagnostic, name))
            map_put(arena, &first_diagnostic, name, diagnostic);
    }
    const UnresolvedSymbols named = verdicts_undefs(arena, &round->diagnostics);
    UnresolvedSymbols undefs = {0};
    vec_each (undef, &named) {
        if (!map_has(&users, undef->name))
            vec_push(arena, &undefs, (UnresolvedSymbol){undef->name, .version = undef->version});
        map_obtain(arena, &users, undef->name, Binaries);
    }
    find_users(round, &users);
    vec_each (undef, &undefs)
        undef->file =
            input_meant(map_get(&users, undef->name), map_get(&first_diagnostic, undef->name));
    return undefs;
}

/* The linker reads these, and yet takes no symbol from them. */
static void add_indirect_libraries(const Round *round, Binaries *at_hand)
{
    Strings sonames = {0};
    vec_each (binary, &round->inputs->binaries)
        for (size_t i = 0; i < (*binary)->needed.len; i++)
            strings_add_once(round->arena, &sonames, (*binary)->needed.at[i]);
    round_add_at_hand(
        round, nearby_libraries_matching(round->nearby, strings_join(round->arena, &sonames, " ")),
        at_hand);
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

static Binaries without_main(const Round *round, Binaries binaries)
{
    Binaries kept = {0};
    vec_each (binary, &binaries)
        if (!has_main(*binary))
            vec_push(round->arena, &kept, *binary);
    return kept;
}

static Binaries likely_providers(const Round *round, const UnresolvedSymbols *undefs)
{
    Arena *arena = round->arena;
    Strings names = {0};
    vec_each (undef, undefs) {
        const Spelling name = spelling_of(arena, undef->name);
        const KnownLibrary *known = library_of_symbol(name.raw);
        known = known ? known : library_of_symbol(name.qualified);
        if (known)
            strings_add_once(arena, &names, known->name);
    }
    Binaries at_hand = {0}, project = {0};
    vec_each (name, &names)
        round_add_at_hand(round, nearby_libraries_named(round->nearby, *name), &at_hand);
    add_indirect_libraries(round, &at_hand);
    const Binaries own = nearby_project_binaries(round->nearby);
    const bool wants_main = lacks_main(undefs);
    vec_each (binary, &own) /* an object with a main() is another program's */
        if (wants_main || (*binary)->kind != BINARY_OBJECT || !has_main(*binary))
            vec_push(arena, &project, *binary);
    round_add_at_hand(round, project, &at_hand);
    return at_hand;
}

/* Whether a wider search could still find a better answer. */
static bool is_open(const Diagnosis *diagnosis)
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

static void settle(Round *round, Diagnosis *diagnosis)
{
    const UnresolvedSymbol *first = diagnosis->undefs.at;
    if (first->unbuilt_source || first->built) /* only its text was seen */
        diagnosis->finding.certainty = CERTAINTY_LIKELY;
    mend_symbols(round, diagnosis);
    round_add(round, diagnosis->finding, NULL);
}

/* Settles what EVIDENCE explains for good, and returns the rest. */
static UnresolvedSymbols settle_closed(Round *round, const Evidence *evidence,
                                       const UnresolvedSymbols *undefs)
{
    const Diagnoses diagnoses = diagnose(evidence, undefs);
    UnresolvedSymbols open = {0};
    vec_each (diagnosis, &diagnoses) {
        if (!is_open(diagnosis))
            settle(round, diagnosis);
        else
            vec_each (undef, &diagnosis->undefs)
                vec_push(round->arena, &open, *undef);
    }
    return open;
}

/* A library that is linked as a program lacks main(), and all that its host would supply. */
static bool examine_library_as_program(Round *round, const UnresolvedSymbols *undefs)
{
    const char *output = line_output(round->line);
    if (!lacks_main(undefs) || !name_matches(path_base(output), "*.so *.so.[0-9]* *.dll"))
        return false;
    Finding *finding = round_add(
        round,
        (Finding){.cause = CAUSE_UNDEFINED_SYMBOL,
                  .message = "main is undefined",
                  .why = str_format(round->arena,
                                    "%s is named like a library, and linked as a program", output)},
        "add -shared to the link line");
    vec_push(round->arena, &finding->references, (Reference){.name = "main"});
    mend_append(round, strings_of(round->arena, "-shared"));
    return true;
}

void examine_symbols(Round *round)
{
    UnresolvedSymbols open = gather_undefs(round);
    if (!open.len || examine_library_as_program(round, &open))
        return;
    Evidence evidence = round_evidence(round);
    evidence.in_scope = round->inputs->binaries;
    evidence.at_hand = likely_providers(round, &open);
    open = settle_closed(round, &evidence, &open);
    if (!open.len)
        return;
    search_sources(round, &open);
    open = settle_closed(round, &evidence, &open);
    if (!open.len)
        return;
    const Binaries installed = nearby_installed_binaries(round->nearby, round->inputs->is_static);
    /* Test frameworks and lex have a main() that links, and that nobody asked for. */
    round_add_at_hand(round, lacks_main(&open) ? without_main(round, installed) : installed,
                      &evidence.at_hand);
    const Diagnoses diagnoses = diagnose(&evidence, &open);
    vec_each (diagnosis, &diagnoses)
        settle(round, diagnosis);
}
