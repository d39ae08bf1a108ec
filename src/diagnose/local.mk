libcudaprobe_la_SOURCES += \
    %D%/advice.c %D%/advice.h \
    %D%/api_changes.c %D%/api_changes.h \
    %D%/attempts.c %D%/attempts.h \
    %D%/configure_args.c %D%/configure_args.h \
    %D%/consequences.c %D%/consequences.h \
    %D%/diagnose.c %D%/diagnose.h \
    %D%/tool_output.c %D%/tool_output.h \
    %D%/evidence.h \
    %D%/groups.c %D%/groups.h \
    %D%/headers.c %D%/headers.h \
    %D%/history.c %D%/history.h \
    %D%/installers.c %D%/installers.h \
    %D%/libraries.c %D%/libraries.h \
    %D%/link_evidence.c %D%/link_evidence.h \
    %D%/link_messages.c %D%/link_messages.h \
    %D%/loading.c %D%/loading.h \
    %D%/logged_link.c %D%/logged_link.h \
    %D%/mca.c %D%/mca.h \
    %D%/nvidia_packages.c %D%/nvidia_packages.h \
    %D%/antonyms.c %D%/antonyms.h \
    %D%/projects.c %D%/projects.h \
    %D%/symbol_name.c %D%/symbol_name.h \
    %D%/suppliers.c %D%/suppliers.h \
    %D%/system_needs.c %D%/system_needs.h

EXTRA_DIST += %D%/tables/histories.inc %D%/tables/names.inc

libcudaprobe_la_SOURCES += \
    %D%/rules/api.c \
    %D%/rules/cmake.c \
    %D%/rules/code_generation.c \
    %D%/rules/compile_error.c \
    %D%/rules/context.c %D%/rules/context.h \
    %D%/rules/definitions.c %D%/rules/definitions.h \
    %D%/rules/device.c \
    %D%/rules/dispatch.c %D%/rules/dispatch.h \
    %D%/rules/duplicate.c \
    %D%/rules/fallback.c \
    %D%/rules/flag.c \
    %D%/rules/fortran.c \
    %D%/rules/hidden.c \
    %D%/rules/installed.c %D%/rules/installed.h \
    %D%/rules/known_failure.c \
    %D%/rules/known_library.c \
    %D%/rules/library_in_use.c %D%/rules/library_in_use.h \
    %D%/rules/library_search.c %D%/rules/library_search.h \
    %D%/rules/load_fault.h \
    %D%/rules/loader.c \
    %D%/rules/local_machine.c %D%/rules/local_machine.h \
    %D%/rules/logged_commands.c \
    %D%/rules/logged_files.c %D%/rules/logged_files.h \
    %D%/rules/mangling.c \
    %D%/rules/missing_library.c \
    %D%/rules/name_heuristics.c \
    %D%/rules/needed_library.c \
    %D%/rules/provider.c \
    %D%/rules/rule.h \
    %D%/rules/tables.h \
    %D%/rules/toolchain.c \
    %D%/rules/unlinked_definition.c \
    %D%/rules/version_mismatch.c \
    %D%/rules/wrong_machine.c %D%/rules/wrong_machine.h

## The messages of tools.
libcudaprobe_la_SOURCES += \
    %D%/messages/build_failures.c \
    %D%/messages/compile_errors.c %D%/messages/compile_errors.h \
    %D%/messages/compiler_failures.c \
    %D%/messages/diagnostic.h \
    %D%/messages/english.c \
    %D%/messages/known_failures.h \
    %D%/messages/mpi_failures.c \
    %D%/messages/postprocess.c \
    %D%/messages/reader.c %D%/messages/reader.h \
    %D%/messages/run_failures.c \
    %D%/messages/span.c %D%/messages/span.h \
    %D%/messages/pattern.c %D%/messages/pattern.h

unit_tests += tests/unit/known_failures
tests_unit_known_failures_LDADD = $(UNIT_LIBS)

## The diagnosis of a configure step.
libcudaprobe_la_SOURCES += \
    %D%/configure/architecture_flag.c %D%/configure/architecture_flag.h \
    %D%/configure/autoconf_lines.c \
    %D%/configure/build_remedies.c \
    %D%/configure/cmake_lines.c \
    %D%/configure/fault_causes.c %D%/configure/fault_causes.h \
    %D%/configure/faults.c %D%/configure/faults.h \
    %D%/configure/features.c %D%/configure/features.h \
    %D%/configure/findings.c %D%/configure/findings.h \
    %D%/configure/line_readers.h \
    %D%/configure/locate.c %D%/configure/locate.h \
    %D%/configure/log.h \
    %D%/configure/meson_lines.c \
    %D%/configure/missing_item.c %D%/configure/missing_item.h \
    %D%/configure/named_folders.c %D%/configure/named_folders.h \
    %D%/configure/reader.c %D%/configure/reader.h \
    %D%/configure/reader_state.c %D%/configure/reader_state.h \
    %D%/configure/remedies.c %D%/configure/remedies.h \
    %D%/configure/settings.c %D%/configure/settings.h \
    %D%/configure/step.c %D%/configure/step.h
