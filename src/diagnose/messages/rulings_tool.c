/* A tool refuses its flags, its host compiler or its GPU. */
#include "diagnose/messages/ruling.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/libraries.h"

#include <stdlib.h>

static const char nvcc_only_flags[] =
    "-gencode* --generate-code* -arch -arch=* --gpu-architecture* -code=* -rdc* -dc -dlink -ccbin* "
    "--relocatable-device-code* -Xcompiler* -Xptxas* -Xcudafe* -Xfatbin* --ptxas-options* -lineinfo "
    "--compiler-options* *use_fast_math *expt-* *extended-lambda *maxrregcount* *default-stream* "
    "-forward-unknown-* -cudart* --cudart*";

static const char *nvcc_form(Arena *arena, const char *flag)
{
    const char *for_linker = str_after(flag, "-Wl,");
    if (for_linker)
        return str_format(arena, "-Xlinker %s", shell_quote(arena, for_linker));
    return str_format(arena, "-Xcompiler %s", shell_quote(arena, flag));
}

Ruling judge_bad_flag(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *flag = diagnostic->subject;
    if (*flag != '-') /* before CUDA 11, nvcc left the dash out */
        flag = str_format(arena, "-%s", flag);
    if (name_matches(flag, "--*=*"))
        return (Ruling){CAUSE_BAD_FLAG, str_format(arena, "nvcc does not take %s", flag),
                        "this release of nvcc does not know that option or value",
                        .fix =
                            "use a value that nvcc --help lists, or a toolkit that has this one; "
                            "a host compiler's flag goes after -Xcompiler"};
    return (Ruling){CAUSE_BAD_FLAG, "nvcc does not take the host compiler's flags",
                    "it passes on only what it is told to",
                    .fix = str_format(arena, "replace %s with %s", shell_quote(arena, flag),
                                      nvcc_form(arena, flag))};
}

Ruling judge_bad_host_flag(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *flag = diagnostic->subject;
    if (name_matches(flag, nvcc_only_flags))
        return (Ruling){
            CAUSE_BAD_FLAG, "nvcc's flags reached the host compiler or linker",
            "only nvcc knows them", .detail = flag,
            .fix =
                "keep them in a variable of their own, such as NVCCFLAGS; in CMake, wrap them in "
                "$<$<COMPILE_LANGUAGE:CUDA>:...>"};
    if (str_starts(flag, "-Wl,"))
        return (Ruling){CAUSE_BAD_FLAG, "the linker itself was given -Wl,",
                        "that prefix is for the compiler, which takes it off",
                        .fix = str_format(arena, "replace %s with %s, or link with the compiler",
                                          shell_quote(arena, flag), shell_quote(arena, flag + 4))};
    return NO_RULING; /* a flag that has nothing to do with CUDA or with linking */
}

Ruling judge_bad_input(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *path = diagnostic->subject;
    const char *fix =
        strstr(path, ".so.")
            ? str_format(arena, "replace it with -Xlinker %s", shell_quote(arena, path))
        : name_matches(path, "*.lo *.la")
            ? "link through libtool with the host compiler, or name the files in .libs"
            : "if it is a source, put -x cu before it; if it is a flag's value, look for a missing "
              "dash, a typographic one, or an unquoted space";
    return (Ruling){CAUSE_BAD_FLAG, str_format(arena, "nvcc cannot tell what %s is", path),
                    "it goes by the extension, and does not know this one", .fix = fix};
}

/* The first toolkit that builds for an architecture, and the first that no longer does. */
static const struct {
    unsigned from, to;
    const char *added, *dropped;
} generations[] = {
    {10, 13, NULL, "7"},      {20, 21, NULL, "9"},      {30, 32, NULL, "11"},
    {35, 37, NULL, "12"},     {50, 53, "6", "13"},      {60, 62, "8", "13"},
    {70, 72, "9", "13"},      {75, 75, "10", NULL},     {80, 80, "11.0", NULL},
    {86, 86, "11.1", NULL},   {87, 87, "11.4", NULL},   {89, 90, "11.8", NULL},
    {100, 100, "12.8", NULL}, {101, 101, "12.8", "13"}, {103, 103, "12.9", NULL},
    {110, 110, "13.0", NULL}, {120, 120, "12.8", NULL}, {121, 121, "12.9", NULL},
};

Ruling judge_gpu_unsupported(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *name = diagnostic->subject;
    const unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    Ruling ruling = {CAUSE_GPU_ARCHITECTURE,
                     str_format(arena, "this nvcc cannot build for %s", name),
                     "it knows no such architecture",
                     .fix = str_format(arena,
                                       "replace %s in -arch, -gencode or CMAKE_CUDA_ARCHITECTURES "
                                       "with one that nvcc --list-gpu-arch prints",
                                       name)};
    array_each (generation, generations) {
        if (number < generation->from || number > generation->to)
            continue;
        const char *added = generation->added, *dropped = generation->dropped;
        ruling.why = !added    ? str_format(arena, "CUDA %s dropped it", dropped)
                     : dropped ? str_format(arena, "it came with CUDA %s, and CUDA %s dropped it",
                                            added, dropped)
                               : str_format(arena, "it came with CUDA %s", added);
        ruling.other_fix =
            dropped ? str_format(arena, "if you have that GPU, use the last toolkit before CUDA %s",
                                 dropped)
                    : str_format(arena, "if you have that GPU, use CUDA %s or later", added);
    }
    return ruling;
}

Ruling judge_gpu_mismatch(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    return (Ruling){CAUSE_GPU_ARCHITECTURE,
                    str_format(arena, "objects have no device code for %s", diagnostic->other),
                    "the device link asks for another architecture than the compiles did",
                    .detail = diagnostic->subject,
                    .fix = "give every compile and the link the same -arch or -gencode flags"};
}

Ruling judge_device_release(Hearing *hearing, const Diagnostic *diagnostic)
{
    (void)hearing;
    return (Ruling){
        CAUSE_VERSION_MISMATCH, "the device link mixes CUDA releases",
        "nvlink cannot read device code from a newer toolkit or another ABI",
        .detail = diagnostic->subject,
        .fix =
            "compile and link with one toolkit's nvcc, and take other toolkits out of -L and LIBRARY_PATH"};
}

Ruling judge_host_compiler(Hearing *hearing, const Diagnostic *diagnostic)
{
    Arena *arena = hearing->arena;
    const char *latest = str_after(diagnostic->subject, "gcc versions later than ");
    const unsigned long release = latest ? strtoul(latest, NULL, 10) : 0;
    const char *compiler = release ? str_format(arena, "g++-%lu", release) : "COMPILER";
    return (Ruling){CAUSE_UNSUPPORTED_COMPILER, "nvcc refuses the host compiler",
                    release ? str_format(arena, "this toolkit takes gcc up to %s", latest)
                            : "each toolkit takes only the compilers of its time",
                    .detail = release || !*diagnostic->subject ? NULL : diagnostic->subject,
                    .fix = str_format(arena,
                                      "give nvcc one that it supports, with -ccbin %s (CMake: "
                                      "-DCMAKE_CUDA_HOST_COMPILER=%s), or use a newer toolkit",
                                      compiler, compiler)};
}

Ruling judge_no_program(Hearing *hearing, const Diagnostic *diagnostic)
{
    const char *name = path_base(diagnostic->subject);
    return (Ruling){
        CAUSE_NOT_INSTALLED, str_format(hearing->arena, "%s is not found", diagnostic->subject),
        "it is not installed, or its folder is not on PATH",
        .fix = str_eq(name, "nvcc")
                   ? "install the CUDA toolkit, and export PATH=$CUDA_HOME/bin:$PATH"
               : str_eq(name, "cl.exe")
                   ? "build from Visual Studio's x64 Native Tools prompt, or give nvcc -ccbin"
                   : "load your MPI's module, or install its development package"};
}
