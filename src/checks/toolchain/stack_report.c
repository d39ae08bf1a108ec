/* Asks the layers of the MPI stack for their releases, and shows the stack. */
#include "checks/toolchain/probe.h"

static const char *const titles[LAYER_COUNT] = {[LAYER_UCX] = "UCX",
                                                [LAYER_UCC] = "UCC",
                                                [LAYER_LIBFABRIC] = "libfabric",
                                                [LAYER_GDRCOPY] = "GDRCopy",
                                                [LAYER_NCCL] = "NCCL"};

/* Their file names carry the number of an ABI, which is not that of the release. */
static void ask_releases(const Toolchain *tools, Stack *stack)
{
    Arena *arena = tools->arena;
    Strings argv = strings_of(arena, probe_path(tools, "releases"));
    VEC(Layer *) asked = {0};
    array_each (layer, stack->layers)
        if (layer->path && !layer->release) {
            vec_push(arena, &argv, layer->path);
            vec_push(arena, &asked, layer);
        }
    if (!asked.len || !probe_build(tools, &(ProbeBuild){"releases.c", "releases",
                                                        .after = strings_of(arena, "-ldl")})
                           .has_passed)
        return;
    const Attempt run = probe_run_with(tools, argv, (Strings){0});
    for (size_t i = 0; i < asked.len; i++)
        asked.at[i]->release = attempt_fact(tools, &run, str_format(arena, "release%zu", i + 1));
}

static const char *cuda_support(Arena *arena, const Layer *layer)
{
    if (!layer->has_cuda)
        return "without CUDA";
    const char *built = layer->cuda_release ? str_format(arena, "with CUDA %s", layer->cuda_release)
                                            : "with CUDA, through the driver alone";
    return layer->why_no_cuda ? str_format(arena, "%s, but %s", built, layer->why_no_cuda) : built;
}

static json_t *layer_json(const Report *report, const char *name, const Layer *layer)
{
    return json_pack("{so so so sb sb so so}", "name", report_json_text(report, name), "release",
                     report_json_text(report, layer->release), "path",
                     report_json_text(report, layer->path), "loaded", layer_is_loaded(layer),
                     "cuda", layer->has_cuda, "cuda_release",
                     report_json_text(report, layer->cuda_release), "why_no_cuda",
                     report_json_text(report, layer->why_no_cuda));
}

void check_stack(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    json_t *layers = json_array();
    json_object_set_new(report->extra, "stack", layers);
    if (!tools->mpi.name || tools->request->host)
        return;
    find_stack(tools, &tools->stack);
    ask_releases(tools, &tools->stack);
    for (size_t kind = 0; kind < LAYER_COUNT; kind++) {
        const Layer *layer = &tools->stack.layers[kind];
        if (!layer->path)
            continue;
        add_fact(report, titles[kind], "%s, %s (%s)",
                 layer->release ? layer->release : "an unknown release", cuda_support(arena, layer),
                 layer->path);
        if (layer->why_unused)
            add_fact(report, "", "not loaded, because of %s", layer->why_unused);
        json_array_append_new(layers, layer_json(report, titles[kind], layer));
    }
}
