/* Stands in for the output of cuda/embed.sh where there is no nvcc. */
#include "core/image.h"

#include <stddef.h>

const unsigned char *const gpu_image = NULL;
const char *const gpu_image_architectures = NULL;
