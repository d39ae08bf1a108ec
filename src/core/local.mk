## The matching engine: its two back ends, their tests and their benchmark.
shared_with_kernels = %D%/distance.h %D%/kernels.h %D%/portable.h %D%/rounds.h %D%/table.h
kernel_sources = cuda/kernels.cu cuda/match.cuh cuda/names.cuh cuda/nearest.cuh cuda/prepare.cuh

libcudaprobe_la_SOURCES += $(shared_with_kernels) \
    %D%/bulk.c %D%/bulk.h \
    %D%/cpu.h %D%/cpu_match.c %D%/cpu_nearest.c \
    %D%/cpu_sketch.c %D%/cpu_sketch.h \
    %D%/driver.c %D%/driver.h \
    %D%/engine.c %D%/engine.h \
    %D%/gpu.c %D%/gpu.h %D%/gpu_match.c %D%/gpu_nearest.c \
    %D%/gpu_transfer.c %D%/gpu_transfer.h \
    %D%/image.h \
    %D%/names.c %D%/names.h \
    %D%/search.c %D%/search.h
EXTRA_DIST += $(kernel_sources) cuda/embed.sh

if HAVE_NVCC
nodist_libcudaprobe_la_SOURCES += cuda/image.c
CLEANFILES += cuda/image.c cuda/image.tmp cuda/kernels.fatbin
cuda/image.c: $(kernel_sources) $(shared_with_kernels) cuda/embed.sh
	$(AM_V_GEN)$(MKDIR_P) cuda && $(SHELL) $(srcdir)/cuda/embed.sh cuda/kernels.fatbin \
	    $(NVCC) $(NVCCFLAGS) -I$(srcdir)/src $(srcdir)/cuda/kernels.cu >cuda/image.tmp && \
	    mv cuda/image.tmp $@
else
libcudaprobe_la_SOURCES += %D%/no_image.c
endif

unit_tests += tests/unit/core
tests_unit_core_LDADD = $(UNIT_LIBS)
shell_tests += tests/core/gpu.sh
EXTRA_DIST += tests/core/fake_driver.c tests/core/fake_kernels.c tests/core/fake_kernels.h

EXTRA_PROGRAMS += bench/core
bench_core_SOURCES = bench/core.c bench/corpus.c bench/corpus.h
CLEANFILES += bench/core$(EXEEXT)
EXTRA_DIST += bench/core.sh
nobase_dist_doc_DATA += docs/gpu.md
