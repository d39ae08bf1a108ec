ACLOCAL_AMFLAGS = -I build-aux -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS)

## Each local.mk adds to these.
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
EXTRA_PROGRAMS =
check_PROGRAMS =
dist_doc_DATA =
dist_man_MANS =
dist_pkgdata_DATA =
nobase_dist_doc_DATA =
unit_tests =
shell_tests =

noinst_LTLIBRARIES = libcudaprobe.la
libcudaprobe_la_SOURCES = src/checks/check.h
nodist_libcudaprobe_la_SOURCES =
libcudaprobe_la_LIBADD = $(DEPS_LIBS)
LDADD = libcudaprobe.la

bin_PROGRAMS = cuda-probe
cuda_probe_SOURCES = \
    src/cli/bare_command.c \
    src/cli/command.h \
    src/cli/help.c src/cli/help.h \
    src/cli/main.c \
    src/cli/options.c src/cli/options.h \
    src/cli/run.c src/cli/run.h \
    src/cli/suggest.c src/cli/suggest.h

dist_man_MANS += man/cuda-probe.1
dist_pkgdata_DATA += docs/report.schema.json
dist_doc_DATA += LICENSE NEWS README.md
nobase_dist_doc_DATA += docs/architecture.md docs/contributing.md docs/install.md docs/open-mpi.md \
    docs/performance.md docs/reports.md
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/cuda-probe.bash

## Automake removes only the files. These folders are ours alone, and go if they are empty.
uninstall-hook:
	-find '$(DESTDIR)$(docdir)' '$(DESTDIR)$(pkgdatadir)' '$(DESTDIR)$(cmakepackagedir)' \
	    -type d -empty -delete 2>/dev/null

include cmake/local.mk
include examples/local.mk
include m4/local.mk
include src/base/local.mk
include src/report/local.mk
include src/binary/local.mk
include src/core/local.mk
include src/system/local.mk
include src/command/local.mk
include src/source/local.mk
include src/source/parser/local.mk
include src/source/preprocessor/local.mk
include src/resolve/local.mk
include src/resolve/linker/local.mk
include src/resolve/loader/local.mk
include src/package/local.mk
include src/tracer/local.mk
include src/symbols/local.mk
include src/runner/local.mk
include src/project/local.mk
include src/diagnose/local.mk
include src/checks/configure/local.mk
include src/checks/predict/local.mk
include src/checks/toolchain/local.mk
include src/checks/audit/local.mk
include src/checks/link/local.mk
include src/checks/build/local.mk
include src/checks/patch/local.mk
include src/checks/explain/local.mk
include src/checks/diff/local.mk
include tests/local.mk
include tests/cli/local.mk
include tests/docs/local.mk
include tests/frontend/local.mk
include tests/limits/local.mk
include tests/package/local.mk
include tests/release/local.mk
include tests/trial/local.mk
EXTRA_DIST += bench/lib.sh scripts
