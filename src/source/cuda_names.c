/* Heuristics that recognize CUDA in names. */
#include "source/cuda_names.h"

#include "base/str.h"

bool mentions_cuda(const char *name)
{
    static const char *const hints[] = {"cuda", "nvcc", "nvml", "nccl", "cublas", "gdrcopy"};
    array_each (hint, hints)
        if (strcasestr(name, *hint))
            return true;
    return false;
}

bool is_include_guard_name(const char *macro)
{
    return name_matches(macro, "*_H *_H_ *_H__ *_HPP *_CUH *_INCLUDED") && !strstr(macro, "HAVE_");
}

/* A macro that starts with two underscores, such as __CUDACC__, belongs to the compiler. */
bool is_cuda_condition_macro(const char *macro)
{
    return mentions_cuda(macro) && !is_include_guard_name(macro) && !str_starts(macro, "__");
}

bool is_no_cuda_macro(const char *macro)
{
    return name_matches(macro, "*NO_CUDA* *WITHOUT_CUDA* *DISABLE_CUDA* *CUDA_DISABLE*");
}

bool is_cuda_switch_macro(const char *macro)
{
    return is_cuda_condition_macro(macro) && !name_matches(macro, "*DONT* *SKIP* *FAKE* *STUB*") &&
           name_matches(
               macro,
               "*CUDA *CUDA_ *CUDA_SUPPORT *CUDA_ENABLED *CUDA_ENABLE *CUDA_DISABLE *CUDA_DISABLED *CUDA_FOUND "
               "*CUDA_AWARE *CUDART *HAVE_CUDA_H *HAVE_CUDA_RUNTIME_H *HAVE_CUDA_RUNTIME_API_H");
}
