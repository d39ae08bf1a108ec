#include "checks/predict/libraries.h"

#include "base/path.h"
#include "checks/predict/evidence.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "project/build_system.h"

/* A soname that is not found, and who asks for it. */
typedef struct {
    const LinkGraph *graph;
    const char *soname;
    const LinkFile *user;
    const LinkFile *library;  /* what -l found for it, if USER is the tree's; else NULL */
    const LinkTarget *target; /* that is USER, or that links it */
    const LinkTarget *refused;
    const char *component; /* if all who ask are in one */
    bool is_confirmed;
    Diagnostics undefined;
} AbsentLibrary;

static bool is_cuda_library(Arena *arena, const char *soname)
{
    const char *name = library_name_of_file(arena, soname);
    const KnownLibrary *known = name ? library_named(name) : NULL;
    return known ? known->kind == LIBRARY_TOOLKIT || known->kind == LIBRARY_DRIVER
                 : name && (library_change(name) || names_cuda(name, strlen(name)));
}

static void record(Map *absent, const AbsentLibrary *seen)
{
    AbsentLibrary *known =
        map_obtain(seen->graph->context->arena, absent, seen->soname, AbsentLibrary);
    if (!known->soname)
        *known = *seen;
    else if (str_compare(known->component, seen->component) != 0)
        known->component = NULL; /* leaving one out would not help */
    known->is_confirmed |= seen->is_confirmed;
}

/* The library on HOLDER's own line that has NAME, and that the link of REFUSED did not find. */
static const LinkFile *absent_definer(const LinkTarget *holder, const LinkTarget *refused,
                                      const char *name)
{
    vec_each (loaded, &holder->resolution.loaded) {
        const LinkFile *file = loaded->file;
        const Symbol *symbol =
            loaded->is_needed &&
                    strings_contain(&refused->resolution.absent_libraries, link_file_soname(file))
                ? binary_symbol(file->binary, name)
                : NULL;
        if (symbol && symbol->is_defined)
            return file;
    }
    return NULL;
}

/* False if REFERENCE is open for another reason. */
static bool record_reference(const LinkGraph *graph, Map *absent, const OpenReference *reference)
{
    const LinkTarget *holder = reference->scope->self, *refused = reference->refused;
    const PlannedObject *object = object_of_file(reference->referrer);
    if (!refused)
        return false;
    AbsentLibrary seen = {graph,
                          .user = object ? holder->output : reference->referrer,
                          .target = holder,
                          .refused = refused,
                          .is_confirmed = reference->is_confirmed,
                          .component = object ? component_of_object(graph, object)
                                              : component_of_target(graph, holder)};
    if (object && (seen.library = absent_definer(holder, refused, reference->name)))
        seen.soname = link_file_soname(seen.library);
    vec_each (soname, &reference->referrer->binary->needed)
        if (!seen.soname && strings_contain(&refused->resolution.absent_libraries, *soname))
            seen.soname = *soname;
    if (!seen.soname)
        return false;
    record(absent, &seen);
    AbsentLibrary *known = map_get(absent, seen.soname);
    vec_push(graph->context->arena, &known->undefined,
             (Diagnostic){DIAGNOSTIC_UNDEFINED, STAGE_BUILD, reference->name, seen.soname,
                          .file = file_shown(graph, reference->referrer)});
    return true;
}

static bool is_findable(const LinkGraph *graph, const LinkTarget *target, const LinkFile *user,
                        const char *soname)
{
    Arena *scratch = arena_create();
    const bool is_found = linker_find_needed(graph->linker, scratch, target->job, user, soname);
    arena_destroy(scratch);
    return is_found;
}

/* The linker drops a library that nothing calls, so only real code proves that it is needed. */
static bool is_surely_needed(const LinkTarget *target, const LinkFile *library)
{
    vec_each (input, &target->job->inputs)
        if (input->file == library && !input->state.is_as_needed)
            return true;
    vec_each (object, &target->objects) {
        const Binary *binary = (*object)->unit->object;
        for (size_t i = 0; binary && i < binary->symbols.len; i++) {
            const Symbol *need = &binary->symbols.at[i];
            const Symbol *offer =
                symbol_is_need(need) ? binary_symbol(library->binary, need->name) : NULL;
            if (offer && offer->is_defined)
                return true;
        }
    }
    return false;
}

static void record_for_loader(const LinkGraph *graph, Map *absent, const LinkTarget *target,
                              const LinkFile *library)
{
    AbsentLibrary seen = {graph, link_file_soname(library), target->output, library,
                          .target = target};
    if (!library->binary->soname || is_findable(graph, target, target->output, seen.soname)) {
        seen = (AbsentLibrary){graph, .user = library, .target = target};
        vec_each (soname, &library->binary->needed)
            if (!seen.soname && !is_findable(graph, target, library, *soname))
                seen.soname = *soname;
    }
    if (!seen.soname)
        return;
    seen.component = component_of_target(graph, target);
    seen.is_confirmed = is_surely_needed(target, library);
    record(absent, &seen);
}

static Circumstances describe(void *data, const Diagnosis *diagnosis)
{
    (void)diagnosis;
    const AbsentLibrary *absent = data;
    Arena *arena = absent->graph->context->arena;
    const char *user = path_base(absent->user->path);
    const LinkTarget *seeker = absent->refused ? absent->refused : absent->target;
    const Strings dirs =
        linker_needed_dirs(absent->graph->linker, arena, seeker->job, absent->user);
    /* The build succeeds, and many sites set LD_LIBRARY_PATH only when they run a program. */
    const bool is_harmless =
        !absent->refused && !(absent->is_confirmed && is_cuda_library(arena, absent->soname));
    return (Circumstances){.when = absent->refused ? str_format(arena, "linking %s against %s",
                                                                target_name(absent->refused), user)
                                                   : str_format(arena, "loading %s", user),
                           .details = strings_of(arena, places_searched(absent->graph, &dirs)),
                           .is_unproved = !absent->is_confirmed,
                           .may_be_harmless = is_harmless};
}

static void report_absent(AbsentLibrary *absent)
{
    const LinkGraph *graph = absent->graph;
    const Check *check = graph->prediction->check;
    if (!absent->refused && library_is_driver(absent->soname)) {
        report_add(
            check->report,
            &(Finding){SEVERITY_NOTE, CAUSE_LIBRARY_NOT_FOUND,
                       .message = str_format(
                           check->arena, "%s needs %s, and will load only where the GPU driver is",
                           path_base(absent->user->path), absent->soname)});
        return;
    }
    const PlannedObjects *objects = &absent->target->objects;
    Diagnostics diagnostics = {0};
    vec_push(check->arena, &diagnostics,
             (Diagnostic){DIAGNOSTIC_NO_NEEDED, absent->refused ? STAGE_BUILD : STAGE_LOAD,
                          absent->soname,
                          .file = absent->undefined.len ? absent->undefined.at[0].file
                                  : objects->len        ? file_shown(graph, objects->at[0]->file)
                                                        : NULL,
                          .component = absent->component,
                          .found = absent->library ? mirror_original(graph->build->mirror,
                                                                     absent->library->path)
                                                   : NULL});
    vec_each (undefined, &absent->undefined)
        vec_push(check->arena, &diagnostics, *undefined);
    Evidence evidence = evidence_of_plan(graph->prediction);
    evidence.build_command = graph->build->project->system->build_command;
    evidence.describe = describe;
    evidence.data = absent;
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    vec_each (diagnosis, &diagnoses)
        report_add(check->report, &diagnosis->finding);
}

OpenReferences report_absent_libraries(const LinkGraph *graph, const OpenReferences *references)
{
    Map absent = {0};
    OpenReferences rest = {0};
    vec_each (reference, references)
        if (!record_reference(graph, &absent, reference))
            vec_push(graph->context->arena, &rest, *reference);
    vec_each (target, &graph->targets)
        vec_each (loaded, &(*target)->resolution.loaded)
            if (loaded->is_needed && !loaded->file->is_provided && target_is_selected(*target))
                record_for_loader(graph, &absent, *target, loaded->file);
    vec_each (entry, &absent.entries)
        report_absent(entry->value);
    return rest;
}
