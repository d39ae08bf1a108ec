# shellcheck shell=bash
# The front end alone, through driver.c, beside the real compilers.

# shellcheck source=../lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

HERE=$TOP/tests/frontend DRIVER=${CUDA_PROBE%/*}/tests/frontend/driver
export PYTHONDONTWRITEBYTECODE=1

needs_driver() {
    needs python3 jq gcc
    [[ -x $DRIVER ]] || skip "no $DRIVER"
    [[ $(uname -m) == x86_64 ]] || skip "not x86-64"
}

# database COMPILER-AND-OPTIONS FILE...: writes their compile_commands.json.
database() {
    needs_driver
    # shellcheck disable=SC2016 # jq's variables
    jq -n --arg dir "$PWD" --arg start "$1" '$ARGS.positional | map({directory: $dir, command: "\($start) -c \(.)"})' \
        --args "${@:2}" >compile_commands.json
}

# expect_agreement [OPTION...]: the differential test passes on the database in this folder.
expect_agreement() { "$HERE/differential.py" "$DRIVER" . --jobs 1 --verbose "$@"; }

# expect_to_ask_compiler FILE REASON
expect_to_ask_compiler() {
    needs_driver
    # shellcheck disable=SC2016 # jq's variables
    jq -nc --arg dir "$PWD" --arg file "$1" '{directory: $dir, arguments: ["gcc", "-c", $file]}' | "$DRIVER" | tee "$OUT"
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg reason "$2" '.refusal | contains($reason)'
}
