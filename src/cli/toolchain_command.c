/* `cuda-probe toolchain`. */
#include "binary/fatbin.h"
#include "checks/toolchain/toolchain.h"
#include "cli/command.h"
#include "cli/suggest.h"

static const Option options[] = {
    {"with-cuda", "DIR", "use this CUDA toolkit"},
    {"with-mpi", "WRAPPER", "use this MPI compiler wrapper"},
    {"host", "TRIPLE", "cross-compile for this machine, and run nothing"},
    {"gpu-arch", "SM,...", "build the kernel for these GPUs, such as sm_80,sm_90"},
    {"require", "WHAT,...", "cuda, nvcc, mpi, cuda-aware-mpi, opencl, gpu"},
    {0},
};

static bool read_requirements(Arena *arena, const Invocation *invocation, ToolchainRequest *request,
                              Error *error)
{
    const Strings known =
        strings_of(arena, "cuda", "nvcc", "mpi", "cuda-aware-mpi", "opencl", "gpu");
    const Strings words = option_list(arena, invocation, "require");
    vec_each (word, &words)
        if (!strings_contain(&known, *word))
            return fail(error, "--require takes %s, not '%s'%s", strings_join(arena, &known, ", "),
                        *word, suggestion(arena, *word, &known));
    Requirements *required = &request->required;
    required->nvcc = strings_contain(&words, "nvcc");
    required->cuda_aware_mpi = strings_contain(&words, "cuda-aware-mpi");
    required->opencl = strings_contain(&words, "opencl");
    required->gpu = strings_contain(&words, "gpu");
    required->mpi = strings_contain(&words, "mpi") || required->cuda_aware_mpi || request->mpi;
    required->cuda = strings_contain(&words, "cuda") || required->nvcc || required->gpu ||
                     required->cuda_aware_mpi;
    return !(required->gpu && request->host) ||
           fail(error, "--require=gpu cannot be checked with --host, which runs nothing");
}

static bool read_gpu_archs(Arena *arena, const Invocation *invocation, Strings *archs, Error *error)
{
    const Strings words = option_list(arena, invocation, "gpu-arch");
    vec_each (word, &words) {
        GpuArch arch;
        if (!gpu_arch_parse(*word, &arch))
            return fail(error, "--gpu-arch takes names such as sm_90, not '%s'", *word);
        strings_add_once(arena, archs, str_format(arena, "sm_%u%.1s", arch.sm, &arch.suffix));
    }
    return true;
}

static bool run(const Check *check, Invocation *invocation, Error *error)
{
    vec_each (setting, &invocation->settings)
        for (const Option *option = options; option->name; option++)
            if (str_eq(setting->name, option->name) && !*setting->value)
                return fail(error, "--%s needs a value", option->name);
    ToolchainRequest request = {.cuda = option_value(invocation, "with-cuda"),
                                .mpi = option_value(invocation, "with-mpi"),
                                .host = option_value(invocation, "host")};
    return read_requirements(check->arena, invocation, &request, error) &&
           read_gpu_archs(check->arena, invocation, &request.gpu_archs, error) &&
           toolchain_check(check, &request, error);
}

const Command toolchain_command = {
    .name = "toolchain",
    .summary = "Do my CUDA, MPI, OpenCL and compilers link together, and how?",
    .synopsis = "",
    .description = "Builds tiny test programs, and shows what it chose and the flags that link.\n"
                   "With a GPU, it runs a kernel and sends a device buffer through MPI. What is\n"
                   "absent is only a note, unless you name or require it. It reads CC, CPPFLAGS,\n"
                   "CFLAGS, LDFLAGS, LIBS, CUDA_HOME, NVCC, NVCCFLAGS, CUDAHOSTCXX and MPICC.",
    .options = options,
    .run = run,
};
