## cuda-probe predict: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/predict_command.c
libcudaprobe_la_SOURCES += \
    %D%/api_uses.c %D%/api_uses.h \
    %D%/arguments.c %D%/arguments.h \
    %D%/attempt.c %D%/attempt.h \
    %D%/configured.c %D%/configured.h \
    %D%/effort.c %D%/effort.h \
    %D%/false_failure.c %D%/false_failure.h \
    %D%/false_success.c %D%/false_success.h \
    %D%/features.c %D%/features.h \
    %D%/flags.c %D%/flags.h \
    %D%/knowledge.c %D%/knowledge.h \
    %D%/link_references.c %D%/link_references.h \
    %D%/mending.c %D%/mending.h \
    %D%/omission.c %D%/omission.h \
    %D%/placeholders.c %D%/placeholders.h \
    %D%/predict.c %D%/predict.h \
    %D%/prediction.c %D%/prediction.h \
    %D%/promotion.c %D%/promotion.h \
    %D%/provider.c %D%/provider.h \
    %D%/request.h \
    %D%/requested_macros.c %D%/requested_macros.h \
    %D%/reused.c %D%/reused.h \
    %D%/rounds.c %D%/rounds.h \
    %D%/selection.c %D%/selection.h \
    %D%/text_cuda.c %D%/text_cuda.h \
    %D%/text_doubts.c %D%/text_doubts.h \
    %D%/text_missing.c %D%/text_missing.h \
    %D%/text_plan.c %D%/text_plan.h \
    %D%/text_reader.c %D%/text_reader.h \
    %D%/tree.c %D%/tree.h \
    %D%/unconfigured.c %D%/unconfigured.h \
    %D%/verdict.c %D%/verdict.h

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
