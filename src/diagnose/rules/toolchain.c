/*
 * Rules for a tool that is missing, or that rejects the host compiler, the C library or the GPU
 * architecture.
 */
#include "base/path.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"
#include "system/nvcc.h"

#include <stdlib.h>

/* The first CUDA version that supports an architecture, and the first that no longer does. */
typedef struct {
    const char *patterns; /* for what follows sm_ */
    const char *added, *dropped;
    const char *new_name; /* its number in other versions, if it was renumbered */
} Generation;

/* clang-format off */
static const Generation generations[] = {
    {"1[0-3]", NULL, "7", NULL},    {"2[01]", NULL, "9", NULL},     {"3[02]", NULL, "11", NULL},
    {"3[57]", NULL, "12", NULL},    {"5[023]", "6", "13", NULL},    {"6[012]", "8", "13", NULL},
    {"7[02]", "9", "13", NULL},     {"75", "10", NULL, NULL},       {"80", "11.0", NULL, NULL},
    {"86", "11.1", NULL, NULL},     {"87", "11.4", NULL, NULL},     {"88", "13.0", NULL, NULL},
    {"89 90", "11.8", NULL, NULL},  {"90a", "12.0", NULL, NULL},
    {"100 100a 120 120a", "12.8", NULL, NULL},
    {"100f 120f 103 103[af] 121 121[af]", "12.9", NULL, NULL},
    {"101 101a", "12.8", "13", "110"}, {"101f", "12.9", "13", "110"}, {"110 110[af]", "13.0", NULL, "101"},
    {"all all-major", "11.5", NULL, NULL}, {"native", "11.6", NULL, NULL},
};
/* clang-format on */

static Fix fix_architecture(const RuleContext *context, const char *name)
{
    Arena *arena = context->arena;
    const Evidence *evidence = context->evidence;
    if (!evidence->gpu_architectures.len)
        return (Fix){
            .text = str_format(
                arena,
                "replace %s in -arch, -gencode or CMAKE_CUDA_ARCHITECTURES with one that nvcc --list-gpu-arch prints",
                name)};
    const char *nearest = nvcc_nearest(&evidence->gpu_architectures, name);
    return (Fix){
        FIX_REPLACE_INPUT, .name = name,
        .value = strings_join(arena, &evidence->requested_architectures, " "),
        .words = strings_of(arena, nearest),
        .text = str_format(arena, "replace %s in the %snvcc flags with your own GPU's, or with %s",
                           name, evidence->is_predicted ? "tree's " : "", nearest)};
}

static void explain_generation(Arena *arena, const char *name, const char *code,
                               const Generation *generation, Conclusion *conclusion)
{
    const char *added = generation->added, *dropped = generation->dropped;
    if (generation->new_name) {
        const char *other = str_format(arena, "%.*s%s%s", (int)(code - name), name,
                                       generation->new_name, code + strlen(generation->new_name));
        conclusion->why = "that GPU came with CUDA 12.8 as sm_101, and CUDA 13 calls it sm_110";
        conclusion->fix = (Fix){.text = str_format(arena, "with CUDA %s, write %s in place of %s",
                                                   dropped ? "13" : "12.8 or 12.9", other, name)};
        conclusion->other_fix.text = "if you have no Jetson or DRIVE Thor, take it off the list";
        return;
    }
    conclusion->cuda_from = added;
    conclusion->cuda_before = dropped;
    conclusion->why = !added    ? str_format(arena, "CUDA %s dropped it", dropped)
                      : dropped ? str_format(arena, "it came with CUDA %s, and CUDA %s dropped it",
                                             added, dropped)
                                : str_format(arena, "it came with CUDA %s", added);
    conclusion->other_fix.text =
        dropped ? str_format(arena, "if you have that GPU, use the last toolkit before CUDA %s",
                             dropped)
                : str_format(arena, "if you need %s, use CUDA %s or later", name, added);
}

static Conclusion rule_unsupported_gpu_architecture(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->subject, *mark = strchr(name, '_'), *code = mark ? mark + 1 : name;
    Conclusion conclusion = {
        CAUSE_GPU_ARCHITECTURE, str_format(arena, "this nvcc cannot build for %s", name),
        "it knows no such architecture", .fix = fix_architecture(context, name)};
    const Strings *offered = &context->evidence->gpu_architectures;
    if (offered->len)
        conclusion.detail =
            str_format(arena, "it builds for %s", strings_join(arena, offered, " "));
    if (!*code) {
        conclusion.why = "the number is missing: the build detected no GPU, or a variable is empty";
        conclusion.fix = (Fix){
            .text =
                "give the build your GPU's number, as in -DCMAKE_CUDA_ARCHITECTURES=80 or -arch=sm_80"};
    } else if (strchr(code, '.')) {
        conclusion.why = "nvcc takes the number without its dot";
        conclusion.fix =
            (Fix){.text = str_format(arena, "write %s", str_replace(arena, name, ".", ""))};
    }
    array_each (generation, generations)
        if (name_matches(code, generation->patterns))
            explain_generation(arena, name, code, generation, &conclusion);
    const char *flag = context->evidence->architecture_flag;
    if (flag)
        conclusion.configure_fix = (Fix){
            FIX_CONFIGURE_WITH, .words = strings_of(arena, flag),
            .text = str_format(arena, "configure with %s, or the number of your own GPU", flag)};
    conclusion.root = "architecture";
    return conclusion;
}

static Conclusion rule_nvcc_rejects_system_header(const RuleContext *context, const Fault *fault)
{
    (void)context;
    const char *header = fault->subject;
    /* glibc's headers use GCC 13's _FloatN types and GCC 11's __malloc__(...) if available. */
    const bool is_compiler_header = name_matches(header, "*/c++/* */gcc/*") ||
                                    name_matches(fault->diagnostic->other, "Float[0-9]* _malloc__");
    if (is_compiler_header)
        return (Conclusion){
            CAUSE_UNSUPPORTED_COMPILER, "nvcc cannot read the host compiler's headers",
            "they use language features that this toolkit's front end does not support",
            .fix.text =
                "give nvcc an older compiler with -ccbin g++-N (CMake: -DCMAKE_CUDA_HOST_COMPILER=g++-N), or use a newer toolkit"};
    return (Conclusion){
        CAUSE_UNSUPPORTED_LIBC, "nvcc cannot read the C library's headers",
        "this glibc is newer than the toolkit, and has declarations that the toolkit does not know or declares differently",
        .fix.text = "use a toolkit that supports this system; another host compiler does not help",
        .other_fix.text =
            "or build against an older glibc: in a container, or with conda's compilers and sysroot"};
}

static Conclusion rule_unsupported_host_compiler(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *latest = str_after(fault->subject, "gcc versions later than ");
    const unsigned long release = latest ? strtoul(latest, NULL, 10) : 0;
    const char *compiler = release ? str_format(arena, "g++-%lu", release) : "COMPILER";
    return (Conclusion){CAUSE_UNSUPPORTED_COMPILER, "nvcc rejects the host compiler",
                        release ? str_format(arena, "this toolkit supports gcc up to %s", latest)
                                : "each toolkit supports only compilers up to a certain release",
                        .detail = release || !*fault->subject ? NULL : fault->subject,
                        .fix.text =
                            str_format(arena,
                                       "give nvcc one that it supports, with -ccbin %s (CMake: "
                                       "-DCMAKE_CUDA_HOST_COMPILER=%s), or use a newer toolkit",
                                       compiler, compiler)};
}

static Conclusion rule_program_not_found(const RuleContext *context, const Fault *fault)
{
    const char *name = path_base(fault->subject);
    if (strchr(fault->subject, '/') && (strchr(fault->subject + 2, ':') || *fault->subject == ':'))
        return (Conclusion){
            CAUSE_SEARCH_PATH, str_format(context->arena, "%s is not found", fault->subject),
            "its path has a colon: a variable for one directory, such as CUDA_HOME, has been extended like PATH",
            .fix.text =
                "set that variable to the one directory alone, as in export CUDA_HOME=/usr/local/cuda"};
    return (Conclusion){
        CAUSE_NOT_INSTALLED, str_format(context->arena, "%s is not found", fault->subject),
        "it is not installed, or its directory is not on PATH",
        .fix.text =
            str_eq(name, "nvcc") ? "install the CUDA toolkit, and export PATH=$CUDA_HOME/bin:$PATH"
            : str_eq(name, "cl.exe")
                ? "build from Visual Studio's x64 Native Tools prompt, or give nvcc -ccbin"
            : str_starts(name, "mpi") ? "load your MPI's module, or install its development package"
            : str_among(name, "icc icpc ifort")
                ? "Intel has replaced that compiler: export I_MPI_CC=icx I_MPI_CXX=icpx I_MPI_F90=ifx, or load an older module"
                : "MPI's wrapper runs it: install it or load its module (conda: c-compiler, cxx-compiler and fortran-compiler), or name another in MPICH_CC, MPICH_CXX or MPICH_FC"};
}

static const Rule rules[] = {
    RULE(GPU_UNSUPPORTED, rule_unsupported_gpu_architecture, DEFAULT, ALWAYS),
    RULE(SYSTEM_HEADER, rule_nvcc_rejects_system_header, DEFAULT, ALWAYS),
    RULE(HOST_COMPILER, rule_unsupported_host_compiler, DEFAULT, ALWAYS),
    RULE(NO_PROGRAM, rule_program_not_found, DEFAULT, ALWAYS),
};

const RuleTable toolchain_rules = RULE_TABLE(rules);
