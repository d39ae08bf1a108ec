# SYNOPSIS
#
#   AX_CHECK_CUDA_COMPONENT(NAME, SOURCES, [LIBS], [ACTION-IF-RESOLVES], [ACTION-IF-NOT])
#
# DESCRIPTION
#
#   Checks whether an optional part of the package would link. It compiles
#   SOURCES and links them against LIBS and CUDA. If any symbols are undefined,
#   it prints them, stores them in $ax_cuda_unresolved, and runs ACTION-IF-NOT.
#   That action also runs if CUDA is disabled or if a source does not compile.
#
#   SOURCES are C, C++ and .cu files, with paths relative to the top of the
#   source tree. They are compiled with CPPFLAGS and all the macros that
#   configure has defined so far, and may include a config.h that has not been
#   written yet. The result is cached in ax_cv_cuda_component_NAME.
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

AC_DEFUN([AX_CHECK_CUDA_COMPONENT],
[m4_ifblank([$1], [m4_fatal([$0 needs a NAME])])dnl
m4_ifblank([$2], [m4_fatal([$0 needs SOURCES])])dnl
m4_ifndef([_AX_CUDA_LINK_CALLED], [AX_CHECK_CUDA_LINK])
AS_VAR_PUSHDEF([ax_Result], [ax_cv_cuda_component_$1])dnl
ax_cuda_unresolved= ax_cuda_fault= ax_cuda_resolves=no
AS_IF([test "$ax_have_cuda" = yes],
  [AC_CACHE_CHECK([whether component $1 resolves], [ax_Result],
    [rm -rf conftest.dir && mkdir conftest.dir
    _AX_CUDA_COMPONENT_COMPILE([m4_normalize([$2])])
    AS_IF([test -z "$ax_cuda_fault"], [_AX_CUDA_COMPONENT_LINK([m4_normalize([$3])])])
    AS_IF([test -z "$ax_cuda_fault"], [AS_VAR_SET([ax_Result], [yes])], [AS_VAR_SET([ax_Result], [no])])
    rm -rf conftest.dir conftest.err])
  AS_VAR_COPY([ax_cuda_resolves], [ax_Result])
  test -z "$ax_cuda_fault" || AC_MSG_WARN([component $1 $ax_cuda_fault])])
AS_VAR_POPDEF([ax_Result])dnl
AS_IF([test "$ax_cuda_resolves" = yes], [$4], [$5])
])

# Sets $ax_cuda_cppflags. The configuration headers do not exist yet, so empty files replace them and
# confdefs.h supplies their definitions.
m4_define([_AX_CUDA_COMPONENT_HEADERS],
[ax_cuda_cppflags="-include confdefs.h ${ac_config_headers:+-DHAVE_CONFIG_H} -Iconftest.dir"
for ax_cuda_file in $ac_config_headers; do
  ax_cuda_file=conftest.dir/${ax_cuda_file%%:*}
  AS_MKDIR_P(["${ax_cuda_file%/*}"]) && : >"$ax_cuda_file"
  AS_VAR_APPEND([ax_cuda_cppflags], [" -I${ax_cuda_file%/*}"])
done
AS_VAR_APPEND([ax_cuda_cppflags], [" -I. -I$srcdir $CUDA_CPPFLAGS $CPPFLAGS"])])

# _AX_CUDA_COMPONENT_COMPILE(SOURCES)
# LTO is turned off: nothing calls this code in the test program, so an LTO link would discard it
# and hide its undefined symbols.
m4_define([_AX_CUDA_COMPONENT_COMPILE],
[_AX_CUDA_COMPONENT_HEADERS
ax_cuda_linker=$CC ax_cuda_device_objects= ax_cuda_count=0 ax_cuda_sources="$1"
for ax_cuda_source in $ax_cuda_sources; do
  AS_VAR_ARITH([ax_cuda_count], [$ax_cuda_count + 1])
  ax_cuda_object=conftest.dir/$ax_cuda_count.$OBJEXT
  AS_CASE([$ax_cuda_source],
    [*.cu],
    [ax_cuda_compiler="${NVCC:-nvcc-is-absent} -forward-unknown-to-host-compiler $NVCCFLAGS $CUDA_GENCODE"
    AS_VAR_APPEND([ax_cuda_device_objects], [" $ax_cuda_object"])],
    [*.cc | *.cpp | *.cxx | *.C],
    [ax_cuda_linker=${CXX:-c++} ax_cuda_compiler="${CXX:-c++} $CXXFLAGS ${GCC:+-fno-lto}"],
    [ax_cuda_compiler="$CC $CFLAGS ${GCC:+-fno-lto}"])
  test -f "$ax_cuda_source" || ax_cuda_source=$srcdir/$ax_cuda_source
  _AX_CUDA_TRY([$ax_cuda_compiler $ax_cuda_cppflags -c $ax_cuda_source -o $ax_cuda_object]) ||
    { ax_cuda_fault="does not compile: $ax_cuda_source: $ax_cuda_error"; break; }
done])

# _AX_CUDA_COMPONENT_LINK(LIBS)
m4_define([_AX_CUDA_COMPONENT_LINK],
[AS_IF([test -z "$ax_cuda_device_objects" ||
    _AX_CUDA_TRY_DEVICE_LINK([$CUDA_GENCODE $ax_cuda_device_objects], [conftest.dir/dlink.$OBJEXT])],
  [ax_cuda_save_CC=$CC CC=$ax_cuda_linker
  _AX_CUDA_LINK_IFELSE(
    [`echo conftest.dir/*.$OBJEXT` ${GCC:+-Wl,--no-gc-sections} $1 $CUDA_LIBS $CUDA_DRIVER_LIBS],
    [AC_LANG_SOURCE([[__attribute__((weak)) int main(void) { return 0; }]])],
    [], [_AX_CUDA_COMPONENT_UNRESOLVED])
  CC=$ax_cuda_save_CC],
  [_AX_CUDA_COMPONENT_UNRESOLVED])])

# Extracts the undefined symbols from the linker's messages. The first pattern is for GNU ld, gold
# and nvlink, and the second is for lld and mold.
m4_define([_AX_CUDA_COMPONENT_UNRESOLVED],
[ax_cuda_unresolved=`sed -n -e "s/.*[[Uu]]ndefined reference to .\([[^']]*\)'.*/\1/p" \
  -e 's/.*undefined symbol: //p' conftest.err | sort -u`
AS_IF([test -z "$ax_cuda_unresolved"], [ax_cuda_fault="does not link: $ax_cuda_error"],
  [ax_cuda_fault="needs what nothing defines:$as_nl`printf '%s\n' "$ax_cuda_unresolved" | sed 's/^/  /'`"])])
