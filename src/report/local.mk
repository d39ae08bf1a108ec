libcudaprobe_la_SOURCES += \
    %D%/cause.c %D%/cause.h \
    %D%/fix.c %D%/fix.h \
    %D%/flags.c \
    %D%/json.c \
    %D%/print.h \
    %D%/report.c %D%/report.h \
    %D%/text.c
