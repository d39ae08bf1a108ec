libcudaprobe_la_SOURCES += \
    %D%/builtin_macros.c \
    %D%/chunk.h \
    %D%/chunk_cache.c %D%/chunk_cache.h \
    %D%/condition.c \
    %D%/directives.c \
    %D%/expand.c \
    %D%/header_cache.c %D%/header_cache.h \
    %D%/include.c \
    %D%/internal.h \
    %D%/macro.c %D%/macro.h \
    %D%/pragmas.c \
    %D%/preprocess.c %D%/preprocess.h \
    %D%/source_file.c %D%/source_file.h \
    %D%/state.c %D%/state.h \
    %D%/substitute.c \
    %D%/unconfigured.c \
    %D%/unit.h
