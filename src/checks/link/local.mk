## cuda-probe link: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/link_command.c
libcudaprobe_la_SOURCES += \
    %D%/analysis.c %D%/analysis.h \
    %D%/compile.c \
    %D%/device_link.c %D%/device_link.h \
    %D%/diagnosis.c %D%/diagnosis.h \
    %D%/failure.c %D%/failure.h \
    %D%/fixes.c %D%/fixes.h \
    %D%/flags.c %D%/flags.h \
    %D%/inputs.c %D%/inputs.h \
    %D%/link.c %D%/link.h \
    %D%/search.c %D%/search.h \
    %D%/placement.c %D%/placement.h \
    %D%/request.h \
    %D%/revision.c %D%/revision.h \
    %D%/search_sources.c \
    %D%/sources.c %D%/sources.h \
    %D%/trial.c %D%/trial.h \
    %D%/undefined.c %D%/undefined.h

shell_tests += \
    tests/link/builds.sh \
    tests/link/causes.sh \
    tests/link/command.sh \
    tests/link/device.sh \
    tests/link/libraries.sh \
    tests/link/oversights.sh \
    tests/link/shapes.sh \
    tests/link/sources.sh \
    tests/link/trials.sh \
    tests/link/windows.sh
unit_tests += tests/unit/diagnose tests/unit/link
tests_unit_diagnose_LDADD = $(UNIT_LIBS)
tests_unit_link_LDADD = $(UNIT_LIBS)

nobase_dist_doc_DATA += docs/causes.md docs/link.md
EXTRA_DIST += bench/link.sh tests/link/common.sh
