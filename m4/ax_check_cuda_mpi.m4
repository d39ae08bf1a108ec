# SYNOPSIS
#
#   AX_CHECK_CUDA_MPI([ACTION-IF-AWARE], [ACTION-IF-NOT], [ACTION-IF-UNKNOWN])
#
# DESCRIPTION
#
#   Links a program against both CUDA and MPI, and determines whether the MPI
#   is CUDA-aware, which means that it accepts pointers to device memory. No
#   GPU is needed. The compiler is MPICC if that is set. Otherwise it is CC if
#   that can link MPI programs, and otherwise the mpicc on PATH.
#
#   The answer is cached in $ax_cv_cuda_aware_mpi as "yes", "no" or "unknown".
#   You can preset it in a cross build, or if you already know the answer. If
#   it is "yes", the macro defines HAVE_CUDA_AWARE_MPI. If CUDA and MPI do not
#   link together, the answer is "unknown" and $ax_cv_cuda_mpi_links is "no".
#   If CUDA is disabled, ACTION-IF-UNKNOWN runs and neither variable is set.
#
#   This macro requires ax_check_cuda_link.m4, and calls AX_CHECK_CUDA_LINK
#   if that has not been called already.
#
# LICENSE
#
#   Copyright (c) 2026 the cuda-probe authors
#
#   Copying and distribution of this file, with or without modification, are
#   permitted in any medium without royalty provided the copyright notice
#   and this notice are preserved. This file is offered as-is, without any
#   warranty.

#serial 2

AC_DEFUN([AX_CHECK_CUDA_MPI],
[m4_ifndef([_AX_CUDA_LINK_CALLED], [AX_CHECK_CUDA_LINK])
AC_ARG_VAR([MPICC], [MPI C compiler command])dnl
ax_cuda_aware=unknown
AS_IF([test "$ax_have_cuda" = yes],
  [ax_cuda_save_CC=$CC ax_cuda_error=
  AC_CACHE_CHECK([for a compiler that links MPI with CUDA], [ax_cv_cuda_mpi_links],
    [_AX_CUDA_MPI_LINKS])
  test -z "$ax_cuda_error" || AC_MSG_WARN([MPI does not link with CUDA: $ax_cuda_error])
  AC_CACHE_CHECK([whether MPI is CUDA-aware], [ax_cv_cuda_aware_mpi],
    [AS_IF([test "$ax_cv_cuda_mpi_links" != no], [_AX_CUDA_MPI_AWARE])
    : "${ax_cv_cuda_aware_mpi:=unknown}"])
  CC=$ax_cuda_save_CC ax_cuda_aware=$ax_cv_cuda_aware_mpi])
AS_CASE([$ax_cuda_aware],
  [yes], [AC_DEFINE([HAVE_CUDA_AWARE_MPI], [1], [Define to 1 if MPI takes device pointers.])
    $1],
  [no], [$2],
  [$3])
])

# Sets ax_cv_cuda_mpi_links. The link includes CUDA_DRIVER_LIBS because, on a machine without a
# driver, an MPI that depends on libcuda.so.1 links only if the stub is linked too.
m4_define([_AX_CUDA_MPI_LINKS],
[ax_cv_cuda_mpi_links=no ax_cuda_wrapper=mpicc
test "$cross_compiling" != yes || ax_cuda_wrapper=$host_alias-mpicc
test -z "$MPICC" && command -v $ax_cuda_wrapper >/dev/null || ax_cuda_wrapper=
for CC in "${MPICC:-$CC}" $ax_cuda_wrapper; do
  _AX_CUDA_LINK_IFELSE([$CUDA_LIBS $CUDA_DRIVER_LIBS],
    [AC_LANG_PROGRAM([[@%:@include <cuda_runtime_api.h>
@%:@include <mpi.h>]], [[int release;
MPI_Init(0, 0);
cudaRuntimeGetVersion(&release);]])],
    [ax_cv_cuda_mpi_links=$CC ax_cuda_error=],
    [ax_cuda_error="$CC: $ax_cuda_error"])
  test "$ax_cv_cuda_mpi_links" = no || break
done
dnl Do not warn if there is no MPI at all.
test -n "$MPICC$ax_cuda_wrapper" || ax_cuda_error=])

# Tries to link without CUDA's libraries first, because the test program infers how MPICH was built
# from whether a CUDA library is loaded.
m4_define([_AX_CUDA_MPI_AWARE],
[CC=$ax_cv_cuda_mpi_links ax_cuda_mpi_linked=no
for ax_cuda_libs in "" "$CUDA_DRIVER_LIBS"; do
  _AX_CUDA_LINK_IFELSE([$ax_cuda_libs], [_AX_CUDA_MPI_PROGRAM],
    [ax_cuda_mpi_linked=yes
    _AX_CUDA_MPI_ASK])
  test "$ax_cuda_mpi_linked" = no || break
done])

# Runs the test program only if the headers do not give the answer. It sets LD_LIBRARY_PATH because
# some MPI wrappers add no run path.
m4_define([_AX_CUDA_MPI_ASK],
[ax_cv_cuda_aware_mpi=`tr -c 'a-z:= ' '[[\n*]]' <conftest$EXEEXT | sed -n 's/.*probe: declared=//p' | sed 1q`
AS_IF([test -z "$ax_cv_cuda_aware_mpi" && test "$cross_compiling" != yes],
  [ax_cuda_path=`$CC -show 2>/dev/null | tr ' ' '\n' | sed -n 's/^-L\(.*\)/\1:/p' | tr -d '\n'`$LD_LIBRARY_PATH
  AC_RUN_LOG([LD_LIBRARY_PATH=${ax_cuda_path%:} ./conftest$EXEEXT >conftest.out </dev/null])
  ax_cv_cuda_aware_mpi=`sed -n 's/^probe: built=//p' conftest.out`
  grep '^probe: queried=yes' conftest.out >/dev/null && ax_cv_cuda_aware_mpi=yes
  rm -f conftest.out])])

# A copy of the test program that cuda-probe itself uses. A test checks that the two are identical.
m4_define([_AX_CUDA_MPI_PROGRAM], [AC_LANG_SOURCE([[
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
]])])
