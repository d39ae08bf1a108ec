/*
 * Tests linking against MPI. What the headers declare is embedded as strings, which can be read
 * without running the program. Running it may show CUDA support that the headers do not declare.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: for dl_iterate_phdr() */
#endif
#include <link.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#define QUOTED(text) #text
#define TEXT(macro) QUOTED(macro)

#if defined OMPI_MAJOR_VERSION
#define NAME                                                                                       \
    "Open MPI " TEXT(OMPI_MAJOR_VERSION) "." TEXT(OMPI_MINOR_VERSION) "." TEXT(OMPI_RELEASE_VERSION)
#elif defined I_MPI_VERSION
#define NAME "Intel MPI " I_MPI_VERSION
#elif defined MVAPICH2_VERSION
#define NAME "MVAPICH2 " MVAPICH2_VERSION
#elif defined CRAY_MPICH_VERSION
#define NAME "Cray MPICH " TEXT(CRAY_MPICH_VERSION)
#elif defined MPICH_VERSION
#define NAME "MPICH " MPICH_VERSION
#define IS_MPICH
#else
#define NAME "an unknown MPI"
#endif

#if defined IS_MPICH && MPI_VERSION >= 3
static int is_cuda(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "/libcuda") != NULL;
}

/* MPICH's own query returns false without a GPU, so look at how the library was built. */
static const char *built_for_cuda(void)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(version, &length);
    if (!dl_iterate_phdr(is_cuda, NULL))
        return strstr(version, "--with-cuda") ? "unknown" : "no";
    return strstr(version, "--with-cuda") && !strstr(version, "--with-cuda=no") ? "yes" : "unknown";
}
#else
#define built_for_cuda() "unknown"
#endif

int main(void)
{
    int is_aware = 0, rank;
    puts("probe: name=" NAME);
#if defined MPIX_CUDA_AWARE_SUPPORT && MPIX_CUDA_AWARE_SUPPORT
    puts("probe: declared=yes");
#elif defined MPIX_CUDA_AWARE_SUPPORT
    puts("probe: declared=no");
#endif
    printf("probe: built=%s\n", built_for_cuda());
    fflush(stdout);
    alarm(20); /* on some login nodes, MPI_Init never returns */
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* links only if header and library are of one MPI */
#ifdef MPIX_GPU_SUPPORT_CUDA
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &is_aware);
#endif
    printf("probe: queried=%s\n", is_aware ? "yes" : "no");
    return MPI_Finalize();
}
