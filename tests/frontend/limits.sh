#!/usr/bin/env bash
# Input past a limit of the front end goes to the compiler. So does what it cannot read exactly.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

# repeat COUNT TEXT
repeat() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

# doubling COUNT BODY: defines M0 to M<COUNT>, each as BODY with the one before in place of each @.
doubling() {
    local i
    echo '#define M0(x) x'
    for ((i = 1; i <= $1; i++)); do echo "#define M$i(x) ${2//@/M$((i - 1))}"; done
}

test_a_header_that_includes_itself() {
    echo '#include "cycle.c"' >cycle.c
    expect_to_ask_compiler cycle.c 'the limit'
}

test_headers_that_each_include_the_next_twice() {
    local i
    for i in {1..40}; do printf '#include "%s.h"\n' $((i + 1)){,} >"$i.h"; done
    touch 41.h
    cp 1.h twice.c
    expect_to_ask_compiler twice.c 'the limit'
}

test_macros_that_double_the_tokens() {
    { doubling 60 '@(x) @(x)' && echo 'M60(;)'; } >tokens.c
    expect_to_ask_compiler tokens.c 'the limit'
}

test_macros_that_double_the_work_and_leave_no_token() {
    { doubling 60 '@(x) @(x)' && echo 'M60()'; } >nothing.c
    expect_to_ask_compiler nothing.c 'the limit'
}

test_macros_that_double_the_tokens_of_a_condition() {
    { doubling 60 '@(x) + @(x)' && printf '#if M60(1)\n#endif\n'; } >condition.c
    expect_to_ask_compiler condition.c 'the limit'
}

test_macros_that_double_the_length_of_a_name() {
    { doubling 60 '@(TWICE(x))' && printf '#define TWICE(x) x##x\nint M60(a);\n'; } >name.c
    expect_to_ask_compiler name.c 'the limit'
}

test_macros_that_double_the_length_of_a_string() {
    { doubling 60 '@(#x)' && echo 'char *s = M60("");'; } >string.c
    expect_to_ask_compiler string.c 'the limit'
}

test_deep_nesting() {
    local parts shape
    for shape in 'int x = |(|1|)|;' 'int x = |- |1||;' 'int x = |(int)|1||;' 'int x = |1 ? 1 : |1||;' 'int x = |(int){|1|}|;' \
        'int |(|x|)|;' 'int x||  |[1]|;' 'int |*|x||;' '|struct { |int x;| } x;|' '|typeof(|int|)| x;' \
        'void f(void) |{||}|' 'void f(int x) { |if (x) |;|| }' 'void f(int x) { |x = |1||; }' \
        '#define F(x) x\nint |F(|x|)|;' '#if |(|1|)|\n#endif' '#if |!|1||\n#endif'; do
        IFS='|' read -ra parts <<<"$shape|"
        printf '%b%s%s%s%b\n' "${parts[0]}" "$(repeat 20000 "${parts[1]}")" "${parts[2]}" \
            "$(repeat 20000 "${parts[3]}")" "${parts[4]}" >deep.c
        expect_to_ask_compiler deep.c 'the limit'
    done
}

test_a_long_chain_is_not_nesting() {
    echo "int f(int x) { $(repeat 2000 'if (x) x++; else ') return $(repeat 2000 'x + ') 1; }" >chain.c
    database gcc chain.c
    expect_agreement --least-clean 100
}

test_a_header_that_is_huge_or_no_regular_file() {
    local header
    truncate -s 1G huge.h
    mkfifo pipe.h
    for header in huge.h pipe.h /dev/zero; do
        echo "#include \"$header\"" >unit.c
        expect_to_ask_compiler unit.c 'cannot be read'
    done
}

test_a_source_as_editors_save_it() {
    local text='#define A \\\n 1\n// caf\303\251, caf\351\nconst char *s = "caf\303\251";\nint x = A;'
    printf '%b' "$text" >no-newline.c
    printf '\357\273\277%b\n' "$text" >byte-order-mark.c
    printf '%b\n' "$text" | sed 's/$/\r/' >crlf.c
    database gcc ./*.c
    expect_agreement --least-clean 100
    printf '%b\n' "$text" | tr '\n' '\r' >cr.c
    printf '%b\n' "$text" | iconv -f latin1 -t utf-16 >utf-16.c
    printf 'int\302\240x;\n' >no-break-space.c
    printf 'int x;\0 junk\n' >nul.c
    database gcc ./*.c
    expect_agreement
}

run_tests
