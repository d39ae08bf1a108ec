## cuda-probe predict: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/predict_command.c
libcudaprobe_la_SOURCES += \
    %D%/api_check.c %D%/api_check.h \
    %D%/api_uses.c %D%/api_uses.h \
    %D%/architecture_flag.c %D%/architecture_flag.h \
    %D%/architectures.c %D%/architectures.h \
    %D%/configured.c %D%/configured.h \
    %D%/cover.c %D%/cover.h \
    %D%/definers.c %D%/definers.h \
    %D%/device_links.c %D%/device_links.h \
    %D%/doubt.c %D%/doubt.h \
    %D%/evidence.c %D%/evidence.h \
    %D%/failed_units.c %D%/failed_units.h \
    %D%/features.c %D%/features.h \
    %D%/first_units.c %D%/first_units.h \
    %D%/flags.c %D%/flags.h \
    %D%/fresh_objects.c %D%/fresh_objects.h \
    %D%/gencode.c %D%/gencode.h \
    %D%/graph.c %D%/graph.h \
    %D%/libraries.c %D%/libraries.h \
    %D%/load_time.c %D%/load_time.h \
    %D%/objects.c %D%/objects.h \
    %D%/omission.c %D%/omission.h \
    %D%/plan_faults.c %D%/plan_faults.h \
    %D%/predict.c %D%/predict.h \
    %D%/prediction.c %D%/prediction.h \
    %D%/provider.c %D%/provider.h \
    %D%/refusals.c %D%/refusals.h \
    %D%/resolve.c %D%/resolve.h \
    %D%/scope.c %D%/scope.h \
    %D%/selection.c %D%/selection.h \
    %D%/settle.c %D%/settle.h \
    %D%/stand_ins.c %D%/stand_ins.h \
    %D%/steps.c %D%/steps.h \
    %D%/suspicion.c %D%/suspicion.h \
    %D%/text_api.c %D%/text_api.h \
    %D%/text_doubts.c %D%/text_doubts.h \
    %D%/text_link.c %D%/text_link.h \
    %D%/text_plan.c %D%/text_plan.h \
    %D%/tree.c %D%/tree.h \
    %D%/trial.c %D%/trial.h \
    %D%/unconfigured.c %D%/unconfigured.h \
    %D%/units.c %D%/units.h \
    %D%/unresolved.c %D%/unresolved.h \
    %D%/verify.c %D%/verify.h

shell_tests += \
    tests/predict/compiles.sh tests/predict/configured.sh tests/predict/device.sh \
    tests/predict/flags.sh \
    tests/predict/generators.sh \
    tests/predict/handwritten.sh \
    tests/predict/large.sh \
    tests/predict/plans.sh \
    tests/predict/running.sh \
    tests/predict/toolkit.sh \
    tests/predict/unconfigured.sh
EXTRA_DIST += tests/predict/lib.sh
nobase_dist_doc_DATA += docs/building-mpi.md docs/cmake-meson-make.md
EXTRA_DIST += bench/predict.sh bench/predict_build.sh bench/predict_growth.sh
