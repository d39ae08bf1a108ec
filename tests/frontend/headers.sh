#!/usr/bin/env bash
# The search for headers, and what one unit may take over from another that has read the same header.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# expect_agreement_on OPTIONS: for each unit here, in the order of their names, with both compilers.
expect_agreement_on() {
    local compiler
    for compiler in gcc clang; do
        needs "$compiler"
        database "$compiler $1" ./*.c
        expect_agreement --least-clean 100
    done
}

test_the_order_of_the_folders() {
    local dir
    for dir in quote first second system; do
        write "$dir/all.h" "const char *in_$dir = __FILE__;" '#if __has_include_next(<all.h>)' '#include_next <all.h>' '#endif'
    done
    write late/all.h 'const char *in_late = __FILE__;'
    write quoted.c '#include "all.h"'
    write angled.c '#include <all.h>'
    expect_agreement_on '-idirafter late -Isystem -isystem system -Ifirst -Iabsent -I./first/ -Isecond -iquote quote'
    expect_agreement_on '--include-directory-after=late --include-directory first -iquote quote --define-macro=A'
}

test_a_quoted_name_starts_in_the_folder_of_the_link_that_was_included() {
    write real/outer.h '#include "inner.h"'
    write real/inner.h 'int real;'
    write linked/inner.h 'int linked;'
    ln -s ../real/outer.h linked
    write 1.c '#include "real/outer.h"'
    write 2.c '#include "linked/outer.h"'
    expect_agreement_on ''
}

test_headers_that_are_read_once() {
    write once.h '#pragma once' 'int once = 1;'
    write guarded.h '#ifndef GUARD' '#define GUARD' 'int NAME = 1;' '#endif'
    ln -s once.h alias.h
    write unit.c '#include "once.h"' '#include "alias.h"' '#include "guarded.h"' '#include "guarded.h"' \
        '#undef GUARD' '#define NAME other' '#include "guarded.h"'
    expect_agreement_on ''
}

test_one_header_under_different_macros() {
    local number=0 setup
    write shared.h '#ifdef TESTED' 'int tested;' '#endif' '#define JOIN(a, b) a##b' '#define OUTER INNER' \
        'int plain, OUTER, JOIN(pas, ted), called(void), counted[__COUNTER__ + 1];' '#undef GONE' \
        'const char *file = __FILE__, *base = __BASE_FILE__;'
    for setup in '' '#define TESTED' '#define plain other' '#define INNER other' '#define pasted other' \
        '#define called(x) other' '#define GONE' 'int first = __COUNTER__;' '' '#define plain third'; do
        write "$((number++)).c" "$setup" '#include "shared.h"' 'int GONE, JOIN(la, ter);'
    done
    write other-path.c '#include "././shared.h"'
    expect_agreement_on ''
}

test_a_header_that_ends_in_the_name_of_a_macro() {
    write name.h '#define F(x) x' 'int F'
    write 1.c '#include "name.h"' ';'
    write 2.c '#include "name.h"' '(void);'
    write 3.c '#include "name.h"' '(a);'
    database gcc ./*.c
    expect_agreement
}

test_a_header_that_is_faulty_for_the_second_unit_alone() {
    write shared.h '#ifdef STRICT' '#error' '#endif' 'static inline int get(struct s *p) { return p->a; }'
    write 1.c 'struct s { int a; };' '#include "shared.h"'
    write 2.c 'struct s { int b; };' '#include "shared.h"'
    write 3.c 'struct s { int a; };' '#define STRICT' '#include "shared.h"'
    write 4.c 'struct s { int a; };' 'int get;' '#include "shared.h"'
    database gcc ./*.c
    expect_agreement --least-clean 25
}

run_tests
