# SYNOPSIS
#
#   AX_CHECK_CUDA_DRIVER([MIN-VERSION], [ACTION-IF-LINKS], [ACTION-IF-NOT])
#
# DESCRIPTION
#
#   For projects that use only CUDA's driver API. It needs cuda.h, and
#   libcuda or its stub: neither nvcc nor the runtime. It finds a toolkit as
#   AX_CHECK_CUDA_LINK does, with the same --with-cuda[=DIR], and sets the
#   output variables CUDA_CPPFLAGS, CUDA_DRIVER_LIBS and CUDA_RELEASE.
#
#   If the driver API links, HAVE_CUDA_DRIVER is defined and
#   $ax_have_cuda_driver is "yes". Under Automake, HAVE_CUDA_DRIVER is a
#   conditional.
#
#   This macro needs ax_check_cuda_link.m4.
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
dnl A check that failed earlier has emptied them.
: "${CUDA_CPPFLAGS:=$ax_cuda_user_cppflags}" "${CUDA_DRIVER_LIBS:=$ax_cuda_user_driver_libs}"
dnl The library may be the system's, so any folder beside the headers will do.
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

dnl Automake wants a conditional set even where configure passes the check by.
AC_DEFUN([_AX_CUDA_INIT_DRIVER], [_AX_CUDA_DRIVER_CONDITIONAL])

m4_define([_AX_CUDA_DRIVER_CONDITIONAL], [m4_ifdef([AM_CONDITIONAL],
[AM_CONDITIONAL([HAVE_CUDA_DRIVER], [test "$ax_have_cuda_driver" = yes])])])
