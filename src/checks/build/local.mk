## cuda-probe build, and what predict shares with it: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/build_command.c
libcudaprobe_la_SOURCES += \
    %D%/build.c %D%/build.h \
    %D%/failures.c %D%/failures.h \
    %D%/loading.c %D%/loading.h \
    %D%/missing_files.c %D%/missing_files.h \
    %D%/product_audit.c %D%/product_audit.h \
    %D%/products.c %D%/products.h \
    %D%/recipe_failures.c %D%/recipe_failures.h \
    %D%/reporter.c %D%/reporter.h \
    %D%/step_analysis.c %D%/step_analysis.h

shell_tests += tests/build/loading.sh tests/build/running.sh tests/build/steps.sh
nobase_dist_doc_DATA += docs/build.md
EXTRA_DIST += bench/build.sh tests/build/common.sh
