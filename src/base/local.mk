libcudaprobe_la_SOURCES += \
    %D%/arena.c %D%/arena.h \
    %D%/cleanup.c %D%/cleanup.h \
    %D%/context.c %D%/context.h \
    %D%/error.c %D%/error.h \
    %D%/escape.c %D%/escape.h \
    %D%/file.c %D%/file.h \
    %D%/map.c %D%/map.h \
    %D%/mapping.c %D%/mapping.h \
    %D%/path.c %D%/path.h \
    %D%/pool.c %D%/pool.h \
    %D%/process.c %D%/process.h \
    %D%/progress.c %D%/progress.h \
    %D%/sandbox.c %D%/sandbox.h \
    %D%/shell.c %D%/shell.h \
    %D%/str.c %D%/str.h \
    %D%/vec.c %D%/vec.h \
    %D%/walk.c %D%/walk.h
