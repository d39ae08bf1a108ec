## cuda-probe diff: its sources and tests.
cuda_probe_SOURCES += src/cli/diff_command.c
libcudaprobe_la_SOURCES += \
    %D%/breaks.c %D%/breaks.h \
    %D%/device_code.c \
    %D%/device_names.c %D%/device_names.h \
    %D%/diff.c %D%/diff.h \
    %D%/host_names.c \
    %D%/upgrade_loader.c %D%/upgrade_loader.h \
    %D%/releases.c \
    %D%/removals.c \
    %D%/requirements.c \
    %D%/successors.c \
    %D%/upgrade.h \
    %D%/users.c \
    %D%/variables.c

shell_tests += tests/diff/device.sh tests/diff/removals.sh tests/diff/requirements.sh tests/diff/users.sh
EXTRA_DIST += tests/diff/common.sh
nobase_dist_doc_DATA += docs/diff.md
