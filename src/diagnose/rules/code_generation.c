/*
 * Rules for objects that were compiled or archived in a way that cannot link: visibility, PIC, the
 * code model, LTO, MSVC's runtimes and thread-local storage.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_hidden_symbol_error(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    if (fault->diagnostic->other)
        return (Conclusion){
            CAUSE_HIDDEN_SYMBOL,
            str_format(arena, "%s hides what a shared library needs", fault->diagnostic->other),
            "a hidden symbol cannot be used from outside the file that it is linked into",
            .fix.text =
                library_of_symbol(fault->subject) || strstr(fault->diagnostic->other, "libgcc")
                    ? "link that shared library itself with the library that defines the symbol"
                    : "give it __attribute__((visibility(\"default\"))), or compile without -fvisibility=hidden",
            .symbol = fault->subject};
    /* With the visibility flag alone, a shared library would link with the name unresolved. */
    if (parse_symbol_name(arena, fault->subject).is_template)
        return (Conclusion){
            CAUSE_HIDDEN_SYMBOL,
            "an instance of a template is not defined in this link",
            "since CUDA 13, nvcc makes an instance of a kernel template local to its file",
            .fix = {FIX_COMPILE_WITH,
                    .words = strings_of(arena, "-static-global-template-stub=false"),
                    .text = LOCAL_STUBS_ADVICE},
            .other_fix.text = "if it is not a kernel, link the object that instantiates it",
            .symbol = fault->subject};
    return (Conclusion){
        CAUSE_HIDDEN_SYMBOL, "a hidden symbol is not defined in this link",
        "it is declared hidden, as nvcc 13 does for kernels, so no shared library can supply it",
        .fix.text = "link the object that defines it, or declare it with default visibility (for a "
                    "kernel: nvcc -device-entity-has-hidden-visibility=false)",
        .symbol = fault->subject};
}

static bool is_cuda_file(const char *path)
{
    return path && name_matches(path, "*.cu *.cu.o* *.cu_o* *tmpxft_* *.cudafe1.*");
}

static bool is_from_nvcc(const Binary *object)
{
    return object && binary_symbol(object, "__cudaRegisterFatBinary");
}

static Fix fix_by_pic(const RuleContext *context, const Diagnostic *diagnostic)
{
    Arena *arena = context->arena;
    const char *path = diagnostic_referrer(diagnostic), *member = path ? strstr(path, ".a(") : NULL;
    const Binary *object = object_named(context, path);
    const char *source = object ? site_in(context, object->path, NULL, SITE_FILE) : NULL;
    const char *what = source ? source : path ? path_base(path) : "the objects";
    Fix fix = {FIX_COMPILE_WITH, .path = source, .words = strings_of(arena, "-fPIC")};
    if (member && !source)
        fix.text = str_format(
            arena, "rebuild %s with -fPIC (nvcc: -Xcompiler -fPIC), or link its shared form",
            path_base(str_slice(arena, path, (size_t)(member - path) + 2)));
    else if (is_from_nvcc(object) || is_cuda_file(what) || is_cuda_file(diagnostic->file))
        fix.text = str_format(arena, "recompile %s with nvcc -Xcompiler -fPIC", what);
    else if (!source)
        fix.text = str_format(arena, "recompile %s with -fPIC (nvcc: -Xcompiler -fPIC)", what);
    return fix;
}

/* Libtool puts the objects that it meant to be PIC in .libs. If one is not, it knew no flag. */
static Conclusion rule_libtool_gave_no_pic_flag(const RuleContext *context, const Fault *fault)
{
    const char *path = diagnostic_referrer(fault->diagnostic);
    const Binary *object = object_named(context, path);
    if (!path || !name_matches(path, ".libs/*.o */.libs/*.o") || is_cuda_file(path) ||
        is_cuda_file(fault->file) || (object && !binary_mentions(object, "*_ *_MOD_*")))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_NOT_PIC,
        "position-dependent code cannot go into a shared library",
        "Libtool does not know the compiler, usually nvfortran, flang or ifx, and gives it no -fPIC",
        .root = "Libtool's PIC flag",
        .fix.text = "configure again with FCFLAGS='-O2 -fPIC', and rebuild in a clean tree",
        .other_fix.text =
            object ? NULL
                   : "if those objects are C, C++ or CUDA, add -fPIC to their own flags instead",
        .is_about_machine = true};
}

static Conclusion rule_object_not_pic(const RuleContext *context, const Fault *fault)
{
    const bool is_symbol = fault->subject != fault->file && *fault->subject != '.';
    return (Conclusion){
        CAUSE_NOT_PIC, "position-dependent code cannot go into a shared library or PIE",
        "it was compiled without -fPIC", .fix = fix_by_pic(context, fault->diagnostic),
        .symbol = is_symbol ? fault->subject : NULL};
}

static Strings large_symbols(const RuleContext *context)
{
    enum { LARGE_SYMBOL = 16 << 20, MAX_LISTED = 8 };
    Arena *arena = context->arena;
    Strings details = {0};
    vec_each (object, &context->objects)
        vec_each (symbol, &(*object)->symbols)
            if (symbol->is_defined && symbol->size >= LARGE_SYMBOL &&
                (*object)->kind == BINARY_OBJECT && details.len < MAX_LISTED)
                vec_push(arena, &details,
                         str_format(arena, "%s takes %llu MiB in %s",
                                    parse_symbol_name(arena, symbol->name).readable,
                                    (unsigned long long)(symbol->size >> 20), (*object)->path));
    return details;
}

static Conclusion rule_relocation_overflow(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *target = fault->diagnostic->other;
    const bool is_first =
        fault->diagnostic == diagnostics_find(context->diagnostics, DIAGNOSTIC_OVERFLOW);
    Conclusion conclusion = {
        CAUSE_TOO_LARGE, "the program is too large for its code model",
        "its code, static data and embedded GPU code span more than a relocation can reach",
        .more_details = is_first ? large_symbols(context) : (Strings){0},
        .symbol = target && *target != '.' ? target : NULL};
    if (strstr(fault->subject, "_GOT") && !strstr(fault->subject, "X86_64")) {
        conclusion.fix = (Fix){FIX_COMPILE_WITH, .words = strings_of(arena, "-fPIC"),
                               .text = "recompile with -fPIC in place of -fpic"};
    } else if (target && name_matches(target, "*fatbin* *Fatbin*")) {
        conclusion.fix.text =
            "build for fewer GPU architectures, with nvcc -Xfatbin -compress-all, or split the library";
    } else {
        conclusion.fix = (Fix){
            FIX_COMPILE_WITH, .words = strings_of(arena, "-mcmodel=medium"),
            .text =
                "allocate large arrays at run time, or recompile with -mcmodel=medium (nvcc: -Xcompiler -mcmodel=medium)"};
        conclusion.other_fix.text =
            "if most of it is GPU code: build for fewer architectures, and link CUDA's shared libraries";
    }
    return conclusion;
}

static Conclusion rule_host_lto_on_nvcc_objects(const RuleContext *context, const Fault *fault)
{
    (void)fault;
    Arena *arena = context->arena;
    Strings sources = {0};
    vec_each (object, &context->objects) {
        const char *source = (*object)->kind == BINARY_OBJECT && is_from_nvcc(*object)
                                 ? site_in(context, (*object)->path, NULL, SITE_FILE)
                                 : NULL;
        if (source)
            strings_add_once(arena, &sources, source);
    }
    return (Conclusion){
        CAUSE_BAD_FLAG, "the host compiler's -flto breaks nvcc's objects",
        "it merges them, and each embeds its GPU code under the name fatbinData",
        .fix = {FIX_COMPILE_WITH, .words = strings_of(arena, "-fno-lto"),
                .text = str_format(arena, "compile %s without -flto, or with -Xcompiler -fno-lto",
                                   sources.len ? strings_join(arena, &sources, ", ")
                                               : "the .cu files")}};
}

static Conclusion rule_msvc_runtime_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_CXX_ABI, "objects were built for different MSVC runtimes",
        "Debug and Release, /MD and /MT, and other toolsets do not mix",
        .detail = str_format(arena, "%s differs from that of %s", fault->subject,
                             fault->diagnostic->other),
        .fix.text =
            "build all of them in one configuration, with the same /MD or /MT (nvcc: -Xcompiler /MD)"};
}

static Conclusion rule_tls_mismatch_in_link(const RuleContext *context, const Fault *fault)
{
    return (Conclusion){
        CAUSE_SIGNATURE_MISMATCH, "two files disagree on whether a variable is thread-local",
        "one declares it with __thread, thread_local or threadprivate, and the other without",
        .fix.text = str_format(context->arena, "declare %s once, in a header that both include",
                               fault->subject),
        .symbol = fault->subject};
}

static Conclusion rule_msvc_objects_under_mingw(const RuleContext *context, const Fault *fault)
{
    (void)context;
    (void)fault;
    return (Conclusion){CAUSE_FOREIGN_OBJECT, "MinGW's linker was given objects built by MSVC",
                        "these link only if they need nothing of MSVC's runtime",
                        .severity = SEVERITY_NOTE};
}

static Conclusion rule_archive_without_index(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL, "an archive has no index of its symbols",
        "it was made with ar S, stripped, or made by an ar that cannot read its objects",
        .fix.text = str_format(
            arena,
            "run ranlib on the archive %s, using the ranlib of the compiler that made its objects",
            shell_quote(arena, fault->subject))};
}

static const Rule rules[] = {
    RULE(HIDDEN, rule_hidden_symbol_error, DEFAULT, ALWAYS),
    RULE(NOT_PIC, rule_libtool_gave_no_pic_flag, NAME, ALWAYS),
    RULE(NOT_PIC, rule_object_not_pic, DEFAULT, ALWAYS),
    RULE(OVERFLOW, rule_relocation_overflow, DEFAULT, ALWAYS),
    RULE(HOST_LTO, rule_host_lto_on_nvcc_objects, DEFAULT, ALWAYS),
    RULE(MSVC_SETTING, rule_msvc_runtime_mismatch, DEFAULT, ALWAYS),
    RULE(THREAD_LOCAL, rule_tls_mismatch_in_link, DEFAULT, WITH_MESSAGE),
    RULE(FOREIGN, rule_msvc_objects_under_mingw, DEFAULT, ALWAYS),
    RULE(NO_INDEX, rule_archive_without_index, DEFAULT, ALWAYS),
};

const RuleTable code_generation_rules = RULE_TABLE(rules);
