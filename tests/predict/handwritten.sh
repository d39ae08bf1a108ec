#!/usr/bin/env bash
# predict on a build.ninja, a Makefile or a configure script that was written by hand.
# shellcheck disable=SC2016 # the variables of Ninja and make
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

sources() {
    needs gcc make ninja
    mkdir tree
    echo 'int half(int x) { return x / 2; }' >'tree/half part.c'
    echo 'int half(int x) { return x >> 1; }' >tree/half.c
    printf '#ifndef ONE\n#error\n#endif\nint half(int); int main(void) { return half(ONE); }\n' >tree/main.c
}

ninja_tree() {
    sources
    cat >tree/rules.ninja <<'END'
rule cc
  # A rule's variables are expanded where it is used.
  command = ${compiler} $flags -c $in $
      -o $out
rule link
  command = gcc @$out.rsp -o $out
  rspfile = $out.rsp
  rspfile_content = $in
END
    cat >tree/build.ninja <<'END'
compiler = gcc
include rules.ninja
flags = -DONE=1
subninja part.ninja
build out/main.o: cc main.c
build app: link out/main.o out/half$ part.o
END
    printf 'flags = -O1\nbuild out/half$ part.o | out/note: cc half$ part.c\n' >tree/part.ninja
}

test_ninja_files_with_includes_and_response_files() {
    ninja_tree
    listing tree >before
    probe predict --all tree
    expect_clean
    listing tree | cmp - before
    sed -i 's/$/\r/' tree/*.ninja
    probe predict --all tree
    expect_clean
    sed -i 's, out/half$ part.o\r,,' tree/build.ninja
    probe predict tree
    expect_status 1
    expect_finding symbol=half
    ninja -C tree | grep 'undefined reference to .half'
}

test_a_ninja_file_that_ninja_refuses_is_an_error() {
    ninja_tree
    cp tree/build.ninja good
    local line reason
    while IFS='|' read -r line reason; do
        printf '%b\n' "$line" | cat good - >tree/build.ninja
        run predict tree
        expect_status 1
        expect_output "$reason"
    done <<'END'
build x: absent y|build.ninja:7: error
<<<<<<< HEAD|build.ninja:7: error
include absent.ninja|absent.ninja
END
}

test_a_ninja_input_that_is_gone_is_never_clean() {
    ninja_tree
    rm 'tree/half part.c'
    probe predict tree
    [[ $STATUS == [13] ]] || fail "exit status $STATUS"
    expect_output 'half part.c'
}

test_make_takes_variables_and_targets() {
    sources
    printf '%b\n' 'CFLAGS = -DONE=1' 'PARTS = half.o' 'app: main.o $(PARTS)' '\t$(CC) $^ -o $@' \
        'bare: main.o' '\t$(CC) $^ -o $@' >tree/Makefile
    probe predict tree
    expect_clean
    probe predict tree -- PARTS=
    expect_finding symbol=half severity=error
    probe predict tree -- bare
    expect_finding symbol=half severity=error
}

test_a_configure_script_must_have_run() {
    sources
    cat >tree/configure <<'END'
#!/bin/sh
dir=$(dirname "$0")
printf 'srcdir = %s\nVPATH = $(srcdir)\napp: main.o\n\t$(CC) $^ -o $@\nCFLAGS = -DONE=1\n' "$dir" >Makefile
END
    run predict tree && expect_refusal 'run its configure first'
    mkdir build
    (cd build && sh ../tree/configure)
    probe predict build
    expect_errors missing-object
    expect_json '.findings[0].file == "main.c"'
    printf 'include config.mk\n' >tree/Makefile
    probe predict tree
    expect_status 1
    expect_output config.mk
}

run_tests
