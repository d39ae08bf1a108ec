#!/usr/bin/env bash
# What diff finds removed, how it pairs libraries, and which successors it names.
# shellcheck source=tests/diff/common.sh
. "$(dirname "$0")/common.sh"

test_additions_alone_are_clean() {
    library old/libx.so.1 'x_open'
    library new/libx.so.1 'x_open x_close'
    library new/liby.so.1 'y_open'
    compare old new
    expect_clean
    expect_removed
    compare old old
    expect_clean
}

test_removals_alone_are_warnings() {
    library old/libx.so.1 'x_open x_retired gpuGetProperties_v2'
    library new/libx.so.1 'x_open gpuGetProperties'
    compare old new
    expect_warnings removed-api version-mismatch
    expect_removed x_retired gpuGetProperties_v2=gpuGetProperties
    expect_finding cause=removed-api symbol=x_retired file=new/libx.so.1
    expect_json '.removed[0] | .library == "old/libx.so.1" and .kinds == ["host"]'
}

test_two_files_are_compared_whatever_their_names() {
    library libone.so.1 'kept lost'
    library libtwo.so.7 'kept'
    compare libone.so.1 libtwo.so.7
    expect_removed lost
    expect_finding severity=note says='libone.so.1 becomes libtwo.so.7'
}

test_one_file_is_compared_with_its_namesake_in_a_folder() {
    library old/libx.so.1 'x_kept x_lost'
    library old/liby.so.1 'y_open'
    library new/libx.so.2 'x_kept'
    library new/libz.so.1 'z_open'
    compare old new/libx.so.2
    expect_removed x_lost
    compare old/libx.so.1 new
    expect_removed x_lost
    compare old new/libz.so.1
    expect_refusal 'holds no earlier release'
}

test_the_table_of_renames_comes_before_the_nearest_name() {
    library old/libcudart.so.12 'cudaThreadSynchronize cudaDeviceSynchronize cudaSetDoubleForHost cudaThreadExit'
    library new/libcudart.so.13 'cudaThreadSynchronise cudaDeviceSynchronize cudaSetDoubleForHost2'
    compare old new
    # The table's successor of cudaThreadExit is not in this release.
    expect_removed cudaThreadSynchronize=cudaDeviceSynchronize cudaSetDoubleForHost cudaThreadExit
}

test_only_a_new_and_near_name_succeeds() {
    library old/libx.so.1 'solver_create_plan solver_set_left solver_set_lift abc plan_v2 plan'
    library new/libx.so.1 'solver_create_plan2 solver_create_planner solver_set_lift abd plan'
    compare old new
    expect_removed solver_create_plan=solver_create_plan2 solver_set_left abc plan_v2=plan
}

test_a_long_name_finds_its_successor_and_is_cut_in_the_text() {
    local stem
    stem=$(printf 'part%d_' {1..250})
    library old/libx.so.1 "${stem}old_$stem"
    library new/libx.so.1 "${stem}new_$stem ${stem}newer_$stem"
    compare old new
    expect_removed "${stem}old_$stem=${stem}new_$stem"
    run diff old new
    (($(wc -L <"$OUT") < 250)) || fail 'a line is too long'
}

test_text_summarises_and_json_has_everything() {
    library old/libx.so.1 "kept $(echo lost_{1..300})"
    library new/libx.so.1 kept
    run diff old new --save-json=saved.json
    expect_output 'removes 300 symbols'
    (($(wc -l <"$OUT") < 25)) || fail 'the text is no summary'
    OUT=saved.json expect_json '(.removed | length) == 300 and (.findings[0].symbols | length) == 300'
    run diff old new --verbose
    [[ $(grep -c lost_ "$OUT") == 300 ]]
}

test_cxx_names_are_shown_demangled() {
    library old/libx.so.1 _ZN3gpu4fillEPfi
    library new/libx.so.1 _ZN3gpu4fillEPfm
    run diff old new
    expect_output 'gpu::fill(float*, int) -> gpu::fill(float*, unsigned long)'
}

test_names_are_compared_without_versions() {
    library old/libx.so.1 'first second' "$(versions old.map 'X_1 { first; }; X_2 { second; };')"
    library new/libx.so.1 'first second' "$(versions new.map 'X_1 { first; }; X_3 { second; };')"
    compare old new
    expect_removed
    expect_warnings version-mismatch
    expect_json '.libraries[0].removed_versions == ["X_2"]'
}

test_a_name_in_two_versions_is_removed_once() {
    build old/libx.so.1 'int a(void) {} int b(void) {} int kept(void) {}
        __asm__(".symver a, twice@X_1\n.symver b, twice@@X_2");' \
        "$(versions old.map 'X_1 { global: kept; twice; local: a; b; }; X_2 { };')"
    library new/libx.so.1 kept "$(versions new.map 'X_1 { kept; }; X_2 { };')"
    compare old new
    expect_removed twice
}

test_data_and_hidden_names_count_and_the_linkers_own_do_not() {
    build old/libx.so.1 'int table[4]; int shy(void) {} static int inner(void) {}' -fuse-ld=gold
    build new/libx.so.1 '__attribute__((visibility("hidden"))) int shy(void) {} int other;'
    compare old new
    expect_removed table shy
}

test_libraries_pair_across_sonames_and_layouts() {
    library old/lib64/libx.so.12.4 'x_kept x_lost' -Wl,-soname,libx.so.12
    ln -s libx.so.12.4 old/lib64/libx.so.12
    cp old/lib64/libx.so.12.4 old/lib64/libx.so
    library old/lib64/stubs/libx.so 'x_kept x_lost'
    library old/lib64/libgomp-a34b3233.so.1 omp
    library old/py/_C.cpython-311-x86_64-linux-gnu.so PyInit__C
    library elsewhere/libx.so.13 x_kept
    library elsewhere/stubs/libx.so x_lost
    library elsewhere/libgomp-98b21ff3.so.1 omp
    library new/py/_C.cpython-312-x86_64-linux-gnu.so PyInit__C
    ln -s ../elsewhere new/lib
    compare old new
    expect_removed x_lost
    expect_json '[.libraries[].new] == ["new/lib/libgomp-98b21ff3.so.1", "new/lib/libx.so.13",
        "new/py/_C.cpython-312-x86_64-linux-gnu.so"]'
}

test_namesakes_pair_by_soname_and_then_by_folder() {
    local side
    for side in old new; do
        library "$side/lib/libx.so.1" one
        library "$side/lib/libx.so.2" two
        library "$side/a/ext.so" in_a
        library "$side/b/ext.so" in_b
    done
    echo '/* not the same bytes */' >>new/a/ext.so
    compare old/ new
    expect_clean
    expect_removed
}

test_a_library_that_is_gone() {
    library old/libnvToolsExt.so.1 'nvtxRangePop nvtxMarkA'
    mkdir new
    compare old new
    expect_warnings removed-api
    expect_removed nvtxRangePop nvtxMarkA
    expect_finding file=old/libnvToolsExt.so.1 fix=nvtx3
}

test_a_name_that_moves_to_another_library() {
    library old/libx.so.1 'kept to_base to_extra'
    library new/libbase.so.1 to_base
    library new/libextra.so.1 to_extra
    library new/libx.so.1 kept new/libbase.so.1
    compare old new
    expect_removed to_extra=to_extra
    expect_warnings missing-library
    expect_finding severity=note symbol=to_base
}

test_a_name_that_two_libraries_had_and_one_keeps() {
    library old/liba.so.1 'both a_only'
    library old/libb.so.1 'both b_only'
    library new/liba.so.1 'both a_only'
    library new/libb.so.1 'both b_only b_more'
    compare old new
    expect_clean
    library new/libb.so.1 b_only
    compare old new
    expect_json '[.removed[] | [.symbol, .library]] == [["both", "old/libb.so.1"]]'
}

archive() {
    mkdir -p "${1%/*}"
    gcc -c -xc - -o member.o "${@:3}" <<<"$2"
    ar rc "$1" member.o
}

test_static_libraries_pair_with_static_ones() {
    archive old/libx.a 'int kept, lost;'
    archive new/libx.a 'int kept;'
    library new/libx.so.1 lost
    compare old new
    expect_removed lost
    expect_finding file=new/libx.a fails_at=build cause=removed-api
}

test_names_that_cannot_be_read_are_not_removed() {
    archive old/libx.a 'int kept;'
    archive new/libx.a 'int kept;' -flto
    library old/liby.so.1 y_open
    head -c 3000 old/liby.so.1 >new/liby.so.1
    compare old new
    expect_status 3
    expect_removed
    expect_json '.findings == [] and ([.unchecked[].what] | sort) == ["new/libx.a", "new/liby.so.1"]'
}

test_a_release_for_another_processor() {
    library old/libx.so.1 x_open
    library new/libx.so.1 x_open
    printf '\363' | dd of=new/libx.so.1 bs=1 seek=18 conv=notrunc status=none # RISC-V
    compare old new
    expect_warnings wrong-architecture
}

test_unusable_operands_are_refused() {
    library old/libx.so.1 x_open
    mkdir empty
    mkfifo pipe
    echo 'GROUP ( libx.so.1 )' >libscript.so
    compare old
    expect_status 2
    compare old absent
    expect_refusal 'absent: No such file'
    compare empty old
    expect_refusal 'empty: holds no shared or static library'
    compare libscript.so old
    expect_refusal 'libscript.so: is not a shared or static library'
    compare old pipe
    expect_refusal 'pipe: is neither a file nor a directory'
    compare old old --used-by absent
    expect_refusal 'absent: No such file'
    compare old old --used-by libscript.so
    expect_refusal 'is not a program'
}

exports() { nm -D --defined-only --without-symbol-versions "$1" | awk '$2 != "A" { print $3 }' | sort -u; }

test_it_agrees_with_nm_and_comm_on_real_libraries() {
    needs nm g++
    local old new
    old=$(g++ -print-file-name=libstdc++.so) new=$(gcc -print-file-name=libm.so.6)
    compare "$old" "$new"
    comm -23 <(exports "$old") <(exports "$new") >expected
    (($(wc -l <expected) > 1000))
    jq -r '.removed[].symbol' "$OUT" | cmp - expected
}

test_a_successor_is_not_the_opposite() {
    library old/libx.so.1 'solver_plan_construct gpuHostMemRegister solver_option_get solver_tree_create _ZN6Solver4PlanC1Ev'
    library new/libx.so.1 'solver_plan_destruct solver_plan_construct_new gpuHostMemUnregister solver_option_set
        solver_tree_create2 _ZN6Solver4PlanD1Ev'
    compare old new
    expect_removed solver_plan_construct=solver_plan_construct_new gpuHostMemRegister solver_option_get \
        solver_tree_create=solver_tree_create2 _ZN6Solver4PlanC1Ev
}

test_a_successor_is_not_the_other_direction() {
    library old/libx.so.1 'solver_buffer_copy_h2d solverBufferMoveHtoD'
    library new/libx.so.1 'solver_buffer_copy_d2h solverBufferMoveDtoH'
    compare old new
    expect_removed solver_buffer_copy_h2d solverBufferMoveHtoD
}

test_names_that_the_linker_makes_are_no_interface() {
    library old/libx.so.1 'x_open _init _fini _end __start_hooks' -nostartfiles
    library new/libx.so.1 'x_open'
    compare old new
    expect_clean
    expect_removed
}

run_tests
