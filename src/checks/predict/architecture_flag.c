#include "checks/predict/architecture_flag.h"

#include "base/path.h"
#include "system/nvcc.h"

#define OPTION_NAMES                                                                               \
    "--*-cuda-sm --*-cuda-sms --*-cuda-arch* --*-cuda-cc --*-cuda-compute* --*-cuda-gpu-arch* "    \
    "--*-gpu-arch* --*-nvcc-arch* --*gencode* --*-compute-capab* --with-sm --with-sm-*"
#define VARIABLE_NAMES "CUDA_ARCH* CUDA_SM CUDA_GENCODE NVCC_ARCH* NVCC_GENCODE GPU_ARCH*"

static const ConfigureOption *find_option(const Prediction *prediction, const char *path,
                                          const char *names)
{
    vec_each (option, prediction_options(prediction))
        if (name_matches(option->name, names) && path_within(path, option->package))
            return option;
    return NULL;
}

/* Its help shows an example, or the script shows what it puts before the value. */
static const char *spelling(Arena *arena, const ConfigureOption *option, const char *number)
{
    const char *help = option->help;
    if (strcasestr(option->name, "gencode"))
        return str_format(arena, "-gencode=arch=compute_%s,code=sm_%s", number, number);
    if (name_matches(help, "*-arch=sm_*"))
        return str_format(arena, "-arch=sm_%s", number);
    if (strstr(option->text, "sm_$") || strstr(option->text, "compute_$"))
        return number;
    if (name_matches(help, "*[!a-z_]sm_[0-9XN]*"))
        return str_format(arena, "sm_%s", number);
    if (name_matches(help, "*[!a-z_]compute_[0-9XN]*"))
        return str_format(arena, "compute_%s", number);
    const int major = (int)strspn(number, "0123456789") - 1;
    return name_matches(help, "*[3-9].[0-9]*")
               ? str_format(arena, "%.*s.%s", major, number, number + major)
               : number;
}

Strings architectures_in(Arena *arena, const char *argument)
{
    const Strings pieces = str_split(arena, argument, "=,;[]\"'\\ ");
    const bool takes_numbers =
        pieces.len && name_matches(pieces.at[0], OPTION_NAMES " " VARIABLE_NAMES);
    Strings names = {0};
    for (size_t i = 1; i < pieces.len; i++) {
        const char *piece = pieces.at[i];
        if (name_matches(piece, "sm_[0-9]* compute_[0-9]* lto_[0-9]*"))
            strings_add_once(arena, &names, piece);
        else if (takes_numbers &&
                 name_matches(piece, "[1-9][0-9] 1[0-9][0-9] [1-9].[0-9] 1[0-9].[0-9]"))
            strings_add_once(arena, &names,
                             str_format(arena, "sm_%s", str_replace(arena, piece, ".", "")));
    }
    return names;
}

Strings architectures_to_keep(Arena *arena, const Strings *names, const Strings *accepted)
{
    Strings numbers = {0};
    vec_each (name, names)
        if (nvcc_accepts(accepted, *name))
            strings_add_once(arena, &numbers, strchr(*name, '_') + 1);
    return numbers.len || !names->len
               ? numbers
               : strings_of(arena, strchr(nvcc_nearest(accepted, names->at[0]), '_') + 1);
}

const char *architecture_flag(const Prediction *prediction, const char *path,
                              const Strings *numbers)
{
    Arena *arena = prediction->arena;
    const Tree *tree = prediction->tree;
    const char *source = path_join(arena, tree->source_dir, project_relative(tree->project, path));
    const ConfigureOption *option = find_option(prediction, source, OPTION_NAMES);
    if (!option && !(option = find_option(prediction, source, VARIABLE_NAMES)))
        return NULL;
    /* A space would split the flag when a script pastes it. */
    const bool takes_list =
        (strcasestr(option->help, "comma") || name_matches(option->help, "*[0-9],[0-9s]*")) &&
        !strcasestr(option->name, "gencode");
    Strings values = {0};
    vec_each (number, numbers)
        if (takes_list || number == vec_last(numbers))
            vec_push(arena, &values, spelling(arena, option, *number));
    return str_format(arena, "%s=%s", option->name, strings_join(arena, &values, ","));
}
