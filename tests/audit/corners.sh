#!/usr/bin/env bash
# The loader's lesser-known rules, each with its advice; and what must never pass for clean.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

solver_prefix() {
    library p/lib/libsolve.so.1 solve ""
    program p/bin/app "" solve p/lib/libsolve.so.1 "$@"
}

test_the_lib_token_has_one_value() {
    solver_prefix "$RUNPATH$HERE/../\$LIB"
    ! p/bin/app || skip "here it stands for lib"
    probe audit p
    expect_errors library-not-found
    expect_finding file=app "fix=--add-rpath '$LIB'"
}

test_a_set_id_program_is_advised_an_absolute_run_path() {
    solver_prefix "$RUNPATH$LIB"
    chmod u+s p/bin/app
    probe audit p
    expect_errors library-not-found
    expect_finding says=set-id "fix=-rpath,$PWD/p/lib"
}

test_an_image_that_never_ran_ldconfig_is_told_to() {
    local file
    solver_prefix
    for file in $(ldd /bin/true | grep -o '/[^ ]*'); do install -D "$file" "image$file"; done
    mkdir -p image/etc image/opt && mv p image/opt && echo /opt/p/lib >image/etc/ld.so.conf
    probe audit --sysroot image /opt/p/bin
    expect_errors library-not-found
    expect_finding "fix=ldconfig -r"
}

test_an_auxiliary_library_gives_its_symbols() {
    library p/lib/libsolve.so.1 solve ""
    library p/lib/libfront.so.1 front solve -Wl,--auxiliary=libsolve.so.1 "$RUNPATH$HERE"
    program p/bin/app "" front p/lib/libfront.so.1 "$RUNPATH$LIB"
    probe audit p
    expect_clean
}

test_the_origin_of_a_plugin_is_the_folder_of_its_symlink() {
    library store/lib/libsolve.so.1 solve ""
    plugin store/lib/app/fast.so start solve store/lib/libsolve.so.1 "$RUNPATH$HERE/.."
    host view/bin/app ""
    mkdir -p view/lib/app && ln -s "$PWD/store/lib/app/fast.so" view/lib/app
    probe audit --host-program view/bin/app view
    expect_errors library-not-found
    expect_finding "says=through a symlink"
}

# Some tools that rewrite run paths leave a segment so.
test_tables_may_end_past_their_segment_within_its_page() {
    needs python3
    [[ $(getconf LONG_BIT) == 64 ]] || skip "not a 64-bit machine"
    program p/bin/app "" "" -Wl,-z,separate-code
    python3 - p/bin/app <<'PYTHON'
import pathlib, struct, sys
path = pathlib.Path(sys.argv[1])
image = bytearray(path.read_bytes())
header = struct.unpack_from("Q", image, 32)[0]
while struct.unpack_from("I", image, header) != (1,):
    header += 56
struct.pack_into("QQ", image, header + 32, *[image.index(b"libc.so.6")] * 2)
path.write_bytes(image)
PYTHON
    LD_BIND_NOW=1 p/bin/app
    probe audit p
    expect_clean
}

test_a_table_may_go_on_in_the_next_segment() {
    needs python3
    [[ $(getconf LONG_BIT) == 64 ]] || skip "not a 64-bit machine"
    program p/bin/app "$(seq -f 'a_function_with_a_long_name_%g' 400)" "" -rdynamic -Wl,-z,separate-code
    python3 - p/bin/app <<'PYTHON'
import pathlib, struct, sys
path = pathlib.Path(sys.argv[1])
image = bytearray(path.read_bytes())
first = struct.unpack_from("Q", image, 32)[0]
while struct.unpack_from("I", image, first) != (1,):
    first += 56
cut = image.index(b"libc.so.6") // 4096 * 4096 - 4096  # within the symbol table
struct.pack_into("QQ", image, first + 32, cut, cut)
offset, address, _, size = struct.unpack_from("QQQQ", image, first + 56 + 8)
start = address - offset + cut
struct.pack_into("5Q", image, first + 56 + 8, cut, start, start, *[offset + size - cut] * 2)
path.write_bytes(image)
PYTHON
    LD_BIND_NOW=1 p/bin/app
    probe audit p
    expect_clean
}

# A program's copy of a virtual table is a weak symbol.
test_a_class_that_gained_a_virtual_function_is_an_error() {
    needs g++
    local class='struct Shape { virtual int area(); MORE };'
    mkdir -p p/lib p/bin
    g++ -DMORE= -shared -fPIC -xc++ - -o p/lib/libshape.so -Wl,-soname,libshape.so <<<"$class int Shape::area() { return 0; }"
    g++ -DMORE= -fno-pie -no-pie -xc++ - -xnone p/lib/libshape.so "$RUNPATH$LIB" -o p/bin/app \
        <<<"$class int main() { return Shape().area(); }"
    probe audit p
    expect_clean
    g++ '-DMORE=virtual int edges() { return 0; }' -shared -fPIC -xc++ - -o p/lib/libshape.so \
        -Wl,-soname,libshape.so <<<"$class int Shape::area() { return 0; }"
    p/bin/app 2>&1 | grep 'has different size'
    probe audit p
    expect_errors version-mismatch
    expect_finding symbol=_ZTV5Shape file=bin/app
}

test_a_variable_that_became_thread_local_is_an_error() {
    echo 'int state;' | compile p/lib/libstate.so -shared -fPIC -Wl,-soname,libstate.so
    echo 'extern int state; int main(void) { return state; }' | compile p/bin/app p/lib/libstate.so "$RUNPATH$LIB"
    echo '__thread int state;' | compile p/lib/libstate.so -shared -fPIC -Wl,-soname,libstate.so
    probe audit p
    expect_errors version-mismatch
    expect_finding symbol=state says=thread-local
}

test_a_symlinked_folder_is_audited() {
    mpi_prefix p
    plugin store/mca_pml_bad.so start gone
    ln -s ../../store p/lib/openmpi
    probe audit p
    expect_finding symbol=gone file=lib/openmpi/mca_pml_bad.so
}

test_a_plugin_that_is_no_shared_object_is_unchecked() {
    mpi_prefix p
    mkdir p/lib/openmpi && cd p/lib/openmpi
    head -c 16000 /dev/zero >mca_pml_zeros.so
    echo 'version https://git-lfs.github.com/spec/v1' >mca_pml_pointer.so
    echo 'int x;' | compile mca_pml_object.so -c
    : >mca_pml_empty.so
    ln -s nowhere mca_pml_dangling.so
    probe audit "$WORK/p"
    expect_status 3
    expect_json '.unchecked | length == 5'
}

test_an_empty_library_has_removed_nothing() {
    library old/libg.so.1 "f g" ""
    mkdir new && : >new/libg.so.1
    probe diff old new
    expect_status 3
    expect_json '.findings == []'
}

run_tests
