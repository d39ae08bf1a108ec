#!/usr/bin/env bash
# audit against this machine's GPU: its exit status must foretell whether the program runs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

has_gpu() { nvidia-smi -L 2>/dev/null | grep -q GPU; }

# Sets SM to this GPU's number, and OLDER and NEWER to those of other generations, if nvcc has any.
needs_gpu() {
    needs nvcc
    has_gpu || skip "no GPU"
    SM=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | head -n 1 | tr -d .)
    OLDER=$(nvcc --list-gpu-code | awk -F_ -v sm="$SM" 'int($2 / 10) < int(sm / 10) { print $2; exit }')
    NEWER=$(nvcc --list-gpu-code | awk -F_ -v sm="$SM" 'int($2 / 10) > int(sm / 10) { print $2; exit }')
    printf '%s\n' '__global__ void kernel() {}' \
        'int main() { kernel<<<1, 1>>>(); return cudaGetLastError() || cudaDeviceSynchronize(); }' >app.cu
}

# foretells runs|fails NVCC-OPTION...
foretells() {
    local outcome=runs
    nvcc app.cu -o app "${@:2}"
    ./app || outcome=fails
    [[ $outcome == "$1" ]] || fail "it $outcome"
    run audit --gpu-arch native app
    expect_status "$([[ $outcome == runs ]] && echo 0 || echo 1)"
}

cubin() { echo "-gencode=arch=compute_$1,code=sm_$1"; }
ptx() { echo "-gencode=arch=compute_$1,code=compute_$1"; }
exists() { [[ $1 ]] || skip "nvcc has no such architecture"; }

test_its_own_cubin() { needs_gpu && foretells runs "$(cubin "$SM")"; }
test_an_older_cubin() { needs_gpu && exists "$OLDER" && foretells fails "$(cubin "$OLDER")"; }
test_a_newer_cubin() { needs_gpu && exists "$NEWER" && foretells fails "$(cubin "$NEWER")"; }
test_older_ptx() { needs_gpu && exists "$OLDER" && foretells runs "$(ptx "$OLDER")"; }
test_newer_ptx() { needs_gpu && exists "$NEWER" && foretells fails "$(ptx "$NEWER")"; }

test_the_a_suffix() {
    needs_gpu
    ((SM >= 90)) || skip "this GPU has no such architecture"
    foretells runs "$(cubin "${SM}a")"
    foretells runs "$(ptx "${SM}a")"
}

test_relocatable_code() {
    needs_gpu
    exists "$OLDER"
    foretells runs -rdc=true -arch="sm_$OLDER"
    foretells fails -rdc=true "$(cubin "$OLDER")"
}

test_the_stub_on_the_library_path() {
    needs_gpu
    mkdir stubs
    cp "$(find -L "$CUDA" -path '*/stubs/libcuda.so' | head -n 1)" stubs/libcuda.so.1
    LD_LIBRARY_PATH=$PWD/stubs foretells fails "$(cubin "$SM")"
    expect_output stub-runpath
}

test_without_the_option_it_is_a_warning() {
    needs_gpu
    exists "$NEWER"
    nvcc app.cu -o app "$(cubin "$NEWER")"
    run audit app
    expect_status 0
    expect_output '[gpu-architecture]'
}

test_without_a_gpu_native_is_refused() {
    if has_gpu; then export CUDA_VISIBLE_DEVICES=''; fi
    run audit --gpu-arch native "$(command -v bash)"
    expect_refusal 'this machine has no GPU to use'
}

run_tests
