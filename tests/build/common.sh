# shellcheck shell=bash
# What the tests of `cuda-probe build` share.
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

build() { probe build -- "$@"; }
script() { build sh -c "$1"; }

# main.c needs solve.c, which needs reduce.c.
write_sources() {
    echo 'int solve(void); int main(void) { return solve(); }' >main.c
    echo 'int reduce(void); int solve(void) { return reduce(); }' >solve.c
    echo 'int reduce(void) { return 0; }' >reduce.c
}

# makefile LINE...: four spaces stand for the tab of a recipe.
makefile() {
    needs make
    printf '%s\n' "$@" | sed 's/^    /\t/' >Makefile
}
