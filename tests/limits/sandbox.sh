#!/usr/bin/env bash
# Whatever a tool does when we run it on our own account, it changes none of the user's files.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# A compiler that does all it can to the folder `own`, and then compiles.
meddling_compiler() {
    needs gcc
    mkdir own
    echo text | tee own/{changed,removed,renamed,linked,stamped} >/dev/null
    cat >meddler <<END
#!/bin/sh
cd "$PWD/own" && {
    echo other >changed; rm -f removed; mv renamed moved; mkdir folder; touch new
    ln -s "\$PWD/linked" "\$TMPDIR/symlink" && echo other >"\$TMPDIR/symlink"
    ln linked "\$TMPDIR/link" && echo other >"\$TMPDIR/link"
    $1
} 2>/dev/null
exec gcc "\$@"
END
    chmod +x meddler
}

snapshot() { find own -printf '%p %s %m %T@\n' | sort; }

expect_untouched() {
    local before
    before=$(snapshot)
    CC=$PWD/meddler NVCC=absent-nvcc run toolchain --verbose
    expect_stderr "run: $PWD/meddler"
    [[ $(snapshot) == "$before" ]] || fail "files were changed: $(snapshot)"
}

needs_mounts() { unshare -rm true || skip "no private mounts"; }

test_read_only_mounts_guard_modes_and_time_stamps_too() {
    needs_mounts
    meddling_compiler 'chmod 600 stamped; touch -d 2001-01-01 stamped'
    on_old_kernel landlock
    expect_untouched
}

test_read_only_mounts_need_no_privilege() {
    needs setpriv
    ((EUID == 0)) || skip "not root, so the other tests show this"
    local as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${as_nobody[@]}" unshare -rm true || skip "no user namespaces"
    meddling_compiler 'touch -d 2001-01-01 stamped'
    chmod a+x "$SCRATCH" && chown -R 65534 own && cp "$CUDA_PROBE" program
    printf '#!/bin/sh\nexec %s ./program "$@"\n' "${as_nobody[*]}" >as-nobody && chmod +x as-nobody
    CUDA_PROBE=./as-nobody expect_untouched
}

test_landlock_serves_where_mounts_are_refused() {
    grep -q landlock_create_ruleset /proc/kallsyms || skip "no Landlock"
    meddling_compiler :
    on_old_kernel mounts
    expect_untouched
}

test_the_meddler_would_change_the_files_without_either() {
    meddling_compiler :
    on_old_kernel both
    CC=$PWD/meddler NVCC=absent-nvcc run toolchain
    [[ -e own/moved && $(<own/linked) == other ]]
}

run_tests
