/* C links against the static CUDA runtime. Another unit has tried its header. */
int cudaRuntimeGetVersion(int *release);

int main(void)
{
    int release;
    return cudaRuntimeGetVersion(&release);
}
