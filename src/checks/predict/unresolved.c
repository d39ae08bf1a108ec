#include "checks/predict/unresolved.h"

#include "checks/predict/doubt.h"
#include "checks/predict/evidence.h"
#include "checks/predict/objects.h"
#include "checks/predict/provider.h"
#include "diagnose/libraries.h"
#include "source/users.h"

/* The references of one target in one scope. */
typedef struct {
    const LinkGraph *graph;
    const SymbolScope *scope;
    UnresolvedSymbols undefs; /* the origin of each is its OpenReference */
} ScopeReport;

/* The loader binds functions when they are first called, and data at once. */
static Stage stage_of(const OpenReference *reference, const UseSite *site)
{
    if (reference->refused)
        return STAGE_BUILD;
    const bool is_called =
        site->source ? site->use.is_call : library_of_symbol(reference->name) != NULL;
    return is_called && !reference->scope->self->job->binds_now ? STAGE_CALL : STAGE_LOAD;
}

static UnresolvedSymbol undef_of(const LinkGraph *graph, const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    const UseSite site = object && object->unit->source
                             ? use_site_for(graph->prediction->sources, object->unit->source,
                                            identifier_of(graph->context->arena, reference->name))
                             : (UseSite){0};
    return (UnresolvedSymbol){.name = reference->name,
                              .file = site.source ? graph_shown_path(graph, site.source->path)
                                                  : file_shown(graph, reference->referrer),
                              .line = site.use.line,
                              .component = object ? component_of_object(graph, object) : NULL,
                              .target = target_name(reference->scope->self),
                              .fails_at = stage_of(reference, &site),
                              .is_hidden = reference->is_hidden,
                              .provider = provider_of(graph, reference),
                              .built = local_definition(graph, reference),
                              .origin = reference};
}

/* A library goes on the line of the link that lacks it. Libtool lets a convenience library ask. */
static void place_fix(void *data, const UnresolvedSymbol *undef, Fix *fix)
{
    const LinkGraph *graph = ((const ScopeReport *)data)->graph;
    const OpenReference *reference = undef->origin;
    const PlannedObject *object = object_of_file(reference->referrer);
    const Link *own = object ? object->link : NULL;
    const Link *link = own && own->libtool ? own : reference->scope->self->step->link;
    project_place_fix(graph->build->project, object ? object->unit->path : NULL,
                      graph_shown_path(graph, link->output), fix);
}

static const char *occasion(Arena *arena, const OpenReference *reference, Stage stage)
{
    const char *name = target_name(reference->scope->self);
    if (reference->refused && reference->refused != reference->scope->self)
        return str_format(arena, "linking %s against %s", target_name(reference->refused), name);
    if (stage == STAGE_CALL && reference->scope->self->kind != TARGET_PROGRAM)
        return str_format(arena, "or on loading %s with RTLD_NOW", name);
    return str_format(arena, "%s %s", stage == STAGE_BUILD ? "linking" : "running", name);
}

static Circumstances describe(void *data, const Diagnosis *diagnosis)
{
    Arena *arena = ((const ScopeReport *)data)->graph->context->arena;
    const OpenReference *first = diagnosis->undefs.at[0].origin;
    const LinkTarget *linked = first->refused ? first->refused : first->scope->self;
    bool is_confirmed = false;
    vec_each (undef, &diagnosis->undefs)
        is_confirmed |= ((const OpenReference *)undef->origin)->is_confirmed;
    Circumstances circumstances = {.when = occasion(arena, first, diagnosis->finding.fails_at),
                                   .is_unproved = !is_confirmed};
    if (!is_confirmed && linked->trial.reason)
        vec_push(arena, &circumstances.details,
                 str_format(arena, "the linker did not get that far: %s", linked->trial.reason));
    /* Most hosts have the C and C++ libraries loaded. */
    const KnownLibrary *known = diagnosis->library ? library_named(diagnosis->library) : NULL;
    circumstances.may_be_harmless =
        (!is_confirmed && linked->job->drops_unused_code) ||
        (!first->refused && !first->scope->has_host && known &&
         (known->kind == LIBRARY_SYSTEM || known->kind == LIBRARY_RUNTIME));
    return circumstances;
}

/* A name that the tree knows nothing of may well come from a host that is not in view. */
static bool may_come_from_host(const ScopeReport *self, const Diagnosis *diagnosis)
{
    const UnresolvedSymbol *undef = diagnosis->undefs.at;
    return diagnosis->finding.cause == CAUSE_UNDEFINED_SYMBOL && !undef->component &&
           self->scope->self->kind != TARGET_PROGRAM &&
           !(undef->provider.state == PROVIDER_DECLARED_ONLY && self->scope->has_host) &&
           !cuda_library_of_symbol(undef->name);
}

static void report_diagnosis(const ScopeReport *self, const Diagnosis *diagnosis)
{
    const Check *check = self->graph->prediction->check;
    const Finding *finding = &diagnosis->finding;
    const char *excuse = finding->fails_at == STAGE_BUILD ? NULL
                         : may_come_from_host(self, diagnosis)
                             ? "leaves symbols to a host that is not in this tree"
                         : may_come_from_sibling(self->graph, &diagnosis->undefs.at->provider)
                             ? "counts on another plugin being loaded first"
                             : NULL;
    if (!excuse) {
        report_add(check->report, finding);
        return;
    }
    report_add(check->report,
               &(Finding){SEVERITY_NOTE, finding->cause, .component = finding->component,
                          .file = finding->file, .line = finding->line,
                          .message = str_format(check->arena, "%s %s",
                                                target_name(self->scope->self), excuse),
                          .references = {finding->references.at, finding->references.len,
                                         finding->references.len}});
}

static void report_scope(ScopeReport *self)
{
    Evidence evidence = evidence_of_plan(self->graph->prediction);
    evidence_add_scope(&evidence, self->graph, self->scope, &self->undefs);
    evidence.place_fix = place_fix;
    evidence.describe = describe;
    evidence.data = self;
    const Diagnoses diagnoses = diagnose(&evidence, &self->undefs);
    vec_each (diagnosis, &diagnoses)
        report_diagnosis(self, diagnosis);
}

static int by_urgency(const void *left, const void *right)
{
    const OpenReference *a = left, *b = right;
    const int keys[] = {!a->refused - !b->refused,
                        b->is_confirmed - a->is_confirmed,
                        (int)a->scope->self->number - (int)b->scope->self->number,
                        strcmp(a->name, b->name),
                        strcmp(a->referrer->path, b->referrer->path),
                        (a->scope->program ? (int)a->scope->program->number : -1) -
                            (b->scope->program ? (int)b->scope->program->number : -1)};
    array_each (key, keys)
        if (*key)
            return *key;
    return 0;
}

static void report_doubt(const Check *check, const Strings *names, const char *doubt)
{
    Arena *arena = check->arena;
    report_unchecked(check->report,
                     names->len == 1
                         ? names->at[0]
                         : str_format(arena, "%s and %zu more", names->at[0], names->len - 1),
                     str_format(arena, "%s may define %s", doubt, names->len == 1 ? "it" : "them"));
}

/* An archive can end up in many targets, and has its fault but once. */
static const char *fault_key(Arena *arena, const OpenReference *reference)
{
    const PlannedObject *object = object_of_file(reference->referrer);
    return str_format(arena, "%s %s", reference->name,
                      object && object->link && object->link->libtool ? object->link->output
                      : reference->refused ? reference->scope->self->output->path
                                           : reference->referrer->path);
}

void report_unresolved(const LinkGraph *graph, OpenReferences *references)
{
    Arena *arena = graph->context->arena;
    Map by_scope = {0}, by_doubt = {0}, reported = {0};
    vec_sort(references, by_urgency);
    vec_each (reference, references) {
        if (!map_add(arena, &reported, fault_key(arena, reference)) ||
            follows_from_missing_library(reference))
            continue;
        const char *doubt = reference_doubt(graph, reference);
        if (doubt) {
            strings_add_once(arena, map_obtain(arena, &by_doubt, doubt, Strings), reference->name);
            continue;
        }
        const SymbolScope *scope = reference->scope;
        const char *key = str_format(arena, "%u %s", scope->self->number,
                                     reference->refused ? reference->refused->output->path : "");
        ScopeReport *report = map_obtain(arena, &by_scope, key, ScopeReport);
        if (!report->scope)
            *report = (ScopeReport){graph, .scope = scope};
        vec_push(arena, &report->undefs, undef_of(graph, reference));
    }
    vec_each (entry, &by_scope.entries)
        report_scope(entry->value);
    vec_each (entry, &by_doubt.entries)
        report_doubt(graph->prediction->check, entry->value, entry->key);
}
