/* Tests that nvcc compiles a kernel and its launch. PROBE_SEPARATE adds a device link. */
#ifdef PROBE_SEPARATE
extern "C" __device__ int probe_answer(void);
#else
static __device__ int probe_answer(void)
{
    return 42;
}
#endif

static __global__ void store_answer(int *answer)
{
    *answer = probe_answer();
}

/* Returns an error message, or a null pointer on success. */
extern "C" const char *probe_launch(void);

const char *probe_launch(void)
{
    int *on_device, answer = 0;
    cudaError_t status = cudaMalloc(&on_device, sizeof answer);
    if (status == cudaSuccess) {
        store_answer<<<1, 1>>>(on_device);
        status = cudaGetLastError();
    }
    if (status == cudaSuccess)
        status = cudaMemcpy(&answer, on_device, sizeof answer, cudaMemcpyDeviceToHost);
    if (status != cudaSuccess)
        return cudaGetErrorString(status);
    return answer == 42 ? 0 : "the kernel gave a wrong result";
}
