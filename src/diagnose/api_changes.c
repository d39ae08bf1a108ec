/*
 * The rows of API changes. To add one, use a macro below. tests/patch/sources.sh patches and
 * compiles the example of each row that has a rewrite.
 */
#include "diagnose/api_changes.h"

#define SAMPLE_SDK "the sample SDK of CUDA 4 and earlier"
#define NVTX3 "include <nvtx3/nvToolsExt.h>, which needs no library, and drop -lnvToolsExt"
#define SDK_TIMERS                                                                                 \
    "time with cudaEventCreate and cudaEventElapsedTime, or with sdkCreateTimer of the CUDA samples' helper_timer.h"
#define SDK_HEADERS                                                                                \
    "use helper_cuda.h and helper_functions.h of the CUDA samples, which need no library"

#define RUNTIME_13 "CUDART_VERSION >= 13000"
#define DRIVER_13 "CUDA_VERSION >= 13000"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are literals and initializers */
#define SINCE(product, library, before, first) {product, library, before, first, "", ""}
#define UNTIL(product, library, last, after)   {product, library, "", "", last, after}
#define UNTIL_CUDA_13 UNTIL("CUDA", "", "12.9", "13.0")
#define UNTIL_MPI_3   UNTIL("MPI", "mpi", "2.2", "3.0")

/* Rows that only say when names were added or removed. */
#define ADDED(names, ...)   {.patterns = names, .history = SINCE(__VA_ARGS__)}
#define REMOVED(names, ...) {.patterns = names, .history = UNTIL(__VA_ARGS__)}

/* Rows that only give advice. The history of the names comes from another row or table. */
#define USE(patterns, successor)            {CHANGE_REMOVED, patterns, successor, .advice = NULL}
#define PORT(patterns, successor, advice)   {CHANGE_REMOVED, patterns, successor, advice, .release = NULL}
#define DEPRECATED(patterns, successor)     {CHANGE_DEPRECATED, patterns, successor, .advice = NULL}
#define HELPER(patterns, successor, advice) {CHANGE_SDK_HELPER, patterns, successor, advice, .release = SAMPLE_SDK}
#define DROPPED(patterns, since, advice)    {CHANGE_REMOVED, patterns, NULL, advice, .release = since}

/* Rows that a patch can apply. The last argument is the example. */
#define RENAMED(name, successor, example) {CHANGE_REMOVED, name, successor, .rewrite = {example, .replacement = successor}}
#define RENAMED_IN(when, name, successor, example) \
    {CHANGE_REMOVED, name, successor, .history = when, .rewrite = {example, .replacement = successor}}
/* The patch replaces the name with a helper that it defines. */
#define EMULATED_IN(when, name, successor, definition, example) \
    {CHANGE_REMOVED, name, successor, .history = when, .rewrite = {example, "@", .helper = &(definition)}}
#define NEW_ARGUMENTS(function, when, list, definition, advice, example) \
    {CHANGE_REMOVED, function "()", NULL, advice, \
     .rewrite = {example, .arguments = list, .condition = when, .helper = definition}}
/* CUDA 13 gave the plain name to the newer form of the function. */
#define SUFFIX_DROPPED(function, suffix, example) \
    {CHANGE_REMOVED, function suffix, function, .rewrite = {example, function, .condition = RUNTIME_13}}
#define ATTRIBUTE(field, name) \
    {CHANGE_REMOVED, "cudaDeviceProp." field, "cudaDevAttr" name, \
     "in place of " field ", call cudaDeviceGetAttribute(&value, cudaDevAttr" name ", device)", \
     .rewrite = {"struct cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); n = p." field ";", .attribute = "cudaDevAttr" name}}
/* In both the runtime and the driver API, a parameter for edge data was added before the count. */
#define WITH_EDGE_DATA(function, list, example) \
    NEW_ARGUMENTS("cuda" function, RUNTIME_13, list, NULL, EDGE_DATA, "cuda" function example), \
    NEW_ARGUMENTS("cu" function, DRIVER_13, list, NULL, EDGE_DATA, "cu" function example)
#define NVTX_HEADER(name) \
    {CHANGE_REMOVED, "<" name ">", "nvtx3/" name, "include <nvtx3/" name ">, which needs no library, and drop -lnvToolsExt (CMake: use CUDA::nvtx3)", \
     .history = UNTIL("CUDA", "nvToolsExt", "12.8", "12.9"), .rewrite = {"#include <" name ">", .replacement = "nvtx3/" name}}
#define ITERATOR_HEADER(name, successor) \
    RENAMED_IN(UNTIL_CUDA_13, "<cub/iterator/" name ".cuh>", "thrust/iterator/" successor ".h", "#include <cub/iterator/" name ".cuh>")
#define FUNCTOR(name, alias, successor) \
    EMULATED_IN(UNTIL_CUDA_13, "cub." name, successor, ((const SourceHelper){alias, \
        "#if CUB_VERSION >= 300000\n#include <cuda/functional>\nusing @ = ::" successor ";\n#else\nusing @ = cub::" name ";\n#endif", \
        "CUB_VERSION"}), "n = cub::" name "()(n, 2);")
#define ITERATOR(name, successor, parameters, arguments, example) \
    EMULATED_IN(UNTIL_CUDA_13, "cub." name, "thrust::" successor, ((const SourceHelper){"cub_" successor, \
        "#include <thrust/iterator/" successor ".h>\ntemplate <" parameters ", typename Offset = ptrdiff_t>\n" \
        "using @ = thrust::" successor "<" arguments ">;", "CUB_VERSION"}), example)
#define MPI_BOUND(name, alias, result, example) \
    EMULATED_IN(UNTIL_MPI_3, name, "MPI_Type_get_extent", ((const SourceHelper){alias, \
        "/* " name " was removed in MPI 3.0. */\nstatic inline int @(MPI_Datatype type, MPI_Aint *result)\n{\n" \
        "\tMPI_Aint lower_bound = 0, extent = 0;\n\tint status = MPI_Type_get_extent(type, &lower_bound, &extent);\n" \
        "\t*result = " result ";\n\treturn status;\n}", "MPI_VERSION"}), example)
/* NOLINTEND(bugprone-macro-parentheses) */

#define EDGE_DATA "pass NULL for the new parameter with the edges' data, which comes before their number"
#define ADVISE_LOCATION "pass a location in place of the device number: a cudaMemLocation (driver API: CUmemLocation) with its type and id"
#define PREFETCH_LOCATION "pass a cudaMemLocation (driver API: CUmemLocation) in place of the device number, and flags of 0 before the stream"
#define INSTANTIATE_FLAGS "pass flags, such as 0, in place of the error node, the log buffer and its size"

static const SourceHelper runtime_location = {"memory_location_of",
    "#if " RUNTIME_13 "\nstatic inline struct cudaMemLocation @(int device)\n{\n\tstruct cudaMemLocation location;\n"
    "\tlocation.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;\n"
    "\tlocation.id = device == cudaCpuDeviceId ? 0 : device;\n\treturn location;\n}\n#endif", "CUDART_VERSION"};
static const SourceHelper driver_location = {"driver_location_of",
    "#if " DRIVER_13 "\nstatic inline CUmemLocation @(CUdevice device)\n{\n\tCUmemLocation location;\n"
    "\tlocation.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE;\n"
    "\tlocation.id = device == CU_DEVICE_CPU ? 0 : device;\n\treturn location;\n}\n#endif", "CUDA_VERSION"};
static const SourceHelper lane_id = {"cub_lane_id",
    "static __device__ inline unsigned @()\n{\n\tunsigned id;\n\tasm(\"mov.u32 %0, %%laneid;\" : \"=r\"(id));\n\treturn id;\n}", "__CUDACC__"};
static const SourceHelper warp_id = {"cub_warp_id",
    "static __device__ inline unsigned @()\n{\n\tunsigned id;\n\tasm volatile(\"mov.u32 %0, %%warpid;\" : \"=r\"(id));\n\treturn id;\n}", "__CUDACC__"};
static const SourceHelper identity = {"thrust_identity",
    "#if THRUST_VERSION >= 300000\n#include <cuda/std/functional>\ntemplate <typename T = void>\nusing @ = ::cuda::std::identity;\n"
    "#else\ntemplate <typename T = void>\nusing @ = thrust::identity<T>;\n#endif", "THRUST_VERSION"};
static const SourceHelper unary_function = {"thrust_unary_function",
    "template <typename Argument, typename Result>\nstruct @ {\n\ttypedef Argument argument_type;\n\ttypedef Result result_type;\n};", "THRUST_VERSION"};
static const SourceHelper binary_function = {"thrust_binary_function",
    "template <typename First, typename Second, typename Result>\nstruct @ {\n\ttypedef First first_argument_type;\n"
    "\ttypedef Second second_argument_type;\n\ttypedef Result result_type;\n};", "THRUST_VERSION"};

/* An example may use the variables `int n` and `size_t size`. */
static const ApiChange names[] = {
    /* The CUDA runtime and driver */
    {CHANGE_OLD_LAUNCH, "cudaConfigureCall cudaSetupArgument cudaLaunch cudaLaunch_ptsz", "cudaLaunchKernel", .advice = NULL},
    PORT("cudaBindTexture* cudaGetTextureReference cudaGetTextureAlignmentOffset __cudaRegisterTexture textureReference*",
         "cudaCreateTextureObject", "port the texture references to texture objects (cudaCreateTextureObject)"),
    USE("cudaUnbindTexture", "cudaDestroyTextureObject"),
    PORT("cudaBindSurfaceToArray cudaGetSurfaceReference __cudaRegisterSurface surfaceReference*",
         "cudaCreateSurfaceObject", "port the surface references to surface objects (cudaCreateSurfaceObject)"),
    PORT("cudaProfilerInitialize", NULL, "drop the call of cudaProfilerInitialize: cudaProfilerStart needs none"),
    RENAMED("cudaThreadExit", "cudaDeviceReset", "cudaThreadExit();"),
    RENAMED("cudaThreadSynchronize", "cudaDeviceSynchronize", "cudaThreadSynchronize();"),
    RENAMED("cudaThreadGetLimit", "cudaDeviceGetLimit", "cudaThreadGetLimit(&size, cudaLimitStackSize);"),
    RENAMED("cudaThreadSetLimit", "cudaDeviceSetLimit", "cudaThreadSetLimit(cudaLimitStackSize, size);"),
    RENAMED("cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig", "enum cudaFuncCache c; cudaThreadGetCacheConfig(&c);"),
    RENAMED("cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig", "cudaThreadSetCacheConfig(cudaFuncCachePreferL1);"),
    RENAMED("cudaDevAttrMaxTimelineSemaphoreInteropSupported", "cudaDevAttrTimelineSemaphoreInteropSupported",
            "n = cudaDevAttrMaxTimelineSemaphoreInteropSupported;"),
    {CHANGE_REMOVED, "cudaDeviceProp.cooperativeMultiDeviceLaunch", NULL, "take it to be 0: launches on several devices at once were removed",
     .rewrite = {"struct cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); n = p.cooperativeMultiDeviceLaunch;", "0", .condition = RUNTIME_13}},
    PORT("cudaLaunchCooperativeKernelMultiDevice cudaLaunchParams* cudaCooperativeLaunchMultiDevice* cudaDevAttrCooperativeMultiDeviceLaunch",
         "cudaLaunchCooperativeKernel", "call cudaLaunchCooperativeKernel once for each device"),
    PORT("cudaSetDoubleForDevice cudaSetDoubleForHost", NULL, "drop the calls of cudaSetDoubleFor*: every supported GPU has doubles"),
    ATTRIBUTE("clockRate", "ClockRate"),
    ATTRIBUTE("memoryClockRate", "MemoryClockRate"),
    ATTRIBUTE("computeMode", "ComputeMode"),
    ATTRIBUTE("kernelExecTimeoutEnabled", "KernelExecTimeout"),
    ATTRIBUTE("singleToDoublePrecisionPerfRatio", "SingleToDoublePrecisionPerfRatio"),
    ATTRIBUTE("deviceOverlap", "GpuOverlap"),
    ATTRIBUTE("maxTexture1DLinear", "MaxTexture1DLinearWidth"),
    {CHANGE_REMOVED, "cudaPointerAttributes.memoryType cudaPointerAttributes.isManaged", "type",
     "read the field `type`, which is cudaMemoryTypeManaged for managed memory", .history = UNTIL("CUDA", "cudart", "10.2", "11.0")},
    {CHANGE_REMOVED, "PFN_cu*[!0-9]", NULL,
     "use the type that has a release in its name, PFN_NAME_vNNNNN of cudaTypedefs.h, and ask cuGetProcAddress for that release",
     .history = UNTIL("CUDA", "cuda", "12.9", "13.0"), .rewrite = {"PFN_cuMemGetHandleForAddressRange f = 0; n = !f;", .is_driver_typedef = true}},
    NEW_ARGUMENTS("cuCtxCreate", DRIVER_13, "3:$1, NULL, $2, $3", NULL,
                  "call cuCtxCreate(&context, NULL, flags, device) under #if CUDA_VERSION >= 13000, or use cuDevicePrimaryCtxRetain",
                  "CUcontext c; cuCtxCreate(&c, 0, n);"),
    NEW_ARGUMENTS("cudaMemAdvise", RUNTIME_13, "4:$1, $2, $3, @($4)", &runtime_location, ADVISE_LOCATION,
                  "cudaMemAdvise(&n, size, cudaMemAdviseSetAccessedBy, cudaCpuDeviceId);"),
    NEW_ARGUMENTS("cuMemAdvise", DRIVER_13, "4:$1, $2, $3, @($4)", &driver_location, ADVISE_LOCATION,
                  "cuMemAdvise(0, size, CU_MEM_ADVISE_SET_ACCESSED_BY, n);"),
    NEW_ARGUMENTS("cudaMemPrefetchAsync", RUNTIME_13, "4:$1, $2, @($3), 0, $4|3:$1, $2, @($3), 0", &runtime_location,
                  PREFETCH_LOCATION, "cudaMemPrefetchAsync(&n, size, n, 0);"),
    NEW_ARGUMENTS("cuMemPrefetchAsync", DRIVER_13, "4:$1, $2, @($3), 0, $4", &driver_location, PREFETCH_LOCATION,
                  "cuMemPrefetchAsync(0, size, n, 0);"),
    WITH_EDGE_DATA("GraphAddDependencies", "4:$1, $2, $3, NULL, $4", "(0, 0, 0, size);"),
    WITH_EDGE_DATA("GraphRemoveDependencies", "4:$1, $2, $3, NULL, $4", "(0, 0, 0, size);"),
    WITH_EDGE_DATA("GraphGetEdges", "4:$1, $2, $3, NULL, $4", "(0, 0, 0, &size);"),
    WITH_EDGE_DATA("GraphNodeGetDependencies", "3:$1, $2, NULL, $3", "(0, 0, &size);"),
    WITH_EDGE_DATA("GraphNodeGetDependentNodes", "3:$1, $2, NULL, $3", "(0, 0, &size);"),
    WITH_EDGE_DATA("GraphAddNode", "5:$1, $2, $3, NULL, $4, $5", "(0, 0, 0, size, 0);"),
    WITH_EDGE_DATA("StreamGetCaptureInfo", "6:$1, $2, $3, $4, $5, NULL, $6", "(0, 0, 0, 0, 0, &size);"),
    WITH_EDGE_DATA("StreamUpdateCaptureDependencies", "4:$1, $2, NULL, $3, $4|3:$1, $2, NULL, $3", "(0, 0, size, 0);"),
    NEW_ARGUMENTS("cudaMemcpyBatchAsync", RUNTIME_13, "9:$1, $2, $3, $4, $5, $6, $7, $9", NULL,
                  "leave out the argument for the index that has failed", "cudaMemcpyBatchAsync(0, 0, 0, 0, 0, 0, 0, &size, 0);"),
    NEW_ARGUMENTS("cuMemcpyBatchAsync", DRIVER_13, "9:$1, $2, $3, $4, $5, $6, $7, $9", NULL,
                  "leave out the argument for the index that has failed", "cuMemcpyBatchAsync(0, 0, 0, 0, 0, 0, 0, &size, 0);"),
    SUFFIX_DROPPED("cudaMemAdvise", "_v2", "struct cudaMemLocation l = {cudaMemLocationTypeDevice, 0}; cudaMemAdvise_v2(&n, size, cudaMemAdviseSetAccessedBy, l);"),
    SUFFIX_DROPPED("cudaMemPrefetchAsync", "_v2", "struct cudaMemLocation l = {cudaMemLocationTypeDevice, 0}; cudaMemPrefetchAsync_v2(&n, size, l, 0, 0);"),
    SUFFIX_DROPPED("cudaGraphAddDependencies", "_v2", "cudaGraphAddDependencies_v2(0, 0, 0, 0, size);"),
    SUFFIX_DROPPED("cudaGraphRemoveDependencies", "_v2", "cudaGraphRemoveDependencies_v2(0, 0, 0, 0, size);"),
    SUFFIX_DROPPED("cudaGraphGetEdges", "_v2", "cudaGraphGetEdges_v2(0, 0, 0, 0, &size);"),
    SUFFIX_DROPPED("cudaGraphNodeGetDependencies", "_v2", "cudaGraphNodeGetDependencies_v2(0, 0, 0, &size);"),
    SUFFIX_DROPPED("cudaGraphNodeGetDependentNodes", "_v2", "cudaGraphNodeGetDependentNodes_v2(0, 0, 0, &size);"),
    SUFFIX_DROPPED("cudaGraphAddNode", "_v2", "cudaGraphAddNode_v2(0, 0, 0, 0, size, 0);"),
    SUFFIX_DROPPED("cudaStreamGetCaptureInfo", "_v3", "cudaStreamGetCaptureInfo_v3(0, 0, 0, 0, 0, 0, &size);"),
    SUFFIX_DROPPED("cudaStreamUpdateCaptureDependencies", "_v2", "cudaStreamUpdateCaptureDependencies_v2(0, 0, 0, size, 0);"),
    NEW_ARGUMENTS("cudaGraphInstantiate", "CUDART_VERSION >= 12000", "5:$1, $2, 0", NULL, INSTANTIATE_FLAGS,
                  "cudaGraphExec_t e; cudaGraphInstantiate(&e, 0, 0, 0, 0);"),
    NEW_ARGUMENTS("cuGraphInstantiate", "CUDA_VERSION >= 12000", "5:$1, $2, 0", NULL, INSTANTIATE_FLAGS,
                  "CUgraphExec e; cuGraphInstantiate(&e, 0, 0, 0, 0);"),
    NEW_ARGUMENTS("cuGetProcAddress", "CUDA_VERSION >= 12000", "4:$1, $2, $3, $4, NULL", NULL,
                  "pass NULL, or a CUdriverProcAddressQueryResult *, as a fifth argument", "void *f; cuGetProcAddress(\"cuInit\", &f, 2000, 0);"),
    PORT("cudaGraphExecUpdate() cuGraphExecUpdate()", NULL,
         "pass one cudaGraphExecUpdateResultInfo in place of the error node and the result"),
    ADDED("__cudaPushCallConfiguration __cudaPopCallConfiguration", "CUDA", "cudart", "9.1", "9.2"),
    ADDED("__cudaRegisterFatBinaryEnd", "CUDA", "cudart", "9.0", "9.2"),
    ADDED("cudaPointerAttributes.type cudaMemoryTypeManaged cudaMemoryTypeUnregistered cudaDeviceProp.uuid", "CUDA", "cudart", "9.2", "10.0"),
    ADDED("cudaDeviceProp.maxBlocksPerMultiProcessor cudaDeviceProp.persistingL2CacheMaxSize "
          "cudaDeviceProp.accessPolicyMaxWindowSize cudaDeviceProp.reservedSharedMemPerBlock", "CUDA", "cudart", "10.2", "11.0"),
    ADDED("__cvta_* __nv_bfloat16*", "CUDA", "", "10.2", "11.0"),
    ADDED("__nv_fp8_e[45]m[23]", "CUDA", "", "11.7", "11.8"),
    ADDED("__nv_fp4_* __nv_fp6_* __nv_fp8_e8m0", "CUDA", "", "12.7", "12.8"),
    ADDED("cudaMemPool_t cudaMemPoolProps cudaDevAttrMemoryPoolsSupported", "CUDA", "cudart", "11.1", "11.2"),

    /* NVTX */
    {CHANGE_REMOVED, "nvtx[A-Z]*", NULL, NVTX3, .history = UNTIL("CUDA", "nvToolsExt", "12.8", "12.9")},
    NVTX_HEADER("nvToolsExt.h"),
    NVTX_HEADER("nvToolsExtCuda.h"),
    NVTX_HEADER("nvToolsExtCudaRt.h"),
    NVTX_HEADER("nvToolsExtSync.h"),

    /* CUB and Thrust */
    FUNCTOR("Sum", "cub_sum", "cuda::std::plus<>"),
    FUNCTOR("Difference", "cub_difference", "cuda::std::minus<>"),
    FUNCTOR("Division", "cub_division", "cuda::std::divides<>"),
    FUNCTOR("Max", "cub_max", "cuda::maximum<>"),
    FUNCTOR("Min", "cub_min", "cuda::minimum<>"),
    FUNCTOR("Equality", "cub_equality", "cuda::std::equal_to<>"),
    FUNCTOR("Inequality", "cub_inequality", "cuda::std::not_equal_to<>"),
    ITERATOR("TransformInputIterator", "transform_iterator", "typename T, typename Function, typename Iterator", "Function, Iterator, T, T",
             "struct Twice { __host__ __device__ int operator()(int x) const { return 2 * x; } };\n"
             "n = *cub::TransformInputIterator<int, Twice, int *>(&n, Twice());"),
    ITERATOR("CountingInputIterator", "counting_iterator", "typename T", "T", "n = cub::CountingInputIterator<int>(1)[2];"),
    ITERATOR("ConstantInputIterator", "constant_iterator", "typename T", "T", "n = cub::ConstantInputIterator<int>(1)[2];"),
    EMULATED_IN(UNTIL_CUDA_13, "cub.DiscardOutputIterator", "thrust::discard_iterator", ((const SourceHelper){"cub_discard_iterator",
                "#include <thrust/iterator/discard_iterator.h>\ntemplate <typename Offset = ptrdiff_t>\nusing @ = thrust::discard_iterator<>;",
                "CUB_VERSION"}), "*cub::DiscardOutputIterator<>() = n;"),
    ITERATOR_HEADER("transform_input_iterator", "transform_iterator"),
    ITERATOR_HEADER("counting_input_iterator", "counting_iterator"),
    ITERATOR_HEADER("constant_input_iterator", "constant_iterator"),
    ITERATOR_HEADER("discard_output_iterator", "discard_iterator"),
    EMULATED_IN(UNTIL_CUDA_13, "cub.LaneId", "cuda::ptx::get_sreg_laneid", lane_id, "n = cub::LaneId();"),
    EMULATED_IN(UNTIL_CUDA_13, "cub.WarpId", "cuda::ptx::get_sreg_warpid", warp_id, "n = cub::WarpId();"),
    RENAMED_IN(UNTIL_CUDA_13, "cub.CTA_SYNC", "__syncthreads", "cub::CTA_SYNC();"),
    EMULATED_IN(UNTIL_CUDA_13, "thrust.identity", "cuda::std::identity", identity, "n = thrust::identity<int>()(n);"),
    {CHANGE_REMOVED, "thrust.unary_function", NULL, "drop the base class: a function object needs none", .history = UNTIL_CUDA_13,
     .rewrite = {"struct F : thrust::unary_function<int, int> {}; n = F::result_type(1);", "@", .helper = &unary_function}},
    {CHANGE_REMOVED, "thrust.binary_function", NULL, "drop the base class: a function object needs none", .history = UNTIL_CUDA_13,
     .rewrite = {"struct G : thrust::binary_function<int, int, int> {}; n = G::result_type(1);", "@", .helper = &binary_function}},
    {CHANGE_REMOVED, "cub.FpLimits", "cuda::std::numeric_limits", .history = UNTIL_CUDA_13},
    {CHANGE_REMOVED, "thrust.optional", "cuda::std::optional", .history = UNTIL_CUDA_13},
    {CHANGE_REMOVED, "<thrust/optional.h>", "cuda/std/optional", .history = UNTIL_CUDA_13},
    {CHANGE_REMOVED, "thrust.not[12]", "cuda::std::not_fn", .history = UNTIL_CUDA_13},

    /* The math libraries */
    USE("cusparse[SDCZ]csrmv cusparse[SDCZ]csrmv_mp cusparse[SDCZ]hybmv cusparseCsrmvEx*", "cusparseSpMV"),
    USE("cusparse[SDCZ]csrmm cusparse[SDCZ]csrmm2 cusparse[SDCZ]gemmi", "cusparseSpMM"),
    USE("cusparse[SDCZ]csr2csc cusparseCsr2cscEx", "cusparseCsr2cscEx2"),
    PORT("cusparse*[Cc]srsv* csrsv2Info_t cusparse?hybsv_* cusparse*SolveAnalysisInfo*", "cusparseSpSV_solve",
         "port the triangular solves to the generic cusparseSpSV functions"),
    PORT("cusparse*[Cc]srsm* csrsm2Info_t", "cusparseSpSM_solve",
         "port the triangular solves to the generic cusparseSpSM functions"),
    PORT("cusparse*[Cc]srgemm* csrgemm2Info_t", "cusparseSpGEMM_compute",
         "port the csrgemm calls to the generic cusparseSpGEMM functions"),
    USE("cusparse?csrgeam cusparseXcsrgeamNnz", "cusparse<t>csrgeam2"),
    USE("cusparse?csrilu0 cusparseCsrilu0Ex", "cusparse<t>csrilu02"),
    USE("cusparse?csric0", "cusparse<t>csric02"),
    USE("cusparse?gtsv cusparse?gtsv_nopivot cusparse?gtsvStridedBatch", "the cusparse<t>gtsv2 function with the same suffix"),
    USE("cusparse?axpyi", "cusparseAxpby"),
    USE("cusparse?doti cusparse?dotci", "cusparseSpVV"),
    USE("cusparse?gthr cusparse?gthrz", "cusparseGather"),
    USE("cusparse?sctr", "cusparseScatter"),
    USE("cusparse?roti", "cusparseRot"),
    USE("cusparse?cs[rc]2dense", "cusparseSparseToDense"),
    USE("cusparse?dense2cs[rc]", "cusparseDenseToSparse_convert"),
    USE("cusparseConstrainedGeMM*", "cusparseSDDMM"),
    USE("CUSPARSE_MV_ALG_DEFAULT CUSPARSE_C??MV_ALG*", "the CUSPARSE_SPMV_* constant of the same meaning"),
    USE("CUSPARSE_MM_ALG_DEFAULT CUSPARSE_C??MM_ALG*", "the CUSPARSE_SPMM_* constant of the same meaning"),
    PORT("cusparse*[Hh]yb* CUSPARSE_HYB_*", NULL, "keep the matrix as CSR, and use the generic functions such as cusparseSpMV"),
    USE("cusolverDnGetrf* cusolverDnGetrs cusolverDnPotr[fs]* cusolverDnGeqrf* cusolverDnGesvd* cusolverDnSyevd*",
        "the cusolverDnX function of the same name"),
    PORT("nvgraph[A-Z]*", NULL, "drop -lnvgraph, and port its calls to cuGraph"),

    /* cuDNN, UCX and hwloc */
    PORT("cudnnGetConvolution*Algorithm CUDNN_CONVOLUTION_*_PREFER_FASTEST CUDNN_CONVOLUTION_*_WORKSPACE*",
         "cudnnGetConvolutionForwardAlgorithm_v7",
         "choose the algorithm with cudnnGetConvolution*Algorithm_v7, or with cudnnFindConvolution*Algorithm"),
    USE("cudnnSetRNNDescriptor cudnnSetRNNDescriptor_v[56]", "cudnnSetRNNDescriptor_v8"),
    USE("cudnnRNNForwardInference* cudnnRNNForwardTraining*", "cudnnRNNForward"),
    USE("cudnnRNNBackwardData cudnnRNNBackwardDataEx", "cudnnRNNBackwardData_v8"),
    USE("cudnnRNNBackwardWeights cudnnRNNBackwardWeightsEx", "cudnnRNNBackwardWeights_v8"),
    USE("cudnnGetRNNWorkspaceSize cudnnGetRNNTrainingReserveSize", "cudnnGetRNNTempSpaceSizes"),
    USE("cudnnGetRNNParamsSize", "cudnnGetRNNWeightSpaceSize"),
    USE("cudnnGetRNNLinLayer*Params", "cudnnGetRNNWeightParams"),
    USE("uct_ep_create_connected uct_ep_create_sockaddr", "uct_ep_create"),
    USE("hwloc_topology_ignore_*", "hwloc_topology_set_type_filter"),
    USE("HWLOC_TOPOLOGY_FLAG_IO_* HWLOC_TOPOLOGY_FLAG_WHOLE_IO", "hwloc_topology_set_io_types_filter"),
    USE("HWLOC_OBJ_CACHE", "HWLOC_OBJ_L1CACHE to HWLOC_OBJ_L5CACHE"),
    USE("hwloc_obj_type_of_string", "hwloc_type_sscanf"),
    USE("hwloc_obj.allowed_cpuset", "hwloc_topology_get_allowed_cpuset"),
    USE("hwloc_obj.memory", "total_memory, or attr->numanode"),
    USE("hwloc_get_*distance_matrix* hwloc_obj.distances*", "hwloc_distances_get"),
    REMOVED("cusparseSolveAnalysisInfo_t cusparseHybMat_t CUSPARSE_HYB_PARTITION_*", "CUDA", "cusparse", "10.2", "11.0"),
    REMOVED("CUDNN_CONVOLUTION_*_PREFER_FASTEST CUDNN_CONVOLUTION_*_SPECIFY_WORKSPACE_LIMIT "
            "CUDNN_CONVOLUTION_*_NO_WORKSPACE cudnnGetConvolutionForwardAlgorithm "
            "cudnnGetConvolutionBackwardDataAlgorithm cudnnGetConvolutionBackwardFilterAlgorithm cudnnSetRNNDescriptor",
            "cuDNN", "cudnn", "7.6", "8.0"),
    ADDED("ncclSend ncclRecv", "NCCL", "nccl", "2.6", "2.7"),
    ADDED("ncclCommAbort ncclCommGetAsyncError", "NCCL", "nccl", "2.3", "2.4"),
    REMOVED("uct_ep_create_connected uct_ep_create_sockaddr", "UCX", "uct", "1.5", "1.6"),
    PORT("gdr_copy_to_bar", "gdr_copy_to_mapping", "call gdr_copy_to_mapping, with the mapping's handle as its first argument"),
    PORT("gdr_copy_from_bar", "gdr_copy_from_mapping", "call gdr_copy_from_mapping, with the mapping's handle as its first argument"),
    ADDED("fi_open", "libfabric", "fabric", "1.12", "1.13"),

    {CHANGE_REMOVED, "<THC/THC.h> <TH/TH.h>", NULL, "include ATen/cuda/CUDAContext.h, and replace the THC* calls with those of ATen and c10",
     .history = UNTIL("PyTorch", "", "1.10", "1.11")},

    /* The old sample SDK */
    HELPER("<cutil*.h> <shrUtils.h> <shrQATest.h>", NULL, SDK_HEADERS),
    HELPER("cutCreateTimer", "cudaEventCreate", SDK_TIMERS),
    HELPER("cut*Timer cutGet*TimerValue shrDeltaT", NULL, SDK_TIMERS),
    HELPER("shrLog shrLogEx shrSetLogFileName", NULL, "replace shrLog with printf, and drop shrSetLogFileName"),
    HELPER("cutCheck* cutCompare* cutFindFilePath cutFree cutGetCmdLine* cutLoadP[GP]M* cutSaveP[GP]M* "
           "cutReadFile* cutWriteFile* cutStartThread cutEndThread cutWaitFor* cutDestroyThread cutil[A-Z]* "
           "shrCheck* shrCompare* shrDiffArray shrEXIT shrFillArray shrFindFilePath shrFree shrGetCmdLine* "
           "shrLoad* shrPrintArray shrQA* shrReadFile* shrRoundUp shrSave* shrWriteFile*", NULL, SDK_HEADERS),
    HELPER("oclErrorString oclGetPlatformID oclGet*Dev oclGetDevCap oclGetProgBinary oclLoadProgSource "
           "oclLogBuildInfo oclLogPtx oclPrintDev* oclImageFormatString oclDeleteMemObjs", NULL,
           "replace the ocl* helpers with OpenCL's own calls: clGetPlatformIDs, clGetDeviceIDs, clGetProgramBuildInfo"),

    /* MPI */
    RENAMED_IN(UNTIL_MPI_3, "MPI_Address", "MPI_Get_address", "MPI_Aint a; MPI_Address(&n, &a);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Errhandler_create", "MPI_Comm_create_errhandler", "MPI_Errhandler h; MPI_Errhandler_create(0, &h);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Errhandler_get", "MPI_Comm_get_errhandler", "MPI_Errhandler h; MPI_Errhandler_get(MPI_COMM_WORLD, &h);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Errhandler_set", "MPI_Comm_set_errhandler", "MPI_Errhandler_set(MPI_COMM_WORLD, MPI_ERRORS_RETURN);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Handler_function", "MPI_Comm_errhandler_function", "MPI_Handler_function *f = 0; n = !f;"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Type_hindexed", "MPI_Type_create_hindexed", "MPI_Aint a = 0; MPI_Datatype t; MPI_Type_hindexed(1, &n, &a, MPI_INT, &t);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Type_hvector", "MPI_Type_create_hvector", "MPI_Datatype t; MPI_Type_hvector(1, 1, 8, MPI_INT, &t);"),
    RENAMED_IN(UNTIL_MPI_3, "MPI_Type_struct", "MPI_Type_create_struct", "MPI_Aint a = 0; MPI_Datatype t = MPI_INT; MPI_Type_struct(1, &n, &a, &t, &t);"),
    MPI_BOUND("MPI_Type_extent", "get_type_extent", "extent", "MPI_Aint a; MPI_Type_extent(MPI_INT, &a);"),
    MPI_BOUND("MPI_Type_lb", "get_type_lower_bound", "lower_bound", "MPI_Aint a; MPI_Type_lb(MPI_INT, &a);"),
    MPI_BOUND("MPI_Type_ub", "get_type_upper_bound", "lower_bound + extent", "MPI_Aint a; MPI_Type_ub(MPI_INT, &a);"),
    {CHANGE_REMOVED, "ompi_mpi_[lu]b MPI_[LU]B", "MPI_Type_create_resized", "replace MPI_LB and MPI_UB with MPI_Type_create_resized",
     .history = UNTIL_MPI_3},
    ADDED("MPI_Comm_split_type MPI_COMM_TYPE_SHARED MPI_Iall* MPI_Ibarrier MPI_Ibcast MPI_Ireduce MPI_Neighbor_allgather "
          "MPI_Neighbor_alltoall MPI_Win_allocate* MPI_Win_flush* MPI_Fetch_and_op MPI_Count MPI_Mprobe", "MPI", "mpi", "2.2", "3.0"),
    ADDED("MPI_Session* MPI_Pready* MPI_Psend_init MPI_Precv_init MPI_All*_init MPI_Bcast_init MPI_Isendrecv* MPI_[A-Z]*_c", "MPI", "mpi", "3.1", "4.0"),
    /* The Fortran successors take wider integers, so a patch cannot simply rename these. */
    REMOVED("mpi_address_ mpi_errhandler_create_ mpi_errhandler_[gs]et_ mpi_type_extent_ mpi_type_[lu]b_ "
            "mpi_type_hindexed_ mpi_type_hvector_ mpi_type_struct_", "MPI", "mpi_mpifh", "2.2", "3.0"),
    USE("mpi_address_", "MPI_Get_address"),
    USE("mpi_errhandler_create_", "MPI_Comm_create_errhandler"),
    USE("mpi_errhandler_get_", "MPI_Comm_get_errhandler"),
    USE("mpi_errhandler_set_", "MPI_Comm_set_errhandler"),
    USE("mpi_type_extent_ mpi_type_[lu]b_", "MPI_Type_get_extent"),
    USE("mpi_type_hindexed_", "MPI_Type_create_hindexed"),
    USE("mpi_type_hvector_", "MPI_Type_create_hvector"),
    USE("mpi_type_struct_", "MPI_Type_create_struct"),
    DEPRECATED("MPI_Attr_get mpi_attr_get_", "MPI_Comm_get_attr"),
    DEPRECATED("MPI_Attr_put mpi_attr_put_", "MPI_Comm_set_attr"),
    DEPRECATED("MPI_Attr_delete mpi_attr_delete_", "MPI_Comm_delete_attr"),
    DEPRECATED("MPI_Keyval_create mpi_keyval_create_", "MPI_Comm_create_keyval"),
    DEPRECATED("MPI_Keyval_free mpi_keyval_free_", "MPI_Comm_free_keyval"),

    /* The C and C++ libraries */
    {CHANGE_REMOVED, "<sys/sysctl.h>", NULL, "drop that #include: on Linux, read /proc/sys", .history = UNTIL("glibc", "c", "2.31", "2.32")},
    {CHANGE_REMOVED, "<xlocale.h>", "locale.h", .history = UNTIL("glibc", "c", "2.25", "2.26"), .rewrite = {"#include <xlocale.h>", .replacement = "locale.h"}},
    REMOVED("__libc_csu_init __libc_csu_fini", "glibc", "c", "2.33", "2.34"),
    REMOVED("__*_finite", "glibc", "m", "2.30", "2.31"),
    ADDED("fcntl64", "glibc", "c", "2.27", "2.28"),
    ADDED("__libc_single_threaded", "glibc", "c", "2.31", "2.32"),
    ADDED("__isoc23_*", "glibc", "c", "2.37", "2.38"),
    ADDED("_ZSt28__throw_bad_array_new_lengthv std::__throw_bad_array_new_length "
          "_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv "
          "std::__exception_ptr::exception_ptr::_M_addref std::__exception_ptr::exception_ptr::_M_release", "GCC", "stdc++", "10", "11"),
    ADDED("_ZSt21ios_base_library_initv std::ios_base_library_init", "GCC", "stdc++", "12", "13"),
    ADDED("__cxa_call_terminate", "GCC", "stdc++", "13", "14"),
};

static const ApiChange libraries[] = {
    /* NVTX 3 calls dlopen, which needs -ldl before glibc 2.34. */
    {CHANGE_REMOVED, "nvToolsExt nvToolsExt64_1", "dl", NVTX3, .release = "CUDA 12.9"},
    DROPPED("cublas_device", "CUDA 10", "drop -lcublas_device, and call cuBLAS from the host"),
    DROPPED("nppi", "CUDA 9", "replace -lnppi with the parts that it was split into: "
            "-lnppial -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppisu -lnppitc"),
    DROPPED("nppicom", "CUDA 11", "drop -lnppicom, and port JPEG coding to nvJPEG"),
    DROPPED("nvgraph", "CUDA 11", "drop -lnvgraph, and port its calls to cuGraph"),
    HELPER("cutil cutil[_D36]* shrutil* shrUtils* oclUtil* paramgl* rendercheckgl*", NULL, SDK_HEADERS),
};
/* clang-format on */

ApiChanges name_changes(void)
{
    return (ApiChanges){names, COUNT_OF(names)};
}

ApiChanges library_changes(void)
{
    return (ApiChanges){libraries, COUNT_OF(libraries)};
}
