/* Translates each kind of Fix into changes to the arguments of a link. */
#include "checks/link/fixes.h"

#include "base/path.h"
#include "checks/link/device_link.h"
#include "checks/link/flags.h"
#include "command/edit.h"
#include "diagnose/libraries.h"

static void add_source(const LinkFailure *failure, Revision *revision, const Diagnosis *diagnosis,
                       const char *source)
{
    const Tool tool = failure->line->tool;
    const Language language = source_language(source);
    const bool can_compile = tool == TOOL_NVCC ? language != LANGUAGE_FORTRAN
                                               : tool != TOOL_LINKER && language != LANGUAGE_CUDA;
    /*
     * A source that a shared library lacks belongs in that library, not in each program that uses
     * it.
     */
    const char *user = diagnosis->finding.file;
    if (!can_compile || failure->line->libtool ||
        (user && name_matches(path_base(user), "*.so *.so.*")))
        return;
    revision_add_object(revision, source);
    revision->is_guess = true; /* the source may need flags that the link does not have */
}

static void add_object(Revision *revision, const Diagnosis *diagnosis, const char *path)
{
    if (diagnosis->finding.cause == CAUSE_DEVICE_SYMBOL && revision->device_object)
        strings_add_once(revision->arena, &revision->device_link, path);
    revision_add_object(revision, path);
}

/*
 * Appends a library that was found on this machine. If the command has it already, it came too
 * early or was skipped, so it is appended again.
 */
static void link_library(Revision *revision, const Fix *fix)
{
    const char *word = fix->words.len ? *vec_last(&fix->words) : NULL;
    const bool is_on_disk = fix->path || (word && !str_starts(word, "-l"));
    if (word && is_on_disk && !map_has(&revision->added, word))
        revision_append(revision, fix->words);
}

/*
 * Moves a library to the end. One that must move a second time is part of a cycle, and is repeated
 * instead. So is one in a response file, so that the new command can still name that file.
 */
static void move_library(Revision *revision, const char *word, Map *moved)
{
    const Argument *argument = revision_find(revision, word);
    if (map_has(&revision->added, word))
        return;
    if (map_add(revision->arena, moved, word) && argument &&
        !command_response_file(revision->line, argument->first_word))
        revision_replace(revision, argument, (Strings){0});
    revision_append(revision, strings_of(revision->arena, word));
}

/*
 * Returns the compiler wrapper of the MPI that LIBRARY belongs to, for the same language as the
 * command's driver. Returns NULL if there is none.
 */
static const char *wrapper_of(const LinkFailure *failure, const char *library)
{
    Arena *arena = failure->arena;
    const char *ours = path_stem(arena, command_driver(failure->line));
    vec_each (mpi, &failure->search->mpis) {
        const char *wrapper =
            path_join(arena, path_dir(arena, mpi->wrapper),
                      str_format(arena, "%s%s", ours, path_extension(mpi->wrapper)));
        if (strings_contain(&mpi->library_dirs, path_dir(arena, library)) && path_is_file(wrapper))
            return wrapper;
    }
    return NULL;
}

/*
 * Replaces the linked version of a library, or the linked MPI, with the library at PATH. If the MPI
 * came from a wrapper, the wrapper is replaced.
 */
static void swap_library(const LinkFailure *failure, Revision *revision, const char *path,
                         bool is_mpi)
{
    Arena *arena = failure->arena;
    const char *name = library_name_of_file(arena, path);
    Strings words = failure_words_for(failure, path);
    vec_each (binary, &failure->inputs.binaries) {
        const bool is_other =
            is_mpi ? mpi_flavour_of_library(*binary) != NULL
                   : name && str_compare(name, library_name_of_file(arena, (*binary)->path)) == 0;
        const Argument *argument =
            is_other
                ? revision_find(revision, inputs_origin(&failure->inputs, (*binary)->path)->word)
                : NULL;
        if (argument) {
            revision_replace(revision, argument, words);
            words = (Strings){0};
        }
    }
    const char *wrapper = is_mpi && words.len ? wrapper_of(failure, path) : NULL;
    if (wrapper) {
        revision->driver = wrapper;
        revision->has_changes = true;
    }
}

static void replace_input(const LinkFailure *failure, Revision *revision,
                          const Diagnosis *diagnosis, const Fix *fix)
{
    if (diagnosis->undefs.len && fix->path) {
        if (!inputs_origin(&failure->inputs, fix->path))
            swap_library(failure, revision, fix->path,
                         diagnosis->finding.cause == CAUSE_MPI_MISMATCH);
        return;
    }
    vec_each (argument, &failure->line->arguments)
        if (str_eq(argument_text(failure->arena, argument), fix->name))
            revision_replace(revision, argument, fix->words);
}

/* Adds a -L option. It must come first if another directory has a library of the same name. */
static void add_search_dir(const LinkFailure *failure, Revision *revision, const Fix *fix)
{
    Arena *arena = failure->arena;
    const Argument *next = revision_find(revision, str_format(arena, "-l%s", fix->name));
    if (link_would_find(arena, &failure->link, &failure->link.search_dirs, fix->name)) {
        const Argument *later = revision_find(revision, fix->words.at[0]);
        for (size_t i = failure->line->arguments.len; i--;)
            if (failure->line->arguments.at[i].id == OPT_LIBRARY_DIR)
                next = &failure->line->arguments.at[i];
        if (later)
            revision_replace(revision, later, (Strings){0});
    }
    revision_insert(revision, next ? next : failure->line->arguments.at, fix->words);
}

/*
 * Adds compile flags, which helps only if this command compiles sources. A program with non-PIC
 * code gets -no-pie instead.
 */
static void compile_with(const LinkFailure *failure, Revision *revision, const Diagnosis *diagnosis,
                         const Fix *fix)
{
    Arena *arena = failure->arena;
    const CommandLine *line = failure->line;
    const bool is_for_nvcc = str_starts(fix->words.at[0], "-rdc");
    const bool may_be_fixed_address =
        diagnosis->finding.cause == CAUSE_NOT_PIC && !failure->inputs.job->is_shared;
    if (line->tool == TOOL_LINKER || (is_for_nvcc && line->tool != TOOL_NVCC) ||
        (!line->sources.len && !may_be_fixed_address))
        return;
    const Strings words =
        words_for_tool(arena, line, is_for_nvcc ? TOOL_NVCC : TOOL_COMPILER,
                       may_be_fixed_address ? strings_of(arena, "-no-pie") : fix->words);
    if (revision_has(revision, words.at[0]) || strings_contain(&line->words, words.at[0]))
        return;
    revision_append(revision, words);
    revision->is_guess |= !is_for_nvcc;
}

static void apply(const LinkFailure *failure, Revision *revision, const Diagnosis *diagnosis,
                  const Fix *fix, Map *moved)
{
    switch (fix->kind) {
    case FIX_ADD_SOURCE:
        add_source(failure, revision, diagnosis, fix->path);
        break;
    case FIX_ADD_OBJECT:
        add_object(revision, diagnosis, fix->path);
        break;
    case FIX_LINK_LIBRARY:
        link_library(revision, fix);
        break;
    case FIX_MOVE_LIBRARY:
        move_library(revision, fix->name, moved);
        break;
    case FIX_REPLACE_INPUT:
        replace_input(failure, revision, diagnosis, fix);
        break;
    case FIX_ADD_LINK_FLAG:
        revision_append(revision, fix->words);
        break;
    case FIX_ADD_SEARCH_DIR:
        add_search_dir(failure, revision, fix);
        break;
    case FIX_ADD_DEVICE_LINK:
        device_link_add(failure, revision);
        break;
    case FIX_COMPILE_WITH:
        compile_with(failure, revision, diagnosis, fix);
        break;
    default: /* no change to the command can carry it out */
        break;
    }
}

/* An alternative fix is applied only if the first fix is one that a person must carry out. */
void fixes_apply(const LinkFailure *failure, Revision *revision, Map *moved)
{
    vec_each (diagnosis, &failure->diagnoses) {
        const Finding *finding = &diagnosis->finding;
        if (finding->severity != SEVERITY_ERROR)
            continue;
        revision->rearranges |= diagnosis->undefs.len > 0;
        vec_each (fix, &finding->fixes)
            if (!fix->is_alternative || finding->fixes.at[0].kind == FIX_MANUAL)
                apply(failure, revision, diagnosis, fix, moved);
    }
    flags_revise(failure, revision);
}
