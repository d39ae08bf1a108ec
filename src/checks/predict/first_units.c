#include "checks/predict/first_units.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/predict/api_check.h"
#include "checks/predict/cover.h"
#include "checks/predict/gencode.h"
#include "system/toolkit.h"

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

/* The one that UNIT's command names, by its compiler or by an include folder. */
static bool toolkit_of_unit(const LinkGraph *graph, const Unit *unit, Map *seen, Toolkit *toolkit)
{
    const Context *context = graph->context;
    Arena *arena = context->arena;
    const Strings *command = &unit->compile->command;
    Error ignored; /* the compiler will say what it lacks */
    if (unit->compile->is_nvcc && map_add(arena, seen, command->at[0]) &&
        toolkit_of_nvcc(context, shell_split(arena, command->at[0]).at[0], NULL, toolkit, &ignored))
        return true;
    vec_each (word, command) {
        const char *dir = str_starts(*word, "-I/") || str_starts(*word, "-isystem") || **word == '/'
                              ? strchr(*word, '/')
                              : NULL;
        if (dir && map_add(arena, seen, dir) && path_is_file(path_join(arena, dir, "cuda.h")) &&
            toolkit_around(context, dir, toolkit, &ignored))
            return true;
    }
    return false;
}

/* A command need not name the toolkit, whose headers may be among the system's. */
static bool planned_toolkit(const LinkGraph *graph, Toolkit *toolkit)
{
    Map seen = {0};
    vec_each (unit, &graph->units->all)
        if (toolkit_of_unit(graph, *unit, &seen, toolkit))
            return true;
    const Toolkits toolkits = toolkits_find(graph->context, NULL);
    if (toolkits.len)
        *toolkit = toolkits.at[0];
    return toolkits.len;
}

/* The units whose text does not suit the toolkit's headers: one for each fault of each file. */
static void add_api_faults(const LinkGraph *graph, const Toolkit *toolkit, Cover *cover)
{
    ApiCheck *check =
        api_check_create(graph->prediction->sources, &toolkit->include_dirs, graph->cuda_release);
    for (size_t i = 0; i < graph->units->all.len; i++) {
        Unit *unit = graph->objects[i].unit;
        if (!graph->objects[i].is_selected || !unit->source)
            continue;
        const ApiFaults faults =
            api_check_unit(check, unit->source,
                           &(Assumptions){.flags = &unit->compile->command, .is_configured = true});
        vec_each (fault, &faults)
            cover_add(cover, unit,
                      str_format(cover->arena, "%s %s:%u %d", fault->name, fault->source->path,
                                 fault->line, (int)fault->truth));
    }
}

static void request_cover(const LinkGraph *graph, const Toolkit *toolkit)
{
    Cover cover = {.arena = arena_create()};
    for (size_t i = 0; i < graph->units->all.len; i++) {
        Unit *unit = graph->objects[i].unit;
        if (graph->objects[i].is_selected && unit->source)
            cover_add(&cover, unit, flags_key(graph, cover.arena, unit));
    }
    vec_each (source, &graph->prediction->sources->all)
        add_cuda_names(graph, &cover, *source);
    if (graph->cuda_release)
        add_api_faults(graph, toolkit, &cover);
    cover_request(&cover);
    arena_destroy(cover.arena);
}

static Effort first_effort(const Unit *unit, bool compiles_all, bool is_tree_small)
{
    if (unit->compile->is_nvcc)
        return compiles_all || gencode_count(&unit->compile->command) < 2 ? EFFORT_EXACT
                                                                          : EFFORT_QUICK;
    return is_tree_small ? EFFORT_EXACT : EFFORT_QUICK;
}

/* A source that make has yet to write has no text to trust, and it needs names like any other. */
static void generate_sources(const LinkGraph *graph)
{
    UnitList unwritten = {0};
    for (size_t i = 0; i < graph->units->all.len; i++) {
        Unit *unit = graph->objects[i].unit;
        if (graph->objects[i].is_selected && !unit->source && !unit->object && !unit->failure &&
            is_c_family(unit->path))
            vec_push(graph->context->arena, &unwritten, unit);
    }
    units_generate(graph->units, &unwritten);
}

void request_first_units(LinkGraph *graph, bool compiles_all)
{
    generate_sources(graph);
    Toolkit toolkit;
    if (sources_include_cuda(graph->prediction->sources) && planned_toolkit(graph, &toolkit) &&
        toolkit.release)
        graph->cuda_release = release_name(graph->context->arena, toolkit.release);
    size_t cost = 0;
    for (size_t i = 0; i < graph->units->all.len; i++)
        if (graph->objects[i].is_selected && !graph->objects[i].unit->object)
            cost += unit_cost(graph->objects[i].unit);
    if (!compiles_all && cost > SMALL_TREE_COST) {
        request_cover(graph, &toolkit);
        return;
    }
    for (size_t i = 0; i < graph->units->all.len; i++)
        if (graph->objects[i].is_selected)
            unit_request(graph->objects[i].unit, first_effort(graph->objects[i].unit, compiles_all,
                                                              cost <= SMALL_TREE_COST));
}
