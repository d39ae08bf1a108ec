## --format=patch: its sources and tests.
libcudaprobe_la_SOURCES += %D%/patch.c %D%/patch.h
