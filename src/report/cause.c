#include "report/cause.h"

static const struct {
    const char *name, *summary;
} causes[CAUSE_COUNT] = {
    [CAUSE_MISSING_OBJECT] = {"missing-object",
                              "A source that defines the symbol is not built or not linked"},
    [CAUSE_MISSING_LIBRARY] = {"missing-library",
                               "A library that defines the symbol is not linked"},
    [CAUSE_MISSING_RUNTIME] = {"missing-runtime", "A compiler's runtime library is not linked"},
    [CAUSE_LIBRARY_ORDER] = {"library-order", "A library comes before the files that need it"},
    [CAUSE_SEARCH_PATH] = {"search-path", "A library is installed, but not on the search path"},
    [CAUSE_LIBRARY_NOT_FOUND] = {"library-not-found",
                                 "A library that another file needs is not found"},
    [CAUSE_VERSION_MISMATCH] = {"version-mismatch",
                                "The library is installed, but in the wrong release"},
    [CAUSE_REMOVED_API] = {"removed-api", "The installed release no longer has it"},
    [CAUSE_WRONG_ARCHITECTURE] = {"wrong-architecture", "A file is for another CPU architecture"},
    [CAUSE_FOREIGN_OBJECT] = {"foreign-object", "An object needs another toolchain's runtime"},
    [CAUSE_C_LINKAGE] = {"c-linkage", "One side has the C name, and the other the C++ name"},
    [CAUSE_FORTRAN_NAME] = {"fortran-name", "Fortran spells the name differently"},
    [CAUSE_CXX_ABI] = {"cxx-abi", "The two sides use different C++ library ABIs"},
    [CAUSE_SIGNATURE_MISMATCH] = {"signature-mismatch", "The name is defined with another type"},
    [CAUSE_HIDDEN_SYMBOL] = {"hidden-symbol", "The definition is not exported"},
    [CAUSE_DUPLICATE_SYMBOL] = {"duplicate-symbol", "Two inputs define the symbol"},
    [CAUSE_MISSING_DEVICE_LINK] = {"missing-device-link",
                                   "Relocatable device code had no device link"},
    [CAUSE_DEVICE_SYMBOL] = {"device-symbol", "The device linker finds no definition"},
    [CAUSE_GPU_ARCHITECTURE] = {"gpu-architecture",
                                "There is no code for this GPU, or none can be built"},
    [CAUSE_MPI_MISMATCH] = {"mpi-mismatch", "The header and the library are from different MPIs"},
    [CAUSE_MPI_NOT_CUDA_AWARE] = {"mpi-not-cuda-aware", "The MPI cannot take device pointers"},
    [CAUSE_MIXED_RUNTIME] = {"mixed-runtime", "One process gets two MPIs or two CUDA runtimes"},
    [CAUSE_STUB_RUNPATH] = {"stub-runpath",
                            "A link-time stub would be loaded in place of the driver"},
    [CAUSE_NOT_PIC] = {"not-pic", "Position-dependent code goes into a shared library"},
    [CAUSE_TOO_LARGE] = {"too-large", "Data or code is out of the range of a relocation"},
    [CAUSE_BAD_FLAG] = {"bad-flag", "A tool was given a flag that it does not accept"},
    [CAUSE_UNSUPPORTED_COMPILER] = {"unsupported-compiler", "nvcc rejects the host compiler"},
    [CAUSE_NOT_INSTALLED] = {"not-installed", "Something that was asked for is absent"},
    [CAUSE_COMPILE_ERROR] = {"compile-error", "A unit will not compile"},
    [CAUSE_BUILD_ORDER] = {"build-order", "A link comes before the step that makes its input"},
    [CAUSE_UNSUPPORTED_LIBC] = {"unsupported-libc", "nvcc cannot read this C library's headers"},
    [CAUSE_DAMAGED_FILE] = {"damaged-file",
                            "A file is empty, truncated, or not what its name says"},
    [CAUSE_STATIC_TLS] = {"static-tls",
                          "A library needs more static thread-local space than is left"},
    [CAUSE_STEP_FAILED] = {"step-failed", "A step of the build fails, and no other cause applies"},
    [CAUSE_FEATURE_DROPPED] = {"feature-dropped",
                               "A feature was asked for, and configure went on without it"},
    [CAUSE_UNDEFINED_SYMBOL] = {"undefined-symbol", "Nothing defines the symbol"},
};

const char *cause_name(Cause cause)
{
    return causes[cause].name;
}

const char *cause_summary(Cause cause)
{
    return causes[cause].summary;
}
