# SYNOPSIS
#
#   AX_CHECK_CUDA_LINK([MIN-VERSION], [ACTION-IF-LINKS], [ACTION-IF-NOT])
#   AX_CUDA_PROBE_PREDICT
#
# DESCRIPTION
#
#   AX_CHECK_CUDA_LINK finds a CUDA toolkit, and links test programs to check
#   that the toolkit works with the C compiler. It adds the option
#   --with-cuda[=DIR]. It never assigns $with_cuda, so a project can keep its
#   own option of that name. If the user gives the option and CUDA does not
#   link, configure stops. Without the option, CUDA is enabled only if a
#   working toolkit is found. The macro never falls back from a toolkit that
#   the user named to a different one.
#
#   It sets these output variables, and keeps any flags that the user has set:
#
#     CUDA_HOME         the toolkit's directory
#     CUDA_RELEASE      the toolkit's version, such as 13.0
#     CUDA_CPPFLAGS     flags that locate the headers
#     CUDA_LDFLAGS      flags that locate the libraries, at link and run time
#     CUDA_LIBS         the runtime, and the libraries that .cu objects need
#     CUDA_DRIVER_LIBS  the driver API, from the toolkit's stub if it has one
#     NVCC              the CUDA compiler; empty if none can compile a kernel
#     NVCCFLAGS         the user's flags, plus -ccbin if that is needed
#
#   If CUDA links, the macro defines HAVE_CUDA and sets $ax_have_cuda to "yes".
#   Under Automake, it provides the conditionals HAVE_CUDA and HAVE_NVCC. It
#   does not change CPPFLAGS, LDFLAGS or LIBS.
#
#   AX_CUDA_PROBE_PREDICT, which AX_CHECK_CUDA_LINK calls, runs "cuda-probe
#   predict --quick" on the configured tree at the very end of configure, and
#   prints any problems that it finds. If cuda-probe was found on PATH, these
#   are only warnings. If the user named it in CUDA_PROBE, a proved build
#   failure (a build step that really failed) stops configure. Nothing is run
#   if CUDA_PROBE is "no" or cuda-probe is not installed.
#
# LICENSE
#
#   Copyright (c) 2026 the cuda-probe authors
#
#   Copying and distribution of this file, with or without modification, are
#   permitted in any medium without royalty provided the copyright notice
#   and this notice are preserved. This file is offered as-is, without any
#   warranty.

#serial 3

AC_DEFUN([AX_CHECK_CUDA_LINK],
[AC_REQUIRE([_AX_CUDA_INIT_LINK])dnl
m4_define([_AX_CUDA_LINK_CALLED])dnl
_AX_CUDA_WANT([$1])
AS_IF([test -z "$ax_cuda_link_checked"],
  [_AX_CUDA_TOOLKIT([cuda_runtime_api.h], [libcudart.so* libcudart_static.a], [$CUDA_LIBS])
  AS_IF([test -z "$ax_cuda_problem"], [_AX_CUDA_RUNTIME])
  AS_IF([test -z "$ax_cuda_problem"], [_AX_CUDA_DRIVER_LIBS])
  AS_IF([test -z "$ax_cuda_problem"], [_AX_CUDA_NVCC])
  ax_cuda_link_checked=yes ax_cuda_link_problem=$ax_cuda_problem])
ax_cuda_problem=$ax_cuda_link_problem
_AX_CUDA_CONCLUDE([ax_have_cuda])
AS_IF([test "$ax_have_cuda" = yes],
  [AC_DEFINE([HAVE_CUDA], [1], [Define to 1 if programs link against the CUDA runtime.])],
  [ax_cuda_link_problem=$ax_cuda_problem CUDA_LDFLAGS= CUDA_LIBS= NVCC=])
_AX_CUDA_CONDITIONALS
AX_CUDA_PROBE_PREDICT
AS_IF([test -z "$ax_cuda_problem"], [$2], [$3])
])

AC_DEFUN([AX_CUDA_PROBE_PREDICT],
[AC_ARG_VAR([CUDA_PROBE],
  [a cuda-probe whose proof of a build failure stops configure, or "no"])dnl
ax_cuda_probe=${CUDA_PROBE:-`command -v cuda-probe`}
dnl Run after AC_OUTPUT, when the makefiles of all sub-packages exist too.
m4_ifndef([_AX_CUDA_PREDICT_CALLED],
  [m4_define([_AX_CUDA_PREDICT_CALLED])m4_wrap_lifo([_AX_CUDA_PREDICT])])dnl
])

m4_define([_AX_CUDA_PREDICT], [
if test "$no_create" != yes && test "${ax_cuda_probe:-no}" != no; then
  AC_MSG_CHECKING([with cuda-probe whether the tree will build])
  echo incomplete >conftest.result
  AC_RUN_LOG(["$ax_cuda_probe" predict --save-result=conftest.result --quick . >conftest.out 2>&1])
  cat conftest.out >&AS_MESSAGE_LOG_FD
  case `cat conftest.result`:$CUDA_PROBE in
  clean:*) AC_MSG_RESULT([no error found]) ;;
  warnings:*) AC_MSG_RESULT([no error found]); cat conftest.out >&2 ;;
  build-fails:?*)
    AC_MSG_RESULT([no])
    echo "$as_me: error: the build would fail:" >&2
    cat conftest.out >&2
    AS_EXIT([1]) ;;
  build-fails:* | errors:*)
    AC_MSG_RESULT([no])
    AC_MSG_WARN([cuda-probe expects trouble:])
    cat conftest.out >&2 ;;
  *)
    AC_MSG_RESULT([unknown])
    AC_MSG_WARN([cuda-probe could not check the whole tree:])
    cat conftest.out >&2 ;;
  esac
fi
])

# Internal macros. A check that fails stores its reason in $ax_cuda_problem, and the remaining
# checks are skipped.

AC_DEFUN([_AX_CUDA_INIT],
[AC_PREREQ([2.69])dnl
AC_REQUIRE([AC_PROG_CC])dnl
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@],
  [use the CUDA toolkit in DIR @<:@default: if one is found@:>@])])
AC_ARG_VAR([CUDA_HOME], [the CUDA toolkit's directory])dnl
AC_ARG_VAR([CUDA_CPPFLAGS], [preprocessor flags for CUDA, in place of those found])dnl
AC_ARG_VAR([CUDA_DRIVER_LIBS], [libraries of the CUDA driver API, in place of those found])dnl
AC_SUBST([CUDA_RELEASE])dnl
AS_CASE([$with_cuda], [""|no|auto|check], [ax_cuda_required=no], [ax_cuda_required=yes])
ax_have_cuda=no ax_have_cuda_driver=no
ax_cuda_user_cppflags=$CUDA_CPPFLAGS ax_cuda_user_driver_libs=$CUDA_DRIVER_LIBS
ax_cuda_cpu=${host_alias:-`uname -m`}
ax_cuda_cpu=${ax_cuda_cpu%%-*}
_AX_CUDA_SEARCH_FUNCTIONS
])

AC_DEFUN([_AX_CUDA_INIT_LINK],
[AC_REQUIRE([_AX_CUDA_INIT])dnl
AC_ARG_VAR([CUDA_LDFLAGS], [linker flags for CUDA, in place of those found])dnl
AC_ARG_VAR([CUDA_LIBS], [libraries of the CUDA runtime, in place of those found])dnl
AC_ARG_VAR([NVCC], [the CUDA compiler, or "no"])dnl
AC_ARG_VAR([NVCCFLAGS], [flags for the CUDA compiler, such as -arch=sm_90])dnl
AC_ARG_VAR([CUDAHOSTCXX], [the C++ compiler that nvcc uses for host code])dnl
ax_cuda_link_checked=
_AX_CUDA_CONDITIONALS
])

m4_define([_AX_CUDA_CONDITIONALS], [m4_ifdef([AM_CONDITIONAL],
[AM_CONDITIONAL([HAVE_CUDA], [test "$ax_have_cuda" = yes])
AM_CONDITIONAL([HAVE_NVCC], [test "$ax_have_cuda" = yes && test -n "$NVCC"])])])

# _AX_CUDA_WANT(MIN-VERSION), _AX_CUDA_DOTTED(NUMBER)
# Convert a version such as 12.6 to the number that the headers use, 12060, and back.
m4_define([_AX_CUDA_WANT],
[ax_cuda_wanted=`echo "$1" | awk -F. '{ print $[]1 * 1000 + $[]2 * 10 }'`])
m4_define([_AX_CUDA_DOTTED], [$(($1 / 1000)).$(($1 % 1000 / 10))])

# _AX_CUDA_CONCLUDE(HAVE-VARIABLE)
# Checks the version, and sets the variable or reports the problem. Once CUDA is enabled, a later
# call with a higher minimum version does not disable it.
m4_define([_AX_CUDA_CONCLUDE],
[if test -z "$ax_cuda_problem"; then
  CUDA_RELEASE=_AX_CUDA_DOTTED([$ax_cv_cuda_release])
  test "$ax_cv_cuda_release" -ge "$ax_cuda_wanted" ||
    ax_cuda_problem="$CUDA_HOME is CUDA $CUDA_RELEASE, and _AX_CUDA_DOTTED([$ax_cuda_wanted]) or later is needed"
fi
AS_IF([test -z "$ax_cuda_problem"], [$1=yes],
  [test "$$1" = yes], [AC_MSG_NOTICE([$ax_cuda_problem])],
  [test "$ax_cuda_required" = yes],
  [AC_MSG_ERROR([CUDA was asked for, but $ax_cuda_problem
See config.log, or run "cuda-probe toolchain" for a diagnosis.])],
  [test -n "$ax_cuda_home$ax_cuda_named_by"],
  [AC_MSG_WARN([building without CUDA: $ax_cuda_problem])
  ax_cuda_home= ax_cuda_named_by=])
AS_IF([test "$ax_have_cuda$ax_have_cuda_driver" = nono],
  [CUDA_CPPFLAGS= CUDA_DRIVER_LIBS= CUDA_RELEASE=])])

# _AX_CUDA_LINK_IFELSE(LIBS, PROGRAM, [IF-LINKS], [IF-NOT])
# Links a C program with CUDA's include and library directories.
m4_define([_AX_CUDA_LINK_IFELSE],
[AC_LANG_PUSH([C])
ax_cuda_save_CPPFLAGS=$CPPFLAGS ax_cuda_save_LDFLAGS=$LDFLAGS ax_cuda_save_LIBS=$LIBS
CPPFLAGS="$CUDA_CPPFLAGS $CPPFLAGS" LDFLAGS="$CUDA_LDFLAGS $LDFLAGS" LIBS="$1 $LIBS"
AC_LINK_IFELSE([$2], [$3], [_AX_CUDA_READ_ERROR
  $4])
CPPFLAGS=$ax_cuda_save_CPPFLAGS LDFLAGS=$ax_cuda_save_LDFLAGS LIBS=$ax_cuda_save_LIBS
AC_LANG_POP([C])])

# _AX_CUDA_TRY(COMMAND)
# Runs the command through a shell, as make would. A failure sets $ax_cuda_error.
m4_define([_AX_CUDA_TRY],
[{ ax_cuda_command="$1"
  AS_ECHO(["$as_me:$LINENO: $ax_cuda_command"]) >&AS_MESSAGE_LOG_FD
  (eval "$ax_cuda_command") >conftest.err 2>&1 ||
    { cat conftest.err >&AS_MESSAGE_LOG_FD; _AX_CUDA_READ_ERROR; false; }; }])

m4_define([_AX_CUDA_READ_ERROR],
[ax_cuda_error=`{ grep -E 'error:|fatal|undefined|incompatible|cannot find|not found' conftest.err
  cat conftest.err; } | sed -e 's/.*error -- //' -e 's/! The nvcc flag.*//' -e 1q`])

# _AX_CUDA_TOOLKIT(HEADER, LIBRARY-PATTERNS, USER-LIBS)
# Finds the toolkit, and sets CUDA_HOME, CUDA_CPPFLAGS and $ax_cuda_libdir. There is no search if the
# user has set both CUDA_CPPFLAGS and the libraries.
m4_define([_AX_CUDA_TOOLKIT],
[ax_cuda_header=$1 ax_cuda_libraries='$2'
ax_cuda_problem= ax_cuda_home= ax_cuda_libdir= ax_cuda_named_by= ax_cuda_nvcc=
AC_MSG_CHECKING([for a CUDA toolkit with $1])
AS_CASE([$with_cuda],
  [no], [ax_cuda_problem="it is turned off"],
  [""|yes|auto|check],
  [for ax_cuda_variable in NVCC CUDA_HOME CUDA_PATH CUDA_ROOT CUDAToolkit_ROOT; do
    AS_VAR_COPY([ax_cuda_named], [$ax_cuda_variable])
    test "${ax_cuda_named:-no}" = no || { ax_cuda_named_by=$ax_cuda_variable; break; }
  done],
  [ax_cuda_named=$with_cuda ax_cuda_named_by=--with-cuda])
AS_IF([test "$ax_cuda_named_by" = NVCC],
  [ax_cuda_toolkit_of_nvcc "$NVCC" || ax_cuda_problem="NVCC=$NVCC leads to no CUDA toolkit"],
  [test -n "$ax_cuda_named_by" && test ! -d "$ax_cuda_named"],
  [ax_cuda_problem="$ax_cuda_named, named by $ax_cuda_named_by, is not a directory"],
  [test -n "$ax_cuda_named_by"],
  [ax_cuda_toolkit_in "$ax_cuda_named" ||
    ax_cuda_problem="$ax_cuda_named, named by $ax_cuda_named_by, lacks include/$1, or the libraries for $ax_cuda_cpu"],
  [test -z "$ax_cuda_problem" && { test -z "$CUDA_CPPFLAGS" || test -z "$3"; }],
  [ax_cuda_toolkit_anywhere || ax_cuda_problem="no toolkit was found; name one with --with-cuda=DIR"])
AC_MSG_RESULT([${ax_cuda_home:-no}])
AS_CASE([$ax_cuda_home],
  [""], [],
  [[*[!-+,./0-9=@A-Z_a-z~]*]],
  [ax_cuda_problem="make cannot take the name $ax_cuda_home; reach it through a symlink with a plain name"],
  [CUDA_HOME=$ax_cuda_home
  _AX_CUDA_DIRS])
dnl --with-cuda is not a precious variable, so the cache may describe a different toolkit.
AS_IF([test "${ax_cv_cuda_cached_for-$ax_cuda_home}" != "$ax_cuda_home"],
  [unset `set | sed -n 's/^\(ax_cv_cuda_[[a-zA-Z0-9_]]*\)=.*/\1/p'`])
ax_cv_cuda_cached_for=$ax_cuda_home])

# Sets CUDA_CPPFLAGS and $ax_cuda_libdirs. Wheels and the HPC SDK keep parts of the toolkit in sibling
# directories. A directory that the compiler searches by default gets no flag.
m4_define([_AX_CUDA_DIRS],
[ax_cuda_math=${CUDA_HOME%/cuda*}/math_libs${CUDA_HOME##*/cuda} ax_cuda_libdirs=$ax_cuda_libdir
AS_CASE([$CUDA_HOME],
  [*/cuda_runtime], [ax_cuda_more="${CUDA_HOME%/*}/cuda_nvcc ${CUDA_HOME%/*}/cuda_cccl"],
  [[*/cuda | */cuda/[0-9]*]],
  [ax_cuda_more=$ax_cuda_math ax_cuda_libdirs="$ax_cuda_libdir $ax_cuda_math/lib64"],
  [ax_cuda_more=])
AS_IF([test -z "$CUDA_CPPFLAGS"],
  [for ax_cuda_dir in ${ax_cuda_includedir%/include} $ax_cuda_more; do
    test "$ax_cuda_dir" != /usr && test -d "$ax_cuda_dir/include" &&
      CUDA_CPPFLAGS="${CUDA_CPPFLAGS:+$CUDA_CPPFLAGS }-I$ax_cuda_dir/include"
  done])])

# Shell functions that search for a toolkit and store it in $ax_cuda_home. They are quoted twice
# because they contain brackets.
m4_define([_AX_CUDA_SEARCH_FUNCTIONS], [[
# Selects the toolkit in the given directory, unless a newer toolkit is already selected.
ax_cuda_toolkit_at ()
{
  ax_cuda_target=`echo "$ax_cuda_cpu" | sed 's/aarch64/sbsa/; s/powerpc64le/ppc64le/'`
  for ax_cuda_layout in \
      targets/$ax_cuda_target-linux/include:targets/$ax_cuda_target-linux/lib \
      targets/$ax_cuda_cpu-linux/include:targets/$ax_cuda_cpu-linux/lib \
      include:lib/$ax_cuda_cpu-linux-gnu include:lib64 include:lib include:include; do
    ax_cuda_headers=$][1/${ax_cuda_layout%:*} ax_cuda_libs=$][1/${ax_cuda_layout#*:}
    test -f "$ax_cuda_headers/$ax_cuda_header" &&
      (cd "$ax_cuda_libs" && ls -dL $ax_cuda_libraries) 2>/dev/null | grep . >/dev/null || continue
    ax_cuda_number=`sed -n 's/^# *define[	 ]*CUDA\(RT\)*_VERSION[	 ]*\([0-9][0-9]*\).*/\2/p' \
      "$ax_cuda_headers/$ax_cuda_header" | sed 1q`
    test "${ax_cuda_number:=0}" -ge "$ax_cuda_home_release" || return
    ax_cuda_home=$][1 ax_cuda_home_release=$ax_cuda_number
    ax_cuda_includedir=$ax_cuda_headers ax_cuda_libdir=$ax_cuda_libs
    return
  done
}

# Searches a directory, which may also be Debian's lib/cuda, an HPC SDK or a Python environment.
ax_cuda_toolkit_in ()
{
  ax_cuda_home= ax_cuda_home_release=0
  test -d "$][1" && ax_cuda_top=`cd "$][1" && pwd` || return
  case $ax_cuda_top in
  */lib/cuda | */lib/nvidia-cuda-toolkit) ax_cuda_parent=${ax_cuda_top%/lib/*} ;;
  */compilers | */include) ax_cuda_parent=${ax_cuda_top%/*} ;;
  *) ax_cuda_parent= ;;
  esac
  for ax_cuda_base in "$ax_cuda_top" $ax_cuda_parent; do
    for ax_cuda_inner in '' /cuda '/cuda/[0-9]*' '/Linux_*/[0-9]*/cuda/[0-9]*' \
        '/cu[0-9]*' /cuda_runtime '/nvidia/cu[0-9]*' /nvidia/cuda_runtime \
        '/lib/python3*/site-packages/nvidia/cu[0-9]*' \
        '/lib/python3*/site-packages/nvidia/cuda_runtime'; do
      for ax_cuda_root in "$ax_cuda_base"$ax_cuda_inner; do
        test -d "$ax_cuda_root" && ax_cuda_toolkit_at "$ax_cuda_root"
      done
      test -z "$ax_cuda_home" || return 0
    done
  done
  return 1
}

# Finds the toolkit of an nvcc command, which may be a wrapper script. A symlink is resolved first,
# because nvcc cannot find its own toolkit when it is run through one.
ax_cuda_toolkit_of_nvcc ()
{
  ax_cuda_nvcc=`ax_cuda_callable "$][1"`
  ax_cuda_bindir=`$ax_cuda_nvcc --dryrun -c conftest.cu 2>&1 | sed -n 's/^#. _HERE_=//p'`
  ax_cuda_toolkit_in "${ax_cuda_bindir:-${ax_cuda_nvcc%/*}}/.."
}

ax_cuda_callable ()
{
  ax_cuda_path=`command -v "$][1"` || ax_cuda_path=$][1
  test -h "$ax_cuda_path" && test ! -f "${ax_cuda_path%/*}/nvcc.profile" &&
    readlink -f "$ax_cuda_path" | grep '/nvcc$' || printf '%s\n' "$ax_cuda_path"
}

# Selects the first toolkit that is new enough, or else the first that exists. Wheels are tried last,
# because they are usually installed only as a dependency of some Python package.
ax_cuda_toolkit_anywhere ()
{
  for ax_cuda_least in "$ax_cuda_wanted" 0; do
    ax_cuda_skip='/*/site-packages/*'
    for ax_cuda_place in "$NVHPC_ROOT" "$CONDA_PREFIX" PATH /usr/local/cuda \
        `ls -dr /usr/local/cuda-[0-9][0-9]* /opt/cuda-[0-9][0-9]* 2>/dev/null` /opt/cuda /usr \
        /opt/nvidia/hpc_sdk WHEELS "$CONDA_PREFIX" "$VIRTUAL_ENV"; do
      ax_cuda_nvcc=
      case $ax_cuda_place in
      WHEELS) ax_cuda_skip=; continue ;;
      PATH) command -v nvcc >/dev/null && ax_cuda_toolkit_of_nvcc nvcc || continue ;;
      *) ax_cuda_toolkit_in "$ax_cuda_place" || continue
        case $ax_cuda_home in $ax_cuda_skip) continue ;; esac ;;
      esac
      test "$ax_cuda_home_release" -lt "$ax_cuda_least" || return 0
    done
  done
  ax_cuda_home=
  return 1
}
]])

# _AX_CUDA_RELEASE(HEADER, MACRO)
# Sets ax_cv_cuda_release to the value of the header's version macro.
m4_define([_AX_CUDA_RELEASE],
[AC_CACHE_CHECK([for the $2 of the CUDA headers], [ax_cv_cuda_release],
  [printf '%s\n' '@%:@include <$1>' 'release $2' >conftest.c
  ax_cv_cuda_release=`$CC -E $CUDA_CPPFLAGS $CPPFLAGS conftest.c 2>&AS_MESSAGE_LOG_FD |
    sed -n '/^release/,$s/^[[a-z ]]*\([[0-9]][[0-9]]*\) *$/\1/p'`
  : "${ax_cv_cuda_release:=0}"])])

# Sets CUDA_LDFLAGS and CUDA_LIBS. It uses -Xlinker because nvcc does not accept -Wl.
m4_define([_AX_CUDA_RUNTIME_FLAGS],
[AS_IF([test -z "$CUDA_LDFLAGS"],
  [for ax_cuda_dir in $ax_cuda_libdirs; do
    AS_CASE([$ax_cuda_dir], [/usr/lib | /usr/lib64 | /usr/lib/*-linux-gnu], [continue])
    test -d "$ax_cuda_dir" || continue
    CUDA_LDFLAGS="${CUDA_LDFLAGS:+$CUDA_LDFLAGS }-L$ax_cuda_dir"
    test "$cross_compiling" = yes || CUDA_LDFLAGS="$CUDA_LDFLAGS -Xlinker -rpath=$ax_cuda_dir"
  done])
test -f "$ax_cuda_libdir/libcudart.so" && : "${CUDA_LIBS:=-lcudart}"
for ax_cuda_file in "$ax_cuda_libdir"/libcudart.so.$(($ax_cuda_home_release / 1000))* \
    "$ax_cuda_libdir"/libcudart.so.*; do
  test -f "$ax_cuda_file" && : "${CUDA_LIBS:=-l:${ax_cuda_file##*/}}"
done
: "${CUDA_LIBS:=-lcudart_static -ldl -lrt -lpthread}"])

m4_define([_AX_CUDA_RUNTIME],
[ax_cuda_user_libs=$CUDA_LIBS ax_cuda_loaded= ax_cuda_error="so says the cache"
AS_IF([test -n "$ax_cuda_home"], [_AX_CUDA_RUNTIME_FLAGS])
AC_CACHE_CHECK([whether C links against the CUDA runtime], [ax_cv_cuda_runtime_links],
  [_AX_CUDA_LINK_IFELSE([$CUDA_LIBS],
    [AC_LANG_PROGRAM([[@%:@include <cuda_runtime_api.h>
@%:@include <stdio.h>]], [[int release;
if (cudaRuntimeGetVersion(&release) == cudaSuccess)
  printf("%d\n", release);]])],
    [ax_cv_cuda_runtime_links=yes
    test "$cross_compiling" = yes ||
      ax_cuda_loaded=`LD_LIBRARY_PATH=$ax_cuda_libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
        ./conftest$EXEEXT 2>&AS_MESSAGE_LOG_FD`],
    [ax_cv_cuda_runtime_links=no])])
AS_IF([test "$ax_cv_cuda_runtime_links" != yes],
  [ax_cuda_problem="C does not link against its runtime: $ax_cuda_error"],
  [_AX_CUDA_RELEASE([cuda_runtime_api.h], [CUDART_VERSION])
  AC_CACHE_CHECK([for the release of the CUDA runtime], [ax_cv_cuda_runtime_release],
    [ax_cv_cuda_runtime_release=${ax_cuda_loaded:-unknown}])
  AS_CASE([$ax_cv_cuda_runtime_release], [unknown|$ax_cv_cuda_release], [],
    [ax_cuda_problem="the headers are of CUDA _AX_CUDA_DOTTED([$ax_cv_cuda_release]) and libcudart is of _AX_CUDA_DOTTED([$ax_cv_cuda_runtime_release]); use both from one toolkit"])])])

# Sets CUDA_DRIVER_LIBS. The test program is not run, because the library may be the toolkit's stub.
m4_define([_AX_CUDA_DRIVER_LIBS],
[ax_cuda_error="so says the cache"
AC_CACHE_CHECK([how to link the CUDA driver API], [ax_cv_cuda_driver_libs],
  [AS_IF([test -n "$CUDA_DRIVER_LIBS"], [ax_cuda_choice=$CUDA_DRIVER_LIBS ax_cuda_other=],
    [test -f "$ax_cuda_libdir/stubs/libcuda.so"],
    [ax_cuda_choice="-L$ax_cuda_libdir/stubs -lcuda" ax_cuda_other=],
    [test -f "$ax_cuda_libdir/libcuda.so"],
    [ax_cuda_choice="-L$ax_cuda_libdir -lcuda" ax_cuda_other=],
    [ax_cuda_choice=-lcuda ax_cuda_other=-l:libcuda.so.1])
  ax_cv_cuda_driver_libs=no
  for ax_cuda_libs in "$ax_cuda_choice" $ax_cuda_other; do
    _AX_CUDA_LINK_IFELSE([$ax_cuda_libs],
      [AC_LANG_PROGRAM([[@%:@include <cuda.h>]], [[cuInit(0);]])],
      [ax_cv_cuda_driver_libs=$ax_cuda_libs])
    test "$ax_cv_cuda_driver_libs" = no || break
  done])
AS_IF([test "$ax_cv_cuda_driver_libs" != no], [CUDA_DRIVER_LIBS=$ax_cv_cuda_driver_libs],
  [test -n "$CUDA_DRIVER_LIBS"],
  [ax_cuda_problem="CUDA_DRIVER_LIBS=$CUDA_DRIVER_LIBS does not link: $ax_cuda_error"])])

# Finds and tests nvcc. Many projects do not need it, so a broken nvcc stops configure only if the
# user requested CUDA and also set NVCC, NVCCFLAGS or CUDAHOSTCXX.
m4_define([_AX_CUDA_NVCC],
[ax_cuda_user_nvcc=$NVCC$NVCCFLAGS$CUDAHOSTCXX ax_cuda_error="so says the cache"
AC_MSG_CHECKING([for nvcc])
for ax_cuda_file in "$ax_cuda_nvcc" "$CUDA_HOME/bin/nvcc" "${CUDA_HOME%/targets/*}/bin/nvcc"; do
  test -n "$CUDA_HOME" && test -f "$ax_cuda_file" && : "${NVCC:=$ax_cuda_file}"
done
AS_CASE([$NVCC], [""|no], [NVCC=], [NVCC=`ax_cuda_callable "$NVCC"`])
AC_MSG_RESULT([${NVCC:-no}])
AS_IF([test -n "$NVCC"],
  [AS_CASE([$cross_compiling:$ax_cuda_libdir], [yes:*/targets/*/lib],
    [NVCCFLAGS="${NVCCFLAGS:+$NVCCFLAGS }-target-dir `basename ${ax_cuda_libdir%/lib}`"])
  _AX_CUDA_KERNEL_SOURCE
  AC_CACHE_CHECK([for flags that nvcc needs to compile a kernel], [ax_cv_cuda_nvcc_flags],
    [_AX_CUDA_NVCC_FLAGS])
  AS_CASE([$ax_cv_cuda_nvcc_flags], [no|none], [],
    [NVCCFLAGS="${NVCCFLAGS:+$NVCCFLAGS }$ax_cv_cuda_nvcc_flags"])
  AS_IF([test "$ax_cv_cuda_nvcc_flags" != no],
    [AC_CACHE_CHECK([for libraries that C needs to call a .cu file], [ax_cv_cuda_kernel_libs],
      [_AX_CUDA_KERNEL_LIBS])])
  AS_CASE([$ax_cv_cuda_nvcc_flags:$ax_cv_cuda_kernel_libs],
    [no:* | *:no],
    [AS_IF([test "$ax_cuda_required" = yes && test -n "$ax_cuda_user_nvcc"],
      [ax_cuda_problem="$NVCC cannot build a kernel: $ax_cuda_error"],
      [AC_MSG_WARN([building without nvcc: $NVCC cannot build a kernel: $ax_cuda_error])
      NVCC=])],
    [*:none], [],
    [test -n "$ax_cuda_user_libs" || CUDA_LIBS="$CUDA_LIBS $ax_cv_cuda_kernel_libs"])
  rm -f conftest.cu conftest.err conftest-*])])

m4_define([_AX_CUDA_KERNEL_SOURCE], [[cat >conftest.cu <<\_ACEOF
static __global__ void idle() {}
extern "C" void launch();
extern "C" void launch() { idle<<<1, 1>>>(); }
#ifdef WITH_MAIN
int main() { launch(); }
#endif
_ACEOF
]])

# _AX_CUDA_TRY_KERNEL([FLAGS])
m4_define([_AX_CUDA_TRY_KERNEL],
[_AX_CUDA_TRY([$NVCC $CUDA_CPPFLAGS $NVCCFLAGS $1 -c conftest.cu -o conftest-kernel.$OBJEXT])])

# _AX_CUDA_TRY_DEVICE_LINK(OBJECTS, OUTPUT)
# Removes -x cu from the flags, because it would make nvcc treat the objects as sources.
m4_define([_AX_CUDA_TRY_DEVICE_LINK],
[{ ax_cuda_flags=`printf ' %s \n' "$NVCCFLAGS" | sed 's/ --*x[[ =]] *cu / /g'`
  _AX_CUDA_TRY([$NVCC $ax_cuda_flags -L${ax_cuda_libdir:-.} -dlink $1 -o $2]); }])

# Sets ax_cv_cuda_nvcc_flags to "none", a -ccbin option, or "no". If the user named a host compiler,
# no other compiler is tried.
m4_define([_AX_CUDA_NVCC_FLAGS],
[ax_cv_cuda_nvcc_flags=no ax_cuda_prefix=
test "$cross_compiling" != yes || ax_cuda_prefix=$host_alias-
ax_cuda_ccbin=${CUDAHOSTCXX:-${ax_cuda_prefix:+${ax_cuda_prefix}g++}}
AS_CASE([$NVCCFLAGS], [*-ccbin* | *-compiler-bindir*], [ax_cuda_ccbin= ax_cuda_user_cxx=yes],
  [ax_cuda_ccbin=${ax_cuda_ccbin:+-ccbin $ax_cuda_ccbin} ax_cuda_user_cxx=$CUDAHOSTCXX$NVCC_CCBIN])
ax_cuda_major=`$NVCC --version 2>&1 | sed -n 's/.*release \([[0-9]]*\)\..*/\1/p'`
AS_IF([test -n "$ax_cuda_major" && test "$ax_cuda_major" != $(($ax_cv_cuda_release / 1000))],
  [ax_cuda_error="it is of CUDA $ax_cuda_major, and the headers are of _AX_CUDA_DOTTED([$ax_cv_cuda_release])"],
  [_AX_CUDA_TRY_KERNEL([$ax_cuda_ccbin])], [ax_cv_cuda_nvcc_flags=${ax_cuda_ccbin:-none}],
  [grep -i -E 'unsupported gpu|gpu-(architecture|code)' conftest.err >/dev/null],
  [ax_cuda_error="$ax_cuda_error; it builds for `$NVCC --list-gpu-code | xargs`"],
  [test -z "$ax_cuda_user_cxx" && ! grep 'nvcc fatal.*option' conftest.err >/dev/null],
  [ax_cuda_first_error=$ax_cuda_error
  for ax_cuda_cxx in `_AX_CUDA_HOST_COMPILERS`; do
    _AX_CUDA_TRY_KERNEL([-ccbin $ax_cuda_cxx]) &&
      { ax_cv_cuda_nvcc_flags="-ccbin $ax_cuda_cxx"; break; }
  done
  ax_cuda_error=$ax_cuda_first_error])])

# Prints the C++ compilers on PATH, g++ before clang++ and newer versions first.
m4_define([_AX_CUDA_HOST_COMPILERS],
[[for ax_cuda_name in 'g++-[1-9][0-9]' 'g++-[1-9]' g++ 'clang++-[1-9]*' clang++; do
  (IFS=$PATH_SEPARATOR
  for ax_cuda_dir in $PATH; do ls -dr "$ax_cuda_dir/$ax_cuda_prefix"$ax_cuda_name; done)
done 2>/dev/null | awk -F/ '!seen[$NF]++']])

# Sets ax_cv_cuda_kernel_libs to "none", the libraries that C needs to call a kernel, or "no".
m4_define([_AX_CUDA_KERNEL_LIBS],
[ax_cv_cuda_kernel_libs=no ax_cuda_objects=conftest-kernel.$OBJEXT ax_cuda_devrt=
test -f $ax_cuda_objects || _AX_CUDA_TRY_KERNEL
AS_IF([grep __cudaRegisterLinkedBinary $ax_cuda_objects >/dev/null 2>&1],
  [_AX_CUDA_TRY_DEVICE_LINK([$ax_cuda_objects], [conftest-dlink.$OBJEXT])
  grep '__fatbinwrap.*cuda_device_runtime' conftest-dlink.$OBJEXT >/dev/null 2>&1 &&
    ax_cuda_devrt=-lcudadevrt
  ax_cuda_objects="$ax_cuda_objects conftest-dlink.$OBJEXT"])
dnl A kernel launch uses a guarded static variable, which needs the host compiler's C++ library.
grep __cxa_guard conftest-kernel.$OBJEXT >/dev/null 2>&1 && ax_cuda_cxxlib=-lstdc++ || ax_cuda_cxxlib=
for ax_cuda_libs in "$ax_cuda_devrt $ax_cuda_cxxlib" "$ax_cuda_devrt -lc++" "$ax_cuda_devrt -lstdc++"; do
  _AX_CUDA_LINK_IFELSE([$ax_cuda_objects $CUDA_LIBS $ax_cuda_libs],
    [AC_LANG_PROGRAM([[void launch(void);]], [[launch();]])],
    [ax_cv_cuda_kernel_libs=`echo $ax_cuda_libs | sed 's/^$/none/'`])
  test "$ax_cv_cuda_kernel_libs" = no || break
done
dnl A flag such as -Xcompiler=-fsanitize=address needs a matching link flag, which the project will
dnl supply. So it is enough that nvcc itself can link the program.
AS_IF([test "$ax_cv_cuda_kernel_libs" = no && test -n "$NVCCFLAGS" &&
    _AX_CUDA_TRY([$NVCC $CUDA_CPPFLAGS $NVCCFLAGS -L${ax_cuda_libdir:-.} -DWITH_MAIN conftest.cu -o conftest-program])],
  [ax_cv_cuda_kernel_libs=`echo $ax_cuda_devrt -lstdc++`])])
