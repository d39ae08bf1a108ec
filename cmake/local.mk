## The CMake package, where find_package() looks below each prefix on PATH.
cmakepackagedir = $(datadir)/cmake/CudaProbe
dist_cmakepackage_DATA = %D%/CudaProbeConfig.cmake
