libcudaprobe_la_SOURCES += \
    %D%/builtin_macros.c \
    %D%/condition.c \
    %D%/directives.c \
    %D%/expand.c \
    %D%/header_cache.c %D%/header_cache.h \
    %D%/include.c \
    %D%/macro.c %D%/macro.h \
    %D%/passages.c %D%/passages.h \
    %D%/pragmas.c \
    %D%/preprocess.c %D%/preprocess.h \
    %D%/source_file.c %D%/source_file.h \
    %D%/state.h \
    %D%/substitute.c \
    %D%/unknowns.c
