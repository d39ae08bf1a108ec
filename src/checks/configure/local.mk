## The configure step, for predict and build: its sources, tests and benchmark.
libcudaprobe_la_SOURCES += \
    %D%/logs.c %D%/logs.h \
    %D%/private_run.c %D%/private_run.h \
    %D%/review.c %D%/review.h \
    %D%/watched.c %D%/watched.h

shell_tests += \
    tests/configure/bad_input.sh \
    tests/configure/folders.sh \
    tests/configure/generators.sh \
    tests/configure/logs.sh \
    tests/configure/mending.sh
EXTRA_DIST += bench/configure.sh tests/configure/lib.sh
nobase_dist_doc_DATA += docs/configure-step.md
