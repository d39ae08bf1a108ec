#!/usr/bin/env bash
# What earlier releases offered still works, and what they wrote is still read. The folder of each
# holds its schema, its report on the files of write_files, and an allow file for them.
# shellcheck source=../toolchain/fixtures.sh
. "$(dirname "$0")/../toolchain/fixtures.sh"

RELEASES=("$TOP"/tests/release/0.{1,2,3}.0)
COMMON=(--save-json=saved.json --backend=cpu --jobs=2 --timeout=200 --color=never --verbose)

# shellcheck disable=SC2016 # the loader expands $ORIGIN
write_files() {
    mkdir -p full prefix/{bin,lib}
    echo 'int solve(void), tune(void); int main(void) { return solve() + tune(); }' >app.c
    echo 'int solve(void) { return 0; }' >solve.c
    echo 'int tune(void) { return 0; }' >tune.c
    gcc -shared solve.c tune.c -Wl,-soname,libsolver.so.1 -o full/libsolver.so.1
    gcc -shared solve.c -Wl,-soname,libsolver.so.1 -o prefix/lib/libsolver.so.1
    gcc -shared tune.c -Wl,-soname,libgone.so.2 -o libgone.so.2
    gcc app.c full/libsolver.so.1 '-Wl,-z,lazy,-rpath,$ORIGIN/../lib' -o prefix/bin/app
    cp prefix/bin/app prefix/bin/twin
    gcc app.c solve.c libgone.so.2 -o prefix/bin/orphan
    cp prefix/bin/orphan prefix/bin/orphan2
    rm libgone.so.2
}

use_files() { cp -a "$(shared files write_files)/." .; }

# old_command STATUS "OWN-MEMBER..." COMMAND ARGUMENT...: the report has each member of the old schemas.
old_command() {
    probe "$3" "${COMMON[@]}" "${@:4}"
    expect_status "$1"
    cmp "$OUT" saved.json
    local release
    for release in "${RELEASES[@]}"; do expect_schema "$release" "$2"; done
}

expect_schema() {
    # shellcheck disable=SC2016 # jq's variables
    expect_json --slurpfile old "$1/report.schema.json" --arg own "$2" '
        def fits($schema): if $schema["$ref"] then fits($old[0].definitions[$schema["$ref"][14:]])
            else type as $type | ([$schema.type // $type] | flatten | map(sub("integer"; "number")) | index($type))
                and if $type == "array" then all(fits($schema.items))
                    elif $type == "object" then . as $object | all($schema.required[]; in($object))
                        and all($schema.properties // {} | to_entries[] | select(.key | in($object));
                                . as $member | $object[$member.key] | fits($member.value))
                    else true end end;
        . as $report | .schema == 1 and fits($old[0]) and all($own | splits(" "); in($report))'
}

test_the_commands_options_and_members() {
    use_files
    toolkit kit
    mpi mpi
    touch empty
    old_command 1 findings predict --all "$TOP/examples/tiny-mpi" -- --with-cuda
    old_command 0 variables toolchain --with-cuda=kit --with-mpi=mpi/bin/mpicc --require=cuda,mpi \
        --gpu-arch=sm_90 --host="$(gcc -dumpmachine)"
    old_command 1 device_code audit --gpu-arch=sm_90 --host-program=prefix/bin/app --sysroot=/ \
        --destdir=prefix --library-path= --allow=tune --allow-file=empty prefix \
        --self-contained --warnings-as-errors
    old_command 1 mended_command link -- gcc app.c solve.c
    gcc app.c 2>log || true
    old_command 1 findings explain log
    old_command 1 "removed libraries" diff --used-by=prefix/bin/app full prefix/lib
    run predict --format=flags "$TOP/examples/tiny-mpi"
    expect_output --enable-mca-no-build=pml-staged
    run predict --format=text "$TOP/examples/tiny-mpi"
    expect_output '[missing-object]'
}

test_every_cause_keeps_its_name() {
    needs jq
    local causes='.definitions.finding.properties.cause.enum' release
    for release in "${RELEASES[@]}"; do
        jq -es "(.[0]$causes - .[1]$causes) == []" "$release/report.schema.json" "$TOP/docs/report.schema.json"
    done
}

test_their_reports_are_baselines() {
    local release
    use_files
    mv prefix moved
    probe audit moved
    expect_errors library-not-found undefined-symbol
    for release in "${RELEASES[@]}"; do
        probe audit --baseline="$release/report.json" moved
        expect_clean
    done
    gcc -shared -xc /dev/null -Wl,-soname,libsolver.so.1 -o moved/lib/libsolver.so.1
    for release in "${RELEASES[@]}"; do
        probe audit --baseline="$release/report.json" moved
        expect_finding severity=error symbol=solve
    done
}

test_findings_keep_their_ids() {
    use_files
    probe audit prefix
    # shellcheck disable=SC2016 # jq's variable
    expect_json --slurpfile old "$TOP/tests/release/0.2.0/report.json" '[.findings[].id] == [$old[0].findings[].id]'
}

test_their_allow_files_excuse_the_same() {
    local release
    use_files
    for release in "${RELEASES[@]}"; do
        probe audit --allow-file="$release/allow" prefix
        expect_clean
    done
}

test_the_macros_arguments_and_variables() {
    local name
    toolkit kit
    mpi mpi
    echo 'int part(void) { return 0; }' >part.c
    # shellcheck disable=SC2016 # configure expands them
    project 'AX_CHECK_CUDA_LINK([12.2], [echo "links-$ax_have_cuda" >>ran], [exit 1])' \
        'AX_CHECK_CUDA_COMPONENT([part], [part.c], [-lm], [echo "resolves$ax_cuda_unresolved" >>ran], [exit 1])' \
        'AX_CHECK_CUDA_MPI([echo aware >>ran], [echo not >>ran], [echo unknown >>ran])' \
        AX_CUDA_PROBE_PREDICT
    hide_installed
    configure --with-cuda="$PWD/kit" MPICC="$PWD/mpi/bin/mpicc" NVCC=no NVCCFLAGS=-O1 CUDAHOSTCXX=g++ \
        CUDA_PROBE=no ax_cv_cuda_aware_mpi=yes
    expect_status 0
    expect_equal "$(xargs <ran)" "links-yes resolves aware"
    for name in CUDA_{HOME,CPPFLAGS,LDFLAGS,LIBS,DRIVER_LIBS} NVCC NVCCFLAGS HAVE_CUDA{,_AWARE_MPI} \
        ax_cv_cuda_{runtime_links,release,runtime_release,driver_libs,component_part,mpi_links}; do
        grep -Eq "^($name=|#define $name 1)" config.log || fail "$name is not set"
    done
}

run_tests
