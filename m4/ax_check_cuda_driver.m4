# SYNOPSIS
#
#   AX_CHECK_CUDA_DRIVER([MIN-VERSION], [ACTION-IF-LINKS], [ACTION-IF-NOT])
#
# DESCRIPTION
#
#   Checks for CUDA's driver API, for projects that use nothing else. It
#   requires cuda.h and either libcuda or its stub, but not nvcc or the CUDA
#   runtime. It finds a toolkit in the same way as AX_CHECK_CUDA_LINK, with the
#   same --with-cuda[=DIR] option, and sets the output variables CUDA_CPPFLAGS,
#   CUDA_DRIVER_LIBS and CUDA_RELEASE.
#
#   If the driver API links, the macro defines HAVE_CUDA_DRIVER and sets
#   $ax_have_cuda_driver to "yes". Under Automake, HAVE_CUDA_DRIVER is also a
#   conditional.
#
#   This macro requires ax_check_cuda_link.m4.
#
# LICENSE
#
#   Copyright (c) 2026 the cuda-probe authors
#
#   Copying and distribution of this file, with or without modification, are
#   permitted in any medium without royalty provided the copyright notice
#   and this notice are preserved. This file is offered as-is, without any
#   warranty.

#serial 1

AC_DEFUN([AX_CHECK_CUDA_DRIVER],
[AC_REQUIRE([_AX_CUDA_INIT])dnl
AC_REQUIRE([_AX_CUDA_INIT_DRIVER])dnl
_AX_CUDA_WANT([$1])
dnl Restore the user's values, which an earlier failed check may have cleared.
: "${CUDA_CPPFLAGS:=$ax_cuda_user_cppflags}" "${CUDA_DRIVER_LIBS:=$ax_cuda_user_driver_libs}"
dnl libcuda may come from the system, so the toolkit does not have to contain any library.
_AX_CUDA_TOOLKIT([cuda.h], [.], [$CUDA_DRIVER_LIBS])
AS_IF([test -z "$ax_cuda_problem"],
  [_AX_CUDA_DRIVER_LIBS
  test -n "$CUDA_DRIVER_LIBS" ||
    ax_cuda_problem="C does not link against the driver API: $ax_cuda_error"])
AS_IF([test -z "$ax_cuda_problem"], [_AX_CUDA_RELEASE([cuda.h], [CUDA_VERSION])])
_AX_CUDA_CONCLUDE([ax_have_cuda_driver])
AS_IF([test "$ax_have_cuda_driver" = yes],
  [AC_DEFINE([HAVE_CUDA_DRIVER], [1], [Define to 1 if programs link against CUDA's driver API.])])
_AX_CUDA_DRIVER_CONDITIONAL
AS_IF([test -z "$ax_cuda_problem"], [$2], [$3])
])

dnl Automake requires every conditional to be set, even if configure skips the check.
AC_DEFUN([_AX_CUDA_INIT_DRIVER], [_AX_CUDA_DRIVER_CONDITIONAL])

m4_define([_AX_CUDA_DRIVER_CONDITIONAL], [m4_ifdef([AM_CONDITIONAL],
[AM_CONDITIONAL([HAVE_CUDA_DRIVER], [test "$ax_have_cuda_driver" = yes])])])
