#!/usr/bin/env bash
# A trial link changes none of the user's files, whatever its options, and whatever the kernel.
. "$(dirname "$0")/common.sh"

snapshot() { find . -type f -printf '%p %s %T@\n' | sort; }

# A compiler with an option of its own that writes a file. It notes the folder as it leaves it.
journaling_compiler() {
    mkdir "$WORK.bin"
    cat >"$WORK.bin/gcc" <<END
#!/usr/bin/env bash
for word; do
    case \$word in
    --journal=*) echo run >>"\${word#*=}" ;;
    *) words+=("\$word") ;;
    esac
done
echo run >>implied.log
$(command -v gcc) "\${words[@]}"
status=\$?
[[ -e "$WORK.first" ]] || { $(declare -f snapshot); snapshot >"$WORK.first"; }
exit \$status
END
    chmod +x "$WORK.bin/gcc"
}

expect_only_the_first_run_writes() {
    library libpart.a 'int part(void) { return 0; }'
    caller part
    mkdir logs
    journaling_compiler
    link "$WORK.bin/gcc" main.c -MD -MF main.d -save-temps -Wl,-Map=logs/app.map \
        --journal=logs/relative --journal="$PWD/logs/absolute" -o app
    expect_errors missing-library
    expect_json '.mended_command != null'
    snapshot | diff "$WORK.first" - || fail 'a trial wrote here'
}

test_in_the_sandbox() { expect_only_the_first_run_writes; }

test_on_a_kernel_without_one() {
    on_old_kernel both
    expect_only_the_first_run_writes
}

test_an_option_with_a_value_does_not_swallow_the_trials_output() {
    library libpart.a 'int part(void) { return 0; }'
    caller part
    echo 'not to be replaced' | tee main.o >before
    mkdir dumps
    on_old_kernel both
    link gcc main.c -dumpdir dumps/ -iprefix dumps -o app
    expect_errors missing-library
    cmp main.o before
}

test_a_response_file_larger_than_a_command_line() {
    library libbase.a 'int base(void) { return 0; }'
    library libtop.a 'int base(void); int top(void) { return base(); }'
    caller top
    {
        echo main.o -L. -lbase -ltop
        seq -f "-Wl,--defsym=$(printf 'x%.0s' {1..1000})%g=0" 2200
    } >long.rsp
    link gcc -fuse-ld=bfd @long.rsp -o app
    expect_errors library-order
    expect_mended app
}

test_a_hidden_reference_is_not_blamed_on_the_order() {
    library libpart.so 'int part(void) { return 0; }'
    object main.c '__attribute__((visibility("hidden"))) int part(void);
int main(void) { return part(); }'
    link gcc main.o -L. -lpart -o app
    expect_errors hidden-symbol
    expect_finding symbol=part
    expect_unmended
}

run_tests
