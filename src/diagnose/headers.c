/* The tables of headers and intrinsics. The first row that matches is used. */
#include "diagnose/headers.h"

#define TOOLKIT "$CUDA_HOME/include"

/* clang-format off */
#define IN_TOOLKIT(patterns, title, package) {patterns, title, package "-X-Y", package, TOOLKIT, NULL}
#define IN_SYSTEM(patterns, title, debian, conda) {patterns, title, debian, conda, NULL, NULL}

static const HeaderPackage packages[] = {
    {"mpi.h mpif.h mpi-ext.h mpio.h", "MPI", "libopenmpi-dev", "openmpi", "DIR, as mpicc -show prints it",
     "compile with mpicc or mpicxx, which add the directory (nvcc: -ccbin mpicxx; CMake: link MPI::MPI_CXX)"},
    {"thrust/* cub/* cuda/std/* cuda/[a-z]*[!h] nv/target", "Thrust, CUB and libcu++", "cuda-cccl-X-Y", "cuda-cccl", TOOLKIT "/cccl",
     "since CUDA 13 they are in include/cccl, which only nvcc adds by itself; before that they were in include"},
    {"cuda.h cuda_runtime*.h cuda_fp[0-9]*.h cuda_bf16.h cuComplex.h cudaTypedefs.h driver_types.h vector_types.h device_launch_parameters.h",
     "CUDA", "cuda-cudart-dev-X-Y", "cuda-cudart-dev", TOOLKIT,
     "only nvcc adds their directory by itself; under conda it is $CONDA_PREFIX/targets/x86_64-linux/include (CMake: link CUDA::cudart)"},
    IN_TOOLKIT("crt/*.h crt/*.hpp", "nvcc's own runtime", "cuda-crt"),
    IN_TOOLKIT("cuda_profiler_api.h cudaProfiler.h", "CUDA's profiler interface", "cuda-profiler-api"),
    IN_TOOLKIT("nvml.h", "NVML", "cuda-nvml-dev"),
    IN_TOOLKIT("nvrtc.h", "NVRTC", "cuda-nvrtc-dev"),
    IN_TOOLKIT("nvJitLink.h", "nvJitLink", "libnvjitlink-dev"),
    IN_TOOLKIT("cublas*.h", "cuBLAS", "libcublas-dev"),
    IN_TOOLKIT("cufft*.h", "cuFFT", "libcufft-dev"),
    IN_TOOLKIT("curand*.h", "cuRAND", "libcurand-dev"),
    IN_TOOLKIT("cusolver*.h", "cuSOLVER", "libcusolver-dev"),
    IN_TOOLKIT("cusparse.h cusparse_v2.h", "cuSPARSE", "libcusparse-dev"),
    IN_TOOLKIT("cufile.h", "cuFile", "libcufile-dev"),
    IN_TOOLKIT("npp*.h", "NPP", "libnpp-dev"),
    IN_TOOLKIT("nvjpeg.h", "nvJPEG", "libnvjpeg-dev"),
    {"nvtx3/*", "NVTX", "cuda-nvtx-X-Y", "cuda-nvtx-dev", TOOLKIT, NULL},
    {"cupti*.h", "CUPTI", "cuda-cupti-dev-X-Y", "cuda-cupti-dev", "$CUDA_HOME/extras/CUPTI/include", NULL},
    {"helper_cuda*.h helper_functions.h helper_math.h helper_string.h helper_timer.h", "the CUDA samples", NULL, NULL,
     "cuda-samples/Common", "no toolkit has had them since CUDA 11.6: take them from NVIDIA's cuda-samples repository"},
    {"nccl.h nccl_net.h", "NCCL", "libnccl-dev", "nccl", "$NCCL_HOME/include", "a wheel has it in site-packages/nvidia/nccl/include"},
    {"cudnn*.h", "cuDNN", "libcudnn9-dev-cuda-X", "cudnn", "$CUDNN_HOME/include", "a wheel has it in site-packages/nvidia/cudnn/include"},
    {"cutensor*.h", "cuTENSOR", "libcutensor-dev", "cutensor", "$CUTENSOR_ROOT/include", NULL},
    {"nvshmem*.h", "NVSHMEM", "libnvshmem3-dev-cuda-X", "libnvshmem-dev", "$NVSHMEM_HOME/include", NULL},
    IN_SYSTEM("NvInfer*.h NvOnnxParser.h", "TensorRT", "libnvinfer-dev", NULL),
    IN_SYSTEM("CL/cl.h CL/opencl.h CL/cl_*.h", "OpenCL", "ocl-icd-opencl-dev", "opencl-headers"),
    IN_SYSTEM("CL/cl.hpp CL/cl2.hpp CL/opencl.hpp", "OpenCL's C++ bindings", "opencl-clhpp-headers", "clhpp"),
    {"hip/*", "HIP", "libamdhip64-dev", "hip-devel", "/opt/rocm/include", NULL},
    {"gdrapi.h", "GDRCopy", "libgdrapi", NULL, "$GDRCOPY_HOME/include", NULL},
    IN_SYSTEM("uc[mpst]/*", "UCX", "libucx-dev", "ucx"),
    IN_SYSTEM("ucc/api/*", "UCC", "libucc-dev", "ucc"),
    {"pmix.h pmix_*.h", "PMIx", "libpmix-dev", "libpmix", "DIR, as pkg-config --cflags pmix prints it", NULL},
    {"pmi.h pmi2.h slurm/pmi*.h", "Slurm's PMI", "libpmi2-0-dev", NULL, "/usr/include/slurm", NULL},
    IN_SYSTEM("hwloc.h hwloc/*", "hwloc", "libhwloc-dev", "libhwloc"),
    IN_SYSTEM("rdma/fabric.h rdma/fi_*.h", "libfabric", "libfabric-dev", "libfabric-devel"),
    IN_SYSTEM("rdma/rdma_cma.h rdma/rdma_verbs.h", "librdmacm", "librdmacm-dev", "rdma-core"),
    IN_SYSTEM("infiniband/umad.h", "libibumad", "libibumad-dev", "rdma-core"),
    IN_SYSTEM("infiniband/verbs.h infiniband/mlx5dv.h infiniband/efadv.h", "InfiniBand verbs", "libibverbs-dev", "rdma-core"),
    IN_SYSTEM("numa.h numaif.h", "libnuma", "libnuma-dev", "libnuma"),
    IN_SYSTEM("event.h event2/*", "libevent", "libevent-dev", "libevent"),
    IN_SYSTEM("pci/pci.h", "libpci", "libpci-dev", NULL),
    {"netlink/*", "libnl", "libnl-route-3-dev", "libnl", "/usr/include/libnl3", NULL},
    {"hdf5.h", "HDF5", "libhdf5-dev", "hdf5", "DIR, as pkg-config --cflags hdf5 prints it", NULL},
    IN_SYSTEM("fftw3.h", "FFTW", "libfftw3-dev", "fftw"),
    IN_SYSTEM("zlib.h", "zlib", "zlib1g-dev", "zlib"),
    {"Python.h pyconfig.h", "Python", "python3-dev", "python", "DIR, as python3-config --includes prints it", NULL},
};

/* In a row with a C header, the names match both with and without "std::". */
static const struct {
    const char *cxx_header, *c_header, *names;
} standard_headers[] = {
    {"cstdint", "stdint.h", "int[0-9]*_t uint[0-9]*_t int_least*_t uint_least*_t int_fast*_t uint_fast*_t intptr_t uintptr_t "
                            "intmax_t uintmax_t INT[0-9]*_M[AI][XN] UINT[0-9]*_MAX SIZE_MAX"},
    {"cstddef", "stddef.h", "size_t ptrdiff_t offsetof max_align_t"},
    {"cfloat", "float.h", "FLT_M[AI][XN] DBL_M[AI][XN] FLT_EPSILON DBL_EPSILON"},
    {"climits", "limits.h", "CHAR_BIT INT_M[AI][XN] UINT_MAX LONG_M[AI][XN] ULONG_MAX LLONG_M[AI][XN] ULLONG_MAX SHRT_M[AI][XN]"},
    {"cstring", "string.h", "memcpy memmove memset memcmp strlen strcmp strncmp strcpy strncpy strcat strchr strrchr strstr strerror strdup strtok"},
    {"cstdlib", "stdlib.h", "malloc calloc realloc free exit abort atoi atol atof getenv strtol strtoul strtod qsort rand srand EXIT_SUCCESS EXIT_FAILURE"},
    {"cstdio", "stdio.h", "printf fprintf sprintf snprintf sscanf puts fopen fclose fflush perror FILE stderr stdout"},
    {"cassert", "assert.h", "assert"},
    {"cerrno", "errno.h", "errno EAGAIN EBUSY EEXIST EINTR EINVAL ENODEV ENOENT ENOMEM ENOSYS ENOTSUP EPERM ERANGE ETIMEDOUT"},
    {"cctype", "ctype.h", "isalpha isdigit isspace isalnum tolower toupper"},
    {"cmath", "math.h", "sqrt pow fabs floor ceil log2 isnan isinf isfinite"},
    {"unistd.h", "unistd.h", "usleep getpid gethostname sysconf getopt"},
    {"sys/time.h", "sys/time.h", "gettimeofday"},
    {"algorithm", NULL, "std.sort std.stable_sort std.find std.find_if std.count_if std.all_of std.any_of std.none_of std.remove_if "
                        "std.transform std.for_each std.copy std.copy_n std.copy_if std.fill std.fill_n std.reverse std.unique "
                        "std.min std.max std.min_element std.max_element std.lower_bound std.upper_bound std.replace std.equal"},
    {"array", NULL, "std.array"},
    {"atomic", NULL, "std.atomic"},
    {"chrono", NULL, "std.chrono"},
    {"exception", NULL, "std.terminate std.exception_ptr"},
    {"functional", NULL, "std.function std.bind"},
    {"iomanip", NULL, "std.setw std.setprecision std.setfill"},
    {"iostream", NULL, "std.cout std.cerr std.cin"},
    {"iterator", NULL, "std.back_inserter std.ostream_iterator"},
    {"limits", NULL, "std.numeric_limits"},
    {"map", NULL, "std.map"},
    {"memory", NULL, "std.unique_ptr std.shared_ptr std.make_shared"},
    {"mutex", NULL, "std.mutex std.lock_guard std.unique_lock std.call_once"},
    {"numeric", NULL, "std.accumulate std.iota"},
    {"set", NULL, "std.set"},
    {"sstream", NULL, "std.stringstream std.ostringstream std.istringstream"},
    {"stdexcept", NULL, "std.runtime_error std.logic_error std.invalid_argument std.out_of_range std.length_error"},
    {"string", NULL, "std.string std.to_string"},
    {"thread", NULL, "std.thread std.this_thread"},
    {"tuple", NULL, "std.tuple std.tie std.make_tuple"},
    {"unordered_map", NULL, "std.unordered_map"},
    {"utility", NULL, "std.pair std.swap std.exchange"},
    {"vector", NULL, "std.vector"},
    {"thrust/copy.h", NULL, "thrust.copy thrust.copy_if"},
    {"thrust/count.h", NULL, "thrust.count thrust.count_if"},
    {"thrust/device_ptr.h", NULL, "thrust.device_ptr thrust.device_pointer_cast"},
    {"thrust/device_vector.h", NULL, "thrust.device_vector"},
    {"thrust/distance.h", NULL, "thrust.distance"},
    {"thrust/execution_policy.h", NULL, "thrust.device thrust.host thrust.seq"},
    {"thrust/extrema.h", NULL, "thrust.min_element thrust.max_element thrust.minmax_element"},
    {"thrust/host_vector.h", NULL, "thrust.host_vector"},
    {"thrust/iterator/zip_iterator.h", NULL, "thrust.zip_iterator thrust.make_zip_iterator"},
    {"thrust/pair.h", NULL, "thrust.pair thrust.make_pair"},
    {"thrust/reduce.h", NULL, "thrust.reduce thrust.reduce_by_key"},
    {"thrust/remove.h", NULL, "thrust.remove thrust.remove_if"},
    {"thrust/scan.h", NULL, "thrust.inclusive_scan thrust.exclusive_scan"},
    {"thrust/sequence.h", NULL, "thrust.sequence"},
    {"thrust/sort.h", NULL, "thrust.sort thrust.sort_by_key thrust.stable_sort thrust.stable_sort_by_key"},
    {"thrust/tuple.h", NULL, "thrust.tuple thrust.make_tuple thrust.get thrust.tie"},
    {"thrust/unique.h", NULL, "thrust.unique thrust.unique_by_key"},
};

static const struct {
    unsigned architecture;
    const char *names;
} intrinsics[] = {
    {35, "__ldg __funnelshift_*"},
    {53, "__h[asmd][dui][dblv] __h[asm][du][dbl]2 __hfma* __h[gln][te] __heq __hneg* hexp h2exp hsqrt hrsqrt"},
    {60, "atomic*_system atomic*_block"},
    {61, "__dp4a __dp2a_*"},
    {70, "__nanosleep __match_any_sync __match_all_sync nvcuda"},
    {80, "__reduce_*_sync __hmax2 __hmin2 __bfloat1622float2 __float22bfloat162_rn __bfloat162bfloat162"},
    {90, "__cluster* cooperative_groups.this_cluster cooperative_groups.cluster_group cudaGridDependencySynchronize"},
};
/* clang-format on */

const HeaderPackage *package_of_header(const char *header)
{
    const char *folder = *header == '/' ? strstr(header, "/include/") : NULL;
    header = folder ? folder + strlen("/include/") : header;
    array_each (package, packages)
        if (name_matches(header, package->patterns))
            return package;
    return NULL;
}

const char *standard_header_of(const char *name, bool is_for_c)
{
    const char *in_std = str_after(name, "std.");
    array_each (row, standard_headers)
        if (name_matches(row->c_header && in_std ? in_std : name, row->names))
            return is_for_c && row->c_header && !in_std ? row->c_header : row->cxx_header;
    return NULL;
}

unsigned architecture_of_intrinsic(const char *name)
{
    array_each (row, intrinsics)
        if (name_matches(name, row->names))
            return row->architecture;
    return 0;
}
