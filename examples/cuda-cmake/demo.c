#include "filter.h"

#include <stdio.h>

int main(void)
{
    puts(filter_prepare() == 0 ? "ready" : "no GPU");
    return 0;
}
