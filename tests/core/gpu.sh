#!/usr/bin/env bash
# The GPU back end: on this machine's GPU if it has one, and everywhere on fake_driver.c.
DRIVER_PATH=${LD_LIBRARY_PATH:-} # containers find the real driver by it, and the harness drops it
# shellcheck source=tests/diff/common.sh
. "$(dirname "$0")/../diff/common.sh"

UNIT=$(dirname "$CUDA_PROBE")/tests/unit/core

needs_kernels() { "$CUDA_PROBE" --version | grep -q sm_ || skip "built without nvcc"; }

use_real_gpu() {
    needs_kernels
    export LD_LIBRARY_PATH=$DRIVER_PATH
    library libprobe.so f
    run diff --backend=gpu libprobe.so libprobe.so
    ! grep -q 'no usable GPU' "$ERR" || skip "no GPU"
}

build_fake_driver() {
    gcc -O2 -shared -fPIC -I"$TOP/src" "$TOP"/tests/core/fake_{driver,kernels}.c -o libcuda.so.1
}

use_fake_gpu() {
    needs_kernels
    LD_LIBRARY_PATH=$(shared driver build_fake_driver)
    export LD_LIBRARY_PATH FAKE_GPU_LOG=$WORK/kernels
}

# numbered FILE FORMAT COUNT: a library of this many names. A compiler would take minutes.
numbered() {
    mkdir -p "$(dirname "$1")"
    awk -v format="$2" -v count="$3" 'BEGIN { print ".data"; for (i = 0; i < count; i++)
        printf ".globl " format "; " format ": .byte 0\n", i, i }' | gcc -shared -nostdlib -xassembler - -o "$1"
}

# The large one is worth a GPU's start to a single thread.
build_releases() {
    numbered old/libx.so vector_add_%d_f32 20
    numbered small/libx.so vector_add_%d_f16 40000
    numbered large/libx.so vector_add_%d_f16 1000000
}

# upgrade NEW OPTION...
upgrade() {
    local releases
    releases=$(shared releases build_releases)
    probe diff "$releases/old" "$releases/$1" --jobs=1 "${@:2}"
}

expect_successors() {
    expect_status 0
    expect_json '.removed | length == 20 and all(.successor == (.symbol | sub("f32"; "f16")))'
}

expect_fall_back() {
    expect_successors
    expect_finding severity=note 'says=the CPU did its work' "says=$1"
}

expect_no_fall_back() {
    expect_successors
    expect_json 'all(.findings[]; .message | contains("GPU") | not)'
}

check_properties() {
    [[ -x $UNIT ]] || skip "no cmocka"
    "$UNIT" gpu
}

# on_both COMMAND ARGUMENT...: it finds an error, gives the GPU a job, and reports as the CPU does.
on_both() {
    probe "$1" --backend=cpu "${@:2}"
    expect_status 1
    cp "$OUT" "$WORK.cpu"
    probe "$1" --backend=gpu --verbose "${@:2}"
    grep -q 'matched [1-9][0-9]* names with [0-9]* on the GPU' "$ERR" || fail "$1 gave the GPU no job"
    ! grep 'on the CPU' "$ERR" || fail "$1 kept a job on the CPU"
    diff "$WORK.cpu" "$OUT"
}

check_every_command() {
    needs make
    library old/libx.so "solve tune"
    library new/libx.so solve
    program app "solve tune" old/libx.so
    on_both diff --used-by=app old new
    on_both audit --library-path=new app
    calls "solve tune main" | gcc -c -xc - -o app.o
    on_both link -- gcc app.o new/libx.so
    on_both predict "$TOP/examples/tiny-mpi"
    mkdir tree
    echo 'int tune(void); int main(void) { return tune(); }' >tree/app.c
    echo 'int tune(void) { return 0; }' >tree/tune.c
    printf 'app: app.o\n\tcc -o app app.o\napp.o: app.c\n\tcc -c app.c\n' >tree/Makefile
    on_both predict tree
}

test_every_command_joins_on_a_real_gpu() {
    use_real_gpu
    check_every_command
}

test_every_command_joins_on_the_gpu() {
    use_fake_gpu
    check_every_command
}

test_a_real_gpu_has_the_seeded_properties() {
    use_real_gpu
    check_properties
}

test_a_real_gpu_takes_a_job_in_batches() {
    use_real_gpu
    CUDA_PROBE_GPU_MIB=4 upgrade large --verbose
    expect_no_fall_back
    (($(grep -c 'sketch_names took' "$ERR") > 10))
}

test_the_cpu_steps_in_for_a_real_gpu_that_cannot_load_the_kernels() {
    use_real_gpu
    CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 CUDA_CACHE_DISABLE=1 upgrade large
    expect_fall_back 'cannot load the kernels'
}

test_the_hosts_side_has_the_seeded_properties() {
    use_fake_gpu
    check_properties
}

test_a_job_larger_than_the_device_goes_in_batches() {
    use_fake_gpu
    FAKE_GPU_MIB=2 upgrade small --backend=gpu
    expect_no_fall_back
    (($(grep -c look_up_references kernels) > 2 && $(grep -c fill_patterns kernels) > 2))
}

test_auto_starts_the_gpu_only_for_a_large_job() {
    use_fake_gpu
    upgrade small
    expect_no_fall_back
    [[ ! -e kernels ]]
    upgrade large
    expect_no_fall_back
    grep -q search_1 kernels
}

# From the GPU's start, through every step of the search, until the failure comes too late.
test_under_auto_the_cpu_finishes_what_a_failing_gpu_began() {
    local call=1
    use_fake_gpu
    while FAKE_GPU_FAILS_AT=$call upgrade large && grep -q 'the GPU failed' "$OUT"; do
        expect_fall_back 'CUDA error 719'
        call=$((call + 37))
    done
    expect_no_fall_back
    (($(grep -c search_1 kernels) > 1))
}

test_a_failing_gpu_that_was_asked_for_is_an_error() {
    use_fake_gpu
    FAKE_GPU_FAILS_AT=30 upgrade small --backend=gpu
    expect_refusal 'the GPU failed: cannot '
}

test_an_unusable_driver_is_an_error_only_if_the_gpu_was_asked_for() {
    needs_kernels
    library old-driver/libcuda.so.1 cuInit
    export LD_LIBRARY_PATH=$PWD/old-driver
    upgrade small --backend=gpu
    expect_refusal 'no usable GPU: the CUDA driver is too old'
    upgrade large
    expect_no_fall_back
}

run_tests
