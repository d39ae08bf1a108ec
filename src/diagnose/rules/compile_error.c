/*
 * Rules for compile errors and missing headers, except those of api.c, which are due to a library's
 * version.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/headers.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/local_machine.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_other_compile_error(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_COMPILE_ERROR, will_not_compile(arena, fault), fault->subject,
        /* An error in a header stops every translation unit that includes it. */
        .root = fault->line ? str_format(arena, "%s:%u %s", path_base(fault->file), fault->line,
                                         fault->subject)
                            : NULL,
        .fix = {
            .target = {.file = fault->file, .line = fault->line},
            .text =
                "correct the source, or give it the flags and headers that it was written for"}};
}

static Conclusion rule_missing_include(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *header =
        standard_header_of(fault->subject, fault->file && name_matches(fault->file, "*.[ch]"));
    if (!header || !fault->file)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_COMPILE_ERROR,
        will_not_compile(arena, fault),
        "it does not include the header of a name that it uses, which older compilers' headers often included indirectly",
        str_format(arena, "%s is in <%s>", str_replace(arena, fault->subject, ".", "::"), header),
        .key = fault->file,
        .root = str_format(arena, "%s:%u <%s>", path_base(fault->file), fault->line, header),
        .fix = {FIX_ADD_INCLUDE, .name = fault->subject, .value = header,
                .target = {.file = fault->file, .line = fault->line},
                .text = str_format(arena, "add #include <%s> to %s", header, fault->file)}};
}

static Conclusion rule_intrinsic_needs_newer_gpu(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const unsigned first = architecture_of_intrinsic(fault->subject);
    if (!first)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_GPU_ARCHITECTURE,
        will_not_compile(arena, fault),
        str_format(arena, "only sm_%u and later have %s, and it is compiled for an older GPU",
                   first, fault->them),
        .key = str_format(arena, "sm_%u", first),
        .fix.text = str_format(
            arena,
            "build only for sm_%u and later: -arch=sm_%u (CMake: -DCMAKE_CUDA_ARCHITECTURES=%u; PyTorch extensions: TORCH_CUDA_ARCH_LIST=%u.%u)",
            first, first, first, first / 10, first % 10),
        .other_fix.text = str_format(
            arena, "if you need the older GPU, put that code under #if __CUDA_ARCH__ >= %u0",
            first),
        .symbol = fault->subject};
}

static const char *how_to_install(Arena *arena, const HeaderPackage *package)
{
    Strings names = {0};
    if (package->debian)
        vec_push(arena, &names, str_format(arena, "apt: %s", package->debian));
    if (package->conda)
        vec_push(arena, &names, str_format(arena, "conda: %s", package->conda));
    return str_format(arena, "install the headers of %s%s%s%s", package->title,
                      names.len ? " (" : "", strings_join(arena, &names, "; "),
                      names.len ? ")" : "");
}

static Conclusion header_not_found(Arena *arena, const Fault *fault, const HeaderPackage *package)
{
    return (Conclusion){CAUSE_SEARCH_PATH,
                        package
                            ? str_format(arena, "the compiler does not find %s, of %s",
                                         fault->subject, package->title)
                            : str_format(arena, "the compiler does not find %s", fault->subject),
                        .key = package ? package->title : fault->subject,
                        .root = package ? package->title : fault->subject};
}

/* A log may come from another machine, and then the copy on this one is only an example. */
static Conclusion rule_header_outside_search_path(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const HeaderPackage *package = package_of_header(fault->subject);
    const bool is_here = local_is_conclusive(context->local);
    const char *dir = package || (is_here && strchr(fault->subject, '/'))
                          ? local_header_dir(context->local, fault->subject)
                          : NULL;
    if (!dir || (!is_here && str_eq(dir, "/usr/include")))
        return NO_CONCLUSION;
    const char *flag = str_format(arena, "-I%s", dir);
    Conclusion conclusion = header_not_found(arena, fault, package);
    conclusion.why =
        is_here ? "it is installed, but its directory is not on the compiler's include path"
                : "its directory is not on the compiler's include path, or it is not installed";
    conclusion.detail =
        str_format(arena, "this machine has %s", path_join(arena, dir, fault->subject));
    if (package && package->advice)
        vec_push(arena, &conclusion.more_details, package->advice);
    conclusion.fix = (Fix){
        FIX_COMPILE_WITH, .name = fault->subject, .words = strings_of(arena, flag),
        .text = str_format(arena, "%s %s",
                           is_here ? "compile with"
                                   : "add the directory of the copy that this build is to use; "
                                     "for the one on this machine, compile with",
                           shell_quote(arena, flag))};
    if (package && !is_here)
        conclusion.other_fix.text =
            str_format(arena, "on a machine that lacks it, %s", how_to_install(arena, package));
    conclusion.is_about_machine = true;
    return conclusion;
}

static Conclusion rule_missing_known_header(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const HeaderPackage *package = package_of_header(fault->subject);
    if (!package)
        return NO_CONCLUSION;
    const bool is_here = local_is_conclusive(context->local);
    Conclusion conclusion = header_not_found(arena, fault, package);
    conclusion.cause = is_here || !package->folder ? CAUSE_NOT_INSTALLED : CAUSE_SEARCH_PATH;
    conclusion.why =
        is_here ? "it is not in any standard directory either"
                : "it is not installed, or its directory is not on the compiler's include path";
    conclusion.detail = package->advice;
    conclusion.fix =
        (Fix){FIX_INSTALL, .name = fault->subject, .text = how_to_install(arena, package)};
    conclusion.other_fix.text = str_format(arena, "if it is installed, compile with -I%s",
                                           package->folder ? package->folder : "DIR");
    return conclusion;
}

static Conclusion rule_missing_unknown_header(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    /* It is normal for a configure test to look for a header that does not exist. */
    if (fault->file && name_matches(path_base(fault->file), "*conftest* *configtest* Check*"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_COMPILE_ERROR,
        will_not_compile(arena, fault),
        str_format(arena, "%s: No such file or directory", fault->subject),
        .key = fault->subject,
        .root = fault->subject,
        .fix = {
            .target = {.file = fault->file, .line = fault->line},
            .text =
                "install the package that has that file, or give its directory with -I; if the build should make it, add that dependency"}};
}

static const Rule rules[] = {
    RULE(UNDECLARED, rule_missing_include, NAME, ALWAYS),
    RULE(UNDECLARED, rule_intrinsic_needs_newer_gpu, NAME, ALWAYS),
    RULE(NO_HEADER, rule_header_outside_search_path, OTHER_FILE, ALWAYS),
    RULE(NO_HEADER, rule_missing_known_header, NAME, ALWAYS),
    RULE(NO_HEADER, rule_missing_unknown_header, DEFAULT, ALWAYS),
    RULE(COMPILE_ERROR, rule_other_compile_error, DEFAULT, ALWAYS),
};

const RuleTable compile_error_rules = RULE_TABLE(rules);
