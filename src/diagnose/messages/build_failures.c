/* What compilers, linkers and build systems say, where nothing else need be known. */
#include "diagnose/messages/known_failures.h"

/* As gcc, clang, nvcc and MSVC miss a header. */
#define NO_HEADER(name)                                                                            \
    "fatal error: " name ": No such file", "fatal error: " name " file not found",                 \
        "cannot open source file " name, "Cannot open include file: " name
#define OLDER_HOST_COMPILER                                                                        \
    "give nvcc an older one with -ccbin g++-N (CMake: -DCMAKE_CUDA_HOST_COMPILER=g++-N), or use a newer toolkit"

/* clang-format off */
static const KnownFailure failures[] = {
    /* Headers */
    {{NO_HEADER("nvToolsExt.h"), NO_HEADER("nvToolsExtCuda.h"), "Failed to find nvToolsExt"},
     STAGE_BUILD, CAUSE_REMOVED_API, "the toolkit has no nvToolsExt", "it is gone since CUDA 12.9",
     "include <nvtx3/nvToolsExt.h>, which needs no library, and drop -lnvToolsExt (CMake: use CUDA::nvtx3)",
     "if a package that you use asks for it, install a later release of that package"},
    {{NO_HEADER("thrust/{name}"), NO_HEADER("cub/{name}"), NO_HEADER("cuda/std/{name}")},
     STAGE_BUILD, CAUSE_SEARCH_PATH, "the compiler does not find Thrust, CUB or libcu++",
     "since CUDA 13 they are in include/cccl, which only nvcc adds by itself",
     "add -I$CUDA_HOME/include/cccl, and before CUDA 13 -I$CUDA_HOME/include; under conda, install cuda-cccl", NULL},
    {{NO_HEADER("cuda_runtime.h"), NO_HEADER("cuda_runtime_api.h"), NO_HEADER("cuda.h")},
     STAGE_BUILD, CAUSE_SEARCH_PATH, "the compiler does not find CUDA's headers", "only nvcc adds their folder by itself",
     "add -I$CUDA_HOME/include (conda: -I$CONDA_PREFIX/targets/x86_64-linux/include; CMake: link CUDA::cudart)",
     "if it is not there, install the toolkit, or conda's cuda-cudart-dev"},
    {{NO_HEADER("cutil.h"), NO_HEADER("cutil_inline.h"), NO_HEADER("shrUtils.h")},
     STAGE_BUILD, CAUSE_REMOVED_API, "the source needs the sample SDK of CUDA 4 and earlier", "no toolkit has its headers",
     "use helper_cuda.h and helper_functions.h of the CUDA samples, which need no library", NULL},
    {{"texture is not a template", "surface is not a template"},
     STAGE_BUILD, CAUSE_REMOVED_API, "the source has texture or surface references", "they are gone since CUDA 12",
     "port them to texture or surface objects (cudaCreateTextureObject)", "or build with CUDA 11.8"},
    {{"requires at least C++17", "CUB requires at least C++14", "Thrust requires at least C++14"},
     STAGE_BUILD, CAUSE_BAD_FLAG, "the C++ standard is too old for the headers", "CUDA 13's Thrust, CUB and libcu++ need C++17",
     "compile with -std=c++17 (CMake: set CMAKE_CUDA_STANDARD and CMAKE_CXX_STANDARD to 17)", NULL},

    /* The host compiler */
    {{"parameter packs not expanded with ...: {any} _ArgTypes", "std_function.h:{name}: error: parameter packs not expanded"},
     STAGE_BUILD, CAUSE_UNSUPPORTED_COMPILER, "nvcc cannot read this libstdc++",
     "before CUDA 11.6.2 it garbles <functional> of GCC 11.2 and later, though it accepts that compiler",
     "give nvcc -ccbin g++-10 (CMake: -DCMAKE_CUDA_HOST_COMPILER=g++-10), or use CUDA 11.7 or later", NULL},
    {{"is greater than the maximum required version by CUDA", "STL1002: Unexpected compiler version"},
     STAGE_BUILD, CAUSE_UNSUPPORTED_COMPILER, "the host compiler is too new for the toolkit",
     "each toolkit takes only the compilers of its time", OLDER_HOST_COMPILER, "for a PyTorch extension, name it in CC and CXX"},
    {{"cannot make nvcc report undeclared builtins", "checking for gcc... nvcc {any} C compiler cannot create executables"},
     STAGE_BUILD, CAUSE_UNSUPPORTED_COMPILER, "nvcc cannot be configure's C compiler", "it refuses the options that Autoconf and Libtool try",
     "configure with CC=gcc CXX=g++, or MPI's wrappers, and leave nvcc to the .cu files", NULL},

    /* The linker */
    {{"{input}: file not recognized: file truncated", "{input}: file too short", "{input}: error adding symbols: malformed archive",
      "{input}: error adding symbols: file truncated", "{input}: file is empty", "{input}: file is too short",
      "{input}: section header table goes past the end of the file", "{input}: malformed archive", "{input}: failed to parse archive",
      "{input} : fatal error LNK1107", "{input} : fatal error LNK1136"},
     STAGE_BUILD, CAUSE_DAMAGED_FILE, "{name} is cut short or damaged",
     "a build or a copy was interrupted, the disk was full, or two jobs wrote it at once",
     "remove {name}, and build or install it again", NULL},
    {{"attempted static link of dynamic object {name}"},
     STAGE_BUILD, CAUSE_BAD_FLAG, "{name} cannot go into a static link", "it is a shared library, and stands after -static or -Bstatic",
     "link its archive instead, or drop -static; after -Wl,-Bstatic, put -Wl,-Bdynamic before it", NULL},
    {{"error: nested --start-group", "error: stray --end-group", "group ended before it began"},
     STAGE_BUILD, CAUSE_BAD_FLAG, "the link's groups do not pair up", "each --start-group needs an --end-group before the next",
     "keep one --start-group and --end-group around all the archives", NULL},
    {{"-f may not be used without -shared"},
     STAGE_BUILD, CAUSE_BAD_FLAG, "a compiler's -f option reached the linker", "to the linker, -f means something else",
     "take -fPIC, -fopenmp and the like out of -Wl, and -Xlinker (nvcc: use -Xcompiler), and link with the compiler", NULL},
    {{"{input}: unrecognized relocation (", "{input}: unsupported relocation type 0x", "{input}: invalid relocation type"},
     STAGE_BUILD, CAUSE_VERSION_MISMATCH, "the linker is too old for {name}", "a newer assembler made it, with a kind of relocation that this linker lacks",
     "link with newer binutils", "or use a build of {name} that was made for this system"},
    {{"{input}: unknown type [0x13] section .relr.dyn"},
     STAGE_BUILD, CAUSE_VERSION_MISMATCH, "the linker is too old for the system's libraries", "they have RELR relocations, which came with binutils 2.38",
     "use the system's linker: take the old one, often conda's bin/ld or compiler_compat/ld, out of the way, or update it", NULL},

    /* CMake and PyTorch's extension builder */
    {{"No CMAKE_CUDA_COMPILER could be found", "Could not find nvcc, please set CUDAToolkit_ROOT", "Failed to find nvcc",
      "CUDA_HOME environment variable is not set", "Specify CUDA_TOOLKIT_ROOT_DIR"},
     STAGE_BUILD, CAUSE_NOT_INSTALLED, "the build does not find the CUDA toolkit", "nvcc is not installed, or its folder is not on PATH",
     "install the toolkit or load its module, then: export CUDA_HOME=DIR PATH=DIR/bin:$PATH; remove CMakeCache.txt if there is one", NULL},
    {{"detected CUDA version ({name}) mismatches the version that was used to compile PyTorch ({other})"},
     STAGE_BUILD, CAUSE_VERSION_MISMATCH, "nvcc is of CUDA {name}, and PyTorch was built with CUDA {other}",
     "an extension needs the same major release as PyTorch",
     "point CUDA_HOME at a toolkit of CUDA {other}", "or install PyTorch's build for CUDA {name}, and build with pip --no-build-isolation"},
    {{"Cuda extensions are being compiled with a version of Cuda that does not match"},
     STAGE_BUILD, CAUSE_VERSION_MISMATCH, "nvcc is of another CUDA release than PyTorch", "this extension needs the very same one",
     "point CUDA_HOME at a toolkit of the release that torch.version.cuda names", NULL},
    {{"Unknown CUDA arch ({name}) or GPU not supported", "Unknown CUDA Architecture Name {name} in CUDA_SELECT_NVCC_ARCH_FLAGS"},
     STAGE_BUILD, CAUSE_GPU_ARCHITECTURE, "the build does not know the architecture {name}", "its PyTorch or CMake is older than that GPU",
     "use a later release of that, or name an older architecture with its PTX, as in TORCH_CUDA_ARCH_LIST=8.0+PTX", NULL},
};
/* clang-format on */

KnownFailures build_failures(void)
{
    return (KnownFailures){failures, COUNT_OF(failures)};
}
