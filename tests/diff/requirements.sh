#!/usr/bin/env bash
# What the new release asks of a machine that the old one did not.
# shellcheck source=tests/diff/common.sh
. "$(dirname "$0")/common.sh"

test_a_newer_glibc_and_a_further_library() {
    library other/libfabric.so.1 fi_open
    library new/libown.so.1 own
    plugin old/libx.so.1 getpid
    plugin new/libx.so.1 'getpid getrandom fi_open own' other/libfabric.so.1 new/libown.so.1 -lm
    compare old new
    expect_warnings not-installed version-mismatch
    expect_finding cause=version-mismatch file=new/libx.so.1 says=GLIBC_2.25
    expect_json '.requirements | .new.glibc == "2.25" and .old.libraries == [] and .new.libraries == ["libfabric.so.1"]'
    expect_json '[.findings[] | select(.cause == "not-installed")] | length == 1'
    compare new new
    expect_clean
    compare new/libx.so.1 old/libx.so.1
    expect_warnings removed-api
}

test_what_the_programs_need_counts_too() {
    library other/libfabric.so.1 fi_open
    library old/lib/libx.so.1 x_open && mkdir old/bin && cp -r old new
    gcc -xc - -o old/bin/info <<<'int main(void) { return 0; }'
    gcc -xc - -xnone -Wl,--no-as-needed other/libfabric.so.1 -o new/bin/info <<<'int main(void) { return 0; }'
    compare old new
    expect_warnings not-installed
    expect_finding file=new/bin/info says=libfabric.so.1
}

test_a_newer_cxx_library() {
    needs g++
    mkdir old new
    g++ -shared -fPIC -xc++ - -o old/libx.so <<<'extern "C" void *make() { return new int; }'
    printf '#include <string>\nextern "C" void *make() { return new std::string(9, 9); }\n' |
        g++ -fvisibility-inlines-hidden -shared -fPIC -xc++ - -o new/libx.so
    compare old new
    expect_finding severity=warning 'says=a libstdc++ that has GLIBCXX_3.4.2'
}

test_a_driver_function_raises_the_lowest_driver() {
    library other/libcudart.so.12 cudaDeviceReset
    plugin old/libx.so.1 'cudaDeviceReset cuInit' other/libcudart.so.12
    plugin new/libx.so.1 'cudaDeviceReset cuInit cuGreenCtxCreate' other/libcudart.so.12
    compare old new
    expect_finding severity=warning 'says=driver 550' says=cuGreenCtxCreate
    expect_json '.requirements | [.old.driver, .new.driver] == [525, 550]'
}

run_tests
