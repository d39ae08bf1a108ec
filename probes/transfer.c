/* Sends a device buffer through MPI. An MPI that is not CUDA-aware crashes here. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 4096 };

int main(int argc, char **argv)
{
    static int sent[COUNT], received[COUNT];
    void *from, *to;
    int i;
    for (i = 0; i < COUNT; i++)
        sent[i] = i + 1;
    if (cudaMalloc(&from, sizeof sent) != cudaSuccess ||
        cudaMalloc(&to, sizeof sent) != cudaSuccess ||
        cudaMemcpy(from, sent, sizeof sent, cudaMemcpyHostToDevice) != cudaSuccess)
        return 1;
    MPI_Init(&argc, &argv);
    puts("probe: started=yes");
    fflush(stdout);
    MPI_Sendrecv(from, COUNT, MPI_INT, 0, 0, to, COUNT, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    cudaMemcpy(received, to, sizeof sent, cudaMemcpyDeviceToHost);
    printf("probe: arrived=%s\n", memcmp(sent, received, sizeof sent) == 0 ? "yes" : "no");
    fflush(stdout);
    return MPI_Finalize();
}
