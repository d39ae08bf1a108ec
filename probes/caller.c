/* Tests that C can call a function in a .cu file. When run on a GPU, it checks the kernel too. */
#include <stdio.h>

#ifdef __cplusplus /* under -x cu */
extern "C" const char *probe_launch(void);
#else
const char *probe_launch(void);
#endif

int main(void)
{
    const char *failure = probe_launch();
    if (failure)
        printf("probe: error=%s\n", failure);
    return failure != NULL;
}
