#!/usr/bin/env bash
# The shortcuts for Automake's recipe and for Libtool leave what the real ones leave.
# shellcheck disable=SC2016 # make's variables
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

make_project() {
    mkdir -p source/part
    cd source
    printf '%s\n' 'AC_INIT([a name], [1])' 'AM_INIT_AUTOMAKE([foreign subdir-objects])' AC_PROG_CC \
        'AM_SILENT_RULES([yes])' LT_INIT 'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    cat >Makefile.am <<'END'
## With -Werror the objects are the compiler's, so that nm may read them at once.
AM_CPPFLAGS = -Werror -DQUOTED='"a b"' -DESCAPED=\"c\" "-DSPACED=1 + 1"
noinst_LTLIBRARIES = libinner.la libouter.la
libinner_la_SOURCES = part/low.c part/same.c
libinner_la_LIBADD = -L/opt/absent -lm
libinner_la_LDFLAGS = -pthread
libouter_la_SOURCES = same.c
libouter_la_CFLAGS = -DOWN_FLAGS -fPIE
libouter_la_LIBADD = libinner.la -ldl
lib_LTLIBRARIES = libtop.la
libtop_la_SOURCES = top.c
libtop_la_LIBADD = libouter.la
bin_PROGRAMS = app
app_SOURCES = app.c part/plain.c
app_LDADD = libtop.la
tell: all
	sh $(srcdir)/describe.sh >$(TOLD)
END
    cat >describe.sh <<'END'
find . ! -name '*.log' | sort
for file in $(find . -name '*.lo' -o -name '*.la' -o -name '*.Plo' -o -name '*.Po' | sort); do
    echo "$file:" && grep -v -e '^#' -e '^$' "$file" | tr -s ' ' | sed "s/=' /='/"
done
for file in $(find . -name '*.o' -o -name '*.a' -o -name '*.so' | sort); do
    echo "$file:" && nm -gP --defined-only "$file" | grep -v ':$' | cut -d ' ' -f 1,2 | sort
done
# In the view, whose output is a pipe, convenience libraries have the very bytes that ar gives them.
[ ! -p /dev/stdout ] || for file in .libs/libinner.a .libs/libouter.a; do
    rm -rf again again.a && mkdir again && (cd again && ar x "../$file" && ar crsD ../again.a $(ar t "../$file"))
    cmp again.a "$file" 2>&1
done
END
    local name
    for name in part/low part/same part/plain same top; do
        printf '_Static_assert(sizeof QUOTED + sizeof ESCAPED + SPACED == 8, "");\nint %s(void) { return 0; }\n' \
            "${name/\//_}" >"$name.c"
    done
    printf '%s\n' '__attribute__((weak)) int maybe;' '#if defined PIC && defined __PIE__' '#error' '#endif' >>same.c
    echo 'int top(void), part_low(void); int main(void) { return top() + part_low(); }' >app.c
    autoreconf --install
    mkdir ../first && cd ../first && ../source/configure --cache-file=../cache
}

# configured FOLDER ARGUMENT...
configured() {
    needs autoreconf libtoolize gcc make
    local project
    project=$(shared project make_project)
    cp -a "$project"/{source,cache} .
    mkdir -p "$1"
    (cd "$1" && ../source/configure --quiet --cache-file=../cache "${@:2}")
}

# expect_same_files FOLDER [VARIABLE...]
expect_same_files() {
    told_from_view seen --verbose "$1" -- tell "${@:2}"
    expect_clean
    make -C "$1" tell TOLD="$PWD/real" "${@:2}"
    diff real seen
}

expect_shortcuts() {
    expect_stderr "shortcut: Automake's recipe"
    expect_stderr 'shortcut: libtool --mode=compile'
    expect_stderr 'shortcut: libtool --mode=link'
    expect_json '.units.compiled == 6'
}

test_shared_and_static_in_a_folder_of_their_own() {
    configured build
    expect_same_files build
    expect_shortcuts
}

test_shared_alone_in_the_source_folder_with_verbose_rules() {
    configured source --disable-static
    expect_same_files source V=1
    expect_shortcuts
}

test_static_alone_without_dependency_tracking() {
    configured build --disable-shared --disable-dependency-tracking
    expect_same_files build
    expect_shortcuts
}

test_a_recipe_with_an_expansion_is_left_to_the_shell() {
    configured build
    expect_same_files build 'CPPFLAGS=-DYEAR=`date +%Y`'
    ! grep -q "shortcut: Automake's" "$ERR" || fail "the recipe was not left to the shell"
}

test_options_of_its_own_are_left_to_libtool() {
    configured build
    expect_same_files build libouter_la_CFLAGS=-prefer-non-pic 'libinner_la_LDFLAGS=-Wc,-O1 -R/opt/absent'
}

run_tests
