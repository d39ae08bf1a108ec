## cuda-probe audit: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/audit_command.c
libcudaprobe_la_SOURCES += \
    %D%/audit.c %D%/audit.h \
    %D%/clean_machine.c %D%/clean_machine.h \
    %D%/definer_guess.c %D%/definer_guess.h \
    %D%/dependencies.c %D%/dependencies.h \
    %D%/device_code.c \
    %D%/findings.c %D%/findings.h \
    %D%/gpus.c \
    %D%/host_candidates.c %D%/host_candidates.h \
    %D%/host_match.c %D%/host_match.h \
    %D%/host_pool.c %D%/host_pool.h \
    %D%/hosts.c \
    %D%/missing_libraries.c \
    %D%/missing_symbols.c \
    %D%/missing_versions.c \
    %D%/options.h \
    %D%/platform.c \
    %D%/processors.c \
    %D%/python.c %D%/python.h \
    %D%/python_preload.c %D%/python_preload.h \
    %D%/roles.c %D%/roles.h \
    %D%/runtimes.c \
    %D%/search_filter.c %D%/search_filter.h \
    %D%/stages.h \
    %D%/state.c %D%/state.h \
    %D%/stubs.c \
    %D%/system_links.c %D%/system_links.h \
    %D%/tree.c

shell_tests += \
    tests/audit/clean_machine.sh \
    tests/audit/corners.sh \
    tests/audit/cuda.sh \
    tests/audit/damage.sh \
    tests/audit/differential.sh \
    tests/audit/excuses.sh \
    tests/audit/layout.sh \
    tests/audit/native.sh \
    tests/audit/packages.sh \
    tests/audit/platform.sh \
    tests/audit/records.sh \
    tests/audit/hosts.sh \
    tests/audit/loader.sh \
    tests/audit/pipeline.sh
EXTRA_DIST += tests/audit/differential.py tests/audit/fixtures.sh tests/audit/packing.sh bench/audit.sh

unit_tests += tests/unit/audit
tests_unit_audit_LDADD = $(UNIT_LIBS)
nobase_dist_doc_DATA += docs/packaging.md
