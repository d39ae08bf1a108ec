libcudaprobe_la_SOURCES += \
    %D%/conda.c %D%/conda.h \
    %D%/contents.h \
    %D%/distribution.c %D%/distribution.h \
    %D%/environment.c %D%/environment.h \
    %D%/format.c %D%/format.h \
    %D%/installation.c %D%/installation.h \
    %D%/manylinux.c %D%/manylinux.h \
    %D%/package.c %D%/package.h \
    %D%/python.c %D%/python.h \
    %D%/rpm.c %D%/rpm.h \
    %D%/unpack/archive.h \
    %D%/unpack/stream.c %D%/unpack/stream.h \
    %D%/unpack/unpack.h

if HAVE_LIBARCHIVE
libcudaprobe_la_SOURCES += \
    %D%/unpack/archive.c \
    %D%/unpack/copy.c %D%/unpack/copy.h \
    %D%/unpack/digest.c %D%/unpack/digest.h \
    %D%/unpack/inflate.c %D%/unpack/inflate.h \
    %D%/unpack/manifest.c %D%/unpack/manifest.h \
    %D%/unpack/members.c %D%/unpack/members.h \
    %D%/unpack/unpack.c \
    %D%/unpack/zip.c %D%/unpack/zip.h
else
libcudaprobe_la_SOURCES += %D%/unpack/absent.c
endif
