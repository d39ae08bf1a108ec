libcudaprobe_la_SOURCES += \
    %D%/catalog.c %D%/catalog.h \
    %D%/closure.c %D%/closure.h \
    %D%/conda.c %D%/conda.h \
    %D%/contents.h \
    %D%/deb.c %D%/deb.h \
    %D%/distribution.c %D%/distribution.h \
    %D%/environment.c %D%/environment.h \
    %D%/fields.c %D%/fields.h \
    %D%/format.c %D%/format.h \
    %D%/install_script.c %D%/install_script.h \
    %D%/installation.c %D%/installation.h \
    %D%/manylinux.c %D%/manylinux.h \
    %D%/package.c %D%/package.h \
    %D%/pairing.c %D%/pairing.h \
    %D%/processor.c %D%/processor.h \
    %D%/python.c %D%/python.h \
    %D%/records.c %D%/records.h \
    %D%/relations/comparison.c %D%/relations/comparison.h \
    %D%/relations/conda.c %D%/relations/conda.h \
    %D%/relations/debian.c %D%/relations/debian.h \
    %D%/relations/pep440.c %D%/relations/pep440.h \
    %D%/relations/pep508.c %D%/relations/pep508.h \
    %D%/relations/relation.h \
    %D%/relations/rpm.c %D%/relations/rpm.h \
    %D%/rpm.c %D%/rpm.h \
    %D%/scheme.c %D%/scheme.h \
    %D%/wheel.c %D%/wheel.h \
    %D%/unpack/archive.h \
    %D%/unpack/job.h \
    %D%/unpack/stream.c %D%/unpack/stream.h \
    %D%/unpack/unpack.h
EXTRA_DIST += %D%/manylinux_table.inc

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
