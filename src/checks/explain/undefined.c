/*
 * Each symbol goes to the best evidence there is: the files themselves, else the definitions that
 * the log shows, else its name and then the commands around it.
 */
#include "checks/explain/undefined.h"

#include "checks/explain/components.h"
#include "checks/explain/inference.h"
#include "checks/explain/local_files.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"

typedef struct {
    const Check *check;
    const char *log_dir;
    Stage stage;
    Map spelled;  /* a name without its platform's underscore -> a Reference as the log has it */
    Map reported; /* each cause with each of its symbols */
    Findings findings;
} Docket;

/* A log often repeats a message without its place, as in a mail's subject. */
static Diagnostics without_retellings(Arena *arena, const Diagnostics *diagnostics)
{
    Map placed = {0};
    Diagnostics kept = {0};
    vec_each (diagnostic, diagnostics)
        if (diagnostic->file)
            map_add(arena, &placed, diagnostic->subject);
    vec_each (diagnostic, diagnostics)
        if (diagnostic->file || !map_has(&placed, diagnostic->subject))
            vec_push(arena, &kept, *diagnostic);
    return kept;
}

static bool is_known(const char *name)
{
    return library_of_symbol(name) || api_change(name) ||
           str_starts(name, "__cudaRegisterLinkedBinary");
}

/* macOS and 32-bit Windows put an underscore before each C name. */
static void undecorate(Docket *docket, UnresolvedSymbols *undefs)
{
    vec_each (undef, undefs) {
        const char *name = undef->name;
        if (*name == '_' && !strchr(name, '@') && !is_known(name) && is_known(name + 1)) {
            undef->name = name + 1;
            map_obtain(docket->check->arena, &docket->spelled, name + 1, Reference)->name = name;
        }
    }
}

/* Unless an earlier link of the log has said it all. */
static void file_finding(Docket *docket, Finding *finding)
{
    Arena *arena = docket->check->arena;
    bool is_news = false;
    vec_each (reference, &finding->references) {
        const Reference *spelled = map_get(&docket->spelled, reference->name);
        reference->name = spelled ? spelled->name : reference->name;
        is_news |=
            map_add(arena, &docket->reported,
                    str_format(arena, "%d %s %s", (int)finding->cause,
                               finding->component ? finding->component : "", reference->name));
    }
    if (is_news)
        vec_push(arena, &docket->findings, *finding);
}

/* Files those that point at a definition, and takes their symbols out of the scene. */
static void settle(Docket *docket, Scene *scene, Diagnoses diagnoses)
{
    Map explained = {0};
    vec_each (diagnosis, &diagnoses) {
        if (!diagnosis->provider)
            continue;
        if (diagnosis->finding.certainty == CERTAINTY_LIKELY)
            infer_from_log(scene, diagnosis);
        file_finding(docket, &diagnosis->finding);
        vec_each (undef, &diagnosis->undefs)
            map_add(scene->arena, &explained, undef->name);
    }
    size_t kept = 0;
    vec_each (undef, &scene->undefs)
        if (!map_has(&explained, undef->name))
            scene->undefs.at[kept++] = *undef;
    scene->undefs.len = kept;
}

/* Unexplained names share a diagnosis, but commands say one thing of C and another of C++. */
static Diagnoses diagnose_names(const Evidence *evidence, const UnresolvedSymbols *undefs)
{
    Arena *arena = evidence->context->arena;
    const Diagnoses all = diagnose(evidence, undefs);
    Diagnoses split = {0};
    vec_each (diagnosis, &all) {
        UnresolvedSymbols sides[2] = {0};
        vec_each (undef, &diagnosis->undefs) {
            UnresolvedSymbols *side = &sides[spelling_of(arena, undef->name).linkage == LINKAGE_C];
            vec_push(arena, side, *undef);
        }
        if (diagnosis->finding.cause != CAUSE_UNDEFINED_SYMBOL || !sides[0].len || !sides[1].len) {
            vec_push(arena, &split, *diagnosis);
            continue;
        }
        array_each (side, sides) {
            const Diagnoses parts = diagnose(evidence, side);
            vec_each (part, &parts)
                vec_push(arena, &split, *part);
        }
    }
    return split;
}

static void explain_scene(Docket *docket, Scene *scene)
{
    const Check *check = docket->check;
    const Evidence by_name = {check->context, check->engine, .certainty = CERTAINTY_LIKELY,
                              .fails_at = docket->stage, .linked = scene->linked};
    Evidence shown = by_name;
    shown.in_scope = shown_symbols_as_objects(check->arena, &scene->log->definitions);
    undecorate(docket, &scene->undefs);
    name_components(check->arena, &scene->undefs);
    if (docket->stage <= STAGE_BUILD)
        settle(docket, scene, diagnose_locally(check, scene, docket->log_dir));
    if (shown.in_scope.len)
        settle(docket, scene, diagnose(&shown, &scene->undefs));
    const Diagnoses likely = diagnose_names(&by_name, &scene->undefs);
    vec_each (diagnosis, &likely) {
        infer_from_log(scene, diagnosis);
        file_finding(docket, &diagnosis->finding);
    }
}

Findings explain_undefined(const Check *check, const Log *log, const char *log_dir,
                           const Diagnostics *diagnostics, Stage stage)
{
    Arena *arena = check->arena;
    Docket docket = {check, log_dir, .stage = stage};
    const UnresolvedSymbols undefs = unresolved_symbols_in(arena, diagnostics);
    Diagnostics open = {0};
    vec_each (undef, &undefs)
        vec_push(arena, &open, *(const Diagnostic *)undef->origin);
    const Diagnostics placed = without_retellings(arena, &open);
    const FailedLinks links = failed_links(arena, &log->commands, &placed);
    vec_each (link, &links) {
        Scene scene = scene_of(arena, log, link);
        explain_scene(&docket, &scene);
    }
    return docket.findings;
}
