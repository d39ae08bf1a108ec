/*
 * A hole is a name that built code uses under CUDA, and that no built file defines. Whatever might
 * define it by other means, such as a macro, a generator or an outside library, gets the benefit
 * of the doubt.
 */
#include "checks/predict/unconfigured.h"

#include "base/file.h"
#include "base/path.h"
#include "checks/predict/mend.h"
#include "checks/predict/omission.h"
#include "diagnose/configure_args.h"
#include "diagnose/libraries.h"
#include "source/macros.h"
#include "source/users.h"

#include <dlfcn.h>

#define PROSE                                                                                      \
    "*.txt *.md *.rst *.html *.tex *.pdf *.[1-9] *.[1-9]in */NEWS* */README* */ChangeLog* */CHANGES*"

typedef struct {
    const Source *source;
    const Use *use;
    const Source *definer; /* one that is not built, or NULL */
} Hole;

typedef VEC(Hole) Holes;

static bool is_listed(const Prediction *prediction, const Source *source)
{
    if (!is_compilable(source->path) || !prediction_listing(prediction, source->path))
        return false;
    const char *part = tree_part_of(prediction->arena, prediction->tree, source->path);
    return !part || !advice_excludes(prediction->arena, &prediction->tree->advice, part);
}

static bool any_is_listed(const Prediction *prediction, const SourceList *list)
{
    vec_each (source, list)
        if (is_listed(prediction, *source))
            return true;
    return false;
}

static bool is_built(const void *data, const Source *source)
{
    const Prediction *prediction = data;
    if (is_listed(prediction, source))
        return true;
    const SourceList includers =
        sources_including(prediction->sources, prediction->sources->all.at[source->number]);
    return any_is_listed(prediction, &includers);
}

/* Whether the tree accounts for NAME where USER stands. */
static bool is_provided(const Prediction *prediction, const Source *user, const char *name)
{
    meaning_each (meaning, prediction->sources, name) {
        const EntityKind kind = meaning->entity->kind;
        const bool is_visible = meaning->source == user || !is_compilable(meaning->source->path) ||
                                !is_compilable(user->path) || meaning->source->includers.len;
        if (((kind == ENTITY_MACRO || kind == ENTITY_LOCAL) && is_visible) ||
            (kind == ENTITY_DEFINITION &&
             (!is_compilable(meaning->source->path) || is_built(prediction, meaning->source))))
            return true;
    }
    return false;
}

static bool could_be_pasted(const Prediction *prediction, const char *name)
{
    vec_each (source, &prediction->sources->all)
        if (is_compilable((*source)->path) &&
            source_could_make(prediction->sources, *source, NULL, name) &&
            is_built(prediction, *source))
            return true;
    return false;
}

/* As in a lexer's input, a script's template, assembly, or configure's checks of other libraries.
 */
static bool is_spelled_elsewhere(const Prediction *prediction, const char *name)
{
    const Strings *const lists[] = {&prediction->sources->others, &prediction->sources->makefiles};
    array_each (list, lists) {
        vec_each (path, *list) {
            Arena *arena = arena_create();
            Error ignored;
            const char *text =
                name_matches(*path, PROSE) ? NULL : file_read_text(arena, *path, &ignored);
            const bool is_spelled = text && strcasestr(text, name);
            arena_destroy(arena);
            if (is_spelled)
                return true;
        }
    }
    return false;
}

/* A header of the tree may declare an outside library's names. Its own start as its others do. */
static bool looks_homegrown(const Prediction *prediction, const char *name)
{
    const size_t prefix = strcspn(name + 1, "_") + 2;
    vec_each (entry, &prediction->sources->meanings.entries)
        if (strncmp(entry->key, name, prefix) == 0 &&
            sources_find(prediction->sources, entry->key, ENTITY_DEFINITION))
            return true;
    return false;
}

/* Trees carry stand-ins for parts of the C library, such as getopt.c, that only other systems
 * build. */
static bool is_in_c_library(const char *name)
{
    return dlsym(RTLD_DEFAULT, name) != NULL;
}

static bool is_hole(const Prediction *prediction, Hole *hole)
{
    const char *name = hole->use->name;
    const Meaning *declared = sources_find(prediction->sources, name, ENTITY_DECLARATION);
    /* A bare word that nothing declares at file scope is a local variable. */
    if ((!declared &&
         !(hole->use->is_call && sources_find(prediction->sources, name, ENTITY_DEFINITION))) ||
        is_provided(prediction, hole->source, name) || library_of_symbol(name) ||
        is_in_c_library(name))
        return false;
    const SourceList definers = prediction_definers(prediction, name, hole->source->path);
    hole->definer = definers.len ? definers.at[0] : NULL;
    if (!(declared && looks_homegrown(prediction, name)) &&
        !(hole->definer && str_eq(path_dir(prediction->arena, hole->definer->path),
                                  path_dir(prediction->arena, hole->source->path))))
        return false;
    return !could_be_pasted(prediction, name) &&
           (hole->definer || !is_spelled_elsewhere(prediction, name));
}

static bool is_reached(const Prediction *prediction, Source *source, const Use *use)
{
    if (!use->carrier || is_compilable(source->path))
        return is_built(prediction, source);
    const SourceList users = users_through(prediction->sources, source, use->carrier);
    return any_is_listed(prediction, &users);
}

static Holes find_holes(const Prediction *prediction, size_t *name_count)
{
    Holes holes = {0};
    Map names = {0}, seen = {0};
    vec_each (source, &prediction->sources->all) {
        vec_each (use, &(*source)->outline.uses) {
            if (use->guard >= GUARD_NO_CUDA ||
                !((*source)->is_cuda_only || use->guard == GUARD_CUDA) ||
                !map_has(&prediction->sources->meanings, use->name))
                continue;
            map_add(prediction->arena, &names, use->name);
            Hole hole = {*source, use, NULL};
            if (map_add(prediction->arena, &seen,
                        str_format(prediction->arena, "%zu %s", (*source)->number, use->name)) &&
                is_hole(prediction, &hole) && is_reached(prediction, *source, use))
                vec_push(prediction->arena, &holes, hole);
        }
    }
    *name_count = names.entries.len;
    return holes;
}

static void report_holes(const Prediction *prediction, const Holes *holes)
{
    Arena *arena = prediction->arena;
    const Tree *tree = prediction->tree;
    UnresolvedSymbols undefs = {0};
    vec_each (hole, holes)
        vec_push(arena, &undefs,
                 (UnresolvedSymbol){.name = hole->use->name,
                                    .file = tree_relative(tree, hole->source->path),
                                    .line = hole->use->line,
                                    .component = tree_part_of(arena, tree, hole->source->path),
                                    .unbuilt_source = hole->definer ? hole->definer->path : NULL});
    const Evidence evidence = {prediction->check->context, prediction->check->engine,
                               .certainty = CERTAINTY_LIKELY, .fails_at = STAGE_BUILD,
                               .defined_in_text = prediction_names_beside(prediction, &undefs)};
    const Diagnoses diagnoses = diagnose(&evidence, &undefs);
    vec_each (diagnosis, &diagnoses) {
        Finding *finding = report_add(prediction->check->report, &diagnosis->finding);
        const UnresolvedSymbol *first = diagnosis->undefs.at;
        if (first->unbuilt_source)
            mend_unbuilt(prediction, finding, path_join(arena, tree->source_dir, first->file),
                         first->unbuilt_source);
        else
            finding->why = str_format(arena, "the tree declares %s, and no file defines %s",
                                      pronoun_for(finding), pronoun_for(finding));
        finding->when =
            finding->component ? "with CUDA on; as a plugin, only when it is used" : "with CUDA on";
    }
}

static void report_unreadable(const Prediction *prediction)
{
    Report *report = prediction->check->report;
    vec_each (file, &prediction->automake->unreadable)
        report_unchecked(report, tree_relative(prediction->tree, file->path), file->why);
    vec_each (source, &prediction->sources->all)
        if ((*source)->failure && (!is_c_family((*source)->path) || is_built(prediction, *source)))
            report_unchecked(report, tree_relative(prediction->tree, (*source)->path),
                             (*source)->failure);
}

static bool turns_cuda_off(Arena *arena, const Strings *args)
{
    return str_compare(configure_option(arena, args, "--with-cuda"), "no") == 0 ||
           str_compare(configure_option(arena, args, "--enable-cuda"), "no") == 0;
}

void predict_unconfigured(const Prediction *prediction)
{
    Arena *arena = prediction->arena;
    Report *report = prediction->check->report;
    if (turns_cuda_off(arena, &prediction->tree->advice.configure_args)) {
        report->coverage =
            "These arguments turn CUDA off, and before configure only CUDA code is checked.";
        return;
    }
    size_t name_count;
    Holes holes = find_holes(prediction, &name_count);
    report_unreadable(prediction);
    if (report->unchecked.len) { /* what could not be read may be what builds or defines it */
        vec_each (hole, &holes)
            report_unchecked(report, hole->use->name, "no readable file that is built defines it");
        holes.len = 0;
    }
    report_holes(prediction, &holes);
    advise_omissions(prediction, &(BuildFacts){.is_built = is_built, .data = prediction});
    report->coverage =
        str_format(arena, "Read %s for %s used with CUDA; run again after configure for proof.",
                   str_count(arena, prediction->sources->all.len, "source"),
                   str_count(arena, name_count, "name"));
}
