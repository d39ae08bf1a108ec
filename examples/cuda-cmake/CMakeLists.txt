cmake_minimum_required(VERSION 3.18)
project(filter LANGUAGES C)

find_package(CudaProbe QUIET) # adds the target cuda-probe, where it is installed
find_package(CUDAToolkit REQUIRED)

add_library(filter SHARED filter.c taps.c)
target_link_libraries(filter PRIVATE CUDA::cufft)

add_executable(demo demo.c)
target_link_libraries(demo PRIVATE filter)
