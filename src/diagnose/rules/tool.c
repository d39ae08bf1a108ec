/* A tool refuses its flags, its host compiler or its GPU. */
#include "diagnose/rules/rules.h"

#include "base/path.h"
#include "base/shell.h"
#include "system/nvcc.h"

#include <stdlib.h>

static const char nvcc_only_flags[] =
    "-gencode* --generate-code* -arch -arch=* --gpu-architecture* -code=* -rdc* -dc -dlink -ccbin* "
    "--relocatable-device-code* -Xcompiler* -Xptxas* -Xcudafe* -Xfatbin* --ptxas-options* -lineinfo "
    "--compiler-options* *use_fast_math *expt-* *extended-lambda *maxrregcount* *default-stream* "
    "-forward-unknown-* -cudart* --cudart*";

static Strings nvcc_form(Arena *arena, const char *flag)
{
    const char *for_linker = str_after(flag, "-Wl,");
    return strings_of(arena, for_linker ? "-Xlinker" : "-Xcompiler",
                      for_linker ? for_linker : flag);
}

Conclusion rule_for_bad_flag(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *flag = diagnostic->subject;
    if (*flag != '-') /* before CUDA 11, nvcc left the dash out */
        flag = str_format(arena, "-%s", flag);
    if (name_matches(flag, "--*=*"))
        return (Conclusion){
            CAUSE_BAD_FLAG, str_format(arena, "nvcc does not take %s", flag),
            "this release of nvcc does not know that option or value",
            .fix.text = "use a value that nvcc --help lists, or a toolkit that has this one; "
                        "a host compiler's flag goes after -Xcompiler"};
    return (Conclusion){CAUSE_BAD_FLAG, "nvcc does not take the host compiler's flags",
                        "it passes on only what it is told to",
                        .fix = {FIX_REPLACE_INPUT, .name = flag, .words = nvcc_form(arena, flag)}};
}

Conclusion rule_for_bad_host_flag(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *flag = diagnostic->subject;
    if (name_matches(flag, nvcc_only_flags))
        return (Conclusion){
            CAUSE_BAD_FLAG, "nvcc's flags reached the host compiler or linker",
            "only nvcc knows them", .detail = flag,
            .fix.text =
                "keep them in a variable of their own, such as NVCCFLAGS; in CMake, wrap them in "
                "$<$<COMPILE_LANGUAGE:CUDA>:...>"};
    if (str_starts(flag, "-Wl,"))
        return (Conclusion){CAUSE_BAD_FLAG, "the linker itself was given -Wl,",
                            "that prefix is for the compiler, which takes it off",
                            .fix = {FIX_REPLACE_INPUT, .name = flag,
                                    .words = str_split(arena, flag + strlen("-Wl,"), ",")},
                            .other_fix.text = "or link with the compiler"};
    return NO_CONCLUSION; /* a flag that has nothing to do with CUDA or with linking */
}

Conclusion rule_for_bad_input(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *path = diagnostic->subject;
    const char *fix =
        strstr(path, ".so.")
            ? str_format(arena, "replace it with -Xlinker %s", shell_quote(arena, path))
        : name_matches(path, "*.lo *.la")
            ? "link through libtool with the host compiler, or name the files in .libs"
            : "if it is a source, put -x cu before it; if it is a flag's value, look for a missing "
              "dash, a typographic one, or an unquoted space";
    return (Conclusion){CAUSE_BAD_FLAG, str_format(arena, "nvcc cannot tell what %s is", path),
                        "it goes by the extension, and does not know this one", .fix.text = fix};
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

static Fix fix_architecture(const Premises *premises, const char *name)
{
    Arena *arena = premises->arena;
    const Evidence *evidence = premises->evidence;
    if (!evidence->is_predicted || !evidence->gpu_architectures.len)
        return (Fix){
            .text = str_format(
                arena,
                "replace %s in -arch, -gencode or CMAKE_CUDA_ARCHITECTURES with one that nvcc --list-gpu-arch prints",
                name)};
    const char *nearest = nvcc_nearest(&evidence->gpu_architectures, name);
    const char *flag = evidence->architecture_flag;
    if (!flag)
        return (Fix){FIX_REPLACE_INPUT, .name = name, .words = strings_of(arena, nearest),
                     .text = str_format(
                         arena,
                         "replace %s in the tree's nvcc flags with your own GPU's, or with %s",
                         name, nearest)};
    return (Fix){FIX_CONFIGURE_WITH, .words = strings_of(arena, flag),
                 .text =
                     str_format(arena, "configure with %s, or the number of your own GPU", flag)};
}

Conclusion rule_for_gpu_unsupported(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *name = diagnostic->subject;
    const unsigned long number = strtoul(name + strcspn(name, "0123456789"), NULL, 10);
    Conclusion conclusion = {
        CAUSE_GPU_ARCHITECTURE, str_format(arena, "this nvcc cannot build for %s", name),
        "it knows no such architecture", .fix = fix_architecture(premises, name)};
    const Strings *offered = &premises->evidence->gpu_architectures;
    if (offered->len)
        conclusion.detail =
            str_format(arena, "it builds for %s", strings_join(arena, offered, " "));
    array_each (generation, generations) {
        if (number < generation->from || number > generation->to)
            continue;
        const char *added = generation->added, *dropped = generation->dropped;
        conclusion.why =
            !added ? str_format(arena, "CUDA %s dropped it", dropped)
            : dropped
                ? str_format(arena, "it came with CUDA %s, and CUDA %s dropped it", added, dropped)
                : str_format(arena, "it came with CUDA %s", added);
        conclusion.other_fix.text =
            dropped ? str_format(arena, "if you have that GPU, use the last toolkit before CUDA %s",
                                 dropped)
                    : str_format(arena, "if you have that GPU, use CUDA %s or later", added);
    }
    return conclusion;
}

Conclusion rule_for_host_compiler(const Premises *premises, const Diagnostic *diagnostic)
{
    Arena *arena = premises->arena;
    const char *latest = str_after(diagnostic->subject, "gcc versions later than ");
    const unsigned long release = latest ? strtoul(latest, NULL, 10) : 0;
    const char *compiler = release ? str_format(arena, "g++-%lu", release) : "COMPILER";
    return (Conclusion){CAUSE_UNSUPPORTED_COMPILER, "nvcc refuses the host compiler",
                        release ? str_format(arena, "this toolkit takes gcc up to %s", latest)
                                : "each toolkit takes only the compilers of its time",
                        .detail = release || !*diagnostic->subject ? NULL : diagnostic->subject,
                        .fix.text =
                            str_format(arena,
                                       "give nvcc one that it supports, with -ccbin %s (CMake: "
                                       "-DCMAKE_CUDA_HOST_COMPILER=%s), or use a newer toolkit",
                                       compiler, compiler)};
}

Conclusion rule_for_no_program(const Premises *premises, const Diagnostic *diagnostic)
{
    const char *name = path_base(diagnostic->subject);
    return (Conclusion){
        CAUSE_NOT_INSTALLED, str_format(premises->arena, "%s is not found", diagnostic->subject),
        "it is not installed, or its folder is not on PATH",
        .fix.text = str_eq(name, "nvcc")
                        ? "install the CUDA toolkit, and export PATH=$CUDA_HOME/bin:$PATH"
                    : str_eq(name, "cl.exe")
                        ? "build from Visual Studio's x64 Native Tools prompt, or give nvcc -ccbin"
                        : "load your MPI's module, or install its development package"};
}
