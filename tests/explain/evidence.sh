#!/usr/bin/env bash
# What explain makes of a log's other lines and of local files, and how it takes odd input.
# shellcheck disable=SC2016,SC1112 # the backquotes and curled quotes are the linker's
. "$(dirname "$0")/../lib.sh"

# lines LINE...: explains a log of these.
lines() {
    printf '%s\n' "$@" >build.log
    probe explain build.log
}

undefined() { echo "$1:(.text+0x9): undefined reference to \`$2'"; }

test_c_calls_what_nvcc_compiled() {
    lines 'nvcc -c sum.cu' 'gcc -c app.c' 'g++ app.o sum.o -lcudart' "$(undefined app.c add_all)"
    expect_finding cause=c-linkage certainty=likely 'fix=extern "C" in sum.cu'
}

test_cxx_calls_what_gcc_compiled() {
    lines 'gcc -c io.c' 'nvcc app.cu io.o' "$(undefined tmpxft_00001a2b_00000000-6_app.cudafe1.cpp 'load(char const*)')"
    expect_errors c-linkage
}

test_only_the_c_name_is_blamed_on_linkage() {
    lines 'nvcc -c sum.cu' "$(undefined app.c add_all)" "$(undefined ui.cpp 'Panel::draw()')"
    expect_errors c-linkage undefined-symbol
    expect_finding cause=undefined-symbol 'symbol=Panel::draw()'
}

test_an_object_is_left_out() {
    lines 'gcc -c app.c grid.c' 'gcc app.o -o app' "$(undefined app.c grid_open)"
    expect_finding cause=missing-object fix=grid.c
}

test_a_library_in_its_place_is_not_called_misplaced() {
    lines 'g++ app.o -lcublas -o app' "$(undefined app.cpp cublasGemmEx_64)"
    expect_errors version-mismatch
}

test_local_objects_prove_the_cause() {
    needs gcc g++
    echo 'void fill(long) {}' | g++ -xc++ -c - -o fill.o
    echo 'void fill(int); int main() { fill(1); }' >app.cpp
    g++ -c app.cpp
    lines 'g++ app.o fill.o' "$(g++ app.o fill.o 2>&1)"
    expect_finding cause=signature-mismatch certainty=proved 'symbol=fill(int)'
    echo 'int main() {}' | g++ -xc++ -c - -o app.o # no longer the log's
    probe explain build.log
    expect_finding cause=undefined-symbol certainty=likely
}

test_the_users_own_list_is_kept_wherever_it_wraps() {
    local list=--enable-mca-no-build=coll-ml,btl-uct cut
    for cut in 9 22 24 26 27 29 30; do
        lines "> ./configure ${list:0:cut}" "> ${list:cut} and make gave" \
            "> libmpi.so: undefined reference to \`mca_pml_gpu_" "> send'"
        expect_flags "$list,pml-gpu"
    done
}

test_a_shared_component_is_not_advised_away() {
    lines "$(undefined libmpi.so mca_common_cuda_init)"
    expect_errors undefined-symbol
    expect_flags
}

test_only_the_probe_that_stopped_configure_counts() {
    local trial=('configure:10: checking for sqrt' 'configure:11: gcc conftest.c' "$(undefined conftest.c sqrt)")
    lines "${trial[@]}" 'configure: exit 0'
    expect_clean
    lines "${trial[@]}" 'configure:20: checking for cuInit' "$(undefined conftest.c cuInit)" \
        'configure:25: error: CUDA is required'
    expect_json '[.findings[] | .symbols + [.fails_at]] == [["cuInit", "configure"]]'
}

test_a_good_build_is_clean() {
    lines 'gcc -Werror -Wl,--no-undefined error.c -o app' 'make: [all] Error 1 (ignored)' \
        'ld: skipping incompatible /usr/lib/libm.so when searching for -lm' \
        'checking for an undefined reference to main... no' 'libtool: warning: undefined symbols not allowed'
    expect_clean
}

test_every_way_of_saving_gives_one_result() {
    printf "é.c:(.text+0x9) : référence indéfinie vers « cudaFree »\n" >plain
    sed 's/$/\r/; s/^/\xef\xbb\xbf/' plain >windows
    iconv -f UTF-8 -t LATIN1 plain >latin
    iconv -f UTF-8 -t UTF-16 plain >powershell
    gzip <powershell >packed.gz
    for log in plain windows powershell packed.gz; do
        probe explain <"$log"
        expect_finding cause=missing-library symbol=cudaFree
    done
    probe explain --encoding LATIN1 latin
    expect_finding cause=missing-library symbol=cudaFree file=é.c
}

test_other_scripts_are_read_in_every_unicode_form() {
    local message form
    for message in 'k.cu:(.text+0x9)：对‘cudaFree’未定义的引用' 'k.cu:(.text+0x9): неопределённая ссылка на «cudaFree»' \
        "k.cu:(.text+0x9): \`cudaFree' に対する定義されていない参照です"; do
        for form in UTF-8 UTF-16 UTF-16LE UTF-16BE UTF-32; do
            printf '%s\r\n' "$message" | iconv -f UTF-8 -t "$form" >build.log
            if [[ $form == *E ]]; then probe explain --encoding "$form" build.log; else probe explain build.log; fi
            expect_finding cause=missing-library symbol=cudaFree
        done
    done
}

test_text_that_cannot_be_decoded_is_never_clean() {
    echo 'k.cu:(.text+0x9)：对‘cudaFree’未定义的引用' | iconv -f UTF-8 -t GBK >national.log
    echo 'k.cu:(.text+0x9): cudaFree' | iconv -t UTF-16LE >unmarked.log
    { seq 3000 && seq 3000 | gzip; } >joined.log
    for log in national.log unmarked.log joined.log; do
        probe explain "$log"
        expect_status 3
        expect_json 'any(.unchecked[]; .why | contains("--encoding"))'
    done
    probe explain --encoding GBK national.log
    expect_finding symbol=cudaFree
    run explain --encoding KLINGON national.log
    expect_refusal 'iconv -l'
}

test_a_stray_byte_passes_through() {
    printf 'gcc -c r\xe9seau.c\n' >good.log
    probe explain good.log
    expect_clean
    undefined $'r\xe9seau.c' cudaFree >bad.log
    probe explain bad.log
    expect_finding symbol=cudaFree 'file=r\xe9seau.c'
}

test_compressed_logs_are_read() {
    local tool
    for tool in gzip bzip2 xz zstd; do
        needs "$tool"
        { seq 100000 && undefined a.c cudaFree; } | "$tool" >log
        probe explain log
        expect_finding cause=missing-library symbol=cudaFree
        head -c "$(($(stat -c %s log) / 2))" log >half
        run explain half
        expect_refusal 'truncated'
    done
}

test_a_group_or_lld_minds_no_order() {
    local line
    for line in '-Wl,--start-group -lgrid app.o -Wl,--end-group' '-fuse-ld=lld -lgrid app.o'; do
        lines "gcc $line -o app" "$(undefined app.c grid_open)"
        expect_errors undefined-symbol
    done
    lines 'gcc -Wl,-lgrid app.o -o app' "$(undefined app.c grid_open)"
    expect_errors library-order
}

test_no_message_is_lost_between_the_pieces_of_a_long_line() {
    seq -f "$(printf %0200d 0) > a.c:(.text+0x9): undefined reference to \`f_%g' >" 12000 |
        tr -d '\n' >build.log
    "$CUDA_PROBE" explain --format=json build.log >"$OUT" || true
    expect_json '[.findings[].symbols[]] | length == 12000 and all(test("^f_[0-9]+$"))'
}

test_a_paste_that_keeps_the_object_and_cuts_the_source() {
    lines 'gcc -c util.c' 'nvcc -c main.cu' 'nvcc main.o util.o -o app' \
        "main.o: In function 'main': undefined reference to 'read_grid(char const*)'"
    expect_finding cause=c-linkage file=main.o
}

test_nothing_of_the_log_is_run() {
    lines 'gcc $(touch ran) a.o' "nvcc fatal : Unknown option '-f\$(touch ran)'"
    expect_finding "fix=-Xcompiler '-f\$(touch ran)'"
    [[ ! -e ran ]]
}

test_what_is_no_log_is_refused() {
    run explain absent.log
    expect_refusal "No such file"
    run explain .
    expect_refusal "Is a directory"
    run explain </dev/null
    expect_refusal "is empty"
    seq 3000 | gzip | tail -c +11 >deflated
    run explain deflated
    expect_refusal "binary data"
}

run_tests
