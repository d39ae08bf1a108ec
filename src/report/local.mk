libcudaprobe_la_SOURCES += \
    %D%/baseline.c %D%/baseline.h \
    %D%/cause.c %D%/cause.h \
    %D%/copy.c \
    %D%/fix.c %D%/fix.h \
    %D%/flags.c \
    %D%/identity.c %D%/identity.h \
    %D%/json.c \
    %D%/merge.c %D%/merge.h \
    %D%/patch.c \
    %D%/print.h \
    %D%/report.c %D%/report.h \
    %D%/sarif.c \
    %D%/text.c
