#!/usr/bin/env bash
# diff --used-by: whom an upgrade breaks, and whom it does not. The real loader has the last word.
# shellcheck source=tests/diff/common.sh
. "$(dirname "$0")/common.sh"

upgrade() {
    library old/libx.so.1 'x_open x_retired x_properties_v2 solver_create_plan'
    library new/libx.so.1 'x_open x_properties solver_create_plan2'
}

test_only_the_plugin_that_calls_a_renamed_function_breaks() {
    upgrade
    plugin site/mca_btl_safe.so x_open old/libx.so.1
    plugin site/mca_btl_hurt.so x_properties_v2 old/libx.so.1
    loader_agrees_it_breaks site/mca_btl_hurt.so
    compare old new --used-by site
    expect_errors version-mismatch
    expect_broken site/mca_btl_hurt.so
    expect_finding component=btl-hurt symbol=x_properties_v2 fails_at=call certainty=proved \
        fix='calls x_properties'
    expect_flags --enable-mca-no-build=btl-hurt
    compare old new --used-by site/mca_btl_safe.so
    expect_warnings removed-api version-mismatch
    expect_flags
}

test_each_broken_file_has_its_own_error() {
    upgrade
    program bin/lazy 'x_retired solver_create_plan' old/libx.so.1
    program more/eager x_retired old/libx.so.1 -Wl,-z,now
    ln -s lazy bin/alias
    compare old new --used-by bin --used-by more --used-by bin/lazy
    expect_errors removed-api
    expect_broken bin/lazy more/eager
    expect_finding file=lazy fails_at=call fix='most likely with solver_create_plan2' fix='port lazy'
    expect_finding file=eager fails_at=load symbol=x_retired
}

test_the_advice_keeps_the_users_list_and_spares_what_others_need() {
    upgrade
    plugin site/mca_pml_b.so x_retired old/libx.so.1
    plugin site/mca_btl_a.so x_retired old/libx.so.1
    plugin site/libmca_common_cuda.so.4 x_retired old/libx.so.1
    gcc -xc - -o site/ompi_info <<<"char line[] = \"'--enable-mca-no-build=plm-tm'\"; int main() {}"
    compare old new --used-by site
    expect_finding component=common-cuda
    expect_flags --enable-mca-no-build=plm-tm,btl-a,pml-b
}

test_a_new_soname_breaks_every_user_and_shows_who_must_port() {
    library old/libcudart.so.12 'cudaMalloc cudaThreadExit' "$(versions old.map 'libcudart.so.12 { *; };')"
    library new/libcudart.so.13 'cudaMalloc cudaDeviceReset' "$(versions new.map 'libcudart.so.13 { *; };')"
    plugin site/modern.so cudaMalloc old/libcudart.so.12
    plugin site/ancient.so cudaThreadExit old/libcudart.so.12
    plugin site/rebuilt.so cudaMalloc new/libcudart.so.13
    loader_agrees_it_breaks site/modern.so
    compare old new --used-by site
    expect_errors library-not-found removed-api
    expect_broken site/modern.so site/ancient.so
    expect_finding file=modern.so fails_at=load fix='rebuild it against libcudart.so.13'
    expect_finding file=ancient.so cause=removed-api fix=cudaDeviceReset
    expect_json '[.findings[] | select(.file == "site/modern.so")] | length == 1'
}

test_a_library_that_is_gone_is_one_error() {
    library old/libnvToolsExt.so.1 'nvtxMarkA nvtxRangePop'
    mkdir new
    program site/app nvtxMarkA old/libnvToolsExt.so.1
    compare old new --used-by site
    expect_errors library-not-found
    expect_finding file=app symbol=nvtxMarkA fix=nvtx3
}

test_a_lost_version_node_breaks_only_those_who_name_it() {
    library old/libx.so.1 'first second' "$(versions old.map 'X_1 { first; }; X_2 { second; };')"
    library new/libx.so.1 'first second' "$(versions new.map 'X_1 { first; }; X_3 { second; };')"
    plugin site/safe.so first old/libx.so.1
    plugin site/hurt.so second old/libx.so.1
    loader_agrees_it_works site/safe.so
    loader_agrees_it_breaks site/hurt.so
    compare old new --used-by site
    expect_errors version-mismatch
    expect_broken site/hurt.so
    expect_finding severity=error symbol=second says=X_2 fails_at=load
    expect_json '[.findings[] | select(.severity == "error")] | length == 1'
}

test_a_name_that_changes_its_version_breaks_unless_the_old_one_stays() {
    library old/libx.so.1 'first second' "$(versions old.map 'X_1 { first; second; };')"
    library new/libx.so.1 'first second' "$(versions new.map 'X_1 { first; }; X_2 { second; };')"
    plugin site/user.so second old/libx.so.1
    loader_agrees_it_breaks site/user.so
    compare old new --used-by site
    expect_errors version-mismatch
    expect_finding symbol=second says='not at version X_1'
    build new/libx.so.1 'int first(void) {} int a(void) {} int b(void) {}
        __asm__(".symver a, second@X_1; .symver b, second@@X_2");' -Wl,--version-script=new.map
    loader_agrees_it_works site/user.so
    compare old new --used-by site
    expect_clean
}

test_a_removed_name_with_a_version_is_removed_api() {
    library old/libx.so.1 'kept lost' "$(versions x.map 'X_1 { *; };')"
    library new/libx.so.1 kept -Wl,--version-script=x.map
    plugin site/user.so lost old/libx.so.1
    compare old new --used-by site
    expect_errors removed-api
}

test_a_move_breaks_only_if_the_new_home_is_not_loaded() {
    library old/libx.so.1 'kept to_base to_extra'
    library new/libbase.so.1 to_base
    library new/libextra.so.1 to_extra
    library new/libx.so.1 kept new/libbase.so.1
    plugin site/safe.so to_base old/libx.so.1
    plugin site/hurt.so to_extra old/libx.so.1
    loader_agrees_it_works site/safe.so
    loader_agrees_it_breaks site/hurt.so
    compare old new --used-by site
    expect_errors missing-library
    expect_broken site/hurt.so
    expect_finding file=hurt.so fix=-lextra
    compare old/libx.so.1 new/libx.so.1 --used-by site/safe.so
    expect_status 0
}

test_namesakes_weak_references_and_bundled_copies_do_not_break() {
    upgrade
    library site/libother.so.1 x_retired
    library site/libx.so.0 x_retired
    plugin site/namesake.so x_retired site/libother.so.1 old/libx.so.1
    plugin site/fallback.so x_retired old/libx.so.1 site/libother.so.1
    plugin site/older.so x_retired site/libx.so.0
    build site/weak.so '__attribute__((weak)) int x_retired(void); int f(void) { return x_retired(); }' \
        old/libx.so.1
    library site/wheel/libs/libx.so.1 x_retired
    # shellcheck disable=SC2016 # the loader's variable
    plugin site/wheel/bundled.so x_retired old/libx.so.1 -Wl,-rpath,'$ORIGIN/libs'
    compare old new --used-by site
    expect_status 0
    expect_json 'all(.findings[]; .file == "new/libx.so.1")'
}

test_a_name_of_the_c_library_is_not_missed() {
    library old/libcompat.so.1 'kept getpid'
    library new/libcompat.so.1 kept
    plugin site/user.so getpid old/libcompat.so.1
    loader_agrees_it_works site/user.so
    compare old new --used-by site
    expect_warnings removed-api
}

test_a_programs_copy_of_removed_data() {
    build old/libx.so.1 'int table[4], kept;'
    build new/libx.so.1 'int kept;'
    gcc -no-pie -fno-pic -xc - -xnone old/libx.so.1 -o app <<<'extern int table[4]; int main() { return table[1]; }'
    loader_agrees_it_breaks ./app
    compare old new --used-by app
    expect_errors removed-api
    expect_finding file=app symbol=table fails_at=load
}

test_the_library_between_is_blamed_and_names_its_users() {
    upgrade
    plugin lib/libmid.so.1 x_retired old/libx.so.1
    program bin/app use_x_retired lib/libmid.so.1 -Wl,-rpath,"$PWD/lib" -Wl,-rpath-link,old
    loader_agrees_it_breaks bin/app
    compare old new --used-by bin
    expect_broken "$PWD/lib/libmid.so.1"
    expect_finding says='bin/app needs it'
}

test_a_plugin_or_object_that_does_not_link_the_library() {
    upgrade
    plugin site/mca_coll_bare.so x_retired
    calls x_retired | gcc -c -xc - -o user.o
    ar rc site/libuser.a user.o
    compare old new --used-by site
    expect_broken site/mca_coll_bare.so site/libuser.a
    expect_finding component=coll-bare certainty=likely
    expect_finding file=libuser.a fails_at=build certainty=likely
    library site/libhost.so.1 x_retired
    compare old new --used-by site
    expect_status 0
}

test_a_library_out_of_view_makes_it_a_warning() {
    upgrade
    library unseen/libunseen.so.1 something
    plugin site/user.so x_retired unseen/libunseen.so.1
    compare old new --used-by site
    expect_status 0
    expect_finding file=user.so severity=warning certainty=likely
}

test_the_shared_diagnosis_names_the_cause() {
    library old/libx.so.1 '_ZN3gpu4fillEPfi made_private made_cxx'
    build new/libx.so.1 'int _ZN3gpu4fillEPfm(void) {} int _Z8made_cxxv(void) {}
        __attribute__((visibility("hidden"))) int made_private(void) {}'
    plugin site/user.so '_ZN3gpu4fillEPfi made_private made_cxx' old/libx.so.1
    compare old new --used-by site
    expect_errors signature-mismatch hidden-symbol c-linkage
}

test_the_releases_are_not_their_own_users() {
    upgrade
    plugin old/libtool.so.1 x_retired old/libx.so.1
    plugin new/libtool.so.1 x_open new/libx.so.1
    compare old new --used-by .
    expect_status 0
    compare old new --used-by old/libtool.so.1
    expect_broken old/libtool.so.1
}

test_a_damaged_user_is_unchecked() {
    upgrade
    mkdir site
    head -c 3000 old/libx.so.1 >site/cut.so
    echo text >site/README
    compare old new --used-by site
    expect_status 3
    expect_json '[.unchecked[].what] == ["site/cut.so"]'
}

test_a_grown_variable_breaks_the_program_that_has_a_copy() {
    build old/libx.so.1 'long table[4] = {1}, kept[4] = {1}, cut[4] = {1};'
    build new/libx.so.1 'long table[64] = {1}, kept[4] = {1}, cut[2] = {1};'
    build site/plugin.so 'extern long table[]; long get(void) { return *table; }' old/libx.so.1
    gcc -fno-pie -no-pie -xc - -xnone -o site/app old/libx.so.1 \
        <<<'extern long table[], kept[], cut[]; int main(void) { return *table + *kept != 2 * *cut; }'
    LD_LIBRARY_PATH=new site/app 2>&1 | grep 'table.* has different size'
    compare old new
    expect_warnings version-mismatch
    expect_json '[.findings[].symbols[]] == ["table"]'
    compare old new --used-by site
    expect_broken site/app
    expect_finding severity=error symbol=table 'says=a copy of 32 bytes'
}

test_a_variable_that_keeps_its_size_under_the_old_version_is_no_break() {
    build old/libx.so.1 'long table[4] = {1};' "$(versions old.map 'V1 { table; };')"
    build new/libx.so.1 'long small[4] = {1}, large[64] = {1};
        __asm__(".symver small, table@V1; .symver large, table@@V2");' "$(versions new.map 'V1 { }; V2 { } V1;')"
    gcc -fno-pie -no-pie -xc - -xnone -o app old/libx.so.1 <<<'extern long table[]; int main(void) { return !*table; }'
    [[ -z $(LD_LIBRARY_PATH=new ./app 2>&1) ]]
    compare old new --used-by app
    expect_clean
}

run_tests
