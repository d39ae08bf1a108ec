# SYNOPSIS
#
#   AX_CUDA_ARCHITECTURES([DEFAULT])
#
# DESCRIPTION
#
#   Adds the option --with-cuda-arch=LIST, which selects the GPU architectures
#   to build for. LIST and DEFAULT contain names such as 80, 8.0, sm_80, 90a,
#   8.6+PTX, native, all-major and all, separated by commas, semicolons or
#   spaces. If nvcc cannot build for one of them, configure stops and prints
#   the supported architectures. The macro sets these output variables:
#
#     CUDA_ARCHS    the architecture numbers in ascending order, such as 80 90
#     CUDA_GENCODE  nvcc flags that generate machine code for each architecture,
#                   and PTX, which later GPUs can run, for the newest one that
#                   has no letter suffix and for any that is marked +PTX
#
#   Both variables are empty if there is no list or no nvcc.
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

#serial 1

AC_DEFUN([AX_CUDA_ARCHITECTURES],
[m4_ifndef([_AX_CUDA_LINK_CALLED], [AX_CHECK_CUDA_LINK])
AC_ARG_WITH([cuda-arch], [AS_HELP_STRING([--with-cuda-arch=LIST],
  [build for these GPUs, such as 80,90 or native]m4_ifnblank([$1], [[ @<:@default: $1@:>@]]))])
AC_SUBST([CUDA_ARCHS])dnl
AC_SUBST([CUDA_GENCODE])dnl
CUDA_ARCHS= CUDA_GENCODE=
AS_CASE([$with_cuda_arch],
  [""|yes], [ax_cuda_list="m4_normalize([$1])"],
  [no], [ax_cuda_list=],
  [ax_cuda_list=$with_cuda_arch])
AS_IF([test -n "$NVCC" && test -n "$ax_cuda_list"],
  [AC_MSG_CHECKING([which GPUs to build for])
  _AX_CUDA_ARCH_NUMBERS
  _AX_CUDA_GENCODE
  AC_MSG_RESULT([$CUDA_ARCHS])])
])

# Sets CUDA_ARCHS from $ax_cuda_list, and $ax_cuda_with_ptx to the architectures for which the user
# requested PTX.
m4_define([_AX_CUDA_ARCH_NUMBERS],
[ax_cuda_with_ptx=
AS_CASE([$ax_cuda_list], [[*[!-+.,\;\ _0-9A-Za-z]*]], [_AX_CUDA_REFUSE_ARCH([$ax_cuda_list])])
for ax_cuda_name in `echo " $ax_cuda_list" | tr ',;A-Z' '  a-z'`; do
  ax_cuda_arch=`echo " $ax_cuda_name" | sed 's/^ //; s/^sm_*//; s/^compute_//; s/+ptx$//; s/\.//'`
  AS_CASE([$ax_cuda_arch],
    [native|all|all-major],
    [dnl Without a GPU, nvcc only warns about native and uses its default architecture.
    _AX_CUDA_TRY([$NVCC -arch=$ax_cuda_arch --dryrun -c conftest.cu]) &&
      ! grep 'Cannot find valid GPU' conftest.err >/dev/null ||
      _AX_CUDA_REFUSE_ARCH([$ax_cuda_name here])
    ax_cuda_arch=`sed -n 's/.*__CUDA_ARCH_LIST__=\([[0-9,]]*\).*/\1,/p' conftest.err | sed 's/0,/ /g; q'`],
    [[[1-9]*]],
    [_AX_CUDA_TRY([$NVCC -arch=sm_$ax_cuda_arch --dryrun -c conftest.cu]) ||
      _AX_CUDA_REFUSE_ARCH([$ax_cuda_name])],
    [_AX_CUDA_REFUSE_ARCH([$ax_cuda_name])])
  AS_CASE([$ax_cuda_name], [compute_* | *+ptx], [AS_VAR_APPEND([ax_cuda_with_ptx], [" $ax_cuda_arch"])])
  AS_VAR_APPEND([CUDA_ARCHS], [" $ax_cuda_arch"])
done
CUDA_ARCHS=`printf '%s\n' $CUDA_ARCHS | sort -n | uniq | xargs`
rm -f conftest.err])

# Sets CUDA_GENCODE. The default PTX is for the newest architecture without a suffix, because PTX for
# an architecture such as 90a does not run on later GPUs.
m4_define([_AX_CUDA_GENCODE],
[ax_cuda_newest=`printf '%s\n' $CUDA_ARCHS | sed -n '/[[0-9]]$/p' | sed -n '$p'`
for ax_cuda_arch in $CUDA_ARCHS; do
  ax_cuda_gencode=-gencode=arch=compute_$ax_cuda_arch,code
  CUDA_GENCODE="${CUDA_GENCODE:+$CUDA_GENCODE }$ax_cuda_gencode=sm_$ax_cuda_arch"
  AS_CASE(["$ax_cuda_with_ptx $ax_cuda_newest "], [*" $ax_cuda_arch "*],
    [CUDA_GENCODE="$CUDA_GENCODE $ax_cuda_gencode=compute_$ax_cuda_arch"])
done])

m4_define([_AX_CUDA_REFUSE_ARCH],
[{ AC_MSG_RESULT([none])
  ax_cuda_known=`$NVCC --list-gpu-code | sed 's/^sm_//' | sort -n | xargs`
  AC_MSG_ERROR([nvcc of CUDA $CUDA_RELEASE cannot build for $1.
Give --with-cuda-arch some of these: $ax_cuda_known]); }])
