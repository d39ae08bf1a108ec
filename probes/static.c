/* Tests linking against the static CUDA runtime. Another probe tests its header. */
int cudaRuntimeGetVersion(int *release);

int main(void)
{
    int release;
    return cudaRuntimeGetVersion(&release);
}
