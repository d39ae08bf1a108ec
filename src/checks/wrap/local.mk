## cuda-probe build: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/build_command.c
libcudaprobe_la_SOURCES += \
    %D%/failures.c %D%/failures.h \
    %D%/loading.c %D%/loading.h \
    %D%/products.c %D%/products.h \
    %D%/step.c %D%/step.h \
    %D%/tracer.c %D%/tracer.h \
    %D%/wrap.c %D%/wrap.h

shell_tests += tests/wrap/loading.sh tests/wrap/running.sh tests/wrap/steps.sh
nobase_dist_doc_DATA += docs/build.md
EXTRA_DIST += bench/build.sh tests/wrap/common.sh
