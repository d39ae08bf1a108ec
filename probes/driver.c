/* Tests linking against the driver API. It is never run, since the library may be a stub. */
#include <cuda.h>

int main(void)
{
    return cuInit(0) != CUDA_SUCCESS;
}
