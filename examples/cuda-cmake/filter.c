#include "filter.h"

#include <cufft.h>

int filter_prepare(void)
{
    cufftHandle plan;
    return cufftPlan1d(&plan, 2 * filter_taps(), CUFFT_R2C, 1) != CUFFT_SUCCESS;
}
