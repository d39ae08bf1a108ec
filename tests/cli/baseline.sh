#!/usr/bin/env bash
# Finding ids, --baseline and SARIF.
# shellcheck source=../audit/fixtures.sh
. "$(dirname "$0")/../audit/fixtures.sh"

# broken_tree DIR: two programs that lack a function, and one that lacks a library.
broken_tree() {
    library "$1/lib/libsolver.so.1" "solve" ""
    library gone/libgone.so.1 "" ""
    library full/libsolver.so.1 "solve tune trace" ""
    program "$1/bin/one" "" "solve tune" full/libsolver.so.1 "$RUNPATH$LIB"
    program "$1/bin/two" "" "tune trace" full/libsolver.so.1 "$RUNPATH$LIB"
    program "$1/bin/three" "" "" gone/libgone.so.1
}

accept_broken_tree() {
    broken_tree p
    probe audit --save-json=accepted.json p
    expect_errors library-not-found undefined-symbol
}

test_ids_survive_a_move_and_differ_from_each_other() {
    accept_broken_tree
    mkdir deep && mv p "deep/new place"
    probe audit "$PWD/deep/new place/"
    # shellcheck disable=SC2016 # jq's variable
    expect_json --slurpfile old accepted.json '[.findings[].id]
        | . == [$old[0].findings[].id] and length > 1 and length == (unique | length)'
}

test_ids_survive_new_line_numbers() {
    cp -r "$TOP/examples/tiny-mpi" tree
    probe predict --save-json=before.json tree
    sed -i '1s/^/\n/' tree/mca/pml/staged/pml_staged.c
    cd tree || exit
    probe predict
    # shellcheck disable=SC2016 # jq's variable
    expect_json --slurpfile old ../before.json \
        '.findings[0] | .id == $old[0].findings[0].id and .line != $old[0].findings[0].line'
}

test_a_baseline_is_accepted_after_a_move_and_serves_as_the_next() {
    accept_broken_tree
    mv p q
    probe audit --baseline=accepted.json --save-json=accepted.json "$PWD/q"
    expect_clean
    expect_json '.findings != [] and all(.findings[]; .in_baseline)'
    cd q || exit
    run audit --baseline=../accepted.json .
    expect_status 0
    expect_output "from ../accepted.json"
    ! grep libgone "$OUT" || fail "an accepted finding is shown"
}

test_a_failing_run_does_not_replace_its_own_baseline() {
    accept_broken_tree
    cp accepted.json before.json
    ln -s accepted.json link.json
    program p/bin/four "" "" gone/libgone.so.1
    probe audit --baseline=accepted.json --save-json=link.json p
    expect_errors library-not-found
    expect_stderr "link.json is the baseline"
    cmp before.json accepted.json
}

test_fewer_missing_symbols_are_accepted() {
    accept_broken_tree
    library p/lib/libsolver.so.1 "solve tune" ""
    probe audit --baseline=accepted.json p
    expect_clean
}

test_a_symbol_that_only_another_file_lacked_is_new() {
    accept_broken_tree
    program p/bin/one "" "solve tune trace" full/libsolver.so.1 "$RUNPATH$LIB"
    probe audit --baseline=accepted.json p
    expect_errors undefined-symbol
    expect_finding "says=not in the baseline: trace, for p/bin/one"
}

test_a_further_library_or_file_is_new() {
    accept_broken_tree
    library gone/libalso.so.2 "" ""
    program p/bin/three "" "" gone/libgone.so.1 gone/libalso.so.2
    probe audit --baseline=accepted.json p
    expect_errors library-not-found
    expect_finding severity=error says=libalso.so.2

    program p/bin/three "" "" gone/libgone.so.1
    program p/sbin/three "" "" gone/libgone.so.1
    probe audit --baseline=accepted.json p
    expect_finding severity=error "says=for p/sbin/three"
}

test_a_baseline_may_have_been_saved_on_windows() {
    accept_broken_tree
    { printf '\357\273\277' && sed 's/$/\r/' accepted.json; } >saved.json
    probe audit --baseline=saved.json p
    expect_clean
}

test_what_is_no_report_is_refused() {
    accept_broken_tree
    run audit --baseline=absent.json p
    expect_refusal "absent.json: No such file"
    head -c 200 accepted.json >short.json
    run audit --baseline=short.json p
    expect_refusal "short.json: is not a report that --format=json wrote: line"
    run audit --format=sarif p
    cp "$OUT" report.sarif
    run audit --baseline=report.sarif p
    expect_refusal "is not a report"
    jq '.schema = 2' accepted.json >later.json
    run audit --baseline=later.json p
    expect_refusal "has schema 2"
}

test_sarif_has_rules_places_and_the_ids() {
    broken_tree "p {é}"
    run audit --format=sarif --save-json=report.json "p {é}"
    expect_status 1
    # shellcheck disable=SC2016 # jq's variables
    expect_json --slurpfile json report.json '.version == "2.1.0" and (.runs[0]
        | [.results[].partialFingerprints[]] == [$json[0].findings[].id]
        and ([.results[].ruleId] | unique) == ([.tool.driver.rules[].id] | sort)
        and .invocations[0].executionSuccessful
        and all(.results[]; .level == "error" and (.message.text | contains("\nFix: ")))
        and any(.results[].locations[].physicalLocation.artifactLocation.uri;
                . == "p%20%7B%C3%A9%7D/bin/three"))'
}

# expect_places URI...: the first location of each result.
expect_places() {
    # shellcheck disable=SC2016 # jq's variable
    expect_json --arg uris "$*" '[.runs[0].results[].locations[0].physicalLocation
        | select(.region.startLine > 0) | .artifactLocation.uri] == $uris / " "'
}

test_sarif_names_sources_from_the_top_of_the_checkout() {
    needs jq make
    mkdir -p .git solver/src elsewhere
    echo 'int absent(void); int main(void) { return absent(); }' >solver/src/main.c
    printf 'app: src/main.o\n\tcc -o app src/main.o\n' >solver/Makefile
    cd elsewhere || exit
    run predict --format=sarif ../solver && expect_places solver/src/main.c
    run build --format=sarif -- make -C ../solver && expect_places solver/src/main.c
    cd ../solver || exit
    run link --format=sarif -- cc -o app src/main.o && expect_places solver/src/main.c
    echo 'int broken(void) { return }' >src/main.c
    cd .. && rm solver/src/main.o
    run build --format=sarif -- make -C solver && expect_places solver/src/main.c
}

test_sarif_has_a_location_where_a_finding_has_no_file() {
    needs jq
    echo '/usr/bin/ld: cannot find -lcudart' >build.log
    run explain --format=sarif "$PWD/build.log" && expect_places build.log
    run explain --format=sarif <build.log && expect_places .
}

test_sarif_gives_every_result_its_suppressions() {
    accept_broken_tree
    library gone/libalso.so.2 "" ""
    program p/bin/four "" "" gone/libalso.so.2
    run audit --baseline=accepted.json --format=sarif p
    expect_json '[.runs[0].results[].suppressions | arrays | length] | .[0] == 0 and (.[1:] | unique) == [1]'
}

test_sarif_tells_what_was_not_checked() {
    library p/lib/libx.so.1 x ""
    truncate -s 200 p/lib/libx.so.1
    run audit --format=sarif p
    expect_json '.runs[0] | .results != [] or (.invocations[0]
        | (.executionSuccessful | not) and .toolExecutionNotifications != [])'
    run predict --format=sarif "$TOP/examples/tiny-mpi"
    expect_json '.runs[0].results[0].locations[0].physicalLocation.region.startLine > 0'
}

run_tests
