libcudaprobe_la_SOURCES += \
    %D%/advice.c %D%/advice.h \
    %D%/attempts.c %D%/attempts.h \
    %D%/configure_args.c %D%/configure_args.h \
    %D%/diagnose.h \
    %D%/diagnose_messages.c \
    %D%/diagnose_symbols.c \
    %D%/groups.c %D%/groups.h \
    %D%/history.c %D%/history.h \
    %D%/installers.c %D%/installers.h \
    %D%/libraries.c %D%/libraries.h \
    %D%/link_inputs.h \
    %D%/loading.c %D%/loading.h \
    %D%/logged_link.c %D%/logged_link.h \
    %D%/mca.c %D%/mca.h \
    %D%/projects.c %D%/projects.h \
    %D%/spelling.c %D%/spelling.h \
    %D%/successors.c \
    %D%/tables/histories.inc %D%/tables/names.inc \
    %D%/suppliers.c %D%/suppliers.h

libcudaprobe_la_SOURCES += \
    %D%/rules/absent.c \
    %D%/rules/api.c \
    %D%/rules/cmake.c \
    %D%/rules/code.c \
    %D%/rules/device.c \
    %D%/rules/duplicate.c \
    %D%/rules/fallback.c \
    %D%/rules/flags.c \
    %D%/rules/fortran.c \
    %D%/rules/hidden.c \
    %D%/rules/link_inputs.c \
    %D%/rules/installed.c \
    %D%/rules/loader.c \
    %D%/rules/local.c \
    %D%/rules/logged.c \
    %D%/rules/names.c \
    %D%/rules/premises.c \
    %D%/rules/provider.c \
    %D%/rules/release.c \
    %D%/rules/search.c \
    %D%/rules/spelling.c \
    %D%/rules/tool.c \
    %D%/rules/definitions.c %D%/rules/definitions.h \
    %D%/rules/rules.h

## What linkers and loaders say.
libcudaprobe_la_SOURCES += \
    %D%/diagnostic.c %D%/diagnostic.h \
    %D%/messages/build_failures.c %D%/messages/known_failures.h %D%/messages/run_failures.c \
    %D%/messages/compile_errors.c %D%/messages/compile_errors.h \
    %D%/messages/english.c \
    %D%/messages/fields.c \
    %D%/messages/reader.c %D%/messages/reader.h \
    %D%/messages/span.c %D%/messages/span.h \
    %D%/messages/wording.c %D%/messages/wording.h
