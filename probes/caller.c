/* C calls a function of a .cu file. Run on a GPU, it tells whether the kernel worked. */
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
