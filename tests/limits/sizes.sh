#!/usr/bin/env bash
# Input past each limit of docs/limits.md is refused by name, within a memory cap.
# shellcheck source=../predict/lib.sh
. "$(dirname "$0")/../predict/lib.sh"

# capped COMMAND ARGUMENT...: probe, in 600 MB of data. Sanitizers reserve terabytes for themselves.
capped() {
    local cap=600000
    if grep -qaE '__[at]san_init' "$CUDA_PROBE"; then cap=hard; fi
    ulimit -Sd "$cap"
    probe "$1" --jobs=2 "${@:2}"
    ulimit -Sd hard
}

test_a_text_file_that_is_too_large() {
    healthy_unpacked
    truncate -s 4G "$SELF/Makefile.am" allow.txt
    capped predict tree
    expect_unchecked 'limit of 256 MiB'
    capped audit --allow-file allow.txt tree
    expect_refusal 'limit of 256 MiB'
}

test_variables_that_double_at_each_level() {
    healthy_unpacked
    local n
    for n in {1..28}; do echo "v$n = \$(v$((n - 1))) \$(v$((n - 1)))"; done >>"$SELF/Makefile.am"
    # shellcheck disable=SC2016 # make's variable
    printf '%s\n' 'v0 = btl_self.c' 'libdeep_la_SOURCES = $(v28)' >>"$SELF/Makefile.am"
    capped predict tree
    expect_unchecked 'limit of 32 MiB'
}

test_includes_nested_too_deeply() {
    healthy_unpacked
    local n file=Makefile.am
    for n in {1..40}; do
        echo "include \$(srcdir)/$n.am" >>"$SELF/$file"
        file=$n.am
    done
    capped predict tree
    expect_unchecked 'more than 32 deep'
}

test_conditionals_nested_too_deeply() {
    healthy_unpacked
    { printf 'if A%s\n' {1..5000} && printf 'endif A%s\n' {5000..1}; } >>"$SELF/Makefile.am"
    capped predict tree
    expect_unchecked 'more than 32 deep'
}

test_a_source_nested_a_million_deep_hides_no_finding() {
    unpacked
    { seq -f '#if A%g' 100000 && head -c 1000000 /dev/zero | tr '\0' '{'; } >>"$SELF/btl_self.c"
    capped predict tree
    expect_flags --enable-mca-no-build=pml-staged
}

test_a_tool_that_floods_its_output() {
    healthy static
    printf '#!/bin/sh\nexec yes\n' >flood && chmod +x flood
    MAKE=$PWD/flood capped predict tree
    expect_unchecked '32 MiB'
}

# packed_library FILE SIZE: its device code is eight bytes of zstd that claim to unpack to SIZE.
packed_library() {
    gcc -shared -nostdlib -xassembler - -o "$1" <<END
.section .nv_fatbin, "a"
.long 0xba55ed50; .short 1, 16; .quad 72
.short 2, 0x101; .long 64; .quad 8; .long 8, 0; .short 0, 1; .long 90, 0, 0; .quad 0x8000, 0, $2
.quad 1
END
}

test_device_code_that_claims_to_unpack_to_gigabytes() {
    needs gcc
    packed_library libhuge.so '1 << 40'
    packed_library liblarge.so '1 << 30'
    gcc -shared -xc /dev/null -o libplain.so
    capped diff libhuge.so libplain.so
    expect_unchecked 'limit of 1024 MiB'
    capped diff liblarge.so libplain.so
    expect_unchecked 'impossible size'
}

test_a_name_that_would_demangle_to_gigabytes_stays_mangled() {
    local name=_Z1f1PIiiE digit
    for digit in {0..9} {A..Z}; do name+=S_IS${digit}_S${digit}_E; done
    echo "main.o: undefined reference to \`$name'" >log
    capped explain log
    expect_finding "symbol=$name"
}

test_response_files_that_multiply() {
    needs gcc
    local n
    for n in {1..12}; do echo "@$((n + 1)).rsp @$((n + 1)).rsp @$((n + 1)).rsp"; done |
        awk '{ print >(NR ".rsp") }'
    touch 13.rsp
    capped link -- gcc @1.rsp -o app
    expect_unchecked 'limit of 2000 files'
}

test_a_log_with_more_complaints_than_are_kept_says_so() {
    seq -f "main.o: undefined reference to \`step_%g'" 30000 >log
    capped explain log
    expect_status 1
    expect_json 'any(.unchecked[]; .why | contains("limit of 20000"))'
}

test_a_log_of_one_endless_line_is_read_to_its_end() {
    capped explain <(head -c 30M /dev/zero | tr '\0' x && echo " undefined reference to \`cudaMalloc'")
    expect_finding symbol=cudaMalloc
}

run_tests
