# shellcheck shell=bash
# The pages of the manual, and their code blocks.

# shellcheck source=../cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../cli/lib.sh"

pages() { (cd "$TOP" && printf '%s\n' README.md docs/*.md man/*); }

# split_blocks PAGE DIR [HEADING]
split_blocks() {
    mkdir -p "$2"
    awk -v DIR="$2" -v HEADING="${3:-}" -f "$TOP/tests/docs/blocks.awk" "$TOP/$1"
}
