/*
 * Finds the layers below the MPI, such as UCX and libfabric, and whether each has CUDA support. The
 * loader's model loads the MPI test program, then Open MPI's plugins, and then the modules of UCX
 * and UCC. Each layer is the copy of its library that the model finds, which is the one that a real
 * job would load.
 */
#include "base/path.h"
#include "checks/toolchain/open_mpi.h"
#include "checks/toolchain/probe.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"
#include "resolve/loader/image.h"

#include <stdlib.h>

#define PLUGINS "openmpi*/mca_*.so"
#define PLUGINS_WITH_LAYERS "*_ucx.so *_uct.so *_ucc.so *_ofi.so *cuda.so *_nccl.so"

static const struct {
    const char *title, *library;
} known_layers[LAYER_COUNT] = {
    [LAYER_UCX] = {"UCX", "libucp.so*"},
    [LAYER_UCC] = {"UCC", "libucc.so*"},
    [LAYER_LIBFABRIC] = {"libfabric", "libfabric.so*"},
    [LAYER_GDRCOPY] = {"GDRCopy", "libgdrapi.so*"},
    [LAYER_NCCL] = {"NCCL", "libnccl.so*"},
};

typedef struct {
    const Toolchain *tools;
    Arena *arena;
    Loader *loader;
    const Image *program;
    Stack *stack;
    const Binary *binaries[LAYER_COUNT];
} StackSearch;

/*
 * Records the layers among the libraries of IMAGE. WHY_UNUSED is the setting that keeps IMAGE from
 * being loaded, or NULL.
 */
static void note_layers(StackSearch *search, const Image *image, const char *why_unused)
{
    vec_each (member, &image->members)
        for (size_t kind = 0; kind < LAYER_COUNT; kind++) {
            Layer *layer = &search->stack->layers[kind];
            if (layer_is_loaded(layer) || (layer->path && why_unused) || !member->module->binary ||
                !name_matches(module_name(member->module), known_layers[kind].library))
                continue;
            *layer = (Layer){path_normalize(search->arena, member->path), .why_unused = why_unused};
            search->binaries[kind] = member->module->binary;
        }
}

static const char *runtime_release(const Binary *binary)
{
    for (size_t i = 0; binary && i < binary->needed.len; i++)
        if (str_starts(binary->needed.at[i], "libcudart.so."))
            return binary->needed.at[i] + strlen("libcudart.so.");
    return NULL;
}

/*
 * Returns a library that IMAGE lacks, or NULL. The driver's libraries do not count, since every GPU
 * node has them.
 */
static const char *missing_library(const Image *image)
{
    vec_each (missing, &image->missing)
        if (!library_is_driver(missing->name))
            return missing->name;
    return NULL;
}

/* Loads the plugin at PATH into the test program. Returns NULL if it is not a shared library. */
static const Image *open_plugin(StackSearch *search, const char *path)
{
    const char *real = path_real(search->arena, path);
    Module *plugin = real ? loader_open(search->loader, real) : NULL;
    return plugin && module_is_loadable(plugin)
               ? image_open(search->loader, search->program, plugin, path)
               : NULL;
}

/* Records that LAYER has CUDA support if the module at PATH exists, and why it would not load. */
static void inspect_cuda_module(StackSearch *search, Layer *layer, const char *path)
{
    const Image *image = open_plugin(search, path);
    const char *missing = image ? missing_library(image) : NULL;
    if (!image)
        return;
    layer->has_cuda = true;
    layer->cuda_release =
        layer->cuda_release ? layer->cuda_release : runtime_release(image->subject->binary);
    if (missing)
        layer->why_no_cuda =
            str_format(search->arena, "%s needs %s, which is not found", path_base(path), missing);
}

static void open_mpi_plugins(StackSearch *search)
{
    Arena *arena = search->arena;
    const Toolchain *tools = search->tools;
    const char *library = path_real(arena, tools->mpi.library->path);
    Strings paths = file_glob_under(arena, path_dir(arena, tools->mpi.library->path), PLUGINS);
    if (!paths.len && library)
        paths = file_glob_under(arena, path_dir(arena, library), PLUGINS);
    vec_each (path, &paths) {
        const char *component =
            name_matches(*path, PLUGINS_WITH_LAYERS) ? mca_component_of_file(arena, *path) : NULL;
        const char *dash = component ? strchr(component, '-') : NULL;
        /* An MPI program does not load OpenSHMEM's components. */
        if (!dash || name_matches(component, "spml-* sshmem-* atomic-* scoll-*"))
            continue;
        const McaSetting choice =
            mca_setting(tools, str_slice(arena, component, (size_t)(dash - component)));
        const Image *image = open_plugin(search, *path);
        if (image)
            note_layers(search, image,
                        selection_allows(arena, choice.value, dash + 1) ? NULL : choice.origin);
        if (str_eq(component, "accelerator-cuda"))
            inspect_cuda_module(search, &search->stack->mpi, *path);
    }
}

/*
 * Inspects the modules of UCX or UCC, which are in a directory beside its library. CUDA_MODULE and
 * OTHERS are shell patterns.
 */
static void inspect_modules(StackSearch *search, LayerKind kind, const char *cuda_module,
                            const char *others)
{
    Arena *arena = search->arena;
    Layer *layer = &search->stack->layers[kind];
    if (!layer->path)
        return;
    const char *dir = path_dir(arena, layer->path);
    const Strings main = file_glob_under(arena, dir, cuda_module);
    const Strings more = file_glob_under(arena, dir, others);
    if (main.len)
        inspect_cuda_module(search, layer, main.at[0]);
    else
        layer->why_no_cuda = "it was built without CUDA";
    vec_each (path, &more) {
        const Image *image = open_plugin(search, *path);
        if (image && !layer->cuda_release)
            layer->cuda_release = runtime_release(image->subject->binary);
        if (image && !missing_library(image))
            note_layers(search, image, layer->why_unused);
    }
}

/*
 * Checks that UCX_TLS allows cuda_copy, which every transfer needs. "cuda" stands for all of the
 * CUDA transports.
 */
static void check_ucx_transports(StackSearch *search)
{
    Arena *arena = search->arena;
    Layer *ucx = &search->stack->layers[LAYER_UCX];
    const char *list = getenv("UCX_TLS");
    if (!ucx->path || ucx->why_no_cuda || !list || str_eq(list, "all"))
        return;
    const bool has_family = selection_allows(arena, list, "cuda"),
               has_copy = selection_allows(arena, list, "cuda_copy");
    if (*list == '^' ? !has_family || !has_copy : !has_family && !has_copy)
        ucx->why_no_cuda = str_format(arena, "UCX_TLS=%s leaves out cuda_copy", list);
}

/* Returns the rest of the first string in BINARY's .rodata that contains LEAD, or NULL. */
static const char *constant_after(Arena *arena, const Binary *binary, const char *lead)
{
    Bytes bytes = {0};
    Error ignored;
    const char *found = binary_section(binary, ".rodata", &bytes, &ignored) && bytes.size
                            ? memmem(bytes.data, bytes.size, lead, strlen(lead))
                            : NULL;
    const char *start = found ? found + strlen(lead) : NULL;
    return start
               ? str_slice(arena, start,
                           strnlen(start, bytes.size - (size_t)(start - (const char *)bytes.data)))
               : NULL;
}

/* Records whether BINARY is linked with CUDA, or opens it at run time as some builds do. */
static void inspect_library(StackSearch *search, Layer *layer, const Binary *binary)
{
    layer->cuda_release = layer->cuda_release ? layer->cuda_release : runtime_release(binary);
    layer->has_cuda |= layer->cuda_release || strings_contain(&binary->needed, "libcuda.so.1") ||
                       constant_after(search->arena, binary, "libcudart.so") ||
                       constant_after(search->arena, binary, "libcuda.so");
}

static void inspect_single_libraries(StackSearch *search)
{
    Arena *arena = search->arena;
    Layer *layers = search->stack->layers, *fabric = &layers[LAYER_LIBFABRIC],
          *nccl = &layers[LAYER_NCCL];
    if (fabric->path) {
        inspect_library(search, fabric, search->binaries[LAYER_LIBFABRIC]);
        fabric->why_no_cuda = fabric->has_cuda ? NULL : "it was built without CUDA";
    }
    layers[LAYER_GDRCOPY].has_cuda = nccl->has_cuda = true;
    const char *text =
        nccl->path ? constant_after(arena, search->binaries[LAYER_NCCL], "NCCL version 2") : NULL;
    const char *cuda = text ? strstr(text, "+cuda") : NULL;
    if (cuda) {
        nccl->release = str_format(arena, "2%.*s", (int)(cuda - text), text);
        nccl->cuda_release = cuda + strlen("+cuda");
    }
}

static void find_stack(const Toolchain *tools, Stack *stack)
{
    Arena *arena = tools->arena;
    const char *program = path_real(arena, probe_path(tools, "mpi"));
    if (!program || !tools->mpi.library)
        return;
    StackSearch search = {tools, arena,
                          loader_create(tools->context, binary_cache_create(tools->context),
                                        root_of_this_machine(arena), getenv("LD_LIBRARY_PATH")),
                          .stack = stack};
    Module *module = loader_open(search.loader, program);
    if (!module_is_loadable(module))
        return;
    search.program = image_load(search.loader, module, program);
    note_layers(&search, search.program, NULL);
    vec_each (member, &search.program->members)
        if (member->module->binary &&
            name_matches(module_name(member->module), "libmpi*.so* libopen-pal.so*") &&
            !stack->mpi.cuda_release)
            stack->mpi.cuda_release = runtime_release(member->module->binary);
    if (str_starts(tools->mpi.name, "Open MPI"))
        open_mpi_plugins(&search);
    inspect_modules(&search, LAYER_UCC, "ucc/libucc_mc_cuda.so*", "ucc/libucc_tl_nccl.so*[0-9]");
    inspect_modules(&search, LAYER_UCX, "ucx/libuct_cuda.so*", "ucx/libuc[mt]_cuda*.so.0");
    check_ucx_transports(&search);
    inspect_single_libraries(&search);
}

/*
 * Runs a probe that asks each layer for its version. The number in a library's file name is only
 * that of its ABI.
 */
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
    const ProbeResult run = probe_run_with(tools, argv, (Strings){0});
    for (size_t i = 0; i < asked.len; i++)
        asked.at[i]->release = probe_value(tools, &run, str_format(arena, "release%zu", i + 1));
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
        add_fact(report, known_layers[kind].title, "%s, %s (%s)",
                 layer->release ? layer->release : "an unknown release", cuda_support(arena, layer),
                 layer->path);
        if (layer->why_unused)
            add_fact(report, "", "not loaded, because of %s", layer->why_unused);
        json_array_append_new(layers, layer_json(report, known_layers[kind].title, layer));
    }
}
