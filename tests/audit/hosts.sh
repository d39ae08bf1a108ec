#!/usr/bin/env bash
# Which host a plugin is judged in, and the advice for MCA components.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "$0")/fixtures.sh"

test_a_component_may_use_its_host_and_that_hosts_libraries() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_pml_one.so "" ompi_progress
    plugin p/lib/openmpi/mca_pml_two.so "" ompi_progress p/lib/libmpi.so.40
    probe audit p
    expect_json '.findings == []'
}

test_broken_components_are_advised_away_together() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_pml_one.so "" "ompi_progress gone"
    plugin p/lib/openmpi/mca_btl_two.so "" lost
    plugin p/lib/openmpi/mca_btl_fine.so "" ompi_progress
    probe audit p
    expect_errors undefined-symbol
    expect_finding component=pml-one symbol=gone says=ompi_info
    expect_flags --enable-mca-no-build=btl-two,pml-one
}

test_the_advice_keeps_the_list_that_was_configured() {
    mpi_prefix p
    printf '%s' " '--prefix=/x' '--enable-mca-no-build=btl-uct' " >>p/bin/ompi_info
    plugin p/lib/openmpi/mca_pml_one.so "" gone
    probe audit p
    expect_flags --enable-mca-no-build=btl-uct,pml-one
}

test_a_component_inside_libmpi_is_known_by_its_symbols() {
    mpi_prefix p
    library p/lib/libmpi.so.40 MPI_Init mca_osc_rdma_copy_device
    probe audit p
    expect_finding file=libmpi.so.40 component=osc-rdma
    expect_flags --enable-mca-no-build=osc-rdma
}

test_a_common_library_is_not_advised_away() {
    mpi_prefix p
    library p/lib/libmca_common_cuda.so.40 "" gone
    probe audit p
    expect_errors undefined-symbol
    expect_flags
}

test_outside_mca_a_plugin_may_build_on_a_sibling() {
    host p/bin/shell shell_log
    library p/lib/libterm.so.1 term_size ""
    plugin p/lib/shell/editor.so editor_key shell_log p/lib/libterm.so.1 "$RUNPATH$HERE/.."
    plugin p/lib/shell/more/complete.so "" "shell_log editor_key term_size"
    probe audit p
    expect_clean
    expect_finding file=complete.so says=p/lib/shell/editor.so says=RTLD_GLOBAL
    plugin p/lib/shell/more/complete.so "" "shell_log editor_key gone"
    probe audit p
    expect_json '[.findings[].symbols[]] == ["gone"]'
}

test_a_sibling_component_is_no_host() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_btl_one.so sibling_help ""
    plugin p/lib/openmpi/mca_btl_two.so "" "ompi_progress sibling_help"
    probe audit p
    expect_status 1
    expect_finding file=mca_btl_two.so symbol=sibling_help "says=mca_btl_one.so defines sibling_help"
}

test_a_library_that_nobody_links_is_no_host() {
    mpi_prefix p
    library p/lib/libhelp.so.1 help ""
    plugin p/lib/openmpi/mca_btl_two.so "" "ompi_progress help"
    probe audit p
    expect_errors missing-library
    expect_finding symbol=help fix=-lhelp
}

test_a_hidden_definition_is_named() {
    echo '__attribute__((visibility("hidden"))) int secret(void) { return 0; }' |
        compile p/lib/libcore.so.1 -shared -fPIC -Wl,-soname,libcore.so.1
    plugin p/lib/core/extra.so "" secret p/lib/libcore.so.1 "$RUNPATH$HERE/.."
    probe audit p
    expect_errors hidden-symbol
}

test_a_host_beside_the_audited_folder_is_found() {
    host p/bin/server "server_log server_time"
    plugin p/lib/server/good.so "" server_log
    plugin p/lib/server/bad.so "" "server_log server_time server_gone"
    probe audit p/lib/server
    expect_finding severity=error file=bad.so symbol=server_gone
    expect_findings 1
}

test_each_plugin_gets_its_own_host() {
    host p/bin/first first_api
    host p/bin/second second_api
    plugin p/lib/x/a.so "" first_api
    plugin p/lib/x/b.so "" second_api
    probe audit p
    expect_json '.findings == []'
    plugin p/lib/x/c.so "" "first_api second_api"
    probe audit p
    expect_status 1
}

test_another_prefix_does_not_fix_a_plugin() {
    mpi_prefix old
    mpi_prefix new
    library new/lib/libmpi.so.40 "MPI_Init ompi_progress ompi_young" ""
    plugin old/lib/openmpi/mca_pml_one.so "" "ompi_progress ompi_young"
    probe audit old new
    expect_status 1
    expect_finding symbol=ompi_young
}

test_a_host_that_is_not_in_view_is_a_note_until_it_is_named() {
    mpi_prefix p
    host elsewhere/editor editor_open
    plugin p/lib/editor/mode.so "" "editor_open editor_gone" p/lib/libmpi.so.40 "$RUNPATH$HERE/.."
    probe audit p
    expect_clean
    expect_finding symbol=editor_open fix=--host-program
    probe audit --host-program elsewhere/editor p
    expect_json '[.findings[] | select(.severity == "error") | .symbols[]] == ["editor_gone"]'
}

test_a_named_host_that_cannot_start_clears_nothing() {
    library libgone.so.1 gone ""
    host editor "" libgone.so.1
    plugin p/mode.so "" editor_open
    probe audit --host-program ./editor p
    expect_status 3
}

test_a_program_that_names_the_plugin_is_its_host() {
    echo 'void *dlopen(const char *, int); int main(void) { return !dlopen("extra.so", 2); }' |
        compile p/bin/app -ldl
    plugin p/lib/app/extra.so "" gone
    probe audit p
    expect_errors undefined-symbol
}

test_a_plugin_inherits_the_rpath_of_its_host_but_not_the_runpath() {
    library p/lib/libhelp.so.1 help ""
    plugin p/lib/app/extra.so "" help p/lib/libhelp.so.1
    host p/bin/app "" "$RPATH$LIB"
    probe audit p
    expect_clean
    host p/bin/app "" "$RUNPATH$LIB"
    probe audit p
    expect_errors library-not-found
}

test_the_libmpi_of_the_system_is_a_host() {
    PATH=$PATH:/sbin
    ldconfig -p | grep -q libmpi.so.40 || skip "no Open MPI"
    plugin p/mca_pml_good.so "" opal_output
    plugin p/mca_pml_bad.so "" "opal_output opal_progress opal_gone_for_good"
    plugin p/mca_pml_strange.so "" of_another_release
    probe audit p
    expect_finding severity=error symbol=opal_gone_for_good certainty=likely
    expect_flags --enable-mca-no-build=pml-bad
}

test_an_mpi_profiler_gets_its_mpi_from_the_program() {
    mpi_prefix p
    library p/lib/libtrace.so.1 MPI_Init PMPI_Init
    probe audit p
    expect_json '.findings == []'
}

test_a_python_extension_is_judged_in_an_interpreter_of_its_release() {
    local site=env/lib/python3.77/site-packages
    host base/bin/python3.77 "PyModule_Create2 PyLong_FromLong"
    mkdir -p env/bin && ln -s ../../base/bin/python3.77 env/bin/python
    plugin $site/good.so PyInit_good PyModule_Create2
    plugin $site/later.cpython-378-x86_64-linux-gnu.so PyInit_later "PyModule_Create2 PyNew_Thing"
    probe audit $site
    expect_clean
    expect_finding symbol=PyNew_Thing
    plugin $site/bad.so PyInit_bad "PyModule_Create2 kernel_launch"
    probe audit $site
    expect_errors undefined-symbol
    expect_finding file=bad.so symbol=kernel_launch
}

test_a_component_for_another_processor_or_linked_as_a_program_is_an_error() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_pml_one.so "" "" && make_foreign p/lib/openmpi/mca_pml_one.so
    program p/lib/openmpi/mca_pml_two.so "" "" -pie -fPIE
    probe audit p
    expect_errors wrong-architecture not-pic
    expect_flags --enable-mca-no-build=pml-one,pml-two
}

test_a_plugin_does_not_inherit_the_rpath_of_a_library_that_opens_it() {
    library p/lib/own/libhelp.so.1 help ""
    plugin p/lib/core/extra.so "" help p/lib/own/libhelp.so.1
    echo 'void *dlopen(const char *, int); int core_open(char *path) { return !dlopen(path, 2); }' |
        compile p/lib/libcore.so.1 -shared -fPIC -Wl,-soname,libcore.so.1 "$RPATH$HERE/own" -ldl
    echo 'int core_open(char *); int main(int count, char **words) { return core_open(words[1]); }' |
        compile p/bin/app p/lib/libcore.so.1 "$RUNPATH$LIB"
    p/bin/app p/lib/core/extra.so && fail "the loader opens it"
    probe audit p
    expect_errors library-not-found
    expect_finding file=extra.so
}

test_a_plugin_of_a_library_may_take_names_from_a_program_that_cannot_start() {
    echo 'void *dlopen(const char *, int); int core_open(char *path) { return !dlopen(path, 2); }' |
        compile p/lib/libcore.so.1 -shared -fPIC -Wl,-soname,libcore.so.1 -ldl
    program p/bin/bench bench_add core_open -rdynamic p/lib/libcore.so.1
    plugin p/lib/core/bench_gpu.so "" "core_open bench_add"
    probe audit p
    expect_errors library-not-found
}

test_a_program_that_keeps_the_name_to_itself_is_the_host() {
    echo 'void *dlopen(const char *, int); int say(void) { return 0; }
        int main(int count, char **words) { return !dlopen(words[1], 2); }' | compile p/bin/app -ldl
    plugin p/share/extra.so "" say
    probe audit p
    expect_errors hidden-symbol
    expect_finding certainty=proved "fix=relink app with -rdynamic"
}

test_a_program_whose_api_it_asks_for_is_the_host() {
    host p/bin/server api_log
    plugin p/share/extra.so "" api_gone
    probe audit p
    expect_finding severity=error symbol=api_gone
}

test_the_plugins_of_one_folder_share_their_host() {
    host p/bin/server api_log
    plugin p/lib/codecs/a.so "" gone
    plugin p/lib/codecs/b.so "" lgamma
    plugin p/lib/codecs/z.so "" api_log
    plugin p/lib/editor/mode.so "" editor_open
    probe audit p
    expect_finding severity=error file=a.so symbol=gone certainty=likely
    expect_finding severity=error file=b.so fix=-lm
    expect_findings 2
}

test_a_folder_that_is_named_for_a_program_has_its_plugins() {
    host p/bin/server "" && cp p/bin/{server,client}
    plugin p/lib/server-2.1/extra.so "" gone
    plugin p/lib/serverless/extra.so "" elsewhere
    probe audit p
    expect_finding severity=error symbol=gone says=p/bin/server
    expect_findings 1
}

test_one_name_from_the_tree_shows_the_host_among_several_programs() {
    library p/lib/libcore.so.1 core_log ""
    host p/bin/first "" p/lib/libcore.so.1 "$RUNPATH$LIB" && cp p/bin/{first,second}
    plugin p/lib/core/extra.so "" "core_log gpu_a gpu_b gpu_c"
    probe audit p
    expect_errors undefined-symbol
    expect_finding certainty=likely fix=--host-program
}

test_a_program_is_no_host_for_having_libm() {
    host p/bin/tool "" -lm
    plugin p/lib/editor/mode.so "" "editor_open lgamma"
    probe audit p
    expect_clean
}

test_without_a_host_a_library_that_may_be_too_old_is_named() {
    library p/lib/libwire.so.2 wire_open ""
    plugin p/lib/tool/wire.so "" "wire_open wire_young" p/lib/libwire.so.2 "$RUNPATH$HERE/.."
    probe audit p
    expect_clean
    expect_finding symbol=wire_young "says=p/lib/libwire.so.2, which may be too old"
}

test_each_component_inside_libmpi_has_its_finding_and_its_whole_name() {
    mpi_prefix p
    library p/lib/libmpi.so.40 "MPI_Init mca_fcoll_two_phase_component" \
        "mca_fcoll_two_phase_read_all mca_pml_one_start_cuda"
    probe audit p
    expect_finding component=fcoll-two_phase
    expect_finding component=pml-one
    expect_flags --enable-mca-no-build=fcoll-two_phase,pml-one
}

test_a_component_is_advised_away_for_a_broken_library_from_outside() {
    mpi_prefix p
    library libgone.so.1 gone ""
    library vendor/libnet.so.1 net gone libgone.so.1
    plugin p/lib/openmpi/mca_btl_net.so "" net vendor/libnet.so.1 "$RUNPATH$PWD/vendor"
    probe audit p
    expect_flags --enable-mca-no-build=btl-net
}

test_a_component_that_open_mpi_cannot_do_without_is_not_advised_away() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_threads_pthreads.so "" gone
    probe audit p
    expect_errors undefined-symbol
    expect_flags
}

test_foreign_plugins_do_not_outvote_their_host() {
    mpi_prefix p
    plugin one.so "" "" && make_foreign one.so
    mkdir p/lib/{openmpi,tool,linux-s390x}
    tee p/lib/openmpi/mca_pml_{a,b,c}.so p/lib/linux-s390x/jni.so <one.so >p/lib/tool/extra.so
    probe audit p
    expect_errors wrong-architecture
    expect_finding severity=error says=p/lib/tool/extra.so
    expect_finding severity=note file=jni.so
    expect_flags --enable-mca-no-build=pml-a,pml-b,pml-c
}

test_the_libmpi_of_the_system_does_not_fix_a_prefix_that_has_its_own() {
    mpi_prefix p
    plugin p/lib/openmpi/mca_pml_one.so "" "ompi_progress opal_output"
    plugin p/lib/openmpi/mca_pml_two.so "" opal_progress
    probe audit p
    expect_flags --enable-mca-no-build=pml-one,pml-two
}

test_part_of_a_name_is_no_mention_of_a_plugin() {
    mpi_prefix p
    plugin p/lib/editor/mpi.so "" editor_open
    probe audit p
    expect_clean
}

test_a_python_of_another_release_shows_the_faults_that_are_not_pythons() {
    host env/bin/python3.77 PyModule_Create2
    plugin env/lib/k.cpython-378-x86_64-linux-gnu.so PyInit_k "PyModule_Create2 PyNew_Thing launch"
    probe audit env/lib
    expect_json '[.findings[] | [.severity, .certainty, .symbols]] == [["error", "likely", ["launch"]]]'
}

test_a_library_may_call_back_into_one_that_needs_it() {
    needs gcc
    mkdir lib
    echo 'int upper(void); int lower(void) { return upper(); }' |
        gcc -xc - -shared -fPIC -Wl,-soname,liblower.so.1 -o lib/liblower.so.1
    echo 'int upper(void) { return 0; }' >upper.c
    gcc upper.c -shared -fPIC -Wl,-soname,libupper.so.1 -o lib/libupper.so.1
    probe audit lib
    expect_errors missing-library
    gcc upper.c -shared -fPIC "-Wl,-soname,libupper.so.1,--no-as-needed,-rpath,$PWD/lib" \
        lib/liblower.so.1 -o lib/libupper.so.1
    probe audit lib
    expect_clean
    echo 'int lower(void); int user(void) { return lower(); }' >user.c
    gcc user.c -shared -fPIC "-Wl,-soname,libuser.so.1,-rpath,$PWD/lib" lib/liblower.so.1 \
        -o lib/libuser.so.1
    probe audit lib
    expect_clean
    gcc -Duser=main user.c "-Wl,--allow-shlib-undefined,-rpath,$PWD/lib" lib/liblower.so.1 -o program
    probe audit lib program
    expect_errors missing-library
}

run_tests
