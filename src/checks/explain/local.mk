## cuda-probe explain: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/explain_command.c
libcudaprobe_la_SOURCES += \
    %D%/cleaner.c %D%/cleaner.h \
    %D%/commands.c %D%/commands.h \
    %D%/components.c %D%/components.h \
    %D%/configure_step.c %D%/configure_step.h \
    %D%/contents.h \
    %D%/explain.c %D%/explain.h \
    %D%/last_lines.c %D%/last_lines.h \
    %D%/links.c %D%/links.h \
    %D%/local_files.c %D%/local_files.h \
    %D%/log.c %D%/log.h \
    %D%/log_patterns.c %D%/log_patterns.h \
    %D%/markers.c %D%/markers.h \
    %D%/logged_build.c %D%/logged_build.h \
    %D%/prefixes.c %D%/prefixes.h \
    %D%/shown_symbols.c %D%/shown_symbols.h \
    %D%/text_stream.c %D%/text_stream.h \
    %D%/undefined.c %D%/undefined.h

shell_tests += \
    tests/explain/advice.sh tests/explain/evidence.sh tests/explain/pastes.sh tests/explain/tools.sh \
    tests/explain/verdicts.sh
nobase_dist_doc_DATA += docs/explain.md
EXTRA_DIST += bench/explain.sh tests/explain/lib.sh tests/explain/tables.py
