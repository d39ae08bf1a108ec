#include "checks/predict/refusals.h"

#include "base/path.h"
#include "checks/predict/evidence.h"
#include "checks/predict/objects.h"
#include "checks/predict/verify.h"

typedef struct {
    const LinkGraph *graph;
    Map reported;

    /* The link in question, of the host or the device. */
    LinkTarget *target; /* NULL for a device link */
    const Link *link;
    const PlannedObjects *objects;
    const LinkTrial *trial;
    const char *title;
} LinkRefusals;

/* The object of the link that a message means by FILE: a path, "libx.a(member.o)", or a source. */
static const PlannedObject *object_called(const LinkRefusals *self, const char *file)
{
    Arena *arena = self->graph->context->arena;
    const char *member = file && str_ends(file, ")") ? strrchr(file, '(') : NULL;
    if (!file)
        return NULL;
    const char *stem = path_stem(arena, member ? member + 1 : file);
    vec_each (object, self->objects) {
        const Unit *unit = (*object)->unit;
        if (str_eq(stem, path_stem(arena, (*object)->file->path)) ||
            (unit->object && str_eq(stem, path_stem(arena, unit->object_file))) ||
            str_eq(path_base(file), path_base(unit->path)))
            return *object;
    }
    return NULL;
}

static const char *as_shown(const LinkRefusals *self, const char *text)
{
    const PlannedObject *object = text && strchr(text, '.') ? object_called(self, text) : NULL;
    return object ? file_shown(self->graph, object->file)
           : text ? mirror_reword(self->graph->build->mirror, text)
                  : NULL;
}

/* A source of the tree that defines SYMBOL, unless the link has one; or NULL. */
static const char *unlinked_definer(const LinkRefusals *self, const char *symbol)
{
    const LinkGraph *graph = self->graph;
    const SourceList definers =
        prediction_definers(graph->prediction, identifier_of(graph->context->arena, symbol),
                            self->objects->len ? self->objects->at[0]->unit->path : "");
    vec_each (definer, &definers)
        vec_each (object, self->objects)
            if ((*object)->unit->source == *definer)
                return NULL;
    return definers.len ? graph_shown_path(graph, definers.at[0]->path) : NULL;
}

/* In the user's terms, with sources for objects that exist only here. */
static Diagnostic reworded(const LinkRefusals *self, Diagnostic diagnostic)
{
    const LinkGraph *graph = self->graph;
    const PlannedObject *object = object_called(self, diagnostic_holder(&diagnostic));
    diagnostic.component = object         ? component_of_object(graph, object)
                           : self->target ? component_of_target(graph, self->target)
                                          : NULL;
    if (diagnostic.kind == DIAGNOSTIC_UNDEFINED_DEVICE)
        diagnostic.found = unlinked_definer(self, diagnostic.subject);
    diagnostic.subject = diagnostic.kind == DIAGNOSTIC_NO_LIBRARY
                             ? diagnostic.subject
                             : as_shown(self, diagnostic.subject);
    diagnostic.other = as_shown(self, diagnostic.other);
    diagnostic.file = as_shown(self, diagnostic_holder(&diagnostic));
    diagnostic.object = NULL;
    if (!diagnostic.file && self->objects->len)
        diagnostic.file =
            project_target_of(graph->build->project, self->objects->at[0]->unit->path).file;
    return diagnostic;
}

static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    (void)undef;
    const LinkRefusals *self = data;
    Project *project = self->graph->build->project;
    if (self->target)
        project_place_fix(project, NULL, graph_shown_path(self->graph, self->link->output), fix);
    else if (self->objects->len)
        project_place_fix(project, self->objects->at[0]->unit->path, NULL, fix);
}

static Circumstances describe(void *data, const Diagnosis *diagnosis)
{
    const LinkRefusals *self = data;
    Arena *arena = self->graph->context->arena;
    Circumstances circumstances = {.when = str_format(arena, "linking %s", self->title)};
    if (diagnosis->diagnostic->kind == DIAGNOSTIC_NO_LIBRARY && self->target)
        vec_push(arena, &circumstances.details,
                 places_searched(self->graph, &self->target->job->search_dirs));
    return circumstances;
}

static bool is_about_reference(DiagnosticKind kind)
{
    return kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_HIDDEN ||
           kind == DIAGNOSTIC_DSO_MISSING || kind == DIAGNOSTIC_NO_NEEDED;
}

static bool is_explained(const LinkTarget *target, const OpenReferences *references)
{
    vec_each (diagnostic, &target->trial.diagnostics)
        vec_each (reference, references)
            if (str_eq(reference->name, diagnostic->subject))
                return true;
    return false;
}

static bool has_stand_ins(Arena *arena, LinkTarget *target)
{
    const LinkTargets closure = target_closure(arena, target);
    vec_each (each, &closure)
        vec_each (object, &(*each)->objects)
            if (!(*object)->unit->object || (*object)->unit->done < EFFORT_EXACT)
                return true;
    return false;
}

/* False if the linker's messages come to no error. */
static bool report_messages(LinkRefusals *self, const OpenReferences *references)
{
    const LinkGraph *graph = self->graph;
    Arena *arena = graph->context->arena;
    Map open = {0};
    vec_each (reference, references)
        if (self->target && reference->refused == self->target)
            map_add(arena, &open, reference->name);
    /* On real code, the linker is right also about a name that the model cannot place. */
    const bool takes_all = self->target && !is_explained(self->target, references) &&
                           !has_stand_ins(arena, self->target);
    Diagnostics diagnostics = {0};
    vec_each (diagnostic, &self->trial->diagnostics)
        if (takes_all || diagnostic->kind == DIAGNOSTIC_DUPLICATE ||
            (!is_about_reference(diagnostic->kind) && !map_has(&open, diagnostic->subject)))
            vec_push(arena, &diagnostics, reworded(self, *diagnostic));
    if (!diagnostics.len)
        return false;
    Evidence evidence = evidence_of_plan(graph->prediction);
    if (diagnostics_find(&diagnostics, DIAGNOSTIC_UNDEFINED_DEVICE) ||
        diagnostics_find(&diagnostics, DIAGNOSTIC_GPU_MISMATCH))
        evidence_add_objects(&evidence, graph, self->objects);
    evidence.place_fix = place_fix;
    evidence.describe = describe;
    evidence.data = self;
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    bool has_error = false;
    vec_each (diagnosis, &diagnoses) {
        const Finding *finding = &diagnosis->finding;
        has_error |= finding->severity == SEVERITY_ERROR;
        if (map_add(arena, &self->reported,
                    str_format(arena, "%s %s", finding->message, diagnosis->diagnostic->subject)))
            report_add(graph->prediction->check->report, finding);
    }
    return has_error;
}

/* A unit that did not compile has been reported, and may be what defines the missing name. */
static bool lacks_device_code(const PlannedObjects *objects)
{
    vec_each (object, objects)
        if ((*object)->unit->language == LANGUAGE_CUDA && (*object)->unit->failure)
            return true;
    return false;
}

static void report_once(LinkRefusals *self, const char *what, const char *why, const char *key)
{
    if (map_add(self->graph->context->arena, &self->reported, key))
        report_unchecked(self->graph->prediction->check->report, what, why);
}

static void report_device_links(LinkRefusals *self)
{
    Arena *arena = self->graph->context->arena;
    vec_each (entry, &self->graph->device_links.entries) {
        const DeviceLink *device_link = entry->value;
        const char *reason = device_link->trial.reason;
        if (!reason || lacks_device_code(&device_link->objects))
            continue;
        const char *output = graph_shown_path(self->graph, entry->key);
        *self = (LinkRefusals){self->graph,
                               self->reported,
                               NULL,
                               device_link->link,
                               &device_link->objects,
                               &device_link->trial,
                               str_format(arena, "the device code for %s", output)};
        if (!report_messages(self, &(OpenReferences){0}))
            report_once(self, output, str_format(arena, "its device link fails: %s", reason),
                        reason);
    }
}

void report_failed_links(const LinkGraph *graph, const OpenReferences *references)
{
    Arena *arena = graph->context->arena;
    LinkRefusals self = {.graph = graph};
    report_device_links(&self);
    vec_each (each, &graph->in_order) {
        LinkTarget *target = *each;
        self = (LinkRefusals){
            graph,          self.reported,      target, target->step->link, &target->objects,
            &target->trial, target_name(target)};
        const char *input = unobtainable_input(graph, target), *reason = target->trial.reason;
        const TrialResult result = target_trial(target);
        if (!target_is_selected(target) ||
            (diagnostics_find(&target->trial.diagnostics, DIAGNOSTIC_UNDEFINED_DEVICE) &&
             lacks_device_code(&target->objects)))
            continue;
        if (input)
            report_once(&self, graph_shown_path(graph, input),
                        build_why_missing(graph->build, input), input);
        else if (result == TRIAL_FAILED)
            report_once(&self, target_name(target),
                        str_format(arena, "its link cannot be tried: %s", reason), reason);
        else if (result == TRIAL_REFUSED && !report_messages(&self, references) &&
                 !is_explained(target, references))
            report_once(&self, target_name(target),
                        str_format(arena, "a trial of its link fails: %s", reason), reason);
    }
}
