/* Libraries that the linker does not find, or finds built for another machine. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/link/round.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"

#include <ctype.h>

static bool wants_archive(const Round *round, const char *word)
{
    return round->inputs->is_static || strings_contain(&round->inputs->static_words, word);
}

static const Binary *first_usable(const Round *round, const char *word, const Binaries *candidates)
{
    vec_each (binary, candidates)
        if (inputs_fit(round->inputs, *binary) &&
            !((*binary)->kind == BINARY_SHARED && wants_archive(round, word)))
            return *binary;
    return NULL;
}

/* The old sample SDK put the processor or the word size in its libraries' names, in many ways. */
static Binaries sdk_variants(const Round *round, const char *name)
{
    const ApiChange *change = library_change(name);
    if (!change || change->kind != CHANGE_SDK_HELPER)
        return (Binaries){0};
    const char *stem = str_slice(round->arena, name, strcspn(name, "_D0123456789"));
    return nearby_libraries_matching(
        round->nearby, str_replace(round->arena, "lib%*.a lib%*.so %*.lib", "%", stem));
}

/* A name as Windows would take it, or that of a static form which this toolkit lacks. */
static Binaries near_misses(const Round *round, const char *name)
{
    Arena *arena = round->arena;
    Buffer pattern = {0};
    const char *stem = str_replace(arena, name, "_static", "");
    for (const unsigned char *at = (const unsigned char *)stem; *at; at++)
        buffer_add_text(arena, &pattern, str_format(arena, "[%c%c]", tolower(*at), toupper(*at)));
    return nearby_libraries_named(round->nearby, buffer_text(arena, &pattern));
}

/* The libraries that WORD, a -lNAME or a path, may have meant. People write -llibx.so for -lx. */
static Binaries candidates_for(const Round *round, const char *word)
{
    Arena *arena = round->arena;
    const char *flagged = str_after(word, "-l"),
               *file = flagged ? flagged + (*flagged == ':') : path_base(word);
    Binaries found = flagged && *flagged != ':' ? nearby_libraries_named(round->nearby, file)
                                                : nearby_libraries_matching(round->nearby, file);
    const char *name = library_name_of_file(
        arena, str_starts(file, "lib") ? file : str_format(arena, "lib%s", file));
    name = name ? name : flagged ? str_after(file, "lib") : NULL;
    if (!first_usable(round, word, &found) && name)
        found = nearby_libraries_named(round->nearby, name);
    name = name ? name : file;
    found = found.len ? found : near_misses(round, name);
    return found.len ? found : sdk_variants(round, name);
}

/* Makes WORD give LIBRARY. Returns the fix in words. */
static const char *redirect(Round *round, const char *word, const Binary *library)
{
    Arena *arena = round->arena;
    const char *name = str_after(word, "-l"), *dir = path_dir(arena, library->path);
    const char *there =
        name ? inputs_find_library(arena, round->inputs, &(Strings){&dir, 1, 0}, name) : NULL;
    if (!there || !str_eq(path_base(there), path_base(library->path))) {
        const Strings words = round_words_for(round, library);
        mend_replace(round, word, words);
        return str_format(arena, "replace %s with %s", shell_quote(arena, word),
                          shell_join(arena, &words));
    }
    /* lld takes the first file of the name, whatever its machine, so the folder may have to lead.
     */
    const char *folder = str_format(arena, "-L%s", dir);
    const bool is_shadowed =
        inputs_find_library(arena, round->inputs, &round->inputs->search_dirs, name);
    const size_t first_folder = is_shadowed ? line_find(&round->next, "-L*") : 0;
    const size_t index = first_folder ? first_folder : line_index(&round->next, word);
    if (is_shadowed || !line_index(&round->next, folder))
        line_splice(arena, &round->next, index ? index : round->next.driver_at + 1, 0,
                    strings_of(arena, folder));
    round->is_mended = true;
    return str_format(arena,
                      first_folder ? "put %s before the other -L flags" : "add %s to the link line",
                      shell_quote(arena, folder));
}

static const char *how_to_get(Arena *arena, const char *file, Machine target)
{
    const char *name = library_name_of_file(arena, file), *machine = machine_name(arena, target);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    if (!known || known->kind > LIBRARY_DRIVER)
        return str_format(arena, "rebuild %s for %s, with the compiler and flags of this link",
                          file, machine);
    if (target.bits == 32)
        return str_format(
            arena, "build for 64 bits, or point -L at the libraries of an old toolkit for %s",
            machine);
    return str_format(arena, "install CUDA's libraries for %s, and point -L at their folder (%s)",
                      machine, target.format == FORMAT_COFF ? "lib/x64" : "targets/TARGET/lib");
}

static void report_unfit(Round *round, const char *word, const Binary *unfit)
{
    Arena *arena = round->arena;
    const char *target = machine_name(arena, round->inputs->machine),
               *file = path_base(unfit->path);
    const Binaries candidates = candidates_for(round, word);
    const Binary *right = first_usable(round, word, &candidates);
    const char *fix =
        right ? redirect(round, word, right) : how_to_get(arena, file, round->inputs->machine);
    Finding *finding =
        round_add(round,
                  (Finding){.cause = CAUSE_WRONG_ARCHITECTURE,
                            .file = unfit->path,
                            .message = str_format(arena, "%s is built for another machine", file),
                            .why = str_format(arena, "it is for %s, and the link is for %s",
                                              machine_name(arena, unfit->machine), target)},
                  fix);
    if (right)
        vec_push(arena, &finding->details, str_format(arena, "%s is for %s", right->path, target));
}

static bool is_satisfied(const Round *round, const Input *unfit)
{
    vec_each (input, &round->inputs->usable)
        if (str_eq(input->word, unfit->word))
            return true;
    return false;
}

static bool is_refused(const Diagnostics *refusals, const Input *unfit)
{
    vec_each (refusal, refusals)
        if (strstr(refusal->subject, path_base(unfit->binary->path)))
            return true;
    return false;
}

static void report_unfit_objects(Round *round, const Binaries *objects)
{
    Arena *arena = round->arena;
    const Binary *first = objects->at[0];
    const char *own = machine_name(arena, first->machine),
               *target = machine_name(arena, round->inputs->machine);
    Finding finding = {
        .cause = CAUSE_WRONG_ARCHITECTURE,
        .file = first->path,
        .message =
            objects->len > 1
                ? str_format(arena, "%zu objects are built for another machine", objects->len)
                : str_format(arena, "%s is built for another machine", path_base(first->path)),
        .why = str_format(arena, "it is for %s, and the link is for %s", own, target)};
    for (size_t i = 1; i < objects->len; i++)
        vec_push(arena, &finding.details,
                 str_format(arena, "%s is for %s", objects->at[i]->path,
                            machine_name(arena, objects->at[i]->machine)));
    round_add(
        round, finding,
        str_format(
            arena,
            "remove the old objects and compile them for %s, or link with the compiler and flags for %s",
            target, own));
}

/* A file that is no object at all is refused in the same words as one for another machine. */
static void keep_true_refusals(Round *round, const Diagnostics *refusals)
{
    vec_each (refusal, refusals) {
        const Binary *binary = shelf_read(round->nearby->shelf, refusal->subject, false);
        if (binary && binary->machine.format == FORMAT_NONE)
            report_unchecked(round->check->report, refusal->subject,
                             "it is no object or library that this linker reads");
        else
            vec_push(round->arena, &round->diagnostics, *refusal);
    }
}

/* Returns the words of the line that it has accounted for. */
static Strings examine_unfit(Round *round)
{
    Strings words = {0};
    Binaries objects = {0};
    const Diagnostics refusals = round_take(round, DIAGNOSTIC_WRONG_MACHINE);
    vec_each (unfit, &round->inputs->unfit) {
        const bool is_compilers_own =
            !line_index(round->line, unfit->word) && is_system_path(unfit->binary->path);
        if (is_compilers_own || (is_satisfied(round, unfit) && !is_refused(&refusals, unfit)) ||
            strings_contain(&words, unfit->word))
            continue;
        vec_push(round->arena, &words, unfit->word);
        if (unfit->binary->kind == BINARY_OBJECT)
            vec_push(round->arena, &objects, unfit->binary);
        else
            report_unfit(round, unfit->word, unfit->binary);
    }
    if (objects.len)
        report_unfit_objects(round, &objects);
    if (words.len) /* all else that the linker said follows from these */
        round->diagnostics = round_take(round, DIAGNOSTIC_NO_LIBRARY);
    else
        keep_true_refusals(round, &refusals);
    return words;
}

static const char *why_not_found(const Round *round, const char *word, const Binary *library)
{
    Arena *arena = round->arena;
    const char *name = str_after(word, "-l"), *own = library_name_of_file(arena, library->path);
    if (!name)
        return str_format(arena, "there is no such file, but there is %s", library->path);
    if (wants_archive(round, word) && str_compare(own, name) != 0)
        return str_format(arena, "a static link needs an archive, and that is called %s",
                          library->path);
    if (*name != ':' && str_compare(own, name) != 0)
        return str_format(arena, "the library is %s, which -l calls %s", library->path, own);
    if (*name != ':' && strstr(path_base(library->path), ".so."))
        return str_format(arena, "it looks for lib%s.so, and only %s is installed", name,
                          library->path);
    return str_format(arena, "it is in %s, where the linker does not look",
                      path_dir(arena, library->path));
}

static void report_other_form(Round *round, const char *word, const Binary *library)
{
    Arena *arena = round->arena;
    round_add(round,
              (Finding){.cause = CAUSE_NOT_INSTALLED,
                        .message = str_format(arena, "the linker does not find %s", word),
                        .why = str_format(
                            arena, "this link cannot use %s, and no other form of it is installed",
                            library->path)},
              inputs_fit(round->inputs, library)
                  ? "install its static library, or link it without -static or -Bstatic"
                  : str_format(arena, "install its development package for %s",
                               machine_name(arena, round->inputs->machine)));
}

/* False if we have nothing to add to the linker's message. */
static bool examine_not_found(Round *round, const char *word)
{
    Arena *arena = round->arena;
    const Binaries candidates = candidates_for(round, word);
    const Binary *library = first_usable(round, word, &candidates);
    if (library) {
        const char *why = why_not_found(round, word, library);
        round_add(round,
                  (Finding){.cause = CAUSE_SEARCH_PATH,
                            .why = why,
                            .message = str_format(arena, "the linker does not find %s", word)},
                  redirect(round, word, library));
        return true;
    }
    /* The host's own libraries say nothing about a cross build's. */
    if (candidates.len && !inputs_fit(round->inputs, candidates.at[0]) &&
        !is_system_path(candidates.at[0]->path)) {
        report_unfit(round, word, candidates.at[0]);
        return true;
    }
    if (candidates.len) {
        report_other_form(round, word, candidates.at[0]);
        return true;
    }
    /* A program shows by linking that it never needed the library; a shared library does not. */
    if (!line_is_shared(round->line) && str_starts(word, "-l"))
        round->is_guess |= mend_replace(round, word, (Strings){0});
    return false;
}

static void examine_all_not_found(Round *round, const Strings *done)
{
    Arena *arena = round->arena;
    Diagnostics kept = {0};
    vec_each (diagnostic, &round->diagnostics) {
        const char *word = diagnostic->kind == DIAGNOSTIC_NO_LIBRARY
                               ? str_format(arena, "-l%s", diagnostic->subject)
                           : diagnostic->kind == DIAGNOSTIC_NO_INPUT &&
                                   library_name_of_file(arena, diagnostic->subject)
                               ? diagnostic->subject
                               : NULL;
        /* With the wrong machine, the compiler's own libraries are as likely to be missed. */
        const bool is_accounted_for =
            word && done->len && (strings_contain(done, word) || !line_index(round->line, word));
        if (!word || (!is_accounted_for && !examine_not_found(round, word)))
            vec_push(arena, &kept, *diagnostic);
    }
    round->diagnostics = kept;
}

void examine_libraries(Round *round)
{
    /* gold goes on without an input, and then misses what that would have defined. */
    if (diagnostics_find(&round->diagnostics, DIAGNOSTIC_NO_LIBRARY) ||
        diagnostics_find(&round->diagnostics, DIAGNOSTIC_NO_INPUT) ||
        diagnostics_find(&round->diagnostics, DIAGNOSTIC_NO_INDEX))
        round_take(round, DIAGNOSTIC_UNDEFINED);
    const Strings done = examine_unfit(round);
    examine_all_not_found(round, &done);
}
