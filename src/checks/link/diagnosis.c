/*
 * Filters the messages of a failed link, gathers what the rules need to know about its command, and
 * has the rules diagnose them.
 */
#include "checks/link/diagnosis.h"

#include "checks/link/flags.h"
#include "checks/link/sources.h"
#include "checks/link/undefined.h"
#include "diagnose/link_messages.h"

static Binaries find_libraries(void *data, const char *patterns)
{
    const LinkFailure *failure = data;
    return search_libraries_matching(failure->search, patterns);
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
    vec_each (input, &job->incompatible)
        if (!input->is_implied || !is_system_path(input->file->path))
            vec_push(
                arena, &link.foreign,
                (ForeignInput){input->word, input->file->binary, map_has(&found, input->word)});
    return link;
}

/*
 * The linker has the same message for a file that is not an object as for one of another
 * architecture. This reports the former as unchecked, and drops its message.
 */
static void drop_unreadable(LinkFailure *failure)
{
    Diagnostics kept = {0};
    vec_each (diagnostic, &failure->diagnostics) {
        const Binary *binary = diagnostic->kind == DIAGNOSTIC_WRONG_MACHINE
                                   ? search_binary(failure->search, diagnostic->subject)
                                   : NULL;
        if (binary && binary->machine.format == FORMAT_NONE && !source_language(binary->path))
            report_unchecked(failure->reader->check->report, diagnostic->subject,
                             "it is not an object or a library that this linker can read");
        else
            vec_push(failure->arena, &kept, *diagnostic);
    }
    failure->diagnostics = kept;
}

/* Looks for the symbols that nvlink misses in the project's sources and in its other objects. */
static void gather_device_evidence(LinkFailure *failure, Evidence *evidence)
{
    Arena *arena = failure->arena;
    /*
     * nvlink skips an object that lacks its architecture, and then reports that object's symbols as
     * undefined.
     */
    const bool is_follow_on_error =
        diagnostics_find(&failure->diagnostics, DIAGNOSTIC_GPU_MISMATCH);
    Diagnostics kept = {0};
    vec_each (diagnostic, &failure->diagnostics) {
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED_DEVICE && is_follow_on_error)
            continue;
        if (diagnostic->kind == DIAGNOSTIC_UNDEFINED_DEVICE) {
            const SymbolName name = parse_symbol_name(arena, diagnostic->subject);
            diagnostic->found =
                sources_defining(failure->search, &failure->search->files.sources, &name, 1, false)
                    ->path;
        }
        vec_push(arena, &kept, *diagnostic);
    }
    failure->diagnostics = kept;
    if (diagnostics_find(&kept, DIAGNOSTIC_UNDEFINED_DEVICE))
        failure_add_candidates(failure, search_project_binaries(failure->search),
                               &evidence->out_of_scope);
    flags_add_architectures(failure->line, &kept, evidence);
}

void failure_diagnose(LinkFailure *failure)
{
    const BuildHooks *hooks = failure->request->hooks;
    for (size_t i = 0; hooks && i < failure->diagnostics.len; i++)
        hooks->refine_message(hooks->data, failure->line, &failure->diagnostics.at[i]);
    failure->link = link_evidence(failure);
    Evidence evidence = failure_evidence(failure);
    failure->diagnostics =
        primary_link_diagnostics(failure->arena, &failure->link, &failure->diagnostics);
    drop_unreadable(failure);
    failure_diagnose_undefined(failure);
    gather_device_evidence(failure, &evidence);
    flags_predict_rejections(failure->arena, failure->line, &failure->diagnostics);
    const Diagnoses more = diagnose_messages(&evidence, &failure->diagnostics);
    vec_each (diagnosis, &more)
        vec_push(failure->arena, &failure->diagnoses, *diagnosis);
}
