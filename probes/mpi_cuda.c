/* Tests linking against both MPI and the CUDA runtime. Other probes test their headers. */
int MPI_Init(int *argc, char ***argv);
int cudaRuntimeGetVersion(int *release);

int main(int argc, char **argv)
{
    int release;
    return MPI_Init(&argc, &argv) + cudaRuntimeGetVersion(&release);
}
