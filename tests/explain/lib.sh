# shellcheck shell=bash
# Logs of a few lines, and what explain makes of them.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

explain_lines() {
    printf '%s\n' "$@" >build.log
    probe explain build.log
}

# means CAUSE PART-OF-ITS-TEXT LINE...
means() {
    explain_lines "${@:3}"
    expect_errors "$1"
    expect_finding "cause=$1" "says=$2"
}

# shellcheck disable=SC2016 # jq's variables
never_advises() { expect_json --arg text "$1" 'all(.findings[].fixes[]; test($text) | not)'; }
undefined() { echo "solve.c:(.text+0x9): undefined reference to \`$1'"; }
