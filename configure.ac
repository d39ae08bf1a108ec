AC_PREREQ([2.69])
AC_INIT([cuda-probe], [0.3.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-shared])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing; install pkg-config])])
PKG_PROG_PKG_CONFIG

# lacks WHAT DEBIAN-PACKAGE RHEL-PACKAGE: all that is missing is told at once.
lacking= debian_packages= rhel_packages= modules=
lacks ()
{
  lacking="${lacking:+$lacking, }$[]1"
  debian_packages="$debian_packages $[]2" rhel_packages="$rhel_packages $[]3"
}

# needs MODULE DEBIAN-PACKAGE RHEL-PACKAGE. Whoever sets DEPS_LIBS has found it already.
needs ()
{
  modules="$modules $[]1"
  test -n "$DEPS_LIBS" || test -z "$PKG_CONFIG" || $PKG_CONFIG --exists "$[]1" || lacks "$[]@"
}

test -n "$DEPS_LIBS$PKG_CONFIG" || lacks pkg-config pkg-config pkgconf-pkg-config
needs libelf libelf-dev elfutils-libelf-devel
needs jansson libjansson-dev jansson-devel
needs libzstd libzstd-dev libzstd-devel
needs liblz4 liblz4-dev lz4-devel
needs libxxhash libxxhash-dev xxhash-devel
AC_SEARCH_LIBS([__cxa_demangle], [stdc++], [], [lacks libstdc++ g++ gcc-c++])
AS_IF([test -n "$lacking"], [AC_MSG_ERROR([not found: $lacking
  Debian, Ubuntu:  apt-get install$debian_packages
  RHEL, Fedora:    dnf install$rhel_packages
Without root, see docs/install.md.])])
PKG_CHECK_MODULES([DEPS], [$modules])

AC_ARG_WITH([libarchive],
    [AS_HELP_STRING([--without-libarchive], [do not read packages])])
have_libarchive=no
AS_IF([test "$with_libarchive" != no],
    [PKG_CHECK_MODULES([LIBARCHIVE], [libarchive >= 3.3.3 nettle >= 3.4 zlib >= 1.2.9],
        [have_libarchive=yes
         DEPS_CFLAGS="$DEPS_CFLAGS $LIBARCHIVE_CFLAGS" DEPS_LIBS="$DEPS_LIBS $LIBARCHIVE_LIBS"
         AC_DEFINE([HAVE_LIBARCHIVE], [1], [Packages can be read.])],
        [AS_IF([test "$with_libarchive" = yes],
            [AC_MSG_ERROR([not found: libarchive 3.3.3 or later, Nettle or zlib
  Debian, Ubuntu:  apt-get install libarchive-dev nettle-dev zlib1g-dev
  RHEL, Fedora:    dnf install libarchive-devel nettle-devel zlib-devel])])])])
have_isal=no
AS_IF([test "$have_libarchive" = yes],
    [PKG_CHECK_MODULES([ISAL], [libisal >= 2.30],
        [have_isal=yes DEPS_CFLAGS="$DEPS_CFLAGS $ISAL_CFLAGS" DEPS_LIBS="$DEPS_LIBS $ISAL_LIBS"
         AC_DEFINE([HAVE_ISAL], [1], [ISA-L inflates zip and gzip files in place of zlib.])],
        [:])])
AM_CONDITIONAL([HAVE_LIBARCHIVE], [test "$have_libarchive" = yes])

dnl Not by its .pc file: that of 0.8.0 may have no version.
saved_CPPFLAGS=$CPPFLAGS CPPFLAGS="$DEPS_CFLAGS $CPPFLAGS"
AC_CHECK_DECL([XXH3_64bits], [],
    [AC_MSG_ERROR([$CC finds no xxhash.h of release 0.8.0 or later; see config.log])],
    [[#include <xxhash.h>]])
CPPFLAGS=$saved_CPPFLAGS
AC_SEARCH_LIBS([dlopen], [dl])

dnl Only the GPU back end needs CUDA, and of it only nvcc. This tree is not one to predict for.
m4_define([AX_CUDA_PROBE_PREDICT])
AX_CHECK_CUDA_LINK([11.1])
AS_IF([test "$cross_compiling" = yes],
    [AC_DEFINE_UNQUOTED([CROSS_HOST], ["$host"], [The machine that a cross build is for.])])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [for developers: strict warnings, as errors])])
AS_IF([test "$enable_werror" = yes],
    [WARNING_CFLAGS="-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla \
-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wcast-qual -Wundef"])
AC_SUBST([WARNING_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([GPU back end: ${NVCC:-none, for lack of nvcc; every command works without it}])
AC_MSG_NOTICE([Packages, by libarchive and Nettle: $have_libarchive; inflated by ISA-L: $have_isal])
