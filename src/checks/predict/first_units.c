#include "checks/predict/first_units.h"

#include "base/path.h"
#include "checks/predict/cover.h"

/* Up to this unit_cost() in all, compiling takes seconds, and so no text need be trusted. */
enum { SMALL_TREE_COST = 40 };

#define CUDA_NAMES                                                                                 \
    "cu[A-Z]* CU[a-z_]* cuda[A-Z]* CUDA_[A-Z]* cublas* cufft* curand* cusolver* cusparse* cudnn* " \
    "cupti* nccl[A-Z]* npp[A-Zis]* nvml[A-Z]* nvrtc* nvtx* NVML_*"

/* Flags that only name the tree's own folders and macros differ from one target to the next. */
static const char *flags_key(const LinkGraph *graph, Arena *arena, const Unit *unit)
{
    Strings words = strings_of(arena, path_extension(unit->path));
    vec_each (word, &unit->compile->command) {
        const char *dir = str_after(*word, "-I");
        const bool is_own_dir = dir && (*dir != '/' || *graph_shown_path(graph, dir) != '/');
        if (!is_own_dir && !str_starts(*word, "-D"))
            vec_push(arena, &words, *word);
    }
    return strings_join(arena, &words, " ");
}

static void add_cuda_names(const LinkGraph *graph, Cover *cover, Source *source)
{
    UnitList units = {0};
    vec_each (use, &source->outline.uses) {
        if (!strchr("cCnN", *use->name) || branch_guard(use->branch) == GUARD_NEVER ||
            !name_matches(use->name, CUDA_NAMES) ||
            sources_meanings(graph->prediction->sources, use->name))
            continue;
        if (!units.len && !(units = units_reaching(graph->units, source)).len)
            return;
        vec_each (unit, &units)
            if (graph->objects[(*unit)->compile->number].is_selected)
                cover_add(cover, *unit, use->name);
    }
}

static void request_cover(const LinkGraph *graph)
{
    Cover cover = {.arena = arena_create()};
    for (size_t i = 0; i < graph->units->all.len; i++) {
        Unit *unit = graph->objects[i].unit;
        if (graph->objects[i].is_selected && unit->source)
            cover_add(&cover, unit, flags_key(graph, cover.arena, unit));
    }
    vec_each (source, &graph->prediction->sources->all)
        add_cuda_names(graph, &cover, *source);
    cover_request(&cover);
    arena_destroy(cover.arena);
}

void request_first_units(LinkGraph *graph, bool compiles_all)
{
    size_t cost = 0;
    for (size_t i = 0; i < graph->units->all.len; i++)
        if (graph->objects[i].is_selected && !graph->objects[i].unit->object)
            cost += unit_cost(graph->objects[i].unit);
    if (!compiles_all && cost > SMALL_TREE_COST) {
        request_cover(graph);
        return;
    }
    for (size_t i = 0; i < graph->units->all.len; i++)
        if (graph->objects[i].is_selected)
            unit_request(graph->objects[i].unit,
                         cost > SMALL_TREE_COST ? EFFORT_QUICK : EFFORT_EXACT);
}
