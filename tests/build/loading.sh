#!/usr/bin/env bash
# After a build that succeeds, `build` audits what was linked.
. "$(dirname "$0")/common.sh"

write_extension() {
    echo 'int helper(void); void *PyInit_fast(void) { helper(); return 0; }' >fast.c
    echo 'int helper(void) { return 0; }' >helper.c
}

test_an_extension_that_lacks_a_source() {
    write_extension
    script 'gcc -fPIC -c fast.c && gcc -shared fast.o -o fast.abi3.so'
    expect_errors missing-object
    expect_finding symbol=helper fails_at=load fix=helper.c
    script 'gcc -fPIC -shared fast.c helper.c -o fast.abi3.so'
    expect_clean
}

test_one_that_is_renamed_or_packed_and_removed() {
    write_extension
    script 'gcc -fPIC -shared fast.c -o new.tmp && mv new.tmp fast.abi3.so'
    expect_errors missing-object
    rm fast.abi3.so
    script 'mkdir out && gcc -fPIC -shared fast.c -o out/fast.abi3.so && tar cf fast.tar out && rm -r out'
    expect_errors missing-object
}

test_a_plugin_may_use_a_host_that_an_earlier_run_built() {
    echo 'int service(void); int start(void) { return service(); }' >plugin.c
    echo 'int service(void) { return 0; }' >service.c
    printf '#include <dlfcn.h>\nint main(void) { return !dlopen("./plugin.so", RTLD_NOW); }\n' >host.c
    gcc -c service.c && gcc -rdynamic host.c service.o -ldl -o host
    build gcc -fPIC -shared plugin.c -o plugin.so
    expect_clean
    ./host
}

test_a_plugin_for_a_host_elsewhere() {
    echo 'double cos(double); int service(void); int start(int n) { return service() + cos(n); }' >plugin.c
    mkdir tests
    echo 'int service(void) { return 0; }' >tests/host.c
    build gcc -fPIC -shared plugin.c -o plugin.so
    expect_clean
}

test_a_program_needs_no_run_path_yet() {
    write_sources
    mkdir lib
    script 'gcc -fPIC -shared solve.c reduce.c -o lib/libsolve.so && gcc main.c -Llib -lsolve -o app'
    expect_clean
    expect_json '.coverage | endswith("audited 2 linked files.")'
}

test_a_program_with_the_name_of_an_object() {
    write_sources
    script 'gcc main.c solve.c reduce.c -o app.o'
    expect_clean
    expect_json '.coverage | endswith("audited 1 linked file.")'
}

test_two_libraries_with_one_name() {
    mkdir one two
    local name
    for name in one two; do
        echo "int $name(void) { return 0; }" >"$name/part.c"
        echo "int $name(void); int main(void) { return $name(); }" >"$name/main.c"
    done
    # shellcheck disable=SC2016 # the script's variable
    script 'for d in one two; do gcc -fPIC -shared $d/part.c -o $d/libpart.so && gcc $d/main.c -L$d -lpart -o $d/app; done'
    expect_clean
}

test_a_library_that_is_named_from_the_folder_of_the_link() {
    write_sources
    mkdir app
    script 'gcc -fPIC -shared solve.c reduce.c -o libsolve.so && cd app && gcc ../main.c ../libsolve.so -o app'
    expect_status 0
    expect_finding severity=warning 'says=only from the current directory'
}

test_a_library_with_main_calls_the_program_that_is_linked_with_it() {
    echo 'int scan(void); int main(void) { return scan(); }' >start.c
    echo 'int scan(void) { return 0; }' >scan.c
    script 'gcc -fPIC -shared start.c -o libstart.so.2 && gcc -c scan.c'
    expect_clean
    gcc scan.o ./libstart.so.2 -o app
    ./app
}

run_tests
