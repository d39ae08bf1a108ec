## cuda-probe predict: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/predict_command.c
libcudaprobe_la_SOURCES += \
    %D%/features.c %D%/features.h \
    %D%/flags.c %D%/flags.h \
    %D%/needed_parts.c %D%/needed_parts.h \
    %D%/predict.c %D%/predict.h \
    %D%/prediction.c %D%/prediction.h \
    %D%/request.h \
    %D%/selection.c %D%/selection.h \
    %D%/tree.c %D%/tree.h \
    %D%/configure_search/attempt.c %D%/configure_search/attempt.h \
    %D%/configure_search/search.c %D%/configure_search/search.h \
    %D%/configured/build_loop.c %D%/configured/build_loop.h \
    %D%/configured/built_files.c %D%/configured/built_files.h \
    %D%/configured/configured.c %D%/configured/configured.h \
    %D%/configured/diagnosis.c %D%/configured/diagnosis.h \
    %D%/configured/evidence.c %D%/configured/evidence.h \
    %D%/configured/false_failure.c %D%/configured/false_failure.h \
    %D%/configured/false_success.c %D%/configured/false_success.h \
    %D%/configured/levels.c %D%/configured/levels.h \
    %D%/configured/link_references.c %D%/configured/link_references.h \
    %D%/configured/placeholders.c %D%/configured/placeholders.h \
    %D%/configured/recompile.c %D%/configured/recompile.h \
    %D%/configured/reused.c %D%/configured/reused.h \
    %D%/unconfigured/api_uses.c %D%/unconfigured/api_uses.h \
    %D%/unconfigured/arguments.c %D%/unconfigured/arguments.h \
    %D%/unconfigured/cuda_faults.c %D%/unconfigured/cuda_faults.h \
    %D%/unconfigured/other_definitions.c %D%/unconfigured/other_definitions.h \
    %D%/unconfigured/plan.c %D%/unconfigured/plan.h \
    %D%/unconfigured/requested_macros.c %D%/unconfigured/requested_macros.h \
    %D%/unconfigured/unconfigured.c %D%/unconfigured/unconfigured.h \
    %D%/unconfigured/undefined.c %D%/unconfigured/undefined.h \
    %D%/unconfigured/unit_reader.c %D%/unconfigured/unit_reader.h

shell_tests += \
    tests/predict/advice.sh \
    tests/predict/bad_recipes.sh \
    tests/predict/cache.sh \
    tests/predict/compiles.sh \
    tests/predict/configured.sh \
    tests/predict/definitions.sh \
    tests/predict/depth.sh \
    tests/predict/device.sh \
    tests/predict/flags.sh \
    tests/predict/generators.sh \
    tests/predict/handwritten.sh \
    tests/predict/order.sh \
    tests/predict/reductions.sh \
    tests/predict/running.sh \
    tests/predict/shortcuts.sh \
    tests/predict/stand_ins.sh \
    tests/predict/steps.sh \
    tests/predict/toolkit.sh \
    tests/predict/unconfigured.sh \
    tests/predict/unknown_macros.sh \
    tests/predict/view.sh
EXTRA_DIST += tests/predict/file_operations.py tests/predict/lib.sh
nobase_dist_doc_DATA += docs/predict.md docs/building-mpi.md docs/cmake-meson-make.md
EXTRA_DIST += bench/predict.sh bench/predict_cuda.sh bench/predict_growth.sh
