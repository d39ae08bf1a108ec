#!/usr/bin/env bash
# predict on a tree that was only unpacked.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

test_names_the_omitted_source_and_the_flag() {
    unpacked
    probe predict --verbose tree
    [[ $(<"$ERR") != *run:* ]] || fail "it ran something"
    expect_errors missing-object
    expect_finding component=pml-staged certainty=likely file=pml_staged.c line=6 \
        symbol=mca_pml_staged_start_cuda symbol=mca_pml_staged_cuda_needs_copy \
        'fix=add pml_staged_cuda.c to staged_sources in mca/pml/staged/Makefile.am'
    expect_flags --enable-mca-no-build=pml-staged
}

test_healthy_tree_is_clean() {
    healthy_unpacked
    probe predict tree
    expect_clean
}

test_flags_form_keeps_the_users_list() {
    unpacked
    sed -i '/+= pml_eager_cuda.c/d' "$EAGER/Makefile.am"
    run predict --format=flags tree -- --enable-mca-no-build=old --enable-mca-no-build=btl-self
    [[ $(<"$OUT") == --enable-mca-no-build=btl-self,pml-eager,pml-staged ]]
}

test_what_the_arguments_leave_out_is_not_reported() {
    unpacked
    for argument in --enable-mca-no-build=pml-staged --enable-mca-no-build=btl,pml --without-cuda; do
        probe predict tree -- "$argument"
        expect_clean
    done
}

test_leaving_out_a_needed_component_is_reported() {
    healthy_unpacked
    probe predict tree -- --enable-mca-no-build=common-cuda
    expect_errors missing-object
    expect_finding symbol=mca_common_cuda_is_device_buffer 'fix=take common-cuda out of'
}

test_a_platform_file_gets_a_line_and_no_flag() {
    unpacked
    mkdir -p tree/contrib/platform
    printf 'with_cuda=yes\r\nenable_mca_no_build="btl-self" # ours\r\n' >tree/contrib/platform/site
    probe predict tree -- --with-platform=site --enable-mca-no-build=ignored
    expect_flags
    expect_finding fix=enable_mca_no_build=btl-self,pml-staged fix=contrib/platform/site
    run predict tree -- --with-platform=absent
    expect_refusal 'platform file absent'
}

test_a_source_that_is_only_distributed_or_commented_out_is_not_built() {
    unpacked
    printf '%s\n' 'extras = pml_staged_cuda.c' "EXTRA_DIST = \$(extras)" \
        '# staged_sources += pml_staged_cuda.c' >>"$STAGED/Makefile.am"
    probe predict tree
    expect_errors missing-object
}

test_other_ways_to_build_a_source_count() {
    unpacked
    cp "$STAGED/Makefile.am" original
    echo 'staged_sources += %D%/pml_staged_cuda.c' >"$STAGED/gpu.mk"
    for line in 'include gpu.mk' "staged_libs += \$(srcdir)/pml_staged_cuda.lo" \
        $'stem = pml_staged\nstaged_sources += \\\n## why\n\t$(stem)_cuda.c'; do
        printf '%s\n%s\n' "$(<original)" "$line" >"$STAGED/Makefile.am"
        probe predict tree
        expect_clean
    done
    cp original "$STAGED/Makefile.am"
    echo '#include "pml_staged_cuda.c"' >>"$STAGED/pml_staged.c"
    probe predict tree
    expect_clean
}

test_code_that_is_never_compiled_raises_no_alarm() {
    healthy_unpacked
    cat >>"$STAGED/pml_staged.h" <<'END'
int mca_gone(void);
#if CUDA_SUPPORT
static inline int mca_unused(void) { return mca_gone(); }
#endif
END
    cat >>"$STAGED/pml_staged.c" <<'END'
#if CUDA_SUPPORT
/* mca_gone() */ const char *text = "mca_gone()";
#if 0
int it_is_off(void) { return mca_gone(); } isn't it
#endif
#else
int without(void) { return mca_gone(); }
#endif
END
    probe predict tree
    expect_clean
}

test_a_name_that_nothing_defines_is_reported() {
    healthy_unpacked
    under_cuda "$SELF/btl_self.c" 'int mca_btl_self_pin(void);' 'mca_btl_self_pin()'
    probe predict tree
    expect_errors undefined-symbol
    expect_finding 'fix=--enable-mca-no-build=btl-self, though the fault is not proved'
    expect_flags
}

test_a_misspelled_name_gets_the_one_that_was_meant() {
    healthy_unpacked
    sed -i 's/needs_copy/need_copy/' "$STAGED/pml_staged_cuda.c"
    probe predict tree
    expect_errors undefined-symbol
    expect_finding 'fix=the nearest defined name is mca_pml_staged_cuda_need_copy'
}

test_pasted_generated_and_outside_names_get_the_benefit_of_the_doubt() {
    healthy_unpacked
    printf '#define CAT(a, b) a##b\nint CAT(tiny_, pasted)(void) { return 0; }\n' >>tree/mpi/progress.c
    echo 'int tiny_scan(void) { return 0; }' >tree/mpi/scan.l
    under_cuda "$SELF/btl_self.c" 'int tiny_pasted(void), tiny_scan(void), gdr_open(void), cuInit(int);' \
        'tiny_pasted() + tiny_scan() + gdr_open() + cuInit(0)'
    probe predict tree
    expect_clean
}

# shellcheck disable=SC2016 # for configure and make
test_a_variable_of_a_computed_type_in_a_library_that_configure_names() {
    mkdir -p tree/src tree/tools
    printf 'AC_INIT([t], [1])\nAC_SUBST([CORE], [libcore-$V.la])\n' >tree/configure.ac
    echo 'SUBDIRS = src tools' >tree/Makefile.am
    printf 'lib_LTLIBRARIES = libcore-@V@.la\nlibcore_@V@_la_SOURCES = core.c\n' >tree/src/Makefile.am
    printf 'int real(void);\nextern __typeof__(real) *hook;\n' >tree/src/core.h
    printf '#include "core.h"\n__typeof__(real) *hook;\nint real(void) { return 0; }\n' >tree/src/core.c
    printf 'bin_PROGRAMS = tool\nLIBS += $(top_builddir)/src/@CORE@\n' >tree/tools/Makefile.am
    printf '#include "../src/core.h"\nint main(void) { return real() + hook(); }\n' >tree/tools/tool.c
    probe predict tree
    expect_clean
}

# shellcheck disable=SC2016 # for make
test_aliases_definitions_in_headers_and_computed_links() {
    mkdir -p tree/vector
    echo 'AC_INIT([t], [1])' >tree/configure.ac
    printf '%s\n' 'noinst_LIBRARIES = libpart.a liball.a' 'libpart_a_SOURCES = part.c' \
        'liball_a_SOURCES = all.c' 'liball_a_LIBADD = $(shell $(AR) t libpart.a)' \
        'bin_PROGRAMS = whole alone' 'whole_LDADD = liball.a' >tree/Makefile.am
    echo 'int t_part(void) { return 0; }' >tree/part.c
    echo 'int t_all(void) { return 0; }' >tree/all.c
    echo 'int t_part(void); int main(void) { return t_part(); }' >tree/whole.c
    printf '#ifdef BODIES\nint t_get(void) { return 0; }\n#endif\n' >tree/vector/t_vector.h
    printf '%s\n' '#define BODIES' '#include <made/t_all.h>' 'int t_get(void), t_size(void);' \
        '#define ALIAS(x) extern __typeof(x) x##_int __attribute((alias(#x)))' \
        'int t_size(void) { return 0; }' 'ALIAS(t_size);' \
        'int main(void) { return t_get() + t_size_int(); }' >tree/alone.c
    probe predict tree
    expect_clean
}

test_files_from_windows_give_the_same_report() {
    unpacked
    probe predict tree
    cp "$OUT" clean.json
    find tree -type f -exec sed -i -e 's/$/\r/' -e '1s/^/\xef\xbb\xbf/' {} +
    printf '# caf\xe9\r\n' >>"$STAGED/Makefile.am"
    probe predict tree
    cmp "$OUT" clean.json
}

test_an_unreadable_makefile_is_neither_clean_nor_broken() {
    healthy_unpacked
    iconv -t UTF-16 "$STAGED/Makefile.am" >wide
    mv wide "$STAGED/Makefile.am"
    probe predict tree
    expect_status 3
    expect_json '.findings == [] and any(.unchecked[]; .why | contains("UTF-16"))'
}

test_a_symlinked_folder_is_read() {
    unpacked
    mv "$STAGED" elsewhere
    ln -s "$PWD/elsewhere" "$STAGED"
    ln -s .. tree/mca/loop
    probe predict tree
    expect_errors missing-object
    mv elsewhere tree/vendored
    ln -sf ../../vendored "$STAGED"
    probe predict tree
    expect_flags --enable-mca-no-build=pml-staged
}

test_a_folder_or_source_that_is_missing_is_not_clean() {
    healthy_unpacked
    mv "$EAGER" elsewhere
    ln -s absent "$EAGER"
    ln -sf absent.c "$SELF/btl_self.c"
    probe predict tree
    expect_status 3
    expect_json '[.unchecked[].what] | any(endswith("eager")) and any(endswith("btl_self.c"))'
}

test_what_is_no_tree_is_refused_with_the_cause() {
    unpacked
    mkdir empty failed cmake
    touch failed/config.log cmake/CMakeLists.txt ompi.tar.gz
    run predict empty && expect_refusal 'not a source or build tree'
    run predict absent && expect_refusal 'No such file'
    run predict failed && expect_refusal 'configure did not finish'
    run predict cmake && expect_refusal 'cmake -S cmake -B cmake/build'
    run predict ompi.tar.gz && expect_refusal 'unpack it'
    run predict "$STAGED" && expect_refusal 'name its top directory'
}

test_an_unbuilt_stand_in_for_the_c_library_is_no_hole() {
    healthy_unpacked
    echo 'extern char *optarg; int getopt(int, char *const *, const char *);' >"$SELF/getopt.h"
    echo 'char *optarg; int getopt(int n, char *const *v, const char *s) { return -1; }' >"$SELF/getopt.c"
    under_cuda "$SELF/btl_self.c" '#include <getopt.h>' 'getopt(0, 0, "") + *optarg'
    probe predict tree
    expect_clean
}

test_no_command_checks_the_toolchain_and_then_the_tree_that_it_stands_in() {
    needs gcc
    unpacked
    export NVCC=no
    run --format=json
    expect_json '.configure_flags == [] and has("variables") and all(.findings[]; .component == null)'
    cd tree
    run --format=json
    expect_errors missing-object
    expect_flags --enable-mca-no-build=pml-staged
    expect_json 'has("variables")'
}

run_tests
