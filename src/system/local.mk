libcudaprobe_la_SOURCES += \
    %D%/gpus.c %D%/gpus.h \
    %D%/host_compilers.c %D%/host_compilers.h \
    %D%/mpi.c %D%/mpi.h \
    %D%/nvcc.c %D%/nvcc.h \
    %D%/release.c %D%/release.h \
    %D%/search_path.c %D%/search_path.h \
    %D%/tool_output.c %D%/tool_output.h \
    %D%/toolkit.c %D%/toolkit.h %D%/toolkit_search.c

unit_tests += tests/unit/system
tests_unit_system_LDADD = $(UNIT_LIBS)
