## What the linker and the loader share.
libcudaprobe_la_SOURCES += \
    %D%/binary_cache.c %D%/binary_cache.h \
    %D%/glibc.c %D%/glibc.h \
    %D%/installed.c %D%/installed.h \
    %D%/ld_cache.c %D%/ld_cache.h \
    %D%/ld_conf.c %D%/ld_conf.h \
    %D%/library_search.c %D%/library_search.h \
    %D%/root.c %D%/root.h \
    %D%/run_path.c %D%/run_path.h

unit_tests += tests/unit/resolve
tests_unit_resolve_LDADD = $(UNIT_LIBS)
