/* From the diagnosis of undefined symbols to a changed command, and to a fix in its words. */
#include "base/path.h"
#include "base/shell.h"
#include "checks/link/round.h"
#include "diagnose/libraries.h"

static bool is_for_shared_library(const Diagnosis *diagnosis)
{
    const char *user = diagnosis->finding.file;
    return user && name_matches(path_base(user), "*.so *.so.*");
}

static void mend_by_adding(Round *round, Diagnosis *diagnosis)
{
    Arena *arena = round->arena;
    const KnownLibrary *known = diagnosis->library ? library_named(diagnosis->library) : NULL;
    const bool has_flag = known && known->flag && round->line->driver != DRIVER_LINKER;
    if (!has_flag && !diagnosis->provider) {
        vec_push(arena, &diagnosis->finding.details,
                 str_format(arena, "no lib%s for this link was found: install it first",
                            diagnosis->library));
        return;
    }
    const Strings words = has_flag ? line_for_compiler(arena, round->line, known->flag)
                                   : round_words_for(round, diagnosis->provider);
    if (line_index(round->line, *vec_last(&words)) || !line_index(&round->next, *vec_last(&words)))
        mend_append(round, words);
    diagnosis->finding.fixes =
        fixes_in_words(arena, str_format(arena, "add %s to the link line, after the objects",
                                         shell_join(arena, &words)));
    if (is_for_shared_library(diagnosis))
        fixes_add_words(arena, &diagnosis->finding.fixes,
                        str_format(arena, "or link %s itself with that, so that its users need not",
                                   path_base(diagnosis->finding.file)));
    if (known && known->advice && !has_flag)
        fixes_add_words(arena, &diagnosis->finding.fixes,
                        str_format(arena, "or %s", known->advice));
}

/* A library that has to move a second time is part of a cycle, and is named twice instead. */
static void mend_by_moving(Round *round, Diagnosis *diagnosis)
{
    Arena *arena = round->arena;
    const Input *input = inputs_holding(round->inputs, diagnosis->provider);
    if (!input)
        return;
    if (!strings_contain(round->moved, input->word))
        mend_replace(round, input->word, (Strings){0});
    vec_push(arena, round->moved, input->word);
    mend_append(round, strings_of(arena, input->word));
    const char *file = diagnosis->finding.file;
    const Input *user =
        file ? inputs_holding(round->inputs, holder_named(round->inputs, file)) : NULL;
    if (user)
        diagnosis->finding.fixes = fixes_in_words(
            arena, str_format(arena, "put %s after %s on the link line",
                              shell_quote(arena, input->word), shell_quote(arena, user->word)));
}

static void mend_by_compiling(Round *round, const Diagnosis *diagnosis)
{
    const char *source = diagnosis->undefs.at[0].unbuilt_source;
    const Driver driver = round->line->driver;
    const bool can_compile = driver == DRIVER_NVCC
                                 ? !name_matches(source, FORTRAN_FILES)
                                 : driver != DRIVER_LINKER && !str_ends(source, ".cu");
    /* What a shared library lacks belongs in that library, not in each program. */
    if (!can_compile || round->line->under_libtool || is_for_shared_library(diagnosis))
        return;
    mend_add_object(round, source);
    round->is_guess = true; /* it may need flags that only its own compile has */
}

/* The wrapper for the same language as ours, of the MPI that LIBRARY belongs to; or NULL. */
static const char *wrapper_of(const Round *round, const Binary *library)
{
    Arena *arena = round->arena;
    const char *ours = path_stem(arena, round->line->words.at[round->line->driver_at]);
    vec_each (mpi, &round->nearby->mpis) {
        const char *wrapper =
            path_join(arena, path_dir(arena, mpi->wrapper),
                      str_format(arena, "%s%s", ours, path_extension(mpi->wrapper)));
        if (strings_contain(&mpi->library_dirs, path_dir(arena, library->path)) &&
            path_is_file(wrapper))
            return wrapper;
    }
    return NULL;
}

/* Puts the provider in the place of the other release, or the other MPI. */
static void mend_by_swapping(Round *round, const Diagnosis *diagnosis)
{
    Arena *arena = round->arena;
    const bool is_mpi = diagnosis->finding.cause == CAUSE_MPI_MISMATCH;
    const char *name = library_name_of_file(arena, diagnosis->provider->path);
    Strings words = round_words_for(round, diagnosis->provider);
    vec_each (input, &round->inputs->usable) {
        const char *other = library_name_of_file(arena, input->binary->path);
        if ((is_mpi ? mpi_flavour_of_library(input->binary) != NULL
                    : name && str_compare(name, other) == 0) &&
            mend_replace(round, input->word, words))
            words = (Strings){0};
    }
    const char *wrapper = is_mpi && words.len ? wrapper_of(round, diagnosis->provider) : NULL;
    if (wrapper) {
        round->next.words.at[round->next.driver_at] = wrapper;
        round->is_mended = true;
    }
}

void mend_symbols(Round *round, Diagnosis *diagnosis)
{
    round->has_rearranged = true;
    switch (diagnosis->finding.cause) {
    case CAUSE_MISSING_OBJECT:
        if (diagnosis->undefs.at[0].unbuilt_source)
            mend_by_compiling(round, diagnosis);
        else
            mend_add_object(round, diagnosis->provider->path);
        break;
    case CAUSE_MISSING_LIBRARY:
    case CAUSE_MISSING_RUNTIME:
        mend_by_adding(round, diagnosis);
        break;
    case CAUSE_LIBRARY_ORDER:
        mend_by_moving(round, diagnosis);
        break;
    case CAUSE_VERSION_MISMATCH:
    case CAUSE_MPI_MISMATCH:
        if (diagnosis->provider && !inputs_holding(round->inputs, diagnosis->provider))
            mend_by_swapping(round, diagnosis);
        break;
    case CAUSE_MISSING_DEVICE_LINK:
        mend_by_device_link(round);
        break;
    default:
        break;
    }
}
