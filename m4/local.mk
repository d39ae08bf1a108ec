## The public macros and the Automake fragment, with their manuals.
aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = \
    %D%/ax_check_cuda_component.m4 \
    %D%/ax_check_cuda_driver.m4 \
    %D%/ax_check_cuda_link.m4 \
    %D%/ax_check_cuda_mpi.m4 \
    %D%/ax_cuda_architectures.m4
dist_pkgdata_DATA += am/cuda.am
nobase_dist_doc_DATA += docs/configure.md
dist_man_MANS += man/cuda-probe-m4.7
