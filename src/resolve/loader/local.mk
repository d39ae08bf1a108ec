## The loader's rules.
libcudaprobe_la_SOURCES += \
    %D%/binder.c %D%/binder.h \
    %D%/image.c %D%/image.h \
    %D%/loader.c %D%/loader.h
