# find_package(CudaProbe) adds a target named cuda-probe, which runs `cuda-probe predict` to check
# whether the build will succeed. The check does not change the build directory, and the target is
# not part of "all". These cache variables control it:
#
#   CUDA_PROBE_EXECUTABLE  the cuda-probe program; by default, the copy installed with this file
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
