/* What takes the place of the names that history.c knows to be gone. */
#include "diagnose/history.h"

#include "diagnose/spelling.h"

#define SAMPLE_SDK "the sample SDK of CUDA 4 and earlier"
#define NVTX3 "include <nvtx3/nvToolsExt.h>, which needs no library, and drop -lnvToolsExt"
#define SDK_TIMERS                                                                                 \
    "time with cudaEventCreate and cudaEventElapsedTime, or with sdkCreateTimer of the CUDA samples' helper_timer.h"
#define SDK_HEADERS                                                                                \
    "use helper_cuda.h and helper_functions.h of the CUDA samples, which need no library"

/* clang-format off */
#define USE(patterns, successor)          {CHANGE_REMOVED, patterns, successor, NULL, NULL}
#define PORT(patterns, successor, advice) {CHANGE_REMOVED, patterns, successor, advice, NULL}
#define DEPRECATED(patterns, successor)   {CHANGE_DEPRECATED, patterns, successor, NULL, NULL}
#define HELPER(patterns, successor, advice) {CHANGE_SDK_HELPER, patterns, successor, advice, SAMPLE_SDK}
#define ATTRIBUTE(field, attribute) \
    PORT("cudaDeviceProp." field, "cudaDevAttr" attribute, \
         "in place of " field ", call cudaDeviceGetAttribute(&value, cudaDevAttr" attribute ", device)")
#define DROPPED(patterns, release, advice) {CHANGE_REMOVED, patterns, NULL, advice, release}

/* The first match wins. */
static const ApiChange changes[] = {
    /* The CUDA runtime and driver */
    {CHANGE_OLD_LAUNCH, "cudaConfigureCall cudaSetupArgument cudaLaunch cudaLaunch_ptsz", "cudaLaunchKernel", NULL, NULL},
    PORT("cudaBindTexture* cudaGetTextureReference cudaGetTextureAlignmentOffset __cudaRegisterTexture textureReference*",
         "cudaCreateTextureObject", "port the texture references to texture objects (cudaCreateTextureObject)"),
    USE("cudaUnbindTexture", "cudaDestroyTextureObject"),
    PORT("cudaBindSurfaceToArray cudaGetSurfaceReference __cudaRegisterSurface surfaceReference*",
         "cudaCreateSurfaceObject", "port the surface references to surface objects (cudaCreateSurfaceObject)"),
    PORT("cudaProfilerInitialize", NULL, "drop the call of cudaProfilerInitialize: cudaProfilerStart needs none"),
    USE("cudaThreadExit", "cudaDeviceReset"),
    USE("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    USE("cudaThreadGetLimit", "cudaDeviceGetLimit"),
    USE("cudaThreadSetLimit", "cudaDeviceSetLimit"),
    USE("cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"),
    USE("cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"),
    PORT("cudaLaunchCooperativeKernelMultiDevice cudaLaunchParams* cudaCooperativeLaunchMultiDevice* "
         "cudaDeviceProp.cooperativeMultiDeviceLaunch cudaDevAttrCooperativeMultiDeviceLaunch",
         "cudaLaunchCooperativeKernel", "call cudaLaunchCooperativeKernel once for each device"),
    PORT("cudaSetDoubleForDevice cudaSetDoubleForHost", NULL,
         "drop the calls of cudaSetDoubleFor*: every supported GPU has doubles"),
    ATTRIBUTE("clockRate", "ClockRate"),
    ATTRIBUTE("memoryClockRate", "MemoryClockRate"),
    ATTRIBUTE("computeMode", "ComputeMode"),
    ATTRIBUTE("kernelExecTimeoutEnabled", "KernelExecTimeout"),
    ATTRIBUTE("singleToDoublePrecisionPerfRatio", "SingleToDoublePrecisionPerfRatio"),
    USE("cudaDeviceProp.deviceOverlap", "asyncEngineCount"),
    PORT("cudaDeviceProp.maxTexture1DLinear", "cudaDeviceGetTexture1DLinearMaxWidth",
         "in place of maxTexture1DLinear, call cudaDeviceGetTexture1DLinearMaxWidth"),
    PORT("cudaPointerAttributes.memoryType cudaPointerAttributes.isManaged", "type",
         "read the field `type`, which is cudaMemoryTypeManaged for managed memory"),
    USE("cudaDevAttrMaxTimelineSemaphoreInteropSupported", "cudaDevAttrTimelineSemaphoreInteropSupported"),
    PORT("PFN_cu*", NULL, "use the type that has a release in its name, PFN_NAME_vNNNNN of cudaTypedefs.h, and ask cuGetProcAddress for that release"),
    PORT("cuCtxCreate()", NULL,
         "call cuCtxCreate(&context, NULL, flags, device) under #if CUDA_VERSION >= 13000, or use cuDevicePrimaryCtxRetain"),
    PORT("cudaMemAdvise() cuMemAdvise()", NULL,
         "pass a location in place of the device number: a cudaMemLocation (driver API: CUmemLocation) with its type and id"),
    PORT("cudaMemPrefetchAsync() cuMemPrefetchAsync()", NULL,
         "pass a cudaMemLocation (driver API: CUmemLocation) in place of the device number, and flags of 0 before the stream"),
    PORT("cu*Graph*Dependencies() cu*GraphGetEdges() cu*GraphNodeGetDependentNodes() cu*GraphAddNode() "
         "cu*StreamGetCaptureInfo() cu*StreamUpdateCaptureDependencies()", NULL,
         "pass NULL for the new parameter with the edges' data, which stands before their number"),
    PORT("cudaGraphInstantiate() cuGraphInstantiate()", NULL,
         "pass flags, such as 0, in place of the error node, the log buffer and its size"),
    PORT("cudaGraphExecUpdate() cuGraphExecUpdate()", NULL,
         "pass one cudaGraphExecUpdateResultInfo in place of the error node and the result"),
    PORT("cuGetProcAddress()", NULL, "pass NULL, or a CUdriverProcAddressQueryResult *, as a fifth argument"),
    PORT("nvtx[A-Z]*", NULL, NVTX3),

    /* CUB and Thrust */
    USE("cub.Sum", "cuda::std::plus<>"),
    USE("cub.Difference", "cuda::std::minus<>"),
    USE("cub.Division", "cuda::std::divides<>"),
    USE("cub.Max", "cuda::maximum<>"),
    USE("cub.Min", "cuda::minimum<>"),
    USE("cub.Equality", "cuda::std::equal_to<>"),
    USE("cub.Inequality", "cuda::std::not_equal_to<>"),
    USE("cub.TransformInputIterator", "thrust::transform_iterator"),
    USE("cub.CountingInputIterator", "thrust::counting_iterator"),
    USE("cub.ConstantInputIterator", "thrust::constant_iterator"),
    USE("cub.DiscardOutputIterator", "thrust::discard_iterator"),
    USE("cub.LaneId", "cuda::ptx::get_sreg_laneid"),
    USE("cub.WarpId", "cuda::ptx::get_sreg_warpid"),
    USE("cub.CTA_SYNC", "__syncthreads"),
    USE("cub.FpLimits", "cuda::std::numeric_limits"),
    USE("thrust.identity", "cuda::std::identity"),
    USE("thrust.optional", "cuda::std::optional"),
    USE("thrust.not[12]", "cuda::std::not_fn"),
    PORT("thrust.unary_function thrust.binary_function", NULL, "drop the base class: a function object needs none"),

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
    USE("cusparse?gtsv cusparse?gtsv_nopivot cusparse?gtsvStridedBatch", "the cusparse<t>gtsv2 function of the same ending"),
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

    /* The old sample SDK */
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
    USE("MPI_Address mpi_address_", "MPI_Get_address"),
    USE("MPI_Errhandler_create mpi_errhandler_create_", "MPI_Comm_create_errhandler"),
    USE("MPI_Errhandler_get mpi_errhandler_get_", "MPI_Comm_get_errhandler"),
    USE("MPI_Errhandler_set mpi_errhandler_set_", "MPI_Comm_set_errhandler"),
    USE("MPI_Handler_function", "MPI_Comm_errhandler_function"),
    USE("MPI_Type_extent MPI_Type_[lu]b mpi_type_extent_ mpi_type_[lu]b_", "MPI_Type_get_extent"),
    USE("MPI_Type_hindexed mpi_type_hindexed_", "MPI_Type_create_hindexed"),
    USE("MPI_Type_hvector mpi_type_hvector_", "MPI_Type_create_hvector"),
    USE("MPI_Type_struct mpi_type_struct_", "MPI_Type_create_struct"),
    PORT("ompi_mpi_[lu]b MPI_[LU]B", "MPI_Type_create_resized", "replace MPI_LB and MPI_UB with MPI_Type_create_resized"),
    DEPRECATED("MPI_Attr_get mpi_attr_get_", "MPI_Comm_get_attr"),
    DEPRECATED("MPI_Attr_put mpi_attr_put_", "MPI_Comm_set_attr"),
    DEPRECATED("MPI_Attr_delete mpi_attr_delete_", "MPI_Comm_delete_attr"),
    DEPRECATED("MPI_Keyval_create mpi_keyval_create_", "MPI_Comm_create_keyval"),
    DEPRECATED("MPI_Keyval_free mpi_keyval_free_", "MPI_Comm_free_keyval"),
};

static const ApiChange library_changes[] = {
    DROPPED("nvToolsExt nvToolsExt64_1", "CUDA 12.9", NVTX3),
    DROPPED("cublas_device", "CUDA 10", "drop -lcublas_device, and call cuBLAS from the host"),
    DROPPED("nppi", "CUDA 9", "replace -lnppi with the parts that it was split into: "
            "-lnppial -lnppicc -lnppidei -lnppif -lnppig -lnppim -lnppist -lnppisu -lnppitc"),
    DROPPED("nppicom", "CUDA 11", "drop -lnppicom, and port JPEG coding to nvJPEG"),
    DROPPED("nvgraph", "CUDA 11", "drop -lnvgraph, and port its calls to cuGraph"),
    HELPER("cutil cutil[_D36]* shrutil* shrUtils* oclUtil* paramgl* rendercheckgl*", NULL, SDK_HEADERS),
};
/* clang-format on */

const ApiChange *api_change(const char *name)
{
    array_each (change, changes)
        if (name_matches(name, change->patterns))
            return change->kind != CHANGE_REMOVED || str_ends(name, "()") ||
                           api_was_removed(api_history(name))
                       ? change
                       : NULL;
    return NULL;
}

const ApiChange *library_change(const char *name)
{
    array_each (change, library_changes)
        if (name_matches(name, change->patterns))
            return change;
    return NULL;
}

/* cuDNN's suffixes are for people to write. */
bool api_is_entry_point(const char *name)
{
    const size_t length = strlen(name);
    return (unversioned_length(name, length) < length && !str_starts(name, "cudnn") &&
            !api_change(name)) ||
           name_matches(name, "__nvJitLink* __libc_csu_* __*_finite");
}

const char *api_successor(Arena *arena, const char *name)
{
    const ApiChange *change = api_change(name);
    if (change || !api_was_removed(api_history(name)))
        return change ? change->successor : NULL;
    const size_t length = unversioned_length(name, strlen(name));
    if (name[length] && api_is_entry_point(name))
        return str_format(arena, "%.*s%s", (int)length, name,
                          str_ends(name, "_ptsz") ? "_ptsz" : "");
    const char *with_context = str_format(arena, "%s_Ctx", name); /* NPP's form with a stream */
    const ApiHistory *history = api_history(with_context);
    return history && !api_was_removed(history) ? with_context : NULL;
}

const char *api_porting_advice(Arena *arena, const char *name, const char *source)
{
    const ApiChange *change = api_change(name);
    const char *successor = api_successor(arena, name), *dot = strchr(name, '.');
    if (change && change->advice)
        return change->advice;
    if (str_ends(name, "()"))
        return str_format(arena, "in %s, call %s as the installed header declares it", source,
                          name);
    const bool is_field = dot && !name_matches(name, "cub.* thrust.*");
    const char *shown = is_field ? dot + 1 : str_replace(arena, name, ".", "::");
    return successor ? str_format(arena, "replace %s with %s in %s", shown, successor, source)
                     : str_format(arena, "stop using %s in %s", shown, source);
}
