#!/usr/bin/env bash
# Packages that are damaged, made to do harm, or past a limit. None of them passes.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

# overwrite FILE OFFSET: changes four bytes. A negative OFFSET counts from the end.
overwrite() {
    printf XXXX | dd of="$1" bs=1 seek=$(($2 < 0 ? $(stat -c %s "$1") + $2 : $2)) conv=notrunc status=none
}

expect_damaged() {
    probe audit "$1"
    expect_status 3
    # shellcheck disable=SC2016 # jq's variables
    expect_json --arg file "$1" --arg why "$2" '.unchecked | length == 1 and .[0].what == $file and (.[0].why | contains($why))'
}

# A healthy folder p, most of which is data that no compressor can shrink, and that audit does not keep.
large_prefix() {
    needs_libarchive
    library p/lib/libgrid.so.1 grid_open ""
    head -c 3000000 /dev/urandom >p/data
}

test_the_checksum_of_each_compressor_counts() {
    large_prefix
    needs xz zstd bzip2
    local name
    for name in p.tar.{gz,xz,zst,bz2}; do
        tar -caf "$name" p && probe audit "$name" && expect_clean
        cp "$name" "end-$name"
        overwrite "$name" 2900000 && expect_damaged "$name" "is damaged"
        overwrite "end-$name" -6 && expect_damaged "end-$name" "is damaged"
    done
}

test_a_gzip_file_may_be_several_in_a_row() {
    broken_prefix
    tar -cf p.tar p
    { split -b 3000 --filter=gzip p.tar && head -c 512 /dev/zero; } >p.tar.gz
    probe audit p.tar.gz
    expect_finding severity=error symbol=grid_tune
}

test_the_crc_of_a_zip_member_counts() {
    large_prefix
    local method
    for method in store deflate bzip2; do
        zip -qr -Z "$method" "$method.zip" p && probe audit "$method.zip" && expect_clean
        overwrite "$method.zip" 2900000 && expect_damaged "$method.zip" "is damaged"
    done
}

test_zip_files_of_every_layout_are_read() {
    broken_prefix
    local name
    zip -qr - p | cat >streamed.zip
    mv p/lib/libgrid.so.1{,.0} && ln -s libgrid.so.1.0 p/lib/libgrid.so.1
    zip -qry -fz wide.zip p
    zip -qryz commented.zip p <<<"a comment"
    cat p/bin/app commented.zip >self-extracting.zip
    for name in *.zip; do probe audit "$name" && expect_errors undefined-symbol; done
    zip -qr -P secret secret.zip p && expect_damaged secret.zip "is encrypted"
}

test_a_file_that_differs_from_the_packages_own_list() {
    large_prefix
    cp -a p c && cp -a p d
    wheel p linux && conda_package c && deb d
    probe audit dist
    expect_clean
    echo more | tee -a p/data c/data >>d/data
    zip -q dist/*.whl p/data && expect_damaged dist/*.whl "p/data does not have the checksum that RECORD gives"
    zip -qd dist/*.whl p/data && expect_damaged dist/*.whl "p/data is missing"
    tar -cjf dist/*.bz2 -C c data lib info && expect_damaged dist/*.bz2 "that paths.json gives"
    dpkg-deb -Zgzip -b d dist/*.deb && expect_damaged dist/*.deb "that md5sums gives"
}

test_a_changed_wheel_is_still_audited() {
    broken_prefix
    wheel p linux
    echo more >>p/bin/app && zip -q dist/*.whl p/bin/app
    probe audit dist
    expect_errors undefined-symbol
    expect_json '.unchecked | length == 1'
}

test_the_digests_of_an_rpm() {
    large_prefix
    rpm_package p '%define _binary_payload w0.ufdio'
    probe audit dist/p-1.rpm
    expect_clean
    sed 's/a test/a tent/' dist/p-1.rpm >header.rpm
    overwrite dist/p-1.rpm 2900000
    if rpm -K dist/p-1.rpm || rpm -K header.rpm; then fail "rpm takes them"; fi
    expect_damaged dist/p-1.rpm "its payload does not have the sha256 digest"
    expect_damaged header.rpm "its header does not have"
}

test_a_file_that_is_not_what_its_name_says() {
    broken_prefix
    local name
    for name in x-1-py3-none-any.whl x.{conda,deb,rpm,tar,tar.gz,zip}; do
        head -c 10240 /dev/zero >"$name" && expect_damaged "$name" "is "
        : >"$name" && expect_damaged "$name" "is empty"
    done
    tar -cf x-1-py3-none-any.whl whole && expect_damaged x-1-py3-none-any.whl "index of a zip file"
    zip -qr y-1-py3-none-any.whl whole && expect_damaged y-1-py3-none-any.whl "no metadata"
}

test_a_tar_header_of_zeros_is_not_the_end() {
    broken_prefix
    local record
    tar -cf p.tar whole p
    record=$(tar -tRf p.tar | sed -n 's/^block \([0-9]*\): p\/$/\1/p')
    dd if=/dev/zero of=p.tar bs=512 seek="$record" count=1 conv=notrunc status=none
    expect_damaged p.tar "members after its end mark"
}

test_a_package_that_its_installer_would_refuse() {
    broken_prefix
    local file
    wheel whole linux && zip -qd dist/*.whl '*/RECORD' && expect_damaged dist/*.whl "no RECORD"
    deb whole && rpm_package whole
    for file in dist/*.deb dist/*.rpm; do
        printf 'XX' | dd of="$file" bs=1 seek="$([[ $file == *.deb ]] && echo 8 || echo 0)" conv=notrunc status=none
        expect_damaged "$file" "is damaged"
    done
}

test_a_document_may_be_named_as_a_library() {
    broken_prefix
    mkdir -p whole/share/doc/grid && echo 'It is gone.' >whole/share/doc/grid/README.libold.so.3
    deb whole 'Depends: libc6'
    probe audit dist && expect_clean
}

test_an_archive_that_is_taken_for_data_is_named() {
    broken_prefix
    mkdir -p whole/share && tar -czf whole/share/sample.tgz p
    probe audit whole
    expect_clean
    expect_finding file=whole/share/sample.tgz "says=not opened"
    wheel whole linux
    probe audit dist
    expect_clean
    expect_finding file=whole/share/sample.tgz "says=not opened"
}

test_a_damaged_package_is_named() {
    broken_prefix
    local name
    mkdir dist
    tar -czf whole.tgz whole && zip -qr whole.whl whole && tar -cf whole.tar whole
    for name in whole.{tgz,whl,tar}; do
        head -c 2000 "$name" >"dist/cut-$name"
        run audit "dist/cut-$name" && expect_status 3 && expect_output "cut-$name: not checked"
    done
    cp whole.tgz dist
    probe audit dist
    expect_status 3
    expect_json '.unchecked | length == 3'
}

test_no_member_reaches_outside_the_scratch_folder() {
    needs python3
    broken_prefix
    mkdir outside scratch
    python3 - <<'PYTHON'
import os, tarfile
with tarfile.open("odd.tar", "w") as tar:
    link = tarfile.TarInfo("lib")
    link.type, link.linkname = tarfile.SYMTYPE, os.path.abspath("outside")
    tar.addfile(link)
    for name in ("lib/libone.so", "../" * 12 + os.path.abspath("outside/libtwo.so"), os.path.abspath("outside/libthree.so")):
        member = tar.gettarinfo("p/lib/libgrid.so.1")
        member.name = name
        tar.addfile(member, open("p/lib/libgrid.so.1", "rb"))
PYTHON
    TMPDIR=$PWD/scratch probe audit odd.tar
    expect_status 3
    expect_json 'any(.unchecked[]; tostring | contains("libtwo.so"))'
    [[ -z $(find outside scratch -mindepth 1) ]] || fail "files were left: $(find outside scratch)"
}

test_a_package_past_a_limit_is_refused() {
    needs python3
    broken_prefix
    local depth
    python3 -c 'import tarfile; m = tarfile.TarInfo("lib/libbig.so"); m.size = 33 << 30; open("big.tar", "wb").write(m.tobuf() + bytes(4096))'
    run audit big.tar && expect_status 3 && expect_output 'limit of 32 GiB'
    tar -cf 0.tar whole
    for depth in {1..4}; do tar -cf "$depth.tar" "$((depth - 1)).tar"; done
    probe audit 3.tar
    expect_clean
    run audit 4.tar && expect_status 3 && expect_output 'than the limit of 4'
}

run_tests
