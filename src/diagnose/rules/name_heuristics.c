/*
 * Rules that recognize the cause of an undefined symbol from its name and the name of the referring
 * file, without a definition to compare with.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/mca.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

static Conclusion rule_library_linked_as_program(const RuleContext *context, const Fault *fault)
{
    const LinkEvidence *link = context->evidence->link;
    if (!link_is_named_like_library(link))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL, str_format(context->arena, "%s is undefined", fault->subject),
        str_format(context->arena, "%s is named like a library, and linked as a program",
                   link->output),
        .fix = {FIX_ADD_LINK_FLAG, .words = strings_of(context->arena, "-shared")}};
}

/* A device link refers to each object's code by a name that contains a hash of its source. */
static bool has_stale_device_link(const RuleContext *context, const Fault *fault)
{
    return context->has_stale_device_link &&
           name_matches(fault->name.readable, "__fatbinwrap_* __cudaRegisterLinkedBinary*");
}

static Conclusion rule_missing_device_link(const RuleContext *context, const Fault *fault)
{
    if (name_matches(fault->name.readable, "__hip_fatbin* __hip_gpubin_handle*"))
        return (Conclusion){
            CAUSE_MISSING_DEVICE_LINK,
            .why =
                "relocatable device code (-fgpu-rdc) reached the host linker with no device link",
            .fix.text = "link with hipcc or clang++, and -fgpu-rdc --hip-link --offload-arch=GPU",
            .other_fix.text =
                "or compile without -fgpu-rdc, if no device code calls into another file"};
    if (has_stale_device_link(context, fault) && !fault->library &&
        !exact_definition(fault, true) && !exact_definition(fault, false))
        return (Conclusion){
            CAUSE_MISSING_DEVICE_LINK,
            .why =
                "the device link was made from other objects than this link has, as when one was compiled again",
            .fix =
                {FIX_ADD_DEVICE_LINK,
                 .text =
                     "run nvcc -dlink again on the present objects, and link all of them with its new output"},
            .other_fix.text = "make the device link depend on each of its objects"};
    if (!name_matches(fault->name.readable,
                      "__cudaRegisterLinkedBinary* ___cudaRegisterLinkedBinary*") ||
        exact_definition(fault, true))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_MISSING_DEVICE_LINK,
        .why =
            "relocatable device code (nvcc -dc or -rdc=true) reached the host linker with no device link",
        .fix = {.kind = FIX_ADD_DEVICE_LINK},
        .other_fix = {
            FIX_SET_PROPERTY, .name = "CUDA_RESOLVE_DEVICE_SYMBOLS", .value = "ON",
            .text =
                "in CMake, set CUDA_SEPARABLE_COMPILATION and CUDA_RESOLVE_DEVICE_SYMBOLS on the target"}};
}

static Conclusion rule_mixed_open_mpi_installations(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *file = fault->undef->file;
    if (!file || strstr(file, ".libs/") ||
        !name_matches(
            file_name_in_log(file),
            "libmpi*.so* libopen-*.so* liboshmem.so* mpirun mpiexec orte* ompi_info mpicc"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why =
            "Open MPI's libraries come from different installations, or one of them is another MPI's",
        .fix.text = str_format(
            arena, "put %s first in -L and LD_LIBRARY_PATH, and remove other releases from it",
            strchr(file, '/') && is_used_by_library(fault)
                ? shell_quote(arena, path_dir(arena, file))
                : "the library directory of that installation"),
        .is_about_library = true};
}

/* Since GCC 5, a plain std::string in a mangled name means that the old ABI was selected. */
static Conclusion rule_caller_uses_old_string_abi(const RuleContext *context, const Fault *fault)
{
    if (!str_starts(fault->name.raw, "_Z"))
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why = "it asks for the old std::string, as when the library has the C++11 ABI",
        .fix = {
            FIX_COMPILE_WITH, .words = strings_of(context->arena, "-D_GLIBCXX_USE_CXX11_ABI=1"),
            .text =
                "rebuild it with -D_GLIBCXX_USE_CXX11_ABI=1, against the libraries that it runs with"}};
}

static Conclusion rule_kernel_template_not_exported(const RuleContext *context, const Fault *fault)
{
    const LoggedLink *link = context->evidence->logged;
    if (!fault->name.is_template || fault->undef->version)
        return NO_CONCLUSION;
    bool is_local = link->has_local_stubs;
    vec_each (definition, fault->similar)
        is_local |= !definition->is_usable && is_exact(fault, definition);
    if (!is_local)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_HIDDEN_SYMBOL,
        .why = "since CUDA 13, nvcc makes an instance of a kernel template local to its file",
        .fix = {FIX_COMPILE_WITH,
                .words = strings_of(context->arena, "-static-global-template-stub=false"),
                .text = LOCAL_STUBS_ADVICE}};
}

static Conclusion rule_component_lacks_own_code(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *component = fault->undef->component;
    if (str_compare(mca_component_of_symbol(arena, fault->name.raw), component) != 0)
        return NO_CONCLUSION;
    const int framework = (int)strcspn(component, "-");
    return (Conclusion){
        CAUSE_UNDEFINED_SYMBOL,
        .why =
            "the component's own code is missing: a source is not built, or an #if leaves it out",
        .fix.text = str_format(arena,
                               "look for the definition in mca/%.*s/%s, and add its source to the "
                               "Makefile.am there; or use a later release",
                               framework, component, component + framework + 1)};
}

static Conclusion rule_cxx_name_of_c_function(const RuleContext *context, const Fault *fault)
{
    const SymbolName *name = &fault->name;
    const KnownLibrary *known = library_of_symbol(name->qualified);
    if (name->linkage == LINKAGE_C || name->is_template || !known || known->kind == LIBRARY_FOREIGN)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_C_LINKAGE,
        .why = str_format(context->arena, "%s has C linkage, and the caller asks for a C++ name",
                          known->title),
        .fix.text = str_format(
            context->arena, "in %s, include the library's own header, or declare %s extern \"C\"",
            referrer_source(context, fault, SITE_DECLARATION), name->qualified)};
}

static Conclusion rule_fortran_name_of_cuda_function(const RuleContext *context, const Fault *fault)
{
    return (Conclusion){
        CAUSE_FORTRAN_NAME,
        .why = "Fortran asks for a lower-case name with an underscore, which no CUDA library has",
        .fix.text = str_format(
            context->arena,
            "in %s, declare each in an interface with bind(c, name=\"...\") and its C spelling",
            referrer_source(context, fault, SITE_DECLARATION))};
}

static Conclusion rule_caller_uses_new_string_abi(const RuleContext *context, const Fault *fault)
{
    if (!context->all_use_new_abi)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_CXX_ABI,
        .why =
            "only names with the C++11 std::string are missing, as when the library has the old ABI",
        .fix.text = str_format(
            context->arena,
            "recompile %s with -D_GLIBCXX_USE_CXX11_ABI=0, or get the library built with the new ABI",
            referrer_source(context, fault, SITE_FILE))};
}

static const Rule rules[] = {
    RULE_FOR(UNDEFINED, "main WinMain", rule_library_linked_as_program, REFERENCE, WITH_LINK),
    RULE_FOR(UNDEFINED, "__hip_* __fatbinwrap_* *__cudaRegisterLinkedBinary*",
             rule_missing_device_link, RESERVED_NAME, ALWAYS),
    RULE(UNDEFINED, rule_kernel_template_not_exported, VERSION, WITH_LOG | OF_UNKNOWN_LIBRARY),
    RULE(UNDEFINED, rule_cxx_name_of_c_function, NAME, WITHOUT_BINARIES | OF_UNKNOWN_LIBRARY),
    RULE_FOR(UNDEFINED, "cuda[a-z]*_ cublas*_ cufft*_ cusparse*_ curand*_ nccl*_",
             rule_fortran_name_of_cuda_function, HEURISTIC, ALWAYS),
    RULE(UNDEFINED, rule_caller_uses_new_string_abi, HEURISTIC,
         WITHOUT_BINARIES | OF_UNKNOWN_LIBRARY),
    RULE_FOR(UNDEFINED, "*std::string*", rule_caller_uses_old_string_abi, HEURISTIC,
             WITHOUT_BINARIES | WHEN_RUNNING),
    RULE(UNDEFINED, rule_component_lacks_own_code, HEURISTIC, WITH_LOG | IN_COMPONENT),
    RULE_FOR(UNDEFINED, "opal_* orte_* mca_base_* mpi_fortran_*[a-z]",
             rule_mixed_open_mpi_installations, HEURISTIC, WITHOUT_BINARIES | OUTSIDE_COMPONENTS),
};

const RuleTable name_heuristics_rules = RULE_TABLE(rules);
