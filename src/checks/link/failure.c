/*
 * The evidence about a failed link for the rules in diagnose, and the callbacks that spell their
 * fixes for this command.
 */
#include "checks/link/failure.h"

#include "base/path.h"
#include "checks/link/placement.h"
#include "checks/link/sources.h"
#include "command/edit.h"
#include "diagnose/libraries.h"

#include <sys/stat.h>

/* Returns a key that is the same for all names of one file, or NULL if the file does not exist. */
static const char *file_key(Arena *arena, const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? str_format(arena, "%jx %jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
               : NULL;
}

static bool add_file_key(Arena *arena, Map *keys, const char *path)
{
    const char *key = file_key(arena, path);
    return key && map_add(arena, keys, key);
}

void failure_add_candidates(const LinkFailure *failure, Binaries candidates, Binaries *unlinked)
{
    Arena *arena = failure->arena;
    const char *output = failure->link.output;
    /* An earlier build of the output library may exist under several names, and is no candidate. */
    const char *own_name = library_name_of_file(
        arena,
        str_ends(output, ".la") ? str_format(arena, "%s.a", path_stem(arena, output)) : output);
    Arena *scratch = arena_create();
    Map taken = {0};
    add_file_key(scratch, &taken, output);
    const Binaries *const lists[] = {&failure->inputs.binaries, unlinked};
    array_each (list, lists)
        for (size_t i = 0; candidates.len && i < (*list)->len; i++)
            add_file_key(scratch, &taken, (*list)->at[i]->path);
    vec_each (each, &candidates) {
        const Binary *binary = *each;
        if (binary_suits_machine(binary, failure->link.machine) &&
            !(failure->link.is_static && binary->kind == BINARY_SHARED) &&
            !(own_name &&
              str_compare(own_name, library_name_of_file(scratch, binary->path)) == 0) &&
            add_file_key(scratch, &taken, binary->path))
            vec_push(arena, unlinked, binary);
    }
    arena_destroy(scratch);
}

/* Whether -lNAME, searched for in DIRS, finds the library at PATH or a linker script for it. */
static bool selects(const LinkFailure *failure, const Strings *dirs, const char *name,
                    const char *path)
{
    Arena *arena = failure->arena;
    const char *found = link_would_find(arena, &failure->link, dirs, name);
    const Binary *binary = found ? search_binary(failure->search, found) : NULL;
    return binary && str_compare(file_key(arena, binary->path), file_key(arena, path)) == 0;
}

Strings failure_words_for(const LinkFailure *failure, const char *path)
{
    Arena *arena = failure->arena;
    const char *name = library_name_of_file(arena, path), *dir = path_dir(arena, path);
    const char *flag = str_format(arena, "-l%s", name ? name : ""),
               *folder = str_format(arena, "-L%s", dir);
    const Strings *searched = &failure->link.search_dirs;
    if (name && selects(failure, searched, name, path))
        return strings_of(arena, flag);
    if (name && !link_would_find(arena, &failure->link, searched, name) &&
        selects(failure, &(Strings){&dir, 1, 0}, name, path))
        return strings_of(arena, folder, flag);
    /* nvcc rejects a file whose name continues after ".so". */
    if (failure->line->tool == TOOL_NVCC && strstr(path_base(path), ".so."))
        return strings_of(arena, folder, str_format(arena, "-l:%s", path_base(path)));
    return strings_of(arena, path);
}

static void spell_library(const LinkFailure *failure, Fix *fix)
{
    Arena *arena = failure->arena;
    const KnownLibrary *known = fix->name ? library_named(fix->name) : NULL;
    if (known && known->flag && failure->line->tool != TOOL_LINKER)
        fix->words =
            words_for_tool(arena, failure->line, TOOL_COMPILER, strings_of(arena, known->flag));
    else if (fix->path)
        fix->words = failure_words_for(failure, fix->path);
}

static const char *word_of(const LinkFailure *failure, const char *path, const char *otherwise)
{
    const LinkInput *input = inputs_origin(&failure->inputs, path);
    return input ? input->word : otherwise;
}

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    const LinkFailure *failure = data;
    if (fix->kind == FIX_LINK_LIBRARY) {
        spell_library(failure, fix);
        fix->is_for_output = undef && undef->file && file_kind(undef->file) == FILE_OBJECT;
    } else if (fix->kind == FIX_REPLACE_INPUT && fix->path) {
        if (!fix->text)
            fix->words = failure_words_for(failure, fix->path);
    } else if (fix->kind == FIX_MOVE_LIBRARY) {
        fix->name = word_of(failure, fix->path, fix->name);
        fix->value = word_of(failure, undef ? undef->file : NULL, fix->value);
    } else if (fix->kind == FIX_ADD_LINK_FLAG && str_starts(fix->words.at[0], "-Wl,")) {
        fix->words = words_for_tool(failure->arena, failure->line, TOOL_COMPILER, fix->words);
    }
    place_in_project(failure->search, failure->line,
                     !undef          ? NULL
                     : undef->source ? undef->source
                                     : undef->file,
                     fix);
}

/*
 * Lists the directories that were searched, since the reader of a report on a whole build has not
 * seen the command.
 */
static const char *places_searched(const LinkFailure *failure)
{
    Strings places = command_values(failure->arena, failure->line, OPT_LIBRARY_DIR);
    vec_push(failure->arena, &places, "the system's directories");
    return str_format(failure->arena, "searched: %s", strings_join(failure->arena, &places, ", "));
}

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    const LinkFailure *failure = data;
    const KnownLibrary *known = diagnosis->library ? library_named(diagnosis->library) : NULL;
    FindingOverrides overrides = {.when = failure->request->when,
                                  .is_unproved =
                                      diagnosis->undefs.len && diagnosis->undefs.at[0].built};
    const UnresolvedSymbol *first = diagnosis->undefs.len ? diagnosis->undefs.at : NULL;
    if (failure->request->when && first && first->target && first->use_file &&
        file_kind(first->file) == FILE_LIBRARY)
        overrides.when = str_format(failure->arena, "linking %s against %s",
                                    path_base(failure->link.output), first->target);
    if (failure->request->hooks && diagnosis->diagnostic &&
        diagnosis->diagnostic->kind == DIAGNOSTIC_NO_LIBRARY)
        vec_push(failure->arena, &overrides.details, places_searched(failure));
    if (known && !known->flag && !diagnosis->provider &&
        (diagnosis->finding.cause == CAUSE_MISSING_LIBRARY ||
         diagnosis->finding.cause == CAUSE_MISSING_RUNTIME))
        vec_push(failure->arena, &overrides.details,
                 str_format(failure->arena, "no lib%s for this link was found: install it first",
                            diagnosis->library));
    return overrides;
}

Evidence failure_evidence(LinkFailure *failure)
{
    const Check *check = failure->reader->check;
    const LinkRequest *request = failure->request;
    Evidence evidence = {.context = check->context,
                         .engine = check->engine,
                         .in_scope = failure->inputs.binaries,
                         .certainty = CERTAINTY_PROVED,
                         .fails_at = request->fails_at ? request->fails_at : STAGE_BUILD,
                         .link = &failure->link,
                         .locate = sources_locate,
                         .locate_data = failure->search,
                         .place_fix = place_fix,
                         .describe = describe,
                         .data = failure};
    if (request->hooks)
        request->hooks->refine_evidence(request->hooks->data, failure->line, &evidence);
    return evidence;
}
