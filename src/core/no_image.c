/* Replaces the output of cuda/embed.sh in a build without nvcc. */
#include "core/image.h"

#include <stddef.h>

const unsigned char *const gpu_image = NULL;
const char *const gpu_image_architectures = NULL;
