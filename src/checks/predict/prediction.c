/* Reads the sources of a tree on demand, and works out which of them are built only with CUDA. */
#include "checks/predict/prediction.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/libraries.h"
#include "source/cuda_names.h"

const ConfigureOptions *prediction_options(const Prediction *prediction)
{
    const Tree *tree = prediction->tree;
    if (!tree->options->at) {
        *tree->options = configure_options_read(prediction->arena, tree->source_dir);
        vec_reserve(prediction->arena, tree->options, 1);
    }
    return tree->options;
}

const Listing *prediction_listing(const Prediction *prediction, const char *path)
{
    return automake_listing(prediction->automake,
                            path_join(prediction->arena, prediction->tree->project->source_dir,
                                      tree_relative(prediction->tree, path)));
}

static bool always_includes_cuda(const Source *source)
{
    vec_each (include, &source->outline.includes)
        if (!include->is_conditional && name_matches(include->name, CUDA_HEADERS))
            return true;
    return false;
}

/* Returns true if an MCA component's configure.m4 enables the component only with CUDA. */
static bool tests_for_cuda(Arena *arena, const char *configure_m4)
{
    Error ignored;
    const char *text = file_read_text(arena, configure_m4, &ignored);
    const Strings lines = str_split(arena, text && strstr(text, "CUDA_SUPPORT") ? text : "", "\n");
    vec_each (line, &lines)
        if (name_matches(*line, "*AS_IF*test*CUDA_SUPPORT*") && line < vec_last(&lines) &&
            (strstr(*line, "$1") || strstr(line[1], "$1")))
            return true;
    return false;
}

/* Returns the directories of the components that cannot be built without CUDA. */
static Map cuda_parts(const Prediction *prediction)
{
    Arena *arena = prediction->arena;
    Strings cuda_files = {0};
    vec_each (source, &prediction->sources->all) {
        const Listing *listing =
            always_includes_cuda(*source) ? prediction_listing(prediction, (*source)->path) : NULL;
        if (listing && listing->guard == GUARD_NONE && is_compilable((*source)->path))
            vec_push(arena, &cuda_files, (*source)->path);
    }
    vec_each (path, &prediction->sources->others)
        if (str_ends(*path, "/configure.m4") && tests_for_cuda(arena, *path))
            vec_push(arena, &cuda_files, *path);
    Map parts = {0};
    vec_each (path, &cuda_files)
        if (tree_part_of(prediction->tree, *path))
            map_add(arena, &parts, path_dir(arena, *path));
    return parts;
}

static bool is_cuda_dir(const Prediction *prediction, const Map *part_dirs, const char *dir)
{
    for (size_t length = strlen(dir); length; length--) {
        if (dir[length] && dir[length] != '/')
            continue;
        const MapEntry *entry = map_find(&prediction->automake->subdirs, dir, length);
        if (map_find(part_dirs, dir, length) ||
            (entry && ((const Subdir *)entry->value)->conditions.guard == GUARD_CUDA))
            return true;
    }
    return mentions_cuda(tree_relative(prediction->tree, dir));
}

static bool is_cuda_source(const Prediction *prediction, const Source *source)
{
    const Listing *listing =
        source->is_compilable ? prediction_listing(prediction, source->path) : NULL;
    return str_ends(source->path, ".cu") ||
           (listing && (listing->guard == GUARD_CUDA || always_includes_cuda(source)));
}

void prediction_read_text(Prediction *prediction)
{
    const Project *project = prediction->tree->project;
    if (prediction->sources)
        return;
    const Strings roots = project_roots(project);
    prediction->sources = sources_read(prediction->check->context, &roots);
    prediction->automake =
        automake_read(prediction->arena, project->source_dir, &prediction->sources->makefiles);
    const Map part_dirs = cuda_parts(prediction);
    vec_each (dir, &prediction->sources->by_dir.entries) {
        const bool is_in_cuda_dir = is_cuda_dir(prediction, &part_dirs, dir->key);
        vec_each (source, (SourceList *)dir->value)
            (*source)->is_cuda_only = is_in_cuda_dir || is_cuda_source(prediction, *source);
    }
}

bool prediction_select(Prediction *prediction, const PredictRequest *request, Error *error)
{
    if (!prediction->tree->build_dir || request->only.len || request->depth == DEPTH_QUICK)
        prediction_read_text(prediction);
    return selection_create(prediction->tree, prediction->sources, &request->only,
                            &prediction->selection, error);
}

SourceList prediction_definers(const Prediction *prediction, const char *name, const char *user)
{
    SourceList definers = sources_with_definition(prediction->sources, name);
    vec_move(prediction->arena, &definers);
    vec_each (definer, &definers) {
        Source *first = definers.at[0];
        if (str_common_length((*definer)->path, user) > str_common_length(first->path, user)) {
            definers.at[0] = *definer;
            *definer = first;
        }
    }
    return definers;
}

const char *included_header(const char *name, bool is_macro)
{
    return is_macro && name_matches(name, "CUDA_PATH *CUDA_H *CUDA_H_PATH *CUDA_HEADER") ? "cuda.h"
           : *name == '/' ? path_base(name)
                          : name;
}

bool sources_include_cuda(const Sources *sources)
{
    vec_each (source, &sources->all) {
        if (str_ends((*source)->path, ".cu"))
            return true;
        vec_each (include, &(*source)->outline.includes) {
            const char *name = included_header(include->name, include->is_macro);
            if (str_starts(name, "cu") && name_matches(name, CUDA_HEADERS))
                return true;
        }
    }
    return false;
}
