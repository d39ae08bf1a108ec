#include "filter.h"

int filter_taps(void)
{
    return 64;
}
