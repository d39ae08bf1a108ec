# find_package(CudaProbe) adds the target cuda-probe, which says whether the build will succeed
# without running it. That target is not part of "all".
#
#   CUDA_PROBE_EXECUTABLE  the program; by default the one that was installed with this file
#   CUDA_PROBE_OPTIONS     a list of options for `cuda-probe predict`, such as --all

find_program(CUDA_PROBE_EXECUTABLE cuda-probe
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../bin"
  DOC "The cuda-probe program"
  NO_CMAKE_FIND_ROOT_PATH)
set(CUDA_PROBE_OPTIONS "" CACHE STRING "A list of options for cuda-probe predict")
mark_as_advanced(CUDA_PROBE_EXECUTABLE CUDA_PROBE_OPTIONS)

if(NOT CUDA_PROBE_EXECUTABLE)
  set(CudaProbe_FOUND FALSE)
  set(CudaProbe_NOT_FOUND_MESSAGE "cuda-probe is not on PATH; set CUDA_PROBE_EXECUTABLE")
elseif(NOT TARGET cuda-probe)
  add_custom_target(cuda-probe
    COMMAND "${CUDA_PROBE_EXECUTABLE}" predict ${CUDA_PROBE_OPTIONS} "${CMAKE_BINARY_DIR}"
    COMMENT "Predicting the build"
    USES_TERMINAL VERBATIM)
endif()
