/*
 * Rules for undefined symbols in installed files: NVIDIA's libraries, PyTorch, wheels and system
 * libraries.
 */
#include "diagnose/rules/installed.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/context.h"
#include "diagnose/rules/tables.h"

/* Returns whether PATH is one of NVIDIA's closed-source libraries. */
static bool is_vendor_library(Arena *arena, const char *path)
{
    const char *name = input_library(arena, str_slice(arena, path, strcspn(path, "(")));
    const KnownLibrary *known = library_named(name);
    return (known && known->kind <= LIBRARY_DRIVER) ||
           (name && name_matches(name, "cudnn_* nvrtc-* nvidia-* nvinfer* cufftw"));
}

static bool is_pytorch_library(const char *path)
{
    return name_matches(path, "*/torch/lib/lib* */torch/_C.*") ||
           name_matches(
               path_base(path),
               "libtorch.so libtorch_cpu.so libtorch_cuda*.so libtorch_python.so libc10*.so");
}

/* Returns the Python package that contains PATH, or NULL. */
static const char *wheel_of(Arena *arena, const char *path)
{
    const char *marker = strstr(path, "-packages/"),
               *name = marker ? strchr(marker, '/') + 1 : NULL;
    return name && *name ? str_slice(arena, name, strcspn(name, "/.-")) : NULL;
}

bool is_installed(const RuleContext *context, const char *path)
{
    if (!path)
        return false;
    /* Only in a log: someone who checks the files themselves may be the one who packages them. */
    return is_vendor_library(context->arena, path) ||
           (context->evidence->logged &&
            (wheel_of(context->arena, path) || is_pytorch_library(path) ||
             name_matches(path,
                          "/usr/lib/*.so* /usr/lib64/*.so* /lib/*.so* /lib64/*.so* "
                          "*conda*/lib/lib*.so* *forge*/lib/lib*.so* */envs/*/lib/lib*.so*")));
}

static const char *how_to_get_own_copy(Arena *arena, const char *path, const char *library)
{
    if (wheel_of(arena, path))
        return str_format(
            arena,
            "take other copies of lib%s out of LD_LIBRARY_PATH (unset it, or unload the CUDA modules), so that the one in site-packages/nvidia is loaded",
            library);
    return str_format(
        arena,
        "put the directory of the lib%s that belongs with %s first in LD_LIBRARY_PATH, and in -L and -rpath-link for a link",
        library, path_base(path));
}

static const char *how_to_replace(Arena *arena, const char *path)
{
    const char *wheel = wheel_of(arena, path);
    if (wheel && (is_vendor_library(arena, path) || is_pytorch_library(path)))
        return "install the packages again in a fresh environment, so that each gets the releases that it asks for; pip check lists those that do not";
    if (wheel)
        return str_format(
            arena, "install a build of %s that was made for the libraries on this machine", wheel);
    return str_format(
        arena,
        "install, or load the module of, a release of %s that matches the libraries around it",
        path_base(path));
}

static bool needs_rebuild(const Fault *fault, Cause cause)
{
    if (cause == CAUSE_MISSING_LIBRARY || cause == CAUSE_MISSING_RUNTIME)
        return fault->fails_at >= STAGE_LOAD; /* at link time, the user can add the library */
    return cause == CAUSE_VERSION_MISMATCH || cause == CAUSE_REMOVED_API ||
           cause == CAUSE_CXX_ABI || cause == CAUSE_C_LINKAGE ||
           cause == CAUSE_MISSING_DEVICE_LINK || cause == CAUSE_UNDEFINED_SYMBOL;
}

Conclusion adapt_to_installed_file(const RuleContext *context, const Fault *fault,
                                   Conclusion conclusion)
{
    Arena *arena = context->arena;
    const char *path = fault->undef ? fault->undef->file : NULL;
    if (conclusion.suits_installed || fault->component || !needs_rebuild(fault, conclusion.cause) ||
        !is_installed(context, path))
        return conclusion;
    const bool has_no_source = is_vendor_library(arena, path) || is_pytorch_library(path);
    const char *replace = how_to_replace(arena, path);
    const KnownLibrary *known = library_named(conclusion.library);
    if (conclusion.cause == CAUSE_VERSION_MISMATCH && conclusion.is_about_library) {
        if (wheel_of(arena, path) && conclusion.library &&
            (!known || known->kind == LIBRARY_TOOLKIT)) {
            conclusion.fix = (Fix){.text = how_to_get_own_copy(arena, path, conclusion.library)};
            vec_push(
                arena, &conclusion.more_details,
                "usually a copy from LD_LIBRARY_PATH is loaded, or one that another package installed over the wheel's");
        }
        conclusion.other_fix = (Fix){.text = str_format(arena, "or %s", replace)};
        return conclusion;
    }
    conclusion.other_fix =
        has_no_source
            ? (Fix){.text =
                        "take other releases of the libraries that it uses out of -L and LD_LIBRARY_PATH"}
            : (Fix){.text = str_format(arena, "if you built it yourself: %s",
                                       fix_text(arena, &conclusion.fix))};
    conclusion.fix = (Fix){.text = replace};
    return conclusion;
}

static bool needs_system_version(const Fault *fault)
{
    const char *version = fault->undef->version;
    return version && fault->fails_at < STAGE_LOAD && is_system_version(version);
}

/* The vendor linked the library correctly, so one of its dependencies is the wrong version. */
static Conclusion rule_vendor_dependency_mismatch(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const UnresolvedSymbol *undef = fault->undef;
    const char *path = undef->file;
    if (!(is_vendor_library(arena, path) || is_pytorch_library(path)) ||
        needs_system_version(fault))
        return NO_CONCLUSION;
    const char *library = undef->version ? input_library(arena, undef->version) : NULL;
    library = library ? library : fault->library ? fault->library->name : NULL;
    if (fault->fails_at < STAGE_LOAD &&
        (!library || !str_starts(path_base(path), "libcu") ||
         (!undef->version && strings_contain(&context->unlinked, library))))
        return NO_CONCLUSION; /* the linker may not have found that library at all */
    const KnownLibrary *known = library_named(library);
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(
            arena, "%s loads a different release of %s%s from the one that it was built with",
            path_base(path), library ? "lib" : "a library", library ? library : ""),
        .fix.text =
            known && known->kind == LIBRARY_DRIVER ? "update the GPU driver"
            : library
                ? how_to_get_own_copy(arena, path, library)
                : "take other releases of the libraries that it uses out of LD_LIBRARY_PATH; ldd shows which are loaded",
        .library = library, .is_about_library = true};
}

/*
 * Returns the PyTorch library in scope. Returns NULL if there is none, or if some file defines the
 * name, perhaps for another C++ ABI.
 */
static const Binary *pytorch_lacking_symbol(const RuleContext *context, const Fault *fault)
{
    vec_each (binary, &context->evidence->in_scope)
        if (name_matches(path_base((*binary)->path), "libc10*.so libtorch*.so"))
            return exact_definition(fault, false) ||
                           definition_with_other_abi(context->arena, fault)
                       ? NULL
                       : *binary;
    return NULL;
}

/* PyTorch's C++ names change with every version, and an extension is loaded after PyTorch. */
static Conclusion rule_pytorch_extension_mismatch(const RuleContext *context, const Fault *fault)
{
    const char *name = fault->name.readable;
    const Binary *pytorch = pytorch_lacking_symbol(context, fault);
    if ((context->has_binaries && !pytorch) ||
        (fault->undef->file && is_pytorch_library(fault->undef->file)) ||
        !(name_matches(fault->name.qualified,
                       "c10::* c10d::* at::* torch::* caffe2::* THP* aoti_torch_*") ||
          name_matches(name, "*?for?c10::* *?for?at::* *?for?torch::*")))
        return NO_CONCLUSION;
    const bool has_old_abi = strstr(name, "std::string") && !strstr(name, "cxx11");
    return (Conclusion){
        has_old_abi ? CAUSE_CXX_ABI : CAUSE_VERSION_MISMATCH,
        .why =
            has_old_abi
                ? "it was built for a PyTorch with the old std::string ABI (-D_GLIBCXX_USE_CXX11_ABI=0), or of another release"
                : "it was not built for the installed release of PyTorch",
        .detail =
            strstr(name, "cxx11")
                ? "or for the other std::string ABI: torch.compiled_with_cxx11_abi() says which this one has"
                : NULL,
        .fix.text =
            "install the extension's build for your torch.__version__, or build it for that: "
            "pip install --force-reinstall --no-deps --no-cache-dir --no-build-isolation --no-binary :all: PACKAGE",
        .other_fix.text = "or install the release of torch that the extension was built for",
        .provider = pytorch,
        .suits_installed = true};
}

/* The link uses an older glibc or libstdc++ than one of its inputs was built with. */
static Conclusion rule_older_system_library(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoggedLink *link = context->evidence->logged;
    const char *sysroot = link ? NULL : context->evidence->link->sysroot;
    const char *version = fault->undef->version;
    if (!needs_system_version(fault) || (!link && !sysroot))
        return NO_CONCLUSION;
    const bool is_glibc = str_starts(version, "GLIBC_");
    const char *fix =
        sysroot
            ? str_format(
                  arena,
                  "link without --sysroot=%s, or with a sysroot as new as the system that built the library",
                  shell_quote(arena, sysroot))
        : link->has_conda_linker
            ? is_glibc
                  ? "give conda's linker a newer glibc (conda install -c conda-forge sysroot_linux-64), or link with the "
                    "system's compiler and ld; an old compiler_compat/ld in the environment can be moved away"
                  : "give conda a newer libstdc++ (conda install -c conda-forge gxx_linux-64), or link with the system's compiler"
        : is_glibc
            ? "link with the system's own compiler and without --sysroot, on a system as new as the one that built the library"
            : "link with a g++ as new as the one that built the library, and take older copies of libstdc++ out of -L and LD_LIBRARY_PATH";
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why =
            str_format(arena, "the linker has an older %s than %s was built with, or parts of two",
                       is_glibc ? "glibc" : "libstdc++", referrer_name(fault)),
        str_format(arena, "it lacks version %s", version),
        .fix.text = fix,
        .other_fix.text = "or use a build of that library for an older system",
        .suits_installed = true};
}

bool is_system_library_under_conda(const RuleContext *context, const char *library)
{
    return context->evidence->logged && context->evidence->logged->has_conda_linker && library &&
           name_matches(library, "/usr/* /lib*") && !is_vendor_library(context->arena, library);
}

Conclusion conda_linker_conclusion(Arena *arena, const char *library)
{
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        .why =
            str_format(arena, "conda's linker does not find the system's libraries that %s needs",
                       path_base(library)),
        .fix.text =
            "link with the system's linker: move compiler_compat/ld of the environment away, or leave the environment",
        .other_fix.text =
            "or take that library, and the package that is being built, from conda-forge",
        .root = "conda's linker",
        .suits_installed = true};
}

static Conclusion rule_system_library_under_conda_linker(const RuleContext *context,
                                                         const Fault *fault)
{
    return is_system_library_under_conda(context, fault->undef->file) &&
                   !needs_system_version(fault)
               ? conda_linker_conclusion(context->arena, fault->undef->file)
               : NO_CONCLUSION;
}

static const Rule rules[] = {
    RULE(UNDEFINED, rule_system_library_under_conda_linker, PACKAGE,
         WITH_LOG | WHEN_BUILDING | USED_BY_LIBRARY),
    RULE(UNDEFINED, rule_pytorch_extension_mismatch, RESERVED_NAME, WHEN_RUNNING),
    RULE(UNDEFINED, rule_older_system_library, PACKAGE, WITH_LOG | HAS_VERSION),
    RULE(UNDEFINED, rule_older_system_library, PACKAGE, WITH_LINK | HAS_VERSION),
    RULE(UNDEFINED, rule_vendor_dependency_mismatch, PACKAGE, WITHOUT_BINARIES | USED_BY_LIBRARY),
};

const RuleTable installed_rules = RULE_TABLE(rules);
