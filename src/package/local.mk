libcudaprobe_la_SOURCES += \
    %D%/conda.c %D%/conda.h \
    %D%/distribution.c %D%/distribution.h %D%/rpm.c \
    %D%/environment.c %D%/environment.h \
    %D%/installation.c %D%/installation.h \
    %D%/manylinux.c %D%/manylinux.h \
    %D%/package.c %D%/package.h \
    %D%/python.c %D%/python.h \
    %D%/reader.c %D%/reader.h
