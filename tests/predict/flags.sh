#!/usr/bin/env bash
# Which configure flags predict gives to scripts, and what it does when the Makefiles are stale.
# shellcheck disable=SC2016 # the variables of m4 and make
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# project NAME FOLDER [M4...]: a tree of that name, whose FOLDER has lost a CUDA source.
project() {
    rm -rf tree
    mkdir -p "tree/$2"
    printf '%s\n' "AC_INIT([$1], [1])" "${@:3}" >tree/configure.ac
    printf '%s\n' 'lib_LTLIBRARIES = libx.la' "libx_la_SOURCES = $2/use.c" >tree/Makefile.am
    under_cuda "tree/$2/use.c" 'int x_copy(void);' 'x_copy()'
    echo 'int x_copy(void) { return 0; }' >"tree/$2/copy.c"
}

# The options are declared as libfabric and MPICH declare theirs, through macros of their own.
OPTIONS=('AC_DEFUN([X_PROVIDER], [AC_ARG_ENABLE([$1], [], [], [])])' 'X_PROVIDER([efa])'
    'AC_DEFUN([X_PATH], [AC_ARG_WITH([$1])])' 'AC_DEFUN([X_CHECK], [X_PATH($1)])' 'X_CHECK([cuda])'
    'AC_ARG_WITH(gdrcopy) AC_ARG_WITH([rocm]) AC_ARG_WITH([tls]) AC_ARG_ENABLE([nvml])'
    'AC_ARG_ENABLE([mca-no-build])' 'dnl AC_ARG_ENABLE([psm3])'
    'AC_DEFUN([X_UNUSED], [AC_ARG_ENABLE([verbs])])')

# expect_each: for lines of PROJECT FOLDER FLAG|none [ARGUMENT...]
expect_each() {
    local name folder flag arguments
    while read -r name folder flag arguments; do
        project "$name" "$folder" "${OPTIONS[@]}"
        # shellcheck disable=SC2086 # several words
        probe predict tree -- $arguments
        expect_status 1
        expect_flags "${flag#none}"
    done
}

test_each_project_gets_its_own_spelling() {
    expect_each <<'END'
pmix src/mca/pgpu/nvd --enable-mca-no-build=pgpu-nvd
MPICH src/backend/cuda --without-cuda
ucx src/uct/cuda/gdr_copy --without-gdrcopy --with-cuda
ucx src/uct/rocm/copy --without-rocm
libfabric prov/efa/src --disable-efa --enable-efa=auto
ucc src/components/tl/nccl --with-tls=^nccl
ucc src/components/tl/nccl --with-tls=^sharp,nccl --with-tls=^sharp
hwloc hwloc/nvml --disable-nvml
END
}

test_no_flag_takes_away_what_was_asked_for() {
    expect_each <<'END'
pmix src/mca/pgpu/nvd none --enable-mca-dso=ptl-base,pgpu-nvd
pmix src/mca/pgpu/nvd none --enable-mca-static=pgpu
pmix src/mca/pnet/ucx none --with-ucx=/opt/ucx
pmix src/mca/pnet/ucx --enable-mca-no-build=pnet-ucx --with-ucx --without-ucx --with-cuda
MPICH src/backend/cuda none --with-cuda=/opt/cuda
MPICH src/backend/cuda none --with-cuda-sm=80
ucx src/uct/cuda/base none --with-gdrcopy
ucx src/uct/cuda/base none CUDA_HOME=/opt/cuda
ucc src/components/tl/nccl none --with-tls=ucp,nccl
libfabric prov/efa/src none --enable-efa=dl
END
    expect_finding 'fix=or configure with --disable-efa, though you asked for it with --enable-efa=dl'
}

test_no_flag_that_configure_lacks() {
    expect_each <<'END'
libfabric prov/psm3/src none
libfabric prov/verbs/src none
END
    project libfabric prov/efa "${OPTIONS[@]}"
    printf "#!/bin/sh\nac_user_opts='\nenable_option_checking\nenable_tcp\n'\n" >tree/configure
    probe predict tree
    expect_flags
}

test_no_flag_for_a_fault_in_tests_alone() {
    project ucx test/apps/cuda/x "${OPTIONS[@]}"
    probe predict tree
    expect_finding symbol=x_copy
    expect_flags
}

test_ucc_keeps_its_default_list_in_the_form_that_it_takes() {
    project ucc src/components/tl/nccl "${OPTIONS[@]}"
    mkdir -p tree/config/m4 tree/src/components/tl/{self,ucp}
    echo '[TLS_REQUIRED=all]' >tree/config/m4/check_tls.m4
    probe predict tree
    expect_flags --with-tls=self,ucp
    echo '[TLS_REQUIRED=^mlx5] test "${TLS_REQUIRED:0:1}" = "^"' >tree/config/m4/check_tls.m4
    probe predict tree
    expect_flags --with-tls=^mlx5,nccl
}

test_an_unknown_project_gets_the_option_of_the_conditional() {
    project solver src/gpu 'AC_ARG_WITH([cuda])'
    probe predict tree
    expect_finding 'fix=add src/gpu/copy.c to libx_la_SOURCES in Makefile.am'
    expect_flags
    sed -i 's/^libx_la_SOURCES.*/if BUILD_CUDA_BACKEND\n&\nendif/' tree/Makefile.am
    probe predict tree
    expect_flags --without-cuda
    probe predict tree -- --with-cuda
    expect_flags
}

test_a_dropped_architecture_gets_the_flag_that_keeps_cuda() {
    needs nvcc autoreconf make
    nvcc --list-gpu-code | grep -qx sm_80 || skip "this nvcc has no sm_80"
    mkdir tree && cd tree
    cat >configure.ac <<'END'
AC_INIT([solver], [1]) AM_INIT_AUTOMAKE([foreign]) AC_PROG_CC
AC_ARG_WITH([cuda], [AS_HELP_STRING([--without-cuda], [use no GPU])])
AC_ARG_WITH([cuda-sm], [AS_HELP_STRING([--with-cuda-sm=LIST], [comma-separated])], [], [with_cuda_sm=20,80])
for sm in $(echo $with_cuda_sm | tr , ' '); do GENCODE="$GENCODE -gencode=arch=compute_$sm,code=sm_$sm"; done
AC_SUBST([GENCODE]) AM_CONDITIONAL([HAVE_CUDA], [test "$with_cuda" != no])
AC_CONFIG_FILES([Makefile]) AC_OUTPUT
END
    printf '%b\n' 'lib_LIBRARIES = libk.a' 'RANLIB = ranlib' 'if HAVE_CUDA' 'libk_a_SOURCES = k.cu' endif \
        '.cu.o:' '\tnvcc $(GENCODE) -c $< -o $@' >Makefile.am
    echo '__global__ void k() {}' >k.cu
    autoreconf --install && ./configure -C
    probe predict
    expect_errors gpu-architecture
    expect_flags --with-cuda-sm=80
    ./configure -C --with-cuda-sm=20
    probe predict
    expect_finding fix=--with-cuda-sm=
    expect_flags
}

test_a_changed_makefile_am_counts_as_make_remakes_the_makefile() {
    healthy plugins
    cp "$STAGED/Makefile.am" good
    sed -i '/+= pml_staged_cuda.c/d' "$STAGED/Makefile.am"
    listing tree >before
    probe predict tree
    expect_errors missing-object
    listing tree | cmp - before
    change "$STAGED" ''
    cp good "$STAGED/Makefile.am"
    probe predict tree
    expect_clean
    sed -i 's/^AUTOMAKE = .*/AUTOMAKE = false/' "$STAGED/Makefile"
    probe predict tree
    expect_status 1
    expect_finding cause=step-failed says=false
}

run_tests
