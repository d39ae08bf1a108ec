/*
 * Rules for a flag or an input that a tool rejects. The fix depends on which tool it is meant for.
 */
#include "base/shell.h"
#include "command/file_type.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static const char nvcc_only_flags[] =
    "-gencode* --generate-code* -arch -arch=* --gpu-architecture* -code=* -rdc* -dc -dlink -ccbin* "
    "--relocatable-device-code* -Xcompiler* -Xptxas* -Xcudafe* -Xfatbin* --ptxas-options* -lineinfo "
    "--compiler-options* *use_fast_math *expt-* *extended-lambda *maxrregcount* *default-stream* "
    "-forward-unknown-* -cudart* --cudart*";
static const char nvhpc_flags[] =
    "-acc -acc=* -gpu=* -cudalib* -ta=* -Mcuda* -Minfo* -Mnorpath -mp -mp=* -stdpar* -tp=*";
static const char host_compiler_flags[] =
    "-f* -W* -m[a-z]* -pthread -pedantic* -pipe -rdynamic -static* -g* -O* -std=gnu* -nostd* -no-pie -pie -ansi "
    "--coverage --param* --sysroot* -i[a-z]* -B* -q* -x[A-Z]* -openmp -stdlib=* /*";
static const char linker_flags[] =
    "-rpath* -R* -soname* -z* --*as-needed --*whole-archive --*-group --*-new-dtags --version-script* "
    "--export-dynamic --no-undefined --gc-sections --allow-* --exclude-libs* -Bsymbolic* -Bstatic -Bdynamic";
/* The options with which Autoconf and Libtool probe a C compiler. */
static const char probe_flags[] = "-print-* --print-* -qversion -version -dumpmachine -dumpversion";

/* nvcc's own options and values, with the first CUDA version that has each. */
static const struct {
    const char *patterns, *release;
} later_options[] = {
    {"*-forward-unknown-to-host-compiler -MMD -MD *-generate-dependencies-with-compile", "10.2"},
    {"--std=c++17 *-forward-unknown-to-host-linker", "11.0"},
    {"-t -t[0-9=]* --threads* -dlto", "11.2"},
    {"--std=c++20", "12.0"},
    {"*-split-compile*", "12.1"},
    {"*-compress-mode* *-static-global-template-stub* *-device-entity-has-hidden-visibility*",
     "12.8"},
};

static Conclusion newer_option(Arena *arena, const char *flag)
{
    array_each (option, later_options)
        if (name_matches(flag, option->patterns))
            return (Conclusion){
                CAUSE_BAD_FLAG, str_format(arena, "nvcc does not accept %s", flag),
                str_format(arena, "that came with CUDA %s, and this nvcc is older",
                           option->release),
                .fix.text = str_format(
                    arena,
                    "use the nvcc of CUDA %s or later: put its directory first in PATH (CMake: "
                    "-DCMAKE_CUDA_COMPILER), or take the option out",
                    option->release)};
    return NO_CONCLUSION;
}

static Conclusion passed_through(Arena *arena, const char *flag, const char *option,
                                 const char *value)
{
    return (Conclusion){
        CAUSE_BAD_FLAG, "nvcc does not accept the host compiler's flags",
        "it forwards only the flags that follow -Xcompiler",
        .fix = {FIX_REPLACE_INPUT, .name = flag, .words = strings_of(arena, option, value)}};
}

static Conclusion of_another_compiler(Arena *arena, const char *flag, const char *owner)
{
    return (Conclusion){
        CAUSE_BAD_FLAG, str_format(arena, "a flag of %s reached another compiler", owner),
        "the build mistakes one compiler for another, or shares its flags between them", flag,
        .fix.text = str_format(
            arena,
            "compile and link those files with %s, or keep its flags from the other compilers",
            owner)};
}

static Conclusion rule_flag_rejected_by_nvcc(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *flag = fault->subject;
    if (*flag != '-' && *flag != '/') /* before CUDA 11, nvcc left the dash out */
        flag = str_format(arena, "-%s", flag);
    const Conclusion newer = newer_option(arena, flag);
    if (newer.why)
        return newer;
    if (name_matches(flag, probe_flags))
        return (Conclusion){
            CAUSE_UNSUPPORTED_COMPILER, "nvcc cannot be configure's C compiler",
            "it rejects the options that Autoconf and Libtool try",
            .fix.text =
                "configure with CC=gcc CXX=g++, or MPI's wrappers, and leave nvcc to the .cu files"};
    if (name_matches(flag, nvhpc_flags))
        return of_another_compiler(arena, flag, "nvc++ or nvfortran");
    if (name_matches(
            flag,
            "--cuda-gpu-arch* --cuda-path* --offload-* -fgpu-rdc -fcuda-* --amdgpu-* --hip-*"))
        return of_another_compiler(arena, flag, "clang or hipcc");
    if (str_starts(flag, "-Wl,") || name_matches(flag, linker_flags))
        return passed_through(arena, flag, "-Xlinker",
                              flag + (flag[1] == 'W' ? strlen("-Wl,") : 0));
    if (name_matches(flag, host_compiler_flags) && !name_matches(flag, "-gen* -ftz* -fmad* -maxr*"))
        return passed_through(arena, flag, "-Xcompiler", flag);
    return (Conclusion){
        CAUSE_BAD_FLAG, str_format(arena, "nvcc does not accept %s", flag),
        "this release of nvcc does not know that option or value",
        .fix.text = "compare it with nvcc --help: it is misspelled, or belongs to another release; "
                    "if it is the host compiler's, it goes after -Xcompiler"};
}

static bool is_compiler_only_flag(const char *flag)
{
    return name_matches(
        flag, "-pthread -fopenmp* -fPIC -fpic -fsanitize=* -flto* -march=* -mtune=* -std=* -Wall");
}

static Conclusion rule_flag_rejected_by_host_tool(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *flag = fault->subject;
    if (name_matches(flag, nvcc_only_flags))
        return (Conclusion){
            CAUSE_BAD_FLAG, "nvcc's flags reached the host compiler or linker",
            "only nvcc knows them", .detail = flag,
            .fix.text =
                "keep them in a variable of their own, such as NVCCFLAGS; in CMake, wrap them in "
                "$<$<COMPILE_LANGUAGE:CUDA>:...>"};
    if (name_matches(flag, nvhpc_flags))
        return of_another_compiler(arena, flag, "nvc++ or nvfortran");
    if (str_starts(flag, "-Wl,"))
        return (Conclusion){CAUSE_BAD_FLAG, "the linker itself was given -Wl,",
                            "that prefix is for the compiler, which removes it",
                            .fix = {FIX_REPLACE_INPUT, .name = flag,
                                    .words = str_split(arena, flag + strlen("-Wl,"), ",")},
                            .other_fix.text = "or link with the compiler"};
    if (fault->diagnostic->is_from_linker && is_compiler_only_flag(flag))
        return (Conclusion){
            CAUSE_BAD_FLAG, "a compiler's flag reached the linker",
            "-Xlinker and -Wl, send it past the compiler, which is the one that knows it", flag,
            .fix = {FIX_REPLACE_INPUT, .name = str_format(arena, "-Xlinker=%s", flag),
                    .words = strings_of(arena, str_format(arena, "-Xcompiler=%s", flag)),
                    .text = str_format(
                        arena, "give %s to the compiler itself: under nvcc, as -Xcompiler=%s",
                        shell_quote(arena, flag), shell_quote(arena, flag))}};
    /* Autoconf tries these on every compiler, so in a log their rejection is harmless. */
    if (context->evidence->certainty != CERTAINTY_PROVED &&
        name_matches(flag, "-V -qversion -version --version"))
        return NO_CONCLUSION;
    const char *tool = fault->diagnostic->is_from_linker ? "linker" : "compiler";
    return (Conclusion){
        CAUSE_BAD_FLAG, str_format(arena, "the %s does not know %s", tool, flag),
        str_format(arena, "it is a flag of another %s, or of another release", tool),
        .fix.text =
            str_format(arena, "use the %s that the flag was meant for, or leave it out", tool)};
}

static Conclusion rule_input_rejected_by_nvcc(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *path = fault->subject;
    const char *fix =
        strstr(path, ".so.")
            ? str_format(arena, "replace it with -Xlinker %s", shell_quote(arena, path))
        : name_matches(path, "*.lo *.la")
            ? "link through libtool with the host compiler, or name the files in .libs"
        : source_language(path) == LANGUAGE_FORTRAN
            ? "compile it with a Fortran compiler, and give nvcc the object"
        : is_header(path)
            ? "take it off the command line: a header is included, not compiled"
            : "if it is a source, put -x cu before it; if it is a flag's value, look for a missing "
              "dash, a typographic one, or an unquoted space";
    return (Conclusion){CAUSE_BAD_FLAG, str_format(arena, "nvcc cannot tell what %s is", path),
                        "it decides by the file name's extension, and does not know this one",
                        .fix.text = fix};
}

static const Rule rules[] = {
    RULE(BAD_FLAG, rule_flag_rejected_by_nvcc, DEFAULT, ALWAYS),
    RULE(BAD_HOST_FLAG, rule_flag_rejected_by_host_tool, DEFAULT, ALWAYS),
    RULE(BAD_INPUT, rule_input_rejected_by_nvcc, DEFAULT, ALWAYS),
};

const RuleTable flag_rules = RULE_TABLE(rules);
