/* Tests linking against the CUDA runtime. When run, even without a GPU, it prints its version. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void)
{
    int release = 0;
    if (cudaRuntimeGetVersion(&release) != cudaSuccess)
        return 1;
    printf("probe: runtime=%d\n", release);
    return 0;
}
