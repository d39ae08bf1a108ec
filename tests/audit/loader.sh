#!/usr/bin/env bash
# How audit finds libraries and binds symbols, on this machine and for others.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

# chain LINKER-FLAG: p/bin/app needs libtop, which needs libbase and has no run path.
chain() {
    library p/lib/libbase.so.1 base ""
    library p/lib/libtop.so.1 top base p/lib/libbase.so.1
    program p/bin/app "" top p/lib/libtop.so.1 -Wl,-rpath-link,p/lib "$@"
}

test_an_rpath_is_inherited() {
    chain "$RPATH$LIB"
    probe audit p
    expect_clean
}

test_a_runpath_is_not_inherited_and_every_place_is_listed() {
    chain "$RUNPATH$LIB"
    probe audit p
    expect_errors library-not-found
    expect_finding file=libtop.so.1 "says=searched /usr/lib" says=ld.so.cache "fix=-rpath,$HERE'"
    expect_findings 1
}

test_the_library_path_counts_unless_it_is_overridden() {
    chain
    LD_LIBRARY_PATH=$PWD/p/lib probe audit p
    expect_clean
    LD_LIBRARY_PATH=$PWD/p/lib probe audit --library-path= p
    expect_errors library-not-found
}

test_the_origin_of_a_program_follows_its_symlink() {
    chain "$RPATH$LIB"
    mkdir -p view/bin && ln -s ../../p/bin/app view/bin/app
    probe audit view
    expect_clean
    expect_json '.coverage | contains("1 program")'
}

test_a_relative_run_path_works_only_by_luck() {
    chain "${RPATH}p/lib"
    probe audit p
    expect_finding severity=warning cause=search-path file=app
    cd p
    probe audit .
    expect_errors library-not-found
}

test_a_missing_soname_link_is_named() {
    chain "$RPATH$LIB"
    mv p/lib/libbase.so.1{,.5}
    probe audit p
    expect_errors library-not-found
    eval "$(jq -r '.findings[0].fixes[0]' "$OUT")"
    p/bin/app
}

test_a_search_that_ends_at_a_script_fails() {
    chain "$RPATH$LIB"
    echo 'INPUT(libother.so)' >p/lib/libbase.so.1
    probe audit p
    expect_errors library-not-found
    expect_finding "says=no shared library"
}

test_a_lone_library_that_misses_its_neighbour_is_a_warning() {
    chain
    rm p/bin/app
    probe audit p
    expect_status 0
    expect_finding severity=warning cause=library-not-found file=libtop.so.1
}

test_a_missing_interpreter_is_found() {
    program p/bin/app "" "" -Wl,--dynamic-linker=/nowhere/loader.so.2
    probe audit p
    expect_errors library-not-found
    expect_finding says=/nowhere/loader.so.2
}

test_one_missing_library_is_one_finding() {
    library libgone.so.1 gone ""
    program p/bin/a "" gone libgone.so.1
    cp p/bin/{a,b}
    probe audit p
    expect_findings 1
    expect_finding file=a says=p/bin/b
}

test_a_missing_version_node_names_its_symbols() {
    echo 'V1 { global: old; local: *; };' >old.map
    { cat old.map && echo 'V2 { global: young; } V1;'; } >new.map
    library new/libv.so.1 "old young" "" -Wl,--version-script=new.map
    library p/lib/libv.so.1 old "" -Wl,--version-script=old.map
    program p/bin/app "" "old young" new/libv.so.1 "$RUNPATH$LIB"
    probe audit p
    expect_errors version-mismatch
    expect_finding file=app symbol=young says=V2
    expect_findings 1
}

test_data_that_a_program_copies_must_still_exist() {
    echo 'int table[4];' | compile p/lib/libd.so.1 -shared -fPIC -Wl,-soname,libd.so.1
    echo 'extern int table[4]; int main(void) { return table[0]; }' |
        compile p/bin/app -no-pie -fno-pic p/lib/libd.so.1 "$RUNPATH$LIB"
    library p/lib/libd.so.1 other ""
    probe audit p
    expect_status 1
    expect_finding symbol=table fails_at=load file=app
}

test_weak_and_unused_references_may_stay_open() {
    echo 'int hook(void) __attribute__((weak)); int f(void) { return hook ? hook() : 0; }
        __asm__(".globl never_used");' | compile p/lib/libw.so.1 -shared -fPIC
    nm -D p/lib/libw.so.1 | grep -q never_used
    probe audit p
    expect_clean
}

test_the_stage_follows_the_binding() {
    library p/lib/liblazy.so.1 "" late -Wl,-z,lazy
    library p/lib/libeager.so.1 "" early -Wl,-z,now
    probe audit p
    expect_errors undefined-symbol
    expect_finding symbol=late fails_at=call
    expect_finding symbol=early fails_at=load
}

test_an_underlinked_library_is_told_what_to_link() {
    library p/lib/libnumeric.so.1 "" lgamma
    probe audit p
    expect_errors missing-library
    expect_finding symbol=lgamma fix=-lm
}

test_a_library_may_open_what_it_calls_lazily() {
    local source='void *dlopen(const char *, int); double lgamma(double);
        double f(double x) { return dlopen("libm.so.6", 0x101) ? lgamma(x) : 0; }'
    compile p/lib/liblate.so.1 -shared -fPIC -Wl,-z,lazy -ldl <<<"$source"
    probe audit p
    expect_clean
    expect_finding symbol=lgamma
    compile p/lib/liblate.so.1 -shared -fPIC -Wl,-z,now -ldl <<<"$source"
    probe audit p
    expect_errors missing-library
}

test_names_are_found_by_either_table_of_hashes() {
    local style names=(plain $'caf\xc3\xa9')
    for style in gnu sysv both; do
        library p/lib/libbase.so.1 "${names[*]}" absent -Wl,--hash-style=$style
        program p/bin/app "" "${names[*]}" p/lib/libbase.so.1 "$RUNPATH$LIB"
        probe audit p
        expect_json '[.findings[].symbols[]] == ["absent"]'
    done
}

test_files_without_section_headers_are_read() {
    needs llvm-objcopy
    local style
    for style in gnu sysv; do
        library p/lib/libbase.so.1 "one two three" absent -Wl,--hash-style=$style
        program p/bin/app "" "one two three" p/lib/libbase.so.1 "$RUNPATH$LIB" -Wl,--hash-style=$style
        llvm-objcopy --strip-sections p/lib/libbase.so.1
        llvm-objcopy --strip-sections p/bin/app
        probe audit p
        expect_json '[.findings[].symbols[]] == ["absent"] and .unchecked == []'
    done
}

test_debug_files_scripts_and_archives_are_passed_over() {
    chain "$RPATH$LIB"
    objcopy --only-keep-debug p/lib/libtop.so.1 p/lib/libtop.so.1.debug
    echo 'INPUT(libtop.so.1)' >p/lib/libtop.so
    ar rc p/lib/libtop.a
    probe audit p
    expect_clean
    expect_json '.coverage | contains("2 shared objects")'
}

test_a_destdir_is_detected_by_its_run_paths() {
    library stage/opt/tool/lib/libbase.so.1 base ""
    program stage/opt/tool/bin/app "" base stage/opt/tool/lib/libbase.so.1 "$RUNPATH/opt/tool/lib"
    probe audit stage
    expect_clean
    probe audit stage/opt/tool
    expect_clean
    probe audit --destdir / stage
    expect_errors library-not-found
}

test_a_run_path_into_the_destdir_will_lead_nowhere() {
    library p/opt/lib/libbase.so.1 base ""
    program p/bin/app "" base p/opt/lib/libbase.so.1 "$RPATH$PWD/p/opt/lib"
    probe audit p
    expect_clean
    probe audit --destdir p p
    expect_errors library-not-found
}

test_a_destdir_counts_on_ldconfig() {
    library stage/usr/lib/libbase.so.1 base ""
    library stage/opt/extra/libextra.so.1 extra ""
    program stage/usr/bin/app "" "base extra" stage/usr/lib/libbase.so.1 stage/opt/extra/libextra.so.1
    probe audit stage
    expect_finding says=libextra.so.1
    expect_findings 1
    mkdir -p stage/etc/ld.so.conf.d && echo /opt/extra >stage/etc/ld.so.conf.d/extra.conf
    probe audit --destdir stage stage
    expect_clean
}

test_a_sysroot_keeps_its_symlinks_inside_and_this_machine_out() {
    library r/opt/real/libbase.so.1 base "" -nostdlib
    library r/usr/lib/libtop.so.1 top base r/opt/real/libbase.so.1 -nostdlib "$RUNPATH/../../opt/lib"
    mkdir r/opt/lib && ln -s /opt/real/libbase.so.1 r/opt/lib/
    probe audit --sysroot r /usr/lib
    expect_clean
    library r/usr/lib/libuser.so.1 "" puts
    probe audit --sysroot r r
    expect_errors library-not-found
    expect_finding says=libc.so.6
}

test_the_cache_of_a_sysroot_is_read_in_both_formats() {
    PATH=$PATH:/sbin
    needs ldconfig
    local format enter=()
    ((EUID == 0)) || enter=(unshare -r)
    library r/opt/lib/libbase.so.1 base "" -nostdlib
    library r/usr/lib/libtop.so.1 top base r/opt/lib/libbase.so.1 -nostdlib
    mkdir r/etc && touch r/etc/ld.so.conf
    "${enter[@]}" ldconfig -r r || skip "ldconfig cannot enter a sysroot"
    echo /opt/lib >r/etc/ld.so.conf
    probe audit --sysroot r r
    expect_finding cause=library-not-found "fix=run ldconfig"
    for format in new compat; do
        "${enter[@]}" ldconfig -r r -c $format
        probe audit --sysroot r r
        expect_json '.findings == [] and .unchecked == []'
    done
}

test_every_word_size_and_byte_order_is_modelled() {
    needs clang ld.lld
    local target COMPILER
    echo 'V1 { global: base; local: *; };' >v.map
    for target in aarch64-linux-gnu armv7-linux-gnueabi powerpc64-linux-gnu powerpc-linux-gnu; do
        COMPILER="clang --target=$target -nostdlib -fuse-ld=lld"
        library $target/lib/libbase.so.1 base "" -Wl,--version-script=v.map
        library $target/lib/libtop.so.1 top "base absent" $target/lib/libbase.so.1 "$RUNPATH$HERE"
        probe audit $target
        expect_json '[.findings[].symbols[]] == ["absent"] and .unchecked == []'
    done
}

test_a_cross_build_needs_its_sysroot() {
    needs aarch64-linux-gnu-gcc
    COMPILER=aarch64-linux-gnu-gcc chain "$RPATH$LIB"
    probe audit p
    expect_status 3
    probe audit --sysroot /usr/aarch64-linux-gnu p
    expect_clean
}

test_a_library_for_another_processor_is_skipped_or_blamed() {
    chain "$RPATH$HERE/../other:$LIB"
    mkdir p/other && cp p/lib/libbase.so.1 p/other && make_foreign p/other/libbase.so.1
    probe audit p
    expect_clean
    rm p/lib/libbase.so.1
    probe audit p
    expect_errors wrong-architecture
    expect_finding file=libtop.so.1 says=s390
    expect_findings 1
}

test_a_library_of_another_release_is_one_finding() {
    echo 'V1 { global: old; dropped; local: *; };' >old.map
    { cat old.map && echo 'V2 { global: young; } V1; V3 { global: youngest; } V2;'; } >new.map
    library new/libv.so.1 "old dropped young youngest" "" -Wl,--version-script=new.map
    library p/lib/libv.so.1 old "" -Wl,--version-script=old.map
    program p/bin/a "" "dropped young youngest" new/libv.so.1 "$RUNPATH$LIB"
    program p/bin/b "" young new/libv.so.1 "$RUNPATH$LIB"
    probe audit p
    expect_finding "says=lacks versions V2, V3" "says=through RUNPATH of a" says=p/bin/b
    expect_findings 1
}

test_an_old_copy_that_hides_the_right_one_is_named() {
    library p/lib/libx.so.1 "old young" ""
    library p/old/libx.so.1 old ""
    program p/bin/app "" young p/lib/libx.so.1 "$RUNPATH$HERE/../old:$LIB"
    probe audit p
    expect_errors version-mismatch
    expect_finding "says=the loader takes p/old/libx.so.1"
}

test_a_library_that_is_named_by_its_build_path_gets_a_fix_that_works() {
    plugin build/libx.so x ""
    program p/bin/app "" x "$PWD/build/libx.so"
    mv build p/lib
    probe audit p
    expect_errors library-not-found
    expect_finding fix=-Wl,-soname,libx.so
    needs patchelf
    eval "$(jq -r '.findings[0].fixes[1] | ltrimstr("or run: ")' "$OUT")"
    p/bin/app
}

test_a_foreign_library_among_the_others_is_harmless_beside_its_native_twin() {
    chain "$RPATH$LIB:${LIB}64"
    mkdir p/lib64 && cp p/lib/libbase.so.1 p/lib64 && make_foreign p/lib/libbase.so.1
    p/bin/app
    probe audit p
    expect_clean
}

test_a_runpath_cancels_the_rpath_that_is_handed_down() {
    chain "$RPATH$LIB"
    library p/lib/libtop.so.1 top base p/lib/libbase.so.1 "$RUNPATH/nowhere"
    probe audit p
    expect_finding file=libtop.so.1 "says=the RPATH of app does not count"
}

run_tests
