#!/usr/bin/env bash
# Compiles are made cheap, and the answer is still that of the planned ones.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# optimized FLAGS LINE...: half.c has these lines too.
optimized() {
    two_units "CFLAGS = -g -O2 $1" 'main: main.o half.o'
    printf '%s\n' "${@:2}" >>tree/half.c
}

# kernel_for ARCHITECTURE... <SOURCE
kernel_for() {
    needs nvcc
    local number flags=''
    for number; do flags+=" -gencode arch=compute_$number,code=sm_$number"; done
    makefile tree 'kernel.o: kernel.cu' "\tnvcc $flags -c \$<"
    cat >tree/kernel.cu
}

test_no_debug_information_and_no_optimization_unless_all_is_asked_for() {
    optimized -Werror
    printf '%b\n' 'tell: half.o' '\treadelf -SW $< | grep -c debug_info >$(TOLD) || true' >>tree/Makefile
    told_from_view seen tree -- tell
    [[ $(<seen) == 0 ]]
    told_from_view seen --all tree -- tell
    [[ $(<seen) != 0 ]]
}

test_a_call_that_only_the_optimizer_removes() {
    optimized '' 'int absent(void);' 'static int is_on(void) { return 0; }' \
        'int maybe(void) { return is_on() ? absent() : 0; }'
    expect_to_build tree
}

test_an_inline_function_without_an_external_definition() {
    optimized '' 'inline int twice(int x) { return 2 * x; }' 'int use(int x) { return twice(x); }'
    expect_to_build tree
}

test_a_template_whose_only_instance_the_optimizer_removes() {
    needs g++
    makefile tree 'CXXFLAGS = -O2' 'app: main.o twice.o' '\t$(CXX) $^ -o $@'
    echo 'template <class T> T twice(T); int main() { return twice(0); }' >tree/main.cpp
    echo 'template <class T> T twice(T x) { return 2 * x; } int use(int x) { return twice(x); }' >tree/twice.cpp
    expect_to_fail undefined-symbol
    expect_finding says=template
}

test_such_a_template_for_a_program_that_is_compiled_and_linked_in_one_step() {
    needs g++
    local provider
    for provider in twice.o libtwice.so; do
        rm -rf tree
        makefile tree 'CXXFLAGS = -O2 -fPIC' "app: main.cpp $provider" '\t$(CXX) $(CXXFLAGS) $^ -o $@' \
            'libtwice.so: twice.o' '\t$(CXX) -shared $< -o $@'
        echo 'template <class T> T twice(T); int main() { return twice(0); }' >tree/main.cpp
        echo 'template <class T> T twice(T x) { return 2 * x; } int use(int x) { return twice(x); }' >tree/twice.cpp
        expect_to_fail undefined-symbol
    done
}

test_a_static_member_whose_only_instance_the_optimizer_removes() {
    needs g++
    makefile tree 'CXXFLAGS = -O2' 'app: main.o sizes.o' '\t$(CXX) $^ -o $@'
    echo 'template <class T> struct Box { static const int sizes[2]; };' | tee tree/main.cpp >tree/sizes.cpp
    echo 'int main(int count, char **) { return Box<int>::sizes[count]; }' >>tree/main.cpp
    echo 'template <class T> const int Box<T>::sizes[2] = {1, 2};
        static int at(int i) { return Box<int>::sizes[i]; } int first() { return at(0); }' >>tree/sizes.cpp
    expect_to_fail undefined-symbol
}

test_a_call_that_the_optimizer_adds_to_a_program_without_the_c_library() {
    makefile tree 'CFLAGS = -O2 -fno-stack-protector' 'boot: boot.o' '\t$(CC) -nostdlib $< -o $@'
    echo 'void _start(char *to, long size) { for (long i = 0; i < size; i++) to[i] = 0; }' >tree/boot.c
    expect_to_fail missing-library
    expect_json '.findings[0].symbols == ["memset"]'
}

test_a_generator_that_fails_only_when_optimized() {
    makefile tree 'CFLAGS = -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2' 'table.h: writer' '\t./writer 12345678 >$@' \
        'writer: writer.o'
    printf '%s\n' '#include <string.h>' 'struct { char name[4], rest[60]; } row;' \
        'int main(int count, char **words) { return !strcpy(row.name, words[count - 1]); }' >tree/writer.c
    expect_to_fail step-failed
}

test_an_error_that_only_the_optimizer_sees() {
    optimized '-Wall -Werror' 'int beyond(void) { int few[2] = {0}; return few[2]; }'
    expect_to_fail compile-error
}

test_text_that_asks_whether_it_is_optimized() {
    optimized '' '#include "fast.h"'
    printf '#ifdef __OPTIMIZE__\nint absent(void); int use(void) { return absent(); }\n#endif\n' >tree/fast.h
    expect_to_fail undefined-symbol
}

test_such_text_outside_the_folder_of_the_makefile() {
    makefile tree 'VPATH = ../src' 'CFLAGS = -O2' 'all: half.o'
    mkdir src include
    echo '#include "../include/slow.h"' >src/half.c
    printf '#ifdef __OPTIMIZE__\n#error not with optimization\n#endif\n' >include/slow.h
    expect_to_fail compile-error
}

test_a_unit_that_compiles_only_when_optimized() {
    optimized '' '#include "put.h"' 'void use(void) { put(1); }'
    echo 'static inline void put(int n) { __asm__("" : : "i"(n)); }' >tree/put.h
    expect_to_build tree
}

test_a_label_that_the_optimizer_copies() {
    optimized '' 'static inline void mark(void) { __asm__ volatile("here: nop"); }' 'void use(void) { mark(); mark(); }'
    predict_untouched tree
    expect_status 1
    make_fails
}

test_an_option_that_would_be_taken_out_and_that_the_compiler_refuses() {
    local option
    for option in -gline-tables-only -gdwarf-99 -O2-g; do
        optimized "$option"
        predict_untouched tree
        expect_status 1
        make_fails
    done
}

test_an_option_of_gcc_that_nvcc_refuses() {
    local option
    for option in -Os -ggdb; do
        kernel_for <<<'__global__ void idle() {}'
        sed -i "s/nvcc/& $option/" tree/Makefile
        predict_untouched tree
        expect_status 1
        make_fails
    done
}

test_text_that_refuses_fast_math() {
    optimized -Ofast '#ifdef __FAST_MATH__' '#error needs exact arithmetic' '#endif'
    expect_to_fail compile-error
}

test_a_call_that_only_the_optimizer_keeps() {
    optimized '' 'void bad_size(void);' \
        'static inline void check(int n) { if (__builtin_constant_p(n) && n > 8) bad_size(); }' \
        'void use(void) { check(9); }'
    expect_to_fail undefined-symbol
}

test_a_step_that_needs_a_side_output_of_the_compiler() {
    makefile tree 'all: half.o' '\tcat half.dwo half.c.*.vrp1 >/dev/null' \
        'CFLAGS = -O2 -g -gsplit-dwarf -fdump-tree-vrp1'
    echo 'int half(int x) { return x / 2; }' >tree/half.c
    expect_to_build tree
}

test_a_step_that_needs_the_debug_information() {
    optimized ''
    printf '%b\n' 'checked: half.o' '\treadelf -SW $< | grep -q debug_info' '.DEFAULT_GOAL = checked' >>tree/Makefile
    expect_to_build tree
}

test_a_step_that_checks_a_file_that_was_made_from_an_object() {
    optimized '' 'static int third(int x) { return x / 3; }' 'int sixth(int x) { return third(x) / 2; }'
    printf '%b\n' 'names: half.o' '\tnm $< | sort >unnamed' '\tmv unnamed $@' 'checked: names' \
        '\t! grep third $<' '.DEFAULT_GOAL = checked' >>tree/Makefile
    expect_to_build tree
}

test_a_recipe_that_cannot_run_twice_and_needs_an_optimized_unit() {
    two_units 'CFLAGS = -O2' 'app: main.o half.o' '\tmkdir bin' '\t$(CC) $^ -o bin/app'
    echo 'inline int twice(int x) { return 2 * x; } int use(int x) { return twice(x); }' >>tree/half.c
    expect_to_build tree
}

test_a_program_that_is_compiled_and_linked_in_one_step() {
    two_units 'tell: app' '\t./app && readelf -SW app | grep -c debug_info >$(TOLD) || true' \
        'app: main.c half.c' '\t$(CC) -g -O2 -Werror $^ -o $@'
    told_from_view seen tree
    [[ $(sort -u seen) == 0 ]]
    told_from_view seen tree
    [[ $(<seen) == 0 ]]
    expect_json '.units.cached == 2'
    printf '#ifdef __OPTIMIZE__\nint absent(void); int use(void) { return absent(); }\n#endif\n' >>tree/half.c
    expect_to_fail undefined-symbol
}

test_an_architecture_that_nvcc_refuses_beside_one_that_it_takes() {
    kernel_for 80 999 <<<'__global__ void idle() {}'
    expect_to_fail gpu-architecture
}

test_device_code_that_fails_for_one_architecture() {
    printf '#if __CUDA_ARCH__ >= 900\n#error too new\n#endif\n' | kernel_for 80 90
    expect_to_fail compile-error
}

test_an_instruction_that_only_the_oldest_architecture_has() {
    kernel_for 90a 100 <<<'__global__ void wait() { asm("wgmma.fence.sync.aligned;"); }'
    predict_untouched tree
    expect_status 1
    make_fails
}

test_a_device_link_of_units_for_several_architectures() {
    needs nvcc
    makefile tree 'GPUS = -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90' \
        'app: kernel.o' '\tnvcc $(GPUS) -dlink $< -o joined.o' '\tnvcc $(GPUS) -nodlink $< joined.o -o $@' \
        'kernel.o: kernel.cu' '\tnvcc $(GPUS) -dc $<'
    echo '__global__ void idle() {} int main() { idle<<<1, 1>>>(); }' >tree/kernel.cu
    expect_to_build tree
}

test_a_libtool_unit_whose_static_object_differs() {
    healthy static
    printf '#ifndef PIC\n#error only for shared libraries\n#endif\n' >>tree/mpi/request.c
    expect_to_fail compile-error
}

run_tests
