#!/usr/bin/env bash
# C units get stand-in objects from the front end, and the answer is still that of the real ones.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# expect_units PARSED COMPILED
expect_units() {
    [[ $(uname -m) == x86_64 ]] || skip "not x86-64"
    expect_json ".units | .parsed == $1 and .compiled + .cached == $2"
}

# with_bystander LINE...: two_units, and other.c, which no fault involves.
with_bystander() {
    two_units "$@"
    echo 'int other(void) { return 0; }' >tree/other.c
}

test_a_healthy_tree_needs_no_compile() {
    with_bystander 'CFLAGS = -g -O2' 'main: main.o half.o other.o'
    expect_to_build tree
    expect_units 3 0
}

test_what_the_front_end_does_not_understand_is_compiled() {
    with_bystander 'main: main.o half.o other.o' 'half.o: CFLAGS = -fshort-enums'
    printf '%s\n' '__asm__(".globl from_assembly\nfrom_assembly: ret");' >>tree/main.c
    echo 'void from_assembly(void); void use(void) { from_assembly(); }' >>tree/other.c
    expect_to_build tree
    expect_units 1 2
}

test_a_fault_is_reported_in_the_words_of_the_compiler() {
    with_bystander 'main: main.o half.o other.o'
    echo 'struct s { int a; }; int get(struct s *p) { return p->gone; }' >>tree/half.c
    expect_to_fail compile-error
    expect_finding file=half.c line=2 certainty=proved says=gone
}

test_a_missing_symbol_is_proved_with_a_real_object() {
    with_bystander 'main: main.o half.o other.o'
    printf '#define LOCAL static\nLOCAL int half(int x) { return x; }\n' >tree/half.c
    expect_to_fail hidden-symbol
    expect_finding symbol=half certainty=proved
    expect_json '.units.compiled >= 1'
}

test_a_symbol_that_is_defined_twice() {
    with_bystander 'main: main.o half.o other.o'
    echo 'int counter;' | tee -a tree/main.c >>tree/half.c
    probe predict tree -- CFLAGS=-fcommon
    expect_clean
    expect_to_fail duplicate-symbol
}

test_a_call_that_is_only_in_the_text() {
    with_bystander 'CFLAGS = -O2' 'main: main.o half.o other.o'
    echo 'int absent(void); int use(int x) { return x > 2 && x < 1 ? absent() : 0; }' >>tree/half.c
    expect_to_build tree
}

test_a_call_in_a_section_that_the_linker_drops() {
    with_bystander 'CFLAGS = -ffunction-sections' 'LDFLAGS = -Wl,--gc-sections' 'main: main.o half.o other.o'
    echo 'int absent(void); int unused(void) { return absent(); }' >>tree/half.c
    expect_to_build tree
    make -C tree -B CFLAGS= && fail "it links without -ffunction-sections"
    rm tree/*.o
    probe predict tree -- CFLAGS=
    expect_errors undefined-symbol
}

test_a_call_that_is_only_in_the_text_takes_a_member_from_an_archive() {
    with_bystander 'CFLAGS = -O2' 'main: main.o half.o libother.a' 'libother.a: other.o' '\tar rc $@ $<'
    echo 'int other(void); int use(int x) { return x > 2 && x < 1 ? other() : 0; }' >>tree/half.c
    echo 'int absent(void); int half(int x) { return absent(); }' >>tree/other.c
    expect_to_build tree
}

test_a_call_that_is_only_in_the_text_does_not_hide_a_wrong_order() {
    with_bystander 'CFLAGS = -O2' 'main: main.o libother.a half.o' 'libother.a: other.o' '\tar rc $@ $<'
    echo 'int other(void); int use(int x) { return x > 2 && x < 1 ? other() : 0; }' >>tree/main.c
    echo 'int other(void); int really(void) { return other(); }' >>tree/half.c
    expect_to_fail library-order
}

test_a_call_that_is_only_in_the_text_does_not_keep_a_library_needed() {
    with_bystander 'CFLAGS = -O2 -fPIC' 'main: main.o libother.so libhalf.so' \
        '\t$(CC) -Wl,--as-needed $< -L. -lother -lhalf -Wl,-rpath,$(CURDIR) -o $@' 'lib%.so: %.o' '\t$(CC) -shared $< -o $@'
    echo 'int other(void); int use(int x) { return x > 2 && x < 1 ? other() : 0; }' >>tree/main.c
    echo 'int other(void); int really(void) { return other(); }' >>tree/half.c
    predict_untouched tree
    expect_status 1
    make_fails
}

test_units_that_are_compiled_and_linked_in_one_step() {
    with_bystander 'app: main.c other.c libhalf.so' '\t$(CC) -MMD -O2 main.c other.c -L. -lhalf -o $@' '\tgrep other.c app.d' \
        'libhalf.so: half.c' '\t$(CC) -shared -fPIC -Wl,-soname,$@ $< -o $@'
    predict_untouched tree
    expect_clean
    expect_units 3 0
    echo 'int absent(void); int use(void) { return absent(); }' >>tree/half.c
    expect_to_fail undefined-symbol
}

test_several_units_in_one_compile() {
    with_bystander 'app: main.c half.c other.c' '\t$(CC) -O2 -c $^' '\t$(CC) *.o -o $@'
    predict_untouched tree
    expect_units 3 0
    echo 'int absent(void); int use(int x) { return x > 2 && x < 1 ? absent() : 0; }' >>tree/half.c
    predict_untouched tree
    expect_clean
    echo 'no C' >>tree/other.c
    expect_to_fail compile-error
    expect_json '.units.total == 3'
}

test_a_wrong_order_in_one_step() {
    with_bystander 'main: main.c libother.a half.c' '\t$(CC) -O2 $^ -o $@' 'libother.a: other.o' '\tar rc $@ $<'
    echo 'int other(void); int use(int x) { return x > 2 && x < 1 ? other() : 0; }' >>tree/main.c
    echo 'int other(void); int really(void) { return other(); }' >>tree/half.c
    expect_to_fail library-order
}

test_a_shared_library_from_code_that_is_not_position_independent() {
    two_units 'libhalf.so: half.o' '\t$(CC) -shared $< -o $@'
    echo 'int counter; int count(void) { return counter; }' >>tree/half.c
    probe predict tree -- CFLAGS=-fPIC
    expect_clean
    expect_units 1 0
    predict_untouched tree
    expect_status 1
    make_fails
}

test_a_hidden_symbol_that_another_library_needs() {
    two_units 'CFLAGS = -fPIC -fvisibility=hidden' 'main: main.o libhalf.so' 'libhalf.so: half.o' '\t$(CC) -shared $< -o $@'
    expect_to_fail hidden-symbol
}

test_an_object_that_reaches_its_link_by_another_way() {
    local way
    for way in 'ld -r $< -o other.o' 'cp $< other.o' 'ar rc libother.a $<'; do
        rm -rf tree
        two_units 'libhalf.so: half.o' "\t$way" \
            '\t$(CC) -shared -L. -Wl,--whole-archive $$(ls other.o || echo -l:libother.a) -Wl,--no-whole-archive -o $@'
        expect_to_build tree
    done
}

test_a_wrapped_function_that_only_the_stand_in_calls() {
    two_units 'CFLAGS = -O2' 'LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc' 'main: main.o half.o'
    printf '%s\n' '#include <stdlib.h>' 'void use(void) { free(malloc(4)); }' >>tree/half.c
    expect_to_build tree
}

test_dead_code_takes_a_faulty_member_that_is_no_unit() {
    two_units 'CFLAGS = -O2' 'main: main.o half.o libready.a'
    echo 'int absent(void); int trace(void) { return absent(); }' | gcc -c -x c - -o ready.o
    ar rc tree/libready.a ready.o
    echo 'static int is_on; int trace(void); int use(void) { return is_on ? trace() : 0; }' >>tree/half.c
    expect_to_build tree
}

test_dead_code_takes_a_member_that_a_library_then_exports() {
    with_bystander 'CFLAGS = -O2 -fPIC' 'main: main.o libhalf.so' 'libhalf.so: half.o libother.a' '\t$(CC) -shared $^ -o $@' \
        'libother.a: other.o' '\tar rc $@ $<'
    echo 'static int is_on; int other(void); int use(void) { return is_on ? other() : 0; }' >>tree/half.c
    echo 'int other(void); int really(void) { return other(); }' >>tree/main.c
    predict_untouched tree
    expect_status 1
    make_fails
}

test_a_linker_script_that_limits_a_size() {
    two_units 'main: main.o half.o limit.ld' '\t$(CC) $^ -o $@'
    echo 'ASSERT(SIZEOF(.rodata) < 1000, "too large");' >tree/limit.ld
    echo 'const char table[2000] = {1};' >>tree/half.c
    predict_untouched tree
    expect_status 1
    make_fails
}

test_a_protected_variable_that_a_program_would_copy() {
    two_units 'main: main.o libhalf.so' 'libhalf.so: half.c' '\t$(CC) -shared -fPIC $< -o $@'
    echo '__attribute__((visibility("protected"))) int counter = 1;' >>tree/half.c
    echo 'extern int counter; int count(void) { return counter; }' >>tree/main.c
    predict_untouched tree
    if make -C tree; then expect_status 0; else expect_status 1; fi # linkers before 2.39 take it
}

test_a_precompiled_header_that_is_stale() {
    two_units 'main: main.o half.o'
    echo '#define N 1' >tree/first.h
    gcc tree/first.h
    echo '#define N 2' >tree/first.h
    printf '#include "first.h"\n_Static_assert(N == 2, "");\n' >tree/half.c
    expect_to_fail compile-error
}

test_a_header_that_grows_through_an_open_descriptor() {
    two_units 'all:' '\tset -e; exec 3>open.h; $(CC) -c half.c; echo "#error" >&3; $(CC) -c half.c'
    echo '#include "open.h"' >>tree/half.c
    expect_to_fail compile-error
}

test_a_recipe_that_needs_an_installed_header_among_the_dependencies() {
    two_units 'CFLAGS = -MD' 'all: half.o' '\tgrep -q "^half.o: half.c" half.d' '\tgrep -q stdio.h half.d'
    echo '#include <stdio.h>' >>tree/half.c
    expect_to_build tree
}

test_a_generator_is_built_for_real_before_it_runs() {
    with_bystander 'all: other.o' 'other.o: table.h' 'table.h: main' '\t./main >$@' 'main: main.o half.o'
    printf '%s\n' 'int printf(const char *, ...), half(int); int main(void) { return !printf("#define N %d\n", half(8)); }' >tree/main.c
    printf '#include "table.h"\n_Static_assert(N == 4, "");\n' >>tree/other.c
    expect_to_build tree
    expect_units 1 2
}

test_a_generator_whose_failure_the_recipe_ignores() {
    with_bystander 'all: other.o' 'other.o: table.h' 'table.h: main' '\t-./main >$@' 'main: main.o half.o'
    echo 'int puts(const char *); int main(void) { return !puts("#error from the generator"); }' >tree/main.c
    echo '#include "table.h"' >>tree/other.c
    expect_to_fail compile-error
}

test_a_library_that_a_step_loads() {
    needs python3
    two_units 'CFLAGS = -fPIC' 'checked: libhalf.so' \
        '\tpython3 -c "import ctypes; assert ctypes.CDLL(\"./$<\").half(8) == 4"' 'libhalf.so: half.o' '\t$(CC) -shared $< -o $@'
    expect_to_build tree
}

test_a_step_that_reads_the_bytes_of_an_object() {
    with_bystander 'all: other.o' 'other.o: size.h' 'size.h: half.o' '\tstrings $< | grep define >$@ || true'
    echo 'const char text[] = "#define SIZE 8";' >>tree/half.c
    printf '#include "size.h"\nint a[SIZE];\n' >>tree/other.c
    expect_to_build tree
}

test_a_header_that_the_build_rewrites_between_two_units() {
    two_units 'half.o: rewritten' 'rewritten: main.o' '\techo "#error second" >setting.h'
    echo 'extern int first;' >tree/setting.h
    echo '#include "setting.h"' | tee -a tree/main.c >>tree/half.c
    expect_to_fail compile-error
}

test_a_header_that_the_build_puts_before_another() {
    two_units 'CPPFLAGS = -Imade -Ikept' 'half.o: made' 'made: main.o' '\tmkdir made && echo "#error made" >made/setting.h'
    mkdir tree/kept
    touch tree/kept/setting.h
    echo '#include <setting.h>' | tee -a tree/main.c >>tree/half.c
    expect_to_fail compile-error
}

test_the_file_of_dependencies_is_that_of_the_compiler() {
    two_units 'CFLAGS = -MMD -MP' 'tell: half.o' "\\txargs -n 1 <half.d | grep '[.]' >\$(TOLD)"
    touch 'tree/a name.h' tree/second.h
    printf '#include "%s"\n' 'a name.h' second.h stdio.h second.h >>tree/half.c
    told_from_view seen tree
    expect_units 1 0
    make -C tree TOLD="$PWD/real"
    diff real seen
}

test_the_wrapper_of_open_mpi() {
    needs ompi_info mpicc
    two_units 'CC = mpicc' 'main: main.o half.c'
    printf '%s\n' '#include <mpi.h>' 'int end(void) { return MPI_Finalize(); }' >>tree/half.c
    predict_untouched tree
    expect_clean
    expect_units 2 0
    OMPI_CPPFLAGS=-DNO_FOLDERS expect_to_fail search-path
}

test_a_compiler_behind_a_script_is_not_stood_in_for() {
    two_units 'CC = ./gcc' 'main: main.o half.o'
    printf '#!/bin/sh\ncase "$*" in *half.c*) set -- -Dx=1 "$@" ;; esac\nexec gcc "$@"\n' >tree/gcc
    chmod +x tree/gcc
    expect_to_fail compile-error
}

run_tests
