libcudaprobe_la_SOURCES += \
    %D%/advice.c %D%/advice.h \
    %D%/configure_args.c %D%/configure_args.h \
    %D%/definitions.c %D%/definitions.h \
    %D%/diagnose.c %D%/diagnose.h \
    %D%/history.c %D%/history.h \
    %D%/libraries.c %D%/libraries.h \
    %D%/mca.c %D%/mca.h \
    %D%/projects.c %D%/projects.h \
    %D%/rules.c %D%/rules.h \
    %D%/rules_absent.c \
    %D%/rules_fortran.c \
    %D%/rules_hidden.c \
    %D%/rules_last.c \
    %D%/rules_release.c \
    %D%/rules_spelling.c \
    %D%/spelling.c %D%/spelling.h

## What linkers and loaders say, and what follows from that alone.
libcudaprobe_la_SOURCES += \
    %D%/diagnostic.h \
    %D%/messages/diagnostic.c \
    %D%/messages/english.c \
    %D%/messages/reader.c %D%/messages/reader.h \
    %D%/messages/ruling.h \
    %D%/messages/rulings_code.c \
    %D%/messages/rulings_library.c \
    %D%/messages/rulings_tool.c \
    %D%/messages/verdict.c \
    %D%/messages/span.c %D%/messages/span.h \
    %D%/messages/wording.c %D%/messages/wording.h \
    %D%/verdict.h
