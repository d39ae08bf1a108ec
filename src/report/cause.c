#include "report/cause.h"

const char *cause_name(Cause cause)
{
    static const char *const names[] = {
        [CAUSE_MISSING_OBJECT] = "missing-object",
        [CAUSE_MISSING_LIBRARY] = "missing-library",
        [CAUSE_MISSING_RUNTIME] = "missing-runtime",
        [CAUSE_LIBRARY_ORDER] = "library-order",
        [CAUSE_SEARCH_PATH] = "search-path",
        [CAUSE_LIBRARY_NOT_FOUND] = "library-not-found",
        [CAUSE_VERSION_MISMATCH] = "version-mismatch",
        [CAUSE_REMOVED_API] = "removed-api",
        [CAUSE_WRONG_ARCHITECTURE] = "wrong-architecture",
        [CAUSE_FOREIGN_OBJECT] = "foreign-object",
        [CAUSE_C_LINKAGE] = "c-linkage",
        [CAUSE_FORTRAN_NAME] = "fortran-name",
        [CAUSE_CXX_ABI] = "cxx-abi",
        [CAUSE_SIGNATURE_MISMATCH] = "signature-mismatch",
        [CAUSE_HIDDEN_SYMBOL] = "hidden-symbol",
        [CAUSE_DUPLICATE_SYMBOL] = "duplicate-symbol",
        [CAUSE_MISSING_DEVICE_LINK] = "missing-device-link",
        [CAUSE_DEVICE_SYMBOL] = "device-symbol",
        [CAUSE_GPU_ARCHITECTURE] = "gpu-architecture",
        [CAUSE_MPI_MISMATCH] = "mpi-mismatch",
        [CAUSE_MPI_NOT_CUDA_AWARE] = "mpi-not-cuda-aware",
        [CAUSE_MIXED_RUNTIME] = "mixed-runtime",
        [CAUSE_STUB_RUNPATH] = "stub-runpath",
        [CAUSE_NOT_PIC] = "not-pic",
        [CAUSE_TOO_LARGE] = "too-large",
        [CAUSE_BAD_FLAG] = "bad-flag",
        [CAUSE_UNSUPPORTED_COMPILER] = "unsupported-compiler",
        [CAUSE_NOT_INSTALLED] = "not-installed",
        [CAUSE_COMPILE_ERROR] = "compile-error",
        [CAUSE_BUILD_ORDER] = "build-order",
        [CAUSE_UNSUPPORTED_LIBC] = "unsupported-libc",
        [CAUSE_DAMAGED_FILE] = "damaged-file",
        [CAUSE_STATIC_TLS] = "static-tls",
        [CAUSE_UNDEFINED_SYMBOL] = "undefined-symbol",
    };
    return names[cause];
}
