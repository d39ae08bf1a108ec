/* Finds the toolkit and the option values of a configure step. */
#include "diagnose/configure/step.h"

#include "diagnose/configure_args.h"
#include "system/nvcc.h"

bool is_cuda_argument(const char *argument)
{
    return name_matches(argument,
                        "--with-cuda --with-cuda[=-]* --enable-cuda --enable-cuda=* "
                        "--with-nvcc=* NVCC=* CUDA*=/* --cuda*=/* -D*CUDA*=/* -D*cuda*=/*");
}

const char *cuda_path_in(const Strings *arguments)
{
    const char *path = NULL;
    vec_each (argument, arguments) {
        const char *value = strchr(*argument, '=');
        if (is_cuda_argument(*argument) && value && value[1] == '/' &&
            !name_matches(*argument, "*HOST*=* -D*LIBRARY*=* *LAUNCHER*=*") &&
            (!path || name_matches(*argument, "--with-cuda=* -DCMAKE_CUDA_COMPILER[:=]*")))
            path = value + 1;
    }
    return path;
}

const Toolkit *toolkit_named_in(const Context *context, const Strings *arguments)
{
    const char *path = cuda_path_in(arguments);
    Toolkit *toolkit = path ? arena_new(context->arena, Toolkit) : NULL;
    Error absent;
    return path && toolkit_containing(context, path, toolkit, &absent) ? toolkit : NULL;
}

const Toolkit *step_toolkit(const ConfigureStep *step)
{
    if (cuda_path_in(&step->arguments))
        return toolkit_named_in(step->context, &step->arguments);
    const Toolkits found = step->runs_nothing ? toolkits_find_quickly(step->context)
                                              : toolkits_find(step->context, NULL);
    return found.len ? &found.at[0] : NULL;
}

Strings step_architectures(const ConfigureStep *step)
{
    const Toolkit *toolkit = step->runs_nothing ? NULL : step_toolkit(step);
    Strings architectures = {0};
    Error too_old;
    if (toolkit && toolkit->nvcc)
        nvcc_architectures(step->context, toolkit->nvcc, &architectures, &too_old);
    return architectures;
}

const ConfigureOption *step_option(const ConfigureStep *step, const char *name)
{
    vec_each (option, &step->options)
        if (str_eq(option->name, name))
            return option;
    return NULL;
}

const char *step_value(const ConfigureStep *step, const char *option)
{
    const char *given = configure_option(step->context->arena, &step->arguments, option);
    const ConfigureOption *known = given ? NULL : step_option(step, option);
    return known ? known->value : given;
}
