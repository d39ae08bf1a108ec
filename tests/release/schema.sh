#!/usr/bin/env bash
# One report of each command against the schema. validate-reports can do so for the whole suite.
# shellcheck source=../cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

SCHEMA=$TOP/docs/report.schema.json
VALIDATE=$TOP/tests/release/validate-reports

needs_validator() { /usr/bin/python3 -c 'import jsonschema' || skip "no python3-jsonschema"; }

test_a_report_of_each_command_matches() {
    needs gcc
    needs_validator
    echo 'int gone(void); int main(void) { return gone(); }' >main.c
    echo 'int gone(void) { return 0; }' | gcc -shared -fPIC -xc - -o libold.so
    echo 'int kept;' | gcc -shared -fPIC -xc - -o libnew.so
    gcc main.c -L. -lold -o app
    gcc main.c 2>log || true

    probe predict --save-json=predict.json "$TOP/examples/tiny-mpi"
    expect_errors missing-object
    probe toolchain --save-json=toolchain.json --with-cuda="$PWD"
    expect_errors not-installed
    probe audit --save-json=audit.json --gpu-arch=sm_90 app
    expect_status 1
    probe link --save-json=link.json -- gcc main.c
    expect_status 1
    probe build --save-json=build.json -- gcc main.c
    expect_status 1
    probe explain --save-json=explain.json log
    expect_status 1
    probe diff --save-json=diff.json libold.so libnew.so
    expect_json '.removed != []'

    expect_same commands "$(commands)" "$(basename -s .json ./*.json)"
    "$VALIDATE" .
}

test_a_wrong_report_does_not() {
    needs_validator
    local change
    probe predict "$TOP/examples/tiny-mpi"
    for change in '.extra = 1' 'del(.findings[0].fixes)' '.findings[0].cause = "gremlins"' \
        '.findings[0].severity = "note"' '.findings[0].symbols = null'; do
        jq "$change" "$OUT" >wrong.json
        "$VALIDATE" wrong.json | grep -x '0 of 1 reports match the schema' || fail "$change passes"
    done
    mkdir empty
    ! "$VALIDATE" empty || fail "no report at all passes"
}

# shellcheck disable=SC2016 # Markdown's backquotes
test_the_program_the_schema_and_the_docs_have_the_same_causes() {
    needs jq
    local causes
    causes=$(jq -r '.definitions.finding.properties.cause.enum[]' "$SCHEMA")
    expect_same causes "$causes" "$(sed -n 's/.*\] = {"\([a-z-]*\)",.*/\1/p' "$TOP/src/report/cause.c")"
    expect_same causes "$causes" "$(sed -n 's/^| `\([a-z-]*\)` |.*/\1/p' "$TOP/docs/causes.md")"
}

test_every_member_is_documented() {
    needs jq
    local member
    for member in $(jq -r '.. | .properties? | objects | keys[]' "$SCHEMA"); do
        grep -qF "\`$member\`" "$TOP/docs/reports.md" || fail "docs/reports.md lacks $member"
    done
}

run_tests
