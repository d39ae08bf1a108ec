/* Recognizes architecture options by their names, and infers the format of their values. */
#include "diagnose/configure/architecture_flag.h"

#include "base/path.h"
#include "system/nvcc.h"

#define OPTION_NAMES                                                                               \
    "--*-cuda-sm --*-cuda-sms --*-cuda-arch* --*-cuda-cc --*-cuda-compute* --*-cuda-gpu-arch* "    \
    "--*-gpu-arch* --*-nvcc-arch* --*gencode* --*-compute-capab* --with-sm --with-sm-*"
#define VARIABLE_NAMES                                                                             \
    "CUDA_ARCH* CUDA_SM CUDA_GENCODE NVCC_ARCH* NVCC_GENCODE GPU_ARCH* -D*CUDA_ARCH* -D*GPU_ARCH* -D*cuda_arch* -D*gpu_arch*"

bool is_architecture_option(const char *name)
{
    return name_matches(name, OPTION_NAMES " " VARIABLE_NAMES);
}

static const ConfigureOption *find_option(const ConfigureOptions *options, const char *path,
                                          const char *names)
{
    vec_each (option, options)
        if (name_matches(option->name, names) && path_within(path, option->package))
            return option;
    return NULL;
}

/* Formats NUMBER as the option's help text shows it, or as the script's own code expects it. */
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
    const bool takes_numbers = pieces.len && is_architecture_option(pieces.at[0]);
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

const char *architecture_flag(Arena *arena, const ConfigureOptions *options, const char *path,
                              const Strings *numbers)
{
    const ConfigureOption *option = find_option(options, path, OPTION_NAMES);
    if (!option && !(option = find_option(options, path, VARIABLE_NAMES)))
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

/* Returns "sm_61" for 61, 6.1, 61-real, 6.1+PTX or -gencode=arch=compute_61,code=sm_61; or NULL. */
static const char *architecture_of_item(Arena *arena, const char *item)
{
    if (!name_matches(item, "[1-9][0-9]* [1-9].[0-9]* *sm_[1-9]* *compute_[1-9]*"))
        return NULL;
    const char *digits = item + strcspn(item, "0123456789");
    const char *number = str_slice(arena, digits, strspn(digits, "0123456789."));
    return str_format(arena, "sm_%s", str_replace(arena, number, ".", ""));
}

const char *architectures_without(Arena *arena, const char *value, const char *refused,
                                  const Strings *accepted)
{
    const char *separator = strchr(value, ';')                               ? ";"
                            : strchr(value, ' ') || strstr(value, "gencode") ? " "
                                                                             : ",";
    const Strings items = str_split(arena, value, separator);
    const char *sought = architecture_of_item(arena, refused), *refused_item = NULL;
    Strings kept = {0};
    size_t kept_architectures = 0;
    for (size_t i = 0; sought && i < items.len; i++) {
        const bool is_pair = name_matches(items.at[i], "-gencode -arch") && i + 1 < items.len;
        const char *item =
            is_pair ? str_format(arena, "%s%s%s", items.at[i], separator, items.at[i + 1])
                    : items.at[i];
        const char *name = architecture_of_item(arena, item);
        i += is_pair;
        if (name && str_eq(name, sought))
            refused_item = item;
        if (!name || nvcc_accepts(accepted, name))
            vec_push(arena, &kept, item);
        kept_architectures += name && nvcc_accepts(accepted, name);
    }
    if (!refused_item || strchr(value, '/'))
        return NULL;
    const char *old = strchr(sought, '_') + 1,
               *nearest = strchr(nvcc_nearest(accepted, sought), '_') + 1;
    const int major = (int)strlen(nearest) - 1;
    if (!kept_architectures)
        vec_push(arena, &kept,
                 strstr(refused_item, old)
                     ? str_replace(arena, refused_item, old, nearest)
                     : str_format(arena, "%.*s.%s", major, nearest, nearest + major));
    return strings_join(arena, &kept, separator);
}
