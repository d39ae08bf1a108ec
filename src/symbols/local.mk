libcudaprobe_la_SOURCES += \
    %D%/cache.c %D%/cache.h \
    %D%/compile.c %D%/compile.h \
    %D%/reduce.c %D%/reduce.h \
    %D%/sensitivity.c %D%/sensitivity.h \
    %D%/setting.c %D%/setting.h \
    %D%/units.c %D%/units.h
