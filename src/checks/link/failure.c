/* Gathers the evidence for the rules, and spells their fixes as this command would have them. */
#include "checks/link/failure.h"

#include "base/path.h"
#include "checks/link/flags.h"
#include "checks/link/placement.h"
#include "checks/link/sources.h"
#include "command/edit.h"
#include "diagnose/libraries.h"
#include "diagnose/link_messages.h"

#include <sys/stat.h>

/* The same for all names of one file; NULL if there is none. */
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

void failure_add_at_hand(const LinkFailure *failure, Binaries candidates, Binaries *at_hand)
{
    Arena *arena = failure->arena;
    const char *output = failure->link.output;
    /* A library's earlier build lies in the way under several names. */
    const char *own_name = library_name_of_file(
        arena,
        str_ends(output, ".la") ? str_format(arena, "%s.a", path_stem(arena, output)) : output);
    Arena *scratch = arena_create();
    Map taken = {0};
    add_file_key(scratch, &taken, output);
    const Binaries *const lists[] = {&failure->inputs.binaries, at_hand};
    array_each (list, lists)
        for (size_t i = 0; candidates.len && i < (*list)->len; i++)
            add_file_key(scratch, &taken, (*list)->at[i]->path);
    vec_each (each, &candidates) {
        const Binary *binary = *each;
        if (binary_fits(binary, failure->link.machine) &&
            !(failure->link.is_static && binary->kind == BINARY_SHARED) &&
            !(own_name &&
              str_compare(own_name, library_name_of_file(scratch, binary->path)) == 0) &&
            add_file_key(scratch, &taken, binary->path))
            vec_push(arena, at_hand, binary);
    }
    arena_destroy(scratch);
}

/* Whether -lNAME, searched for in DIRS, gives the library at PATH or a script that stands for it.
 */
static bool selects(const LinkFailure *failure, const Strings *dirs, const char *name,
                    const char *path)
{
    Arena *arena = failure->arena;
    const char *found = link_would_find(arena, &failure->link, dirs, name);
    const Binary *binary = found ? nearby_binary(failure->nearby, found) : NULL;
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
    /* nvcc refuses a file whose name goes on after ".so". */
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
    place_in_project(failure->nearby, failure->line,
                     !undef          ? NULL
                     : undef->source ? undef->source
                                     : undef->file,
                     fix);
}

/* The reader of a report on a whole tree has not seen the command. */
static const char *places_searched(const LinkFailure *failure)
{
    Strings places = command_values(failure->arena, failure->line, OPT_LIBRARY_DIR);
    vec_push(failure->arena, &places, "the system's folders");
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
    if (failure->request->knowledge && diagnosis->diagnostic &&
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
                         .locate_data = failure->nearby,
                         .place_fix = place_fix,
                         .describe = describe,
                         .data = failure};
    if (request->knowledge)
        request->knowledge->refine_evidence(request->knowledge->data, failure->line, &evidence);
    return evidence;
}

static Binaries find_libraries(void *data, const char *patterns)
{
    const LinkFailure *failure = data;
    return nearby_libraries_matching(failure->nearby, patterns);
}

static const char *find_needed(void *data, const Binary *user, const char *soname, const char **via)
{
    const LinkFailure *failure = data;
    Linker *linker = failure->reader->linker;
    const NeededLibrary needed = linker_find_needed(linker, failure->arena, failure->inputs.job,
                                                    linker_file(linker, user->path), soname);
    *via = needed.via;
    return needed.file ? needed.file->path : NULL;
}

static LinkEvidence link_evidence(LinkFailure *failure)
{
    Arena *arena = failure->arena;
    const LinkJob *job = failure->inputs.job;
    const char *output = command_output(arena, failure->line);
    const Argument *sysroot = command_find(failure->line, OPT_SYSROOT);
    LinkEvidence link = {.sysroot = sysroot ? sysroot->value : NULL,
                         .machine = job->machine,
                         .output = output ? output : "",
                         .search_dirs = job->search_dirs,
                         .is_lld = job->kind == LINKER_LLD,
                         .is_static = job->is_static,
                         .find_libraries = find_libraries,
                         .find_needed = find_needed,
                         .data = failure};
    vec_each (argument, &failure->line->arguments)
        if (argument_is_input(argument))
            map_add(arena, &link.words, argument_text(arena, argument));
    Map found = {0};
    vec_each (library, &job->libraries) {
        const char *word = str_format(arena, "-l%s", library->name);
        if (library->is_static)
            vec_push(arena, &link.static_words, word);
        if (library->found)
            map_add(arena, &found, word);
    }
    vec_each (input, &job->unfit)
        if (!input->is_implied || !is_system_path(input->file->path))
            vec_push(
                arena, &link.foreign,
                (ForeignInput){input->word, input->file->binary, map_has(&found, input->word)});
    return link;
}

/* A file that is no object at all is refused in the same words as one for another machine. */
static void drop_unreadable(LinkFailure *failure)
{
    Diagnostics kept = {0};
    vec_each (diagnostic, &failure->diagnostics) {
        const Binary *binary = diagnostic->kind == DIAGNOSTIC_WRONG_MACHINE
                                   ? nearby_binary(failure->nearby, diagnostic->subject)
                                   : NULL;
        if (binary && binary->machine.format == FORMAT_NONE && !source_language(binary->path))
            report_unchecked(failure->reader->check->report, diagnostic->subject,
                             "it is no object or library that this linker reads");
        else
            vec_push(failure->arena, &kept, *diagnostic);
    }
    failure->diagnostics = kept;
}

/* What nvlink misses may be in the project's other objects, or in a source that was not compiled.
 */
static void gather_device_evidence(LinkFailure *failure, Evidence *evidence)
{
    Arena *arena = failure->arena;
    /* It passes over an object that lacks its architecture, and then misses what that defines. */
    const bool only_follows = diagnostics_find(&failure->diagnostics, DIAGNOSTIC_GPU_MISMATCH);
    Diagnostics kept = {0};
    vec_each (diagnostic, &failure->diagnostics) {
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED_DEVICE && only_follows)
            continue;
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED_DEVICE) {
            const Spelling name = spelling_of(arena, diagnostic->subject);
            diagnostic->found = sources_defining(failure->nearby, &failure->nearby->project.sources,
                                                 &name, 1, false)
                                    ->path;
        }
        vec_push(arena, &kept, *diagnostic);
    }
    failure->diagnostics = kept;
    if (diagnostics_find(&kept, DIAGNOSTIC_UNDEFINED_DEVICE))
        failure_add_at_hand(failure, nearby_project_binaries(failure->nearby), &evidence->at_hand);
    flags_add_architectures(failure->line, &kept, evidence);
}

void failure_diagnose(LinkFailure *failure)
{
    const TreeKnowledge *knowledge = failure->request->knowledge;
    for (size_t i = 0; knowledge && i < failure->diagnostics.len; i++)
        knowledge->refine_message(knowledge->data, failure->line, &failure->diagnostics.at[i]);
    failure->link = link_evidence(failure);
    Evidence evidence = failure_evidence(failure);
    failure->diagnostics =
        link_messages_that_matter(failure->arena, &failure->link, &failure->diagnostics);
    drop_unreadable(failure);
    failure_diagnose_undefined(failure);
    gather_device_evidence(failure, &evidence);
    flags_foresee_refusals(failure->arena, failure->line, &failure->diagnostics);
    const Diagnoses more = diagnose_messages(&evidence, &failure->diagnostics);
    vec_each (diagnosis, &more)
        vec_push(failure->arena, &failure->diagnoses, *diagnosis);
}
