## cuda-probe toolchain: its sources, tests and benchmark.
cuda_probe_SOURCES += src/cli/toolchain_command.c
libcudaprobe_la_SOURCES += \
    %D%/choice.c \
    %D%/gpu.c \
    %D%/kernel.c \
    %D%/mpi_cuda.c \
    %D%/mpi_link.c \
    %D%/blockers.c %D%/blockers.h \
    %D%/open_mpi.c %D%/open_mpi.h \
    %D%/opencl.c \
    %D%/probe.c %D%/probe.h \
    %D%/request.h \
    %D%/runtime.c \
    %D%/findings.c \
    %D%/stack.c \
    %D%/state.h \
    %D%/toolchain.c %D%/toolchain.h \
    %D%/toolkit_list.c \
    %D%/variables.c

probes = \
    probes/answer.ptx probes/caller.c probes/device.c probes/driver.c probes/empty.c \
    probes/kernel.cu probes/mpi.c probes/mpi_cuda.c probes/opencl.c probes/releases.c \
    probes/runtime.c probes/static.c probes/transfer.c
EXTRA_DIST += $(probes) probes/embed.sh
nodist_libcudaprobe_la_SOURCES += probes/units.c
CLEANFILES += probes/units.c probes/units.tmp
probes/units.c: $(probes) probes/embed.sh
	$(AM_V_GEN)$(MKDIR_P) probes && \
	    (cd $(srcdir) && $(SHELL) probes/embed.sh $(probes)) >probes/units.tmp && \
	    mv probes/units.tmp $@

shell_tests += \
    tests/toolchain/automake.sh \
    tests/toolchain/macros.sh \
    tests/toolchain/mpi_and_gpu.sh \
    tests/toolchain/nvcc.sh \
    tests/toolchain/stack.sh \
    tests/toolchain/toolkits.sh
EXTRA_DIST += bench/toolchain.sh tests/toolchain/fixtures.sh \
    tests/toolchain/fixtures/cuda_runtime_api.h.in tests/toolchain/fixtures/cudart.c \
    tests/toolchain/fixtures/mpi.c tests/toolchain/fixtures/mpi.h.in
