/* The table of well-known libraries, and the tests for driver stubs and MPI implementations. */
#include "diagnose/libraries.h"

#include "base/path.h"
#include "diagnose/history.h"

#define OPEN_MPI_NAMES                                                                             \
    "ompi_mpi_* ompi_request_null ompi_request_empty ompi_message_null OMPI_C_MPI_*"
#define MPICH_NAMES "MPIR_Dup_fn MPIR_F08_* MPIR_F_* MPIR_C_*"

/*
 * The patterns are used for names that the generated tables lack, and the first match wins. They
 * list families of functions rather than all of cuda* or cu*, because people give their own
 * functions such names too.
 */
static const KnownLibrary libraries[] = {
    {"cudart", LIBRARY_TOOLKIT, "the CUDA runtime",
     "__cuda[A-Z]* cudaArrayGet* cudaBindSurface* cudaBindTexture* cudaChooseDevice "
     "cudaConfigureCall cudaCreateChannelDesc cudaCreate*Object* cudaCtx* cudaDestroy*Object "
     "cudaDestroyExternal* cudaDevice[A-Z]* cudaDriverGetVersion cudaEGL* cudaEvent[A-Z]* "
     "cudaExternalMemory* cudaFree cudaFreeA* cudaFreeHost cudaFreeMipmappedArray cudaFunc[GS]et* "
     "cudaGL[A-Z]* cudaGetChannelDesc cudaGetDevice* cudaGetDriverEntryPoint* cudaGetError* "
     "cudaGetExportTable cudaGetFuncBySymbol cudaGetKernel cudaGetLastError cudaGetMipmapped* "
     "cudaGetSurface* cudaGetSymbol* cudaGetTexture* cudaGraph[A-Z]* cudaGraphics* cudaHostAlloc "
     "cudaHostGet* cudaHostRegister cudaHostUnregister cudaImportExternal* cudaInitDevice cudaIpc* "
     "cudaKernelSet* cudaLaunch cudaLaunch_ptsz cudaLaunchCooperative* cudaLaunchHostFunc* "
     "cudaLaunchKernel* cudaLibrary[A-Z]* cudaLogs[A-Z]* cudaMalloc* cudaMem[A-Zcs]* "
     "cudaMipmapped* cudaOccupancy* cudaPeekAtLastError cudaPointerGet* cudaProfiler* "
     "cudaRuntimeGetVersion cudaSetD[eo]* cudaSetValidDevices cudaSetupArgument "
     "cudaSignalExternal* cudaStream[A-Z]* cudaThread[A-Z]* cudaUnbindTexture cudaUserObject* "
     "cudaVDPAU* cudaWaitExternal*",
     .advice = NULL},
    {"cudadevrt", LIBRARY_TOOLKIT, "the CUDA device runtime", "__fatbinwrap_*cuda_device_runtime*",
     .advice = NULL},
    {"cuda", LIBRARY_DRIVER, "the CUDA driver API",
     "cuInit cuArray* cuCheckpoint* cuCoredump* cuCtx* cuDestroyExternal* cuDevice* cuDevResource* "
     "cuDevSm* cuDriverGet* cuEGL* cuEvent* cuExternalMemory* cuFlushGPU* cuFunc* cuGL* cuGetError* "
     "cuGetExportTable cuGetProcAddress* cuGraph* cuGreenCtx* cuImportExternal* cuIpc* cuKernel[GS]et* "
     "cuLaunch* cuLibrary* cuLink* cuLogs* cuMem* cuMipmapped* cuModule* cuMulticast* cuOccupancy* "
     "cuParamSet* cuPointer* cuProfiler* cuSignalExternal* cuStream* cuSurf* cuTensorMap* cuTex* "
     "cuThreadExchange* cuUserObject* cuVDPAU* cuWaitExternal*",
     .advice = NULL},
    {"nvidia-ml", LIBRARY_DRIVER, "NVML", "nvml[A-Z]*", .advice = NULL},
    {"nvcuvid", LIBRARY_DRIVER, "the video decoder", "cuvid[A-Z]*", .advice = NULL},
    {"nvidia-encode", LIBRARY_DRIVER, "the video encoder", "NvEncodeAPI*", .advice = NULL},
    {"cublasLt", LIBRARY_TOOLKIT, "cuBLASLt", "cublasLt[A-Z]*", .advice = NULL},
    {"cublas", LIBRARY_TOOLKIT, "cuBLAS", "cublas[A-Z]*", .advice = NULL},
    {"cufft", LIBRARY_TOOLKIT, "cuFFT", "cufft[A-Z]*", .advice = NULL},
    {"curand", LIBRARY_TOOLKIT, "cuRAND", "curand[A-Z]*", .advice = NULL},
    {"cusolverMg", LIBRARY_TOOLKIT, "cuSOLVERMg", "cusolverMg[A-Z]*", .advice = NULL},
    {"cusolver", LIBRARY_TOOLKIT, "cuSOLVER", "cusolver[A-Z]*", .advice = NULL},
    {"cusparseLt", LIBRARY_TOOLKIT, "cuSPARSELt", "cusparseLt[A-Z]*", .advice = NULL},
    {"cusparse", LIBRARY_TOOLKIT, "cuSPARSE", "cusparse[A-Z]*", .advice = NULL},
    {"cudnn", LIBRARY_TOOLKIT, "cuDNN", "cudnn[A-Z]*", .advice = NULL},
    {"cutensor", LIBRARY_TOOLKIT, "cuTENSOR", "cutensor[A-Z]*", .advice = NULL},
    {"cufile", LIBRARY_TOOLKIT, "cuFile", "cuFile[A-Z]*", .advice = NULL},
    {"cupti", LIBRARY_TOOLKIT, "CUPTI", "cupti[A-Z]*", .advice = NULL},
    {"culibos", LIBRARY_TOOLKIT, "the base of the toolkit's static libraries", "culibos[A-Z]*",
     .advice = NULL},
    {"nccl", LIBRARY_TOOLKIT, "NCCL", "nccl[A-Z]*", .advice = NULL},
    {"nvrtc", LIBRARY_TOOLKIT, "NVRTC", "nvrtc[A-Z]*", .advice = NULL},
    {"nvJitLink", LIBRARY_TOOLKIT, "nvJitLink", "nvJitLink[A-Z]* __nvJitLink*", .advice = NULL},
    {"nvjpeg", LIBRARY_TOOLKIT, "nvJPEG", "nvjpeg[A-Z]*", .advice = NULL},
    {"nvToolsExt", LIBRARY_TOOLKIT, "NVTX", "nvtx[A-Z]*",
     .advice =
         "since CUDA 12.9 there is no such library: include <nvtx3/nvToolsExt.h>, which needs none"},
    {"nppial", LIBRARY_TOOLKIT, "NPP's image arithmetic", "", .advice = NULL},
    {"nppicc", LIBRARY_TOOLKIT, "NPP's colour conversions", "", .advice = NULL},
    {"nppicom", LIBRARY_TOOLKIT, "NPP's JPEG coding", "", .advice = NULL},
    {"nppidei", LIBRARY_TOOLKIT, "NPP's image copies", "", .advice = NULL},
    {"nppif", LIBRARY_TOOLKIT, "NPP's image filters", "", .advice = NULL},
    {"nppig", LIBRARY_TOOLKIT, "NPP's image geometry", "", .advice = NULL},
    {"nppim", LIBRARY_TOOLKIT, "NPP's image morphology", "", .advice = NULL},
    {"nppist", LIBRARY_TOOLKIT, "NPP's image statistics", "", .advice = NULL},
    {"nppisu", LIBRARY_TOOLKIT, "NPP's image memory", "", .advice = NULL},
    {"nppitc", LIBRARY_TOOLKIT, "NPP's image thresholds", "", .advice = NULL},
    {"nvgraph", LIBRARY_TOOLKIT, "nvGRAPH", "", .advice = NULL},
    {"npps", LIBRARY_TOOLKIT, "NPP's signal functions", "npps[A-Z]*", .advice = NULL},
    {"nppc", LIBRARY_TOOLKIT, "NPP's core", "npp[GS]et*", .advice = NULL},

    {"mpi_cxx", LIBRARY_MPI, "MPI's C++ bindings",
     "_ZN3MPI* _ZNK3MPI* _ZT[VI]N3MPI* MPI::* ompi_mpi_cxx_*",
     .advice =
         "link with mpicxx, or compile with -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX if only the C API is used"},
    {"mpi", LIBRARY_MPI, "MPI", "MPI_[A-Z]* PMPI_[A-Z]* MPIX_* " OPEN_MPI_NAMES " " MPICH_NAMES,
     .advice = "link with mpicc, mpicxx or mpifort, which add their own libraries"},
    {"mpi_mpifh", LIBRARY_MPI, "MPI's Fortran bindings", "mpi_*_ pmpi_*_ __mpi_f08*",
     .advice = "link with mpifort, which adds its own libraries"},

    {"c++", LIBRARY_RUNTIME, "LLVM's C++ runtime",
     "_ZNSt3__1* _ZNKSt3__1* _ZT?NSt3__1* std::__1::*",
     .advice = "link with clang++ -stdlib=libc++"},
    {"stdc++", LIBRARY_RUNTIME, "the C++ runtime",
     "__cxa_guard_* __cxa_*_catch __cxa_*_exception __cxa_throw* __cxa_rethrow __cxa_pure_virtual "
     "__cxa_bad_* __cxa_call_* __cxa_demangle __cxa_thread_atexit __gxx_personality_* __dynamic_cast "
     "_Zn[wa][jmy]* _Zd[la]Pv* _ZS[tdios]* _ZNS[tadios]* _ZNKS[tadios]* _ZT[VIT]S[tdios]* _ZT[VIT]NSt* "
     "_ZTVN10__cxxabiv1* _ZTI? _ZTIP? _ZTIPK? _ZN9__gnu_cxx* std::* __cxxabiv1::* __gnu_cxx::* "
     "operator?new* operator?delete*",
     .advice = "link with the C++ compiler, which adds it"},
    {"gomp", LIBRARY_RUNTIME, "GCC's OpenMP runtime",
     "GOMP_* GOACC_* acc_[gs]et_device* acc_get_num_devices acc_init omp_[gs]et_* omp_*_lock* omp_in_*",
     .flag = "-fopenmp"},
    {"omp", LIBRARY_RUNTIME, "LLVM's OpenMP runtime", "__kmpc_*",
     .advice = "link with clang -fopenmp"},
    {"gfortran", LIBRARY_RUNTIME, "the Fortran runtime", "_gfortran_*",
     .advice = "link with gfortran, which adds it"},
    {"quadmath", LIBRARY_RUNTIME, "GCC's quad-precision runtime", "quadmath_* strtoflt128",
     .advice = NULL},
    {"atomic", LIBRARY_RUNTIME, "GCC's atomics runtime", "__atomic_*", .advice = NULL},
    {"gcc_s", LIBRARY_RUNTIME, "GCC's unwinder", "_Unwind_* __gcc_personality_*",
     .advice = "in a static link, add -lgcc_eh instead"},
    {"gcov", LIBRARY_RUNTIME, "GCC's coverage runtime", "__gcov_*", .flag = "--coverage"},
    {"asan", LIBRARY_RUNTIME, "AddressSanitizer's runtime", "__asan_*",
     .flag = "-fsanitize=address"},
    {"tsan", LIBRARY_RUNTIME, "ThreadSanitizer's runtime", "__tsan_*", .flag = "-fsanitize=thread"},
    {"ubsan", LIBRARY_RUNTIME, "UBSan's runtime", "__ubsan_*", .flag = "-fsanitize=undefined"},

    {"msvcrt", LIBRARY_FOREIGN, "Microsoft Visual C++",
     "__security_c* ___security_cookie __GSHandlerCheck* __report_rangecheckfailure __chkstk _RTC_* "
     "__RTC_* __CxxFrameHandler* ___CxxFrameHandler* _CxxThrowException _Init_thread_* _fltused "
     "__std_terminate __std_exception_* __guard_*_fptr [?][?][23]@* [?][?]_[UV]@* [?][?]_7type_info@* "
     "[?]*@std@@[23QSUY]*",
     .advice = NULL},
    {"irc", LIBRARY_FOREIGN, "Intel's compilers",
     "_intel_fast_* __intel_* __svml_* __libm_sse2_* for_write_seq* for_read_seq* for_set_reentrancy "
     "for_stop_core* for_alloc_allocatable* for_dealloc_allocatable*",
     .advice = NULL},
    {"nvc", LIBRARY_FOREIGN, "NVIDIA's HPC compilers",
     "__pgi_* pgf90* pghpf_* __nvomp_* __c_mcopy[1248] __c_mset[1248] __c_mzero[1248] "
     "__acc_compiled __nv_acc* __pgi* __cudafor* cudafor_* __fd_*_[0-9]* __mth_i_* Mcuda_compiled",
     .advice =
         "link with the nvc, nvc++ or nvfortran that built it, and with its -acc, -cuda, -mp and -gpu flags"},

    {"OpenCL", LIBRARY_SYSTEM, "OpenCL",
     "clBuildProgram clCompileProgram clCreate* clEnqueue* clFinish clFlush clGet*I[Dn]* clGetExt* "
     "clLinkProgram clRelease* clRetain* clSVM* clSet* clUnload* clWaitForEvents",
     .advice = NULL},
    {"amdhip64", LIBRARY_SYSTEM, "the HIP runtime",
     "__hip[A-Z]* hipMalloc* hipFree* hipMem* hip[GS]et* hipDevice* hipStream* hipEvent* hipLaunch*",
     .advice = NULL},
    {"m", LIBRARY_SYSTEM, "the math library",
     "sin cos tan sinf cosf tanf sincos sincosf a[sc][io][ns] atan atan2 atan2f sinh cosh tanh tanhf exp "
     "expf exp2 log logf log2 log10 pow powf sqrt sqrtf cbrt hypot erf fmod floor floorf ceil ceilf round",
     .advice = NULL},
    {"pthread", LIBRARY_SYSTEM, "POSIX threads",
     "pthread_* sem_init sem_wait sem_post sem_destroy sem_t*wait", .flag = "-pthread"},
    {"dl", LIBRARY_SYSTEM, "the loader's interface",
     "dlopen dlsym dlvsym dlclose dlerror dladdr dlmopen", .advice = NULL},
    {"rt", LIBRARY_SYSTEM, "POSIX real time", "shm_open shm_unlink clock_gettime timer_create",
     .advice = NULL},
    {"util", LIBRARY_SYSTEM, "libutil", "openpty forkpty", .advice = NULL},
    {"numa", LIBRARY_SYSTEM, "libnuma", "numa_alloc* numa_available numa_node_* mbind",
     .advice = NULL},
    {"hwloc", LIBRARY_SYSTEM, "hwloc", "hwloc_*", .advice = NULL},
    {"ucp", LIBRARY_SYSTEM, "UCX", "ucp_*", .advice = NULL},
    {"uct", LIBRARY_SYSTEM, "UCX", "uct_*", .advice = NULL},
    {"ucs", LIBRARY_SYSTEM, "UCX", "", .advice = NULL},
    {"ucm", LIBRARY_SYSTEM, "UCX", "", .advice = NULL},
    {"ucc", LIBRARY_SYSTEM, "UCC", "", .advice = NULL},
    {"pmix", LIBRARY_SYSTEM, "PMIx", "PMIx_*", .advice = NULL},
    {"fabric", LIBRARY_SYSTEM, "libfabric", "", .advice = NULL},
    {"ibverbs", LIBRARY_SYSTEM, "InfiniBand verbs", "ibv_*", .advice = NULL},
    {"gdrapi", LIBRARY_SYSTEM, "GDRCopy", "gdr_open gdr_close gdr_pin_buffer gdr_map gdr_copy_*",
     .advice = NULL},
    {"blas", LIBRARY_SYSTEM, "BLAS",
     "[sdcz]gem[mv]_ [sdcz]axpy_ [sd]dot_ [sdcz]scal_ [sdcz]trsm_ cblas_*", .advice = NULL},
    {"lapack", LIBRARY_SYSTEM, "LAPACK", "[sdcz]gesv*_ [sdcz]getr[fis]_ [sdcz]potr[fs]_ [sd]syev*_",
     .advice = NULL},
    {"glut", LIBRARY_SYSTEM, "GLUT", "glut[A-Z]*", .advice = NULL},
    {"GLEW", LIBRARY_SYSTEM, "GLEW", "glew[A-Z]* __glew*", .advice = NULL},
    {"GLU", LIBRARY_SYSTEM, "GLU", "glu[A-Z]*", .advice = NULL},
    {"GL", LIBRARY_SYSTEM, "OpenGL", "gl[A-Z]*", .advice = NULL},
};

const KnownLibrary *library_of_symbol(const char *symbol)
{
    if (str_starts(symbol, "__cudaRegisterLinkedBinary")) /* the device link defines these */
        return NULL;
    const char *listed = api_library_of(symbol);
    if (listed)
        return library_named(listed);
    array_each (library, libraries)
        if (name_matches(symbol, library->patterns))
            return library;
    return NULL;
}

const KnownLibrary *cuda_library_of_symbol(const char *symbol)
{
    const KnownLibrary *library = library_of_symbol(symbol);
    return library && library->kind <= LIBRARY_DRIVER ? library : NULL;
}

const KnownLibrary *library_named(const char *name)
{
    array_each (library, libraries) {
        const char *rest = name ? str_after(name, library->name) : NULL;
        if (rest && (!*rest || str_eq(rest, "_static")))
            return library;
    }
    return NULL;
}

const char *library_name_of_file(Arena *arena, const char *file)
{
    static const char *const endings[] = {".so", ".dll.a", ".a", ".lib", ".dll"};
    const char *base = path_base(file), *name = str_after(base, "lib");
    if (!name && !str_among(path_extension(base), ".lib .dll"))
        return NULL;
    name = name ? name : base;
    const char *versioned = strstr(name, ".so.");
    if (versioned)
        return str_slice(arena, name, (size_t)(versioned - name));
    array_each (ending, endings)
        if (str_ends(name, *ending))
            return str_slice(arena, name, strlen(name) - strlen(*ending));
    return NULL;
}

bool library_is_driver(const char *file)
{
    return name_matches(path_base(file),
                        "libcuda.so* libcudadebugger.so* libnvidia-*.so* libnvcuvid.so* "
                        "libnvoptix.so* lib*_nvidia.so* libnvrm_*.so* libnvdla_*.so*") &&
           !name_matches(path_base(file), "libnvidia-container* libnvidia-nscq* libnvidia-egl-*");
}

/* Returns whether its code loads 34, CUDA_ERROR_STUB_LIBRARY, into the result register. */
static bool returns_stub_error(const Binary *library)
{
    static const unsigned char x86_64[] = {0xb8, 0x22, 0, 0, 0},
                               aarch64[] = {0x40, 0x04, 0x80, 0x52};
    Bytes code;
    Error ignored;
    return binary_section(library, ".text", &code, &ignored) && code.size &&
           (memmem(code.data, code.size, x86_64, sizeof x86_64) ||
            memmem(code.data, code.size, aarch64, sizeof aarch64));
}

bool library_is_stub(Arena *arena, const Binary *library)
{
    /* A real driver library has megabytes of code behind its hundreds of entry points. */
    enum { FEWEST_STUB_SYMBOLS = 200, MAX_STUB_SIZE = 256 << 10 };
    if (library->kind != BINARY_SHARED)
        return false;
    const char *real = path_real(arena, library->path);
    if (str_eq(path_base(path_dir(arena, real ? real : library->path)), "stubs"))
        return true;
    return library->soname && name_matches(library->soname, "libcuda.so.* libnvidia-ml.so.*") &&
           library->bytes.size <= MAX_STUB_SIZE &&
           (library->symbols.len >= FEWEST_STUB_SYMBOLS || returns_stub_error(library));
}

const char *mpi_flavour_of_symbol(const char *symbol)
{
    if (name_matches(symbol, OPEN_MPI_NAMES) && !str_starts(symbol, "ompi_mpi_cxx_"))
        return "Open MPI";
    return name_matches(symbol, MPICH_NAMES) ? "MPICH" : NULL;
}

static void find_mpi_marks(const Binary *binary, bool *has_init, const char **flavour)
{
    vec_each (symbol, &binary->symbols) {
        if (!symbol_is_extern_definition(symbol))
            continue;
        *has_init |= str_eq(symbol->name, "MPI_Init");
        /* MPIR_* would not do: every MPI defines such names for the debugger interface. */
        if (!*flavour)
            *flavour = name_matches(symbol->name, "MPII_* MPID_*")
                           ? "MPICH"
                           : mpi_flavour_of_symbol(symbol->name);
    }
    vec_each (member, &binary->members)
        find_mpi_marks(member, has_init, flavour);
}

const char *mpi_flavour_of_library(const Binary *library)
{
    /* The file name is checked too, because profiling libraries also define MPI_Init. */
    const char *name = library->soname ? library->soname : path_base(library->path);
    bool has_init = false;
    const char *flavour = NULL;
    if (name_matches(name, "libmpi.* libmpi_* libmpich*"))
        find_mpi_marks(library, &has_init, &flavour);
    if (!has_init || flavour)
        return has_init ? flavour : NULL;
    if (name_matches(name, "libmpich* libmpi.so.12"))
        return "MPICH";
    return name_matches(name, "libmpi.so.[248]0") ? "Open MPI" : "an unknown MPI";
}
