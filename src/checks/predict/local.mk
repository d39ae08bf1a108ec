## cuda-probe predict: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/predict_command.c
libcudaprobe_la_SOURCES += \
    %D%/absence.c %D%/absence.h \
    %D%/architectures.c \
    %D%/configured.c %D%/configured.h \
    %D%/definers.c %D%/definers.h \
    %D%/doubt.c %D%/doubt.h \
    %D%/duplicates.c \
    %D%/evidence.c %D%/evidence.h \
    %D%/exports.c %D%/exports.h \
    %D%/foresee.c %D%/foresee.h \
    %D%/gaps.c %D%/gaps.h \
    %D%/graph.c %D%/graph.h \
    %D%/libraries.c \
    %D%/link_line.c %D%/link_line.h \
    %D%/mend.c %D%/mend.h \
    %D%/omission.c %D%/omission.h \
    %D%/outside.c %D%/outside.h \
    %D%/plan_faults.c %D%/plan_faults.h \
    %D%/predict.c %D%/predict.h \
    %D%/reach.c %D%/reach.h \
    %D%/resolve.c %D%/resolve.h \
    %D%/scope.c %D%/scope.h \
    %D%/settle.c %D%/settle.h \
    %D%/prediction.c %D%/prediction.h %D%/survey.h \
    %D%/text_doubts.c %D%/text_doubts.h \
    %D%/text_link.c %D%/text_link.h \
    %D%/text_plan.c %D%/text_plan.h \
    %D%/suspects.c %D%/suspects.h \
    %D%/tools.h \
    %D%/tree.c %D%/tree.h \
    %D%/unconfigured.c %D%/unconfigured.h \
    %D%/units.c %D%/units.h

shell_tests += \
    tests/predict/configured.sh \
    tests/predict/plans.sh \
    tests/predict/running.sh \
    tests/predict/toolkit.sh \
    tests/predict/unconfigured.sh
EXTRA_DIST += tests/predict/lib.sh
nobase_dist_doc_DATA += docs/building-mpi.md
EXTRA_DIST += bench/predict.sh bench/predict_growth.sh
