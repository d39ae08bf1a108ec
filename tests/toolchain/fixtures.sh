# shellcheck shell=bash
# Stand-in toolkits and MPIs, compiled from source, and a machine that shows no others.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

unset CC CPPFLAGS CFLAGS LDFLAGS LIBS CUDA_HOME CUDA_PATH CUDA_ROOT CUDAToolkit_ROOT NVHPC_ROOT \
    CONDA_PREFIX VIRTUAL_ENV NVCC NVCCFLAGS NVCC_CCBIN CUDAHOSTCXX MPICC CONFIG_SITE
FIXTURES=$TOP/tests/toolchain/fixtures
CPU=$(uname -m)
# shellcheck disable=SC2034 # for the tests
TARGET=${CPU/aarch64/sbsa}-linux

link_plain_tools() {
    local dir
    for dir in /usr/local/bin /usr/bin /bin; do cp -sn "$dir"/* . 2>/dev/null || true; done
    rm -f nvcc mpicc* mpiicc mpiicx cuda-probe
}

# hide_installed: from here on, PATH has no nvcc, no MPI and no cuda-probe.
hide_installed() { PATH=$(shared tools link_plain_tools); }

# headers DIR [RELEASE]
headers() {
    mkdir -p "$1"
    sed "s/@RELEASE@/${2:-12040}/" "$FIXTURES/cuda_runtime_api.h.in" >"$1/cuda_runtime_api.h"
    printf '#define CUDA_VERSION %d\n#define CUDA_SUCCESS 0\nint cuInit(unsigned flags);\n' \
        "${2:-12040}" >"$1/cuda.h"
}

# versioned_runtime DIR [RELEASE]: only libcudart.so.N, as in a wheel. Built by $TARGET_CC.
versioned_runtime() {
    local release=${2:-12040}
    mkdir -p "$1"
    "${TARGET_CC:-gcc}" -shared -fPIC "-DRELEASE=$release" "$FIXTURES/cudart.c" \
        "-Wl,-soname,libcudart.so.${release%???}" -o "$1/libcudart.so.${release%???}"
}

# runtime DIR [RELEASE]: with the name that -lcudart looks for, and the driver's stub.
runtime() {
    local release=${2:-12040}
    versioned_runtime "$@"
    ln -s "libcudart.so.${release%???}" "$1/libcudart.so"
    mkdir "$1/stubs"
    echo 'int cuInit(unsigned flags) { return 34; }' |
        "${TARGET_CC:-gcc}" -xc - -shared -fPIC -Wl,-soname,libcuda.so.1 -o "$1/stubs/libcuda.so"
}

# toolkit DIR [RELEASE]: in the classic layout, without nvcc.
toolkit() {
    headers "$1/include" "${2:-}"
    runtime "$1/lib64" "${2:-}"
}

# mpi DIR FLAG...: an MPI with its wrapper. The flags choose its kind; see fixtures/mpi.h.in.
mpi() {
    local dir=$PWD/$1
    mkdir -p "$dir"/{bin,include,lib}
    printf '%s\n' "${@:2}" | sed -n 's/^-D\([A-Z_]*\)=/#define \1 /p' |
        cat - "$FIXTURES/mpi.h.in" >"$dir/include/mpi.h"
    : >"$dir/include/mpi-ext.h"
    gcc -shared -fPIC "$FIXTURES/mpi.c" -Wl,--no-as-needed "${@:2}" \
        -o "$dir/lib/libmpi.so"
    cat >"$dir/bin/mpicc" <<END
#!/bin/sh
cc=\${MPICH_CC:-${WRAPPED_CC:-gcc}}
[ "\$1" = -show ] && exec echo \$cc -I$dir/include -L$dir/lib -lmpi
exec \$cc -I$dir/include "\$@" -L$dir/lib -Wl,-rpath,$dir/lib -lmpi
END
    chmod +x "$dir/bin/mpicc"
}

# too_new_compiler PATH: a g++ that claims a release which no nvcc supports.
too_new_compiler() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\nexec %s -U__GNUC__ -D__GNUC__=99 "$@"\n' "$(command -v "${1##*/}")" >"$1"
    chmod +x "$1"
}

# variable NAME: its value in the last report.
variable() { jq -r ".variables.$1" "$OUT"; }

# project LINE...: a configure script in this folder, with these lines after AC_PROG_CC.
project() {
    needs autoreconf
    printf '%s\n' 'AC_INIT([consumer], [1])' AC_PROG_CC "$@" AC_OUTPUT >configure.ac
    cat "$TOP"/m4/ax_*.m4 >aclocal.m4
    "${AUTOCONF:-autoconf}" -Wall,no-obsolete,error
}

# configure ARGUMENT...: runs $SCRIPT with a plain POSIX shell. Leaves all its output in $OUT.
configure() {
    local shell
    shell=$(command -v dash || command -v sh)
    STATUS=0
    CONFIG_SHELL=$shell "$shell" "${SCRIPT:-./configure}" "$@" >"$OUT" 2>&1 || STATUS=$?
    cat "$OUT"
}

# substituted NAME: the value of an output variable of the last configure.
substituted() { sed -n "s/^$1='\(.*\)'\$/\1/p" config.log; }

expect_equal() { [[ $1 == "$2" ]] || fail "'$1', not '$2'"; }
