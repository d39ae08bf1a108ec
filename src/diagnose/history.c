#include "diagnose/history.h"

#include <stdio.h>
#include <stdlib.h>

enum { API_ROW_SIZE = 192, LONGEST_NAME = 127 };

static const ApiHistory histories[] = {
#include "diagnose/tables/histories.inc"
};

/* "NAME=INDEX NAME=INDEX ...", sorted throughout. */
static const char rows[][API_ROW_SIZE] = {
#include "diagnose/tables/names.inc"
};

/* clang-format off */
#define ADDED(product, library, before, first)  {product, library, before, first, "", ""}
#define REMOVED(product, library, last, after)  {product, library, "", "", last, after}

/* What happened before the oldest packages that are still offered, or in what has no table. */
static const struct {
    const char *patterns;
    ApiHistory history;
} by_hand[] = {
    {"__cudaPushCallConfiguration __cudaPopCallConfiguration", ADDED("CUDA", "cudart", "9.1", "9.2")},
    {"__cudaRegisterFatBinaryEnd", ADDED("CUDA", "cudart", "9.0", "9.2")},
    {"cudaPointerAttributes.type cudaMemoryTypeManaged cudaMemoryTypeUnregistered cudaDeviceProp.uuid",
     ADDED("CUDA", "cudart", "9.2", "10.0")},
    {"cudaDeviceProp.maxBlocksPerMultiProcessor cudaDeviceProp.persistingL2CacheMaxSize "
     "cudaDeviceProp.accessPolicyMaxWindowSize cudaDeviceProp.reservedSharedMemPerBlock",
     ADDED("CUDA", "cudart", "10.2", "11.0")},
    {"__cvta_* __reduce_*_sync __nv_bfloat16*", ADDED("CUDA", "", "10.2", "11.0")},
    {"__nv_fp8_e[45]m[23]", ADDED("CUDA", "", "11.7", "11.8")},
    {"__nv_fp4_* __nv_fp6_* __nv_fp8_e8m0", ADDED("CUDA", "", "12.7", "12.8")},
    {"cudaMemPool_t cudaMemPoolProps cudaDevAttrMemoryPoolsSupported", ADDED("CUDA", "cudart", "11.1", "11.2")},
    {"cudaPointerAttributes.memoryType cudaPointerAttributes.isManaged", REMOVED("CUDA", "cudart", "10.2", "11.0")},
    {"cusparseSolveAnalysisInfo_t cusparseHybMat_t CUSPARSE_HYB_PARTITION_*", REMOVED("CUDA", "cusparse", "10.2", "11.0")},
    {"cub.Sum cub.Max cub.Min cub.Equality cub.Inequality cub.Difference cub.Division cub.*InputIterator "
     "cub.DiscardOutputIterator cub.LaneId cub.WarpId cub.CTA_SYNC cub.FpLimits thrust.identity "
     "thrust.unary_function thrust.binary_function thrust.not[12] thrust.optional",
     REMOVED("CUDA", "", "12.9", "13.0")},
    {"PFN_cu*[!0-9]", REMOVED("CUDA", "cuda", "12.9", "13.0")},
    {"nvtx[A-Z]*", REMOVED("CUDA", "nvToolsExt", "12.8", "12.9")},

    {"CUDNN_CONVOLUTION_*_PREFER_FASTEST CUDNN_CONVOLUTION_*_SPECIFY_WORKSPACE_LIMIT "
     "CUDNN_CONVOLUTION_*_NO_WORKSPACE cudnnGetConvolutionForwardAlgorithm "
     "cudnnGetConvolutionBackwardDataAlgorithm cudnnGetConvolutionBackwardFilterAlgorithm cudnnSetRNNDescriptor",
     REMOVED("cuDNN", "cudnn", "7.6", "8.0")},
    {"ncclSend ncclRecv", ADDED("NCCL", "nccl", "2.6", "2.7")},
    {"ncclCommAbort ncclCommGetAsyncError", ADDED("NCCL", "nccl", "2.3", "2.4")},
    {"uct_ep_create_connected uct_ep_create_sockaddr", REMOVED("UCX", "uct", "1.5", "1.6")},

    {"MPI_Address MPI_Errhandler_create MPI_Errhandler_[gs]et MPI_Type_extent MPI_Type_[lu]b MPI_Type_hindexed "
     "MPI_Type_hvector MPI_Type_struct MPI_[LU]B ompi_mpi_[lu]b MPI_Handler_function",
     REMOVED("MPI", "mpi", "2.2", "3.0")},
    {"mpi_address_ mpi_errhandler_create_ mpi_errhandler_[gs]et_ mpi_type_extent_ mpi_type_[lu]b_ "
     "mpi_type_hindexed_ mpi_type_hvector_ mpi_type_struct_",
     REMOVED("MPI", "mpi_mpifh", "2.2", "3.0")},

    {"fi_open", ADDED("libfabric", "fabric", "1.12", "1.13")},

    {"__libc_csu_init __libc_csu_fini", REMOVED("glibc", "c", "2.33", "2.34")},
    {"__*_finite", REMOVED("glibc", "m", "2.30", "2.31")},
    {"fcntl64", ADDED("glibc", "c", "2.27", "2.28")},
    {"__libc_single_threaded", ADDED("glibc", "c", "2.31", "2.32")},
    {"__isoc23_*", ADDED("glibc", "c", "2.37", "2.38")},
    {"_ZSt28__throw_bad_array_new_lengthv std::__throw_bad_array_new_length "
     "_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv "
     "std::__exception_ptr::exception_ptr::_M_addref std::__exception_ptr::exception_ptr::_M_release",
     ADDED("GCC", "stdc++", "10", "11")},
    {"_ZSt21ios_base_library_initv std::ios_base_library_init", ADDED("GCC", "stdc++", "12", "13")},
    {"__cxa_call_terminate", ADDED("GCC", "stdc++", "13", "14")},
};
/* clang-format on */

/* As strcmp, with the name that ENTRY starts with. */
static int compare_with_entry(const char *name, const char *entry)
{
    for (; *name && *name == *entry; name++)
        entry++;
    return (unsigned char)*name - (*entry == '=' ? 0 : (unsigned char)*entry);
}

static const ApiHistory *generated_history(const char *name)
{
    if (strchr(name, '='))
        return NULL;
    size_t low = 0;
    for (size_t high = COUNT_OF(rows); high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_with_entry(name, rows[middle]) < 0)
            high = middle;
        else
            low = middle;
    }
    for (const char *entry = rows[low]; entry; entry = strchr(entry, ' ')) {
        entry += *entry == ' ';
        if (compare_with_entry(name, entry) == 0)
            return &histories[strtoul(strchr(entry, '=') + 1, NULL, 10)];
    }
    return NULL;
}

const ApiHistory *api_history(const char *name)
{
    array_each (row, by_hand)
        if (name_matches(name, row->patterns))
            return &row->history;
    return generated_history(name);
}

const char *api_library_of(const char *name)
{
    const ApiHistory *history = generated_history(name);
    return history ? history->library : NULL;
}

const ApiHistory *api_signature_history(const char *text, size_t length)
{
    char name[LONGEST_NAME + sizeof "()"];
    if (length > LONGEST_NAME)
        return NULL;
    snprintf(name, sizeof name, "%.*s()", (int)length, text);
    return generated_history(name);
}

typedef struct {
    long major, minor; /* the second is -1 if it is not given */
} ReleaseNumber;

static ReleaseNumber number_of(const char *release)
{
    char *end;
    const long major = strtol(release, &end, 10);
    return (ReleaseNumber){major, *end == '.' ? strtol(end + 1, NULL, 10) : -1};
}

bool api_is_newer_than(const ApiHistory *history, const char *release)
{
    if (!release || !api_was_added(history))
        return false;
    const ReleaseNumber used = number_of(release), before = number_of(history->before);
    if (used.major != before.major)
        return used.major < before.major;
    return used.minor < 0 ? used.major < number_of(history->first).major
                          : used.minor <= before.minor;
}

bool api_is_gone_from(const ApiHistory *history, const char *release)
{
    if (!release || !api_was_removed(history))
        return false;
    const ReleaseNumber used = number_of(release), after = number_of(history->after);
    return used.major != after.major ? used.major > after.major
                                     : !after.minor || used.minor >= after.minor;
}

bool api_is_missing(const char *name, const char *cuda_release)
{
    const ApiHistory *history = api_history(name);
    /* NVTX lost its library, and lives on as a header. */
    return history && str_eq(history->product, "CUDA") && !str_eq(history->library, "nvToolsExt") &&
           (api_is_newer_than(history, cuda_release) || api_is_gone_from(history, cuda_release));
}

/* Whether no release lies between the two. */
static bool is_next(const char *earlier, const char *later)
{
    const ReleaseNumber a = number_of(earlier), b = number_of(later);
    return a.major == b.major ? a.minor + 1 == b.minor : a.major + 1 == b.major && b.minor <= 0;
}

static const char *event_text(Arena *arena, const ApiHistory *history, bool is_addition)
{
    const char *earlier = is_addition ? history->before : history->last;
    const char *later = is_addition ? history->first : history->after;
    if (is_next(earlier, later))
        return str_format(arena, "%s %s %s", is_addition ? "came with" : "is gone since",
                          history->product, later);
    return str_format(arena, "%s after %s %s, by %s", is_addition ? "came" : "went",
                      history->product, earlier, later);
}

const char *api_history_text(Arena *arena, const char *name, const ApiHistory *history)
{
    Strings events = {0};
    if (api_was_added(history))
        vec_push(arena, &events, event_text(arena, history, true));
    if (api_was_removed(history))
        vec_push(arena, &events, event_text(arena, history, false));
    return events.len ? str_format(arena, "%s %s", name, strings_join(arena, &events, ", and "))
                      : NULL;
}
