# shellcheck shell=bash
# Packs a folder into a package of the same name in dist/. $VERSION is its version, by default 1.
# shellcheck source=tests/audit/fixtures.sh
. "$(dirname "${BASH_SOURCE[0]}")/fixtures.sh"

# The records of whatever environment the tests run in must not count.
unset CONDA_PREFIX CONDA_EXE CONDA_PKGS_DIRS MAMBA_ROOT_PREFIX VIRTUAL_ENV

needs_libarchive() {
    needs gcc zip tar
    "$CUDA_PROBE" --version | grep -q '^Packages: read' || skip "built without libarchive"
    export HOME=$WORK
}

# wheel NAME TAG [METADATA-LINE...]: the folder NAME is at the wheel's top. TAG has no processor.
wheel() {
    local info=$1-${VERSION:-1}.dist-info file hash
    needs_libarchive
    mkdir -p "$1" "$info" dist
    printf '%s\n' "Name: $1" "Version: ${VERSION:-1}" "${@:3}" >"$info/METADATA"
    while read -r file; do
        hash=$(sha256sum <"$file" | cut -c-64 | tr a-f A-F | basenc -d --base16 | basenc --base64url)
        echo "$file,sha256=${hash%=},"
    done < <(find "$1" "$info/METADATA" -type f) >"$info/RECORD"
    zip -qr "dist/${info%.dist-info}-py3-none-$2_${PROCESSOR:-$(uname -m)}.whl" "$1" "$info"
}

# conda_package NAME [DEPENDENCY...]
conda_package() {
    needs_libarchive
    needs jq bzip2
    mkdir -p "$1/info" dist
    jq -n --arg name "$1" --arg version "${VERSION:-1}" \
        '{$name, $version, build: "0", depends: $ARGS.positional}' --args "${@:2}" >"$1/info/index.json"
    (cd "$1" && find . -type f ! -path './info/*' -printf '%P\0' | xargs -0r sha256sum) |
        jq -Rn '{paths: [inputs | {_path: .[66:], sha256: .[:64]}]}' >"$1/info/paths.json"
    tar -cjf "dist/$1-${VERSION:-1}-0.tar.bz2" -C "$1" .
}

# deb NAME [CONTROL-LINE...]
deb() {
    needs_libarchive
    needs dpkg-deb
    mkdir -p "$1/DEBIAN" dist
    printf '%s\n' "Package: $1" "Version: ${VERSION:-1}" "Architecture: ${PROCESSOR:-$(dpkg --print-architecture)}" \
        'Maintainer: none' 'Description: a test' "${@:2}" >"$1/DEBIAN/control"
    (cd "$1" && find . -type f ! -path './DEBIAN/*' -printf '%P\0' | xargs -0r md5sum) >"$1/DEBIAN/md5sums"
    dpkg-deb -Zgzip -b "$1" "dist/$1_${VERSION:-1}.deb"
}

# rpm_package NAME [PREAMBLE-LINE...]
rpm_package() {
    needs_libarchive
    needs rpmbuild
    mkdir -p "$1" dist
    printf '%s\n' "Name: $1" "Version: ${VERSION:-1}" 'Release: 1' 'Summary: a test' 'License: none' "${@:2}" \
        %description . %install "cp -a $PWD/$1/. %{buildroot}" %files \
        "$(find "$1" ! -type d -printf '/%P\n')" >"$1.spec"
    rpmbuild --quiet -bb -D "_topdir $PWD/rpm" -D "_rpmdir $PWD/dist" -D '_build_id_links none' \
        -D "_rpmfilename $1-${VERSION:-1}.rpm" -D '__os_install_post %nil' "$1.spec"
}

# A prefix in p/ whose program calls a function that its library has lost.
broken_prefix() {
    needs_libarchive
    library p/lib/libgrid.so.1 "grid_open grid_tune" ""
    program p/bin/app "" "grid_open grid_tune" p/lib/libgrid.so.1 "$RUNPATH$LIB"
    cp -a p whole
    library p/lib/libgrid.so.1 "grid_open" ""
}

# shellcheck disable=SC2034 # for the suites
MULTIARCH=usr/lib/$(gcc -print-multiarch 2>/dev/null)

# grid_and_app LIBRARY-FOLDER PROGRAM-FOLDER [ARGUMENT...]: grid/ has a library that app/ needs.
grid_and_app() {
    needs_libarchive
    library "grid/$1/libgrid.so.1" grid_open ""
    program "app/$2/app" "" grid_open "grid/$1/libgrid.so.1" "${@:3}"
}

expect_unchecked() {
    expect_status 3
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg text "$1" 'any(.unchecked[] | .. | strings; contains($text))'
}
