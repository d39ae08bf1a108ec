/* Tests that the CUDA runtime accepts the driver and finds a GPU. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void)
{
    struct cudaDeviceProp gpu;
    int driver = 0, count = 0;
    cudaError_t status;
    cudaDriverGetVersion(&driver);
    status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess)
        status = cudaGetDeviceProperties(&gpu, 0);
    printf("probe: driver=%d\nprobe: status=%d\n", driver, (int)status);
    printf("probe: error=%s\n", cudaGetErrorString(status));
    if (status == cudaSuccess)
        printf("probe: count=%d\nprobe: name=%s\nprobe: sm=%d%d\n", count, gpu.name, gpu.major,
               gpu.minor);
    return status != cudaSuccess;
}
