libcudaprobe_la_SOURCES += \
    %D%/condition.c %D%/condition.h \
    %D%/declaration.c %D%/declaration.h \
    %D%/expansion.c %D%/expansion.h \
    %D%/lexer.c %D%/lexer.h \
    %D%/macros.c %D%/macros.h \
    %D%/outline.c %D%/outline.h \
    %D%/sources.c %D%/sources.h \
    %D%/users.c %D%/users.h
