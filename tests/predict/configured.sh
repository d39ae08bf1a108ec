#!/usr/bin/env bash
# predict on a configured tree: which needs stay open, and what it advises.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

test_a_static_build_fails_at_link_time_and_the_flag_mends_it() {
    healthy static
    break_staged
    probe predict tree
    expect_errors missing-object
    expect_finding component=pml-staged certainty=proved fails_at=build \
        symbol=mca_pml_staged_start_cuda symbol=mca_pml_staged_cuda_needs_copy \
        'when=linking tiny_info against libtinympi.so' fix=pml_staged_cuda.c
    expect_json 'any(.findings[].references[]; .file == "mca/pml/staged/pml_staged.h" and .line == 14)'
    expect_flags --enable-mca-no-build=pml-staged
    jq .findings "$OUT" >before-make.json
    really_fails_on mca_pml_staged_start_cuda
    probe predict tree
    jq .findings "$OUT" | cmp - before-make.json
    make -C tree clean
    configure --with-cuda --enable-static --enable-mca-no-build=pml-staged
    probe predict tree
    expect_clean
    really_works
}

test_a_separate_build_folder_keeps_the_users_list() {
    healthy fresh
    break_staged
    mkdir build
    (cd build && ../tree/configure --quiet --with-cuda --enable-mca-no-build=btl-self)
    probe predict build
    expect_finding file=mca/pml/staged/pml_staged.c fails_at=load
    expect_flags --enable-mca-no-build=btl-self,pml-staged
}

test_healthy_trees_are_clean() {
    for kind in plugins static; do
        rm -rf tree
        healthy "$kind"
        probe predict tree
        expect_clean
        probe predict --all tree
        expect_clean
    done
}

test_a_cuda_source_that_is_left_out_is_harmless_without_cuda() {
    healthy fresh
    break_staged
    configure --enable-static
    probe predict tree
    expect_clean
}

test_a_fault_outside_cuda_code_is_found_too() {
    healthy plugins
    echo 'extern int tiny_rank; int rank(void) { return tiny_rank; }' >>"$SELF/btl_self.c"
    probe predict tree
    expect_errors undefined-symbol
    expect_finding symbol=tiny_rank component=btl-self fails_at=load
}

test_only_limits_the_findings_and_the_work() {
    local name
    healthy plugins
    break_staged
    for name in pml-staged pml mca/pml/staged "$STAGED/pml_staged.c"; do
        probe predict --only "$name" tree
        expect_errors missing-object
    done
    probe predict --only btl-self --only tools tree
    expect_clean
    expect_json '.units.total < 9'
    run predict --only btl-slef tree
    expect_refusal btl-slef
}

test_a_component_that_others_need_is_not_advised_away() {
    healthy static
    echo 'int gpu_open(void); int open_it(void) { return gpu_open(); }' >>"$COMMON/common_cuda.c"
    probe predict tree
    expect_finding symbol=gpu_open component=common-cuda 'says=cannot be left out'
    expect_flags
}

test_nor_is_one_whose_symbols_a_neighbour_uses() {
    healthy static
    break_staged
    echo 'int mca_pml_staged_send(const tiny_request *); int relay(void) { return mca_pml_staged_send(0); }' \
        >>"$SELF/btl_self.c"
    probe predict tree
    expect_finding 'says=btl_self.c needs it'
    expect_flags
}

test_a_plugin_cannot_use_a_sibling() {
    healthy plugins
    under_cuda "$SELF/btl_self.c" 'int mca_pml_eager_send_cuda(void *);' 'mca_pml_eager_send_cuda(0)'
    probe predict tree
    expect_errors missing-object
    expect_finding component=btl-self 'says=only for mca_pml_eager.so'
    really_fails_on mca_pml_eager_send_cuda
}

test_a_plugin_needs_the_library_that_it_calls_unless_the_host_shares_them() {
    healthy plugins
    under_cuda "$SELF/btl_self.c" '' 'mca_common_cuda_is_device_buffer(0)'
    probe predict tree
    expect_errors missing-library
    expect_finding fix=mca/common/cuda/libmca_common_cuda.la fix=mca_btl_self_la_LIBADD
    sed -i 's/RTLD_NOW/RTLD_LAZY | RTLD_GLOBAL/' tree/tools/tiny_info.c
    probe predict tree
    expect_clean
    expect_finding severity=note 'says=another plugin'
}

test_a_static_or_hidden_definition_is_named_as_such() {
    healthy plugins
    printf '%s\n' '__attribute__((visibility("hidden"))) int tiny_pin(void) { return 0; }' \
        'static int tiny_unpin(void) { return 0; }' >>tree/mpi/progress.c
    under_cuda "$SELF/btl_self.c" 'int tiny_pin(void), tiny_unpin(void);' 'tiny_pin() + tiny_unpin()'
    probe predict tree
    expect_errors hidden-symbol
    expect_finding symbol=tiny_pin "fix=export tiny_pin"
    expect_finding symbol=tiny_unpin says=static
}

test_an_export_list_hides_too() {
    healthy plugins
    change tree/mpi "\$a libtinympi_la_LDFLAGS = -export-symbols-regex '^tiny_progress'"
    probe predict tree
    expect_errors hidden-symbol
    expect_finding symbol=tiny_request_class component=pml-eager
}

test_a_definition_under_a_false_condition_is_missing() {
    healthy static
    sed -i -e '1a #if CUDA_IPC' -e '$a #endif' "$EAGER/pml_eager_cuda.c"
    probe predict tree
    expect_errors missing-object
    expect_finding symbol=mca_pml_eager_send_cuda 'says=a condition that is false'
}

test_pasted_names_are_followed_on_both_sides() {
    healthy plugins
    printf '%s\n' '#define HOOKS(X) X(pin)' '#define HOOK(name) tiny_hook_##name' \
        '#define DEFINE(name) int HOOK(name)(void) { return 0; }' >>tree/include/tiny.h
    echo 'HOOKS(DEFINE)' >>tree/mpi/progress.c
    under_cuda "$SELF/btl_self.c" 'int HOOK(pin)(void), HOOK(unpin)(void);' 'HOOK(pin)() + HOOK(unpin)()'
    probe predict tree
    expect_json '[.findings[].symbols[]] == ["tiny_hook_unpin"]'
}

test_a_call_that_the_optimiser_removes_is_no_need() {
    healthy static
    under_cuda "$SELF/btl_self.c" 'int tiny_gone(void); static int is_on(void) { return 0; }' \
        'is_on() ? tiny_gone() : 0'
    probe predict tree
    expect_clean
    really_works
}

test_only_an_archive_member_that_is_used_counts() {
    healthy static
    echo 'int used(void) { return 0; }' >tree/tools/used.c
    under_cuda tree/tools/spare.c 'int tiny_gone(void);' 'tiny_gone()'
    change tree/tools "\$a noinst_LTLIBRARIES = libtool_parts.la\nlibtool_parts_la_SOURCES = used.c spare.c
        s/^tiny_info_LDADD =/& libtool_parts.la/"
    probe predict tree
    expect_clean
    echo 'int use_spare(void); int more(void) { return use_spare(); }' >>tree/tools/tiny_info.c
    probe predict tree
    expect_finding symbol=tiny_gone 'message=tiny_info will not link'
}

test_a_name_defined_twice_is_reported() {
    healthy static
    echo 'int tiny_progress(void) { return 1; }' >>"$SELF/btl_self.c"
    probe predict --all tree
    expect_errors duplicate-symbol
    expect_finding symbol=tiny_progress
}

test_quick_finds_a_source_that_is_left_out_of_a_large_tree() {
    healthy static
    for number in {1..40}; do
        under_cuda "tree/mpi/part$number.c" 'int tiny_progress(void);' 'tiny_progress()'
    done
    change tree/mpi "s/request.c/& $(cd tree/mpi && echo part*.c)/"
    probe predict --quick tree -- CFLAGS=-Werror
    expect_status 3
    expect_json '.findings == []'
    break_staged
    probe predict --quick tree -- CFLAGS=-Werror
    expect_errors missing-object
    expect_flags --enable-mca-no-build=pml-staged
    expect_json '(.findings[0].symbols | length == 2) and .units.compiled <= 5'
}

run_tests
