/* Tests that the C compiler can link at all. The result shows its target architecture. */
int main(void)
{
    return 0;
}
