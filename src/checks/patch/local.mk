## --format=patch: its sources and tests.
libcudaprobe_la_SOURCES += \
    %D%/changes.c %D%/changes.h \
    %D%/device_properties.c %D%/device_properties.h \
    %D%/patch.c %D%/patch.h \
    %D%/port.c %D%/port.h \
    %D%/rewriter.c %D%/rewriter.h \
    %D%/source_text.c %D%/source_text.h

nobase_dist_doc_DATA += docs/patches.md
check_PROGRAMS += tests/patch/examples
shell_tests += tests/patch/flags.sh tests/patch/sources.sh
EXTRA_DIST += tests/patch/lib.sh
