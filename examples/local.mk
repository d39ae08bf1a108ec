## Installed beside the documents, which link to them.
nobase_dist_doc_DATA += \
    %D%/cuda-automake/Makefile.am \
    %D%/cuda-automake/README \
    %D%/cuda-automake/configure.ac \
    %D%/cuda-automake/cuda.am \
    %D%/cuda-automake/include/saxpy.h \
    %D%/cuda-automake/src/check.c \
    %D%/cuda-automake/src/saxpy.cu \
    %D%/cuda-automake/src/scale.cu \
    %D%/cuda-automake/src/scale.cuh \
    %D%/cuda-cmake/CMakeLists.txt \
    %D%/cuda-cmake/README \
    %D%/cuda-cmake/demo.c \
    %D%/cuda-cmake/filter.c \
    %D%/cuda-cmake/filter.h \
    %D%/cuda-cmake/taps.c \
    %D%/tiny-mpi/Makefile.am \
    %D%/tiny-mpi/README.md \
    %D%/tiny-mpi/configure.ac \
    %D%/tiny-mpi/mpi/Makefile.am \
    %D%/tiny-mpi/mpi/progress.c \
    %D%/tiny-mpi/mpi/request.c \
    %D%/tiny-mpi/include/tiny.h \
    %D%/tiny-mpi/mca/btl/self/Makefile.am \
    %D%/tiny-mpi/mca/btl/self/btl_self.c \
    %D%/tiny-mpi/mca/common/cuda/Makefile.am \
    %D%/tiny-mpi/mca/common/cuda/common_cuda.c \
    %D%/tiny-mpi/mca/pml/eager/Makefile.am \
    %D%/tiny-mpi/mca/pml/eager/pml_eager.c \
    %D%/tiny-mpi/mca/pml/eager/pml_eager_cuda.c \
    %D%/tiny-mpi/mca/pml/staged/Makefile.am \
    %D%/tiny-mpi/mca/pml/staged/pml_staged.c \
    %D%/tiny-mpi/mca/pml/staged/pml_staged.h \
    %D%/tiny-mpi/mca/pml/staged/pml_staged_cuda.c \
    %D%/tiny-mpi/tools/Makefile.am \
    %D%/tiny-mpi/tools/tiny_info.c
