#!/usr/bin/env bash
# Where the libraries of a deb or an rpm are found: default folders, symlinks and install scripts.
# shellcheck source=tests/audit/packing.sh
. "$(dirname "$0")/packing.sh"

test_a_symlink_counts_only_if_its_own_package_is_declared() {
    needs_libarchive
    plugin grid/usr/lib/libgrid.so.1 grid_open ""
    mkdir -p grid-dev/usr/lib && ln -s libgrid.so.1 grid-dev/usr/lib/libgrid.so
    library other/libgrid.so grid_open ""
    program app/usr/bin/app "" grid_open other/libgrid.so
    deb grid && deb grid-dev 'Depends: grid' && deb app 'Depends: libc6, grid'
    probe audit dist && expect_errors library-not-found
    deb app 'Depends: libc6, grid-dev'
    probe audit dist && expect_clean
}

test_a_library_of_the_base_system_is_only_in_the_systems_folders() {
    needs_libarchive
    plugin other/libz.so.1 inflate "" -Wl,-soname,/opt/builder/libz.so.1
    program app/usr/bin/app "" inflate other/libz.so.1
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_a_symlink_may_lead_up_to_a_library_of_the_system() {
    needs_libarchive
    [[ -e /$MULTIARCH/libz.so.1 ]] || skip "not Debian"
    library other/libpack.so.1 inflate ""
    program app/usr/bin/app "" inflate other/libpack.so.1 "$RUNPATH/usr/lib/app/private"
    mkdir -p app/usr/lib/app/private && ln -s "../../../../$MULTIARCH/libz.so.1" app/usr/lib/app/private/libpack.so.1
    deb app 'Depends: libc6, zlib1g'
    probe audit dist && expect_clean
}

test_ldconfig_makes_the_symlink_for_a_soname() {
    grid_and_app usr/lib usr/bin
    mv grid/usr/lib/libgrid.so.1 grid/usr/lib/libgrid.so.1.4
    deb grid && deb app 'Depends: libc6, grid'
    probe audit dist && expect_clean
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_each_format_has_its_own_default_folders() {
    [[ $(getconf LONG_BIT) == 64 ]] || skip "lib64 is for 64 bits"
    grid_and_app usr/lib64 usr/bin
    cp -a grid/. app
    rpm_package app
    probe audit dist/*.rpm && expect_clean
    deb app 'Depends: libc6'
    probe audit dist/*.deb && expect_errors library-not-found
}

test_lib_is_usr_lib() {
    grid_and_app lib/grid usr/bin "$RUNPATH/usr/lib/grid"
    cp -a grid/. app
    deb app 'Depends: libc6'
    probe audit dist && expect_clean
}

# offers_alternative NAME: the deb NAME offers its usr/lib/NAME/libgrid.so.1 as the system's.
offers_alternative() {
    mkdir -p "$1/DEBIAN"
    printf '%s\n' '#!/bin/sh' "update-alternatives --install /usr/lib/libgrid.so.1 grid \\" \
        "    /usr/lib/$1/libgrid.so.1 ${PRIORITY:-10}" >"$1/DEBIAN/postinst"
    chmod 755 "$1/DEBIAN/postinst" && deb "$1" 'Depends: libc6'
}

test_an_install_script_may_add_an_alternative() {
    grid_and_app usr/lib/grid usr/bin
    deb app 'Depends: libc6, grid' && deb grid
    probe audit dist && expect_errors library-not-found
    offers_alternative grid
    probe audit dist && expect_clean
}

test_an_alternative_is_that_of_the_declared_package() {
    grid_and_app usr/lib/grid usr/bin
    library fast/usr/lib/fast/libgrid.so.1 grid_start ""
    library mesh/usr/lib/mesh/libgrid.so.1 grid_start ""
    offers_alternative fast && offers_alternative grid && offers_alternative mesh
    deb app 'Depends: libc6, grid'
    probe audit dist && expect_clean
    deb app 'Depends: libc6, fast, grid, mesh' && PRIORITY=20 offers_alternative grid
    probe audit dist && expect_clean
    deb app 'Depends: libc6, mesh'
    probe audit dist && expect_finding severity=error symbol=grid_open
    deb app 'Depends: libc6'
    probe audit dist && expect_errors library-not-found
}

test_a_folder_of_ld_so_conf_counts_only_if_its_package_is_declared() {
    grid_and_app opt/grid usr/bin
    mkdir -p paths/etc/ld.so.conf.d && echo /opt/grid >paths/etc/ld.so.conf.d/grid.conf
    deb grid && deb paths && deb app 'Depends: libc6, grid'
    probe audit dist && expect_errors library-not-found
    deb app 'Depends: libc6, grid, paths'
    probe audit dist && expect_clean
}

test_what_another_install_script_does_is_not_checked() {
    grid_and_app opt/grid usr/bin
    mkdir app/DEBIAN && cp -a grid/. app
    printf '%s\n' '#!/bin/sh' 'echo /opt/grid >/etc/ld.so.conf.d/grid.conf' >app/DEBIAN/postinst
    chmod 755 app/DEBIAN/postinst && deb app 'Depends: libc6'
    probe audit dist && expect_unchecked 'depends on the install script'
}

run_tests
