## The linker's rules.
libcudaprobe_la_SOURCES += \
    %D%/exports.c %D%/exports.h \
    %D%/files.c \
    %D%/job.c \
    %D%/libtool.c %D%/libtool.h \
    %D%/linker.h \
    %D%/references.c %D%/references.h \
    %D%/search.c %D%/search.h \
    %D%/settings.c %D%/settings.h \
    %D%/state.h \
    %D%/symbols.c %D%/symbols.h \
    %D%/table.c %D%/table.h

shell_tests += tests/linker/differential.sh
EXTRA_DIST += tests/linker/differential.py
