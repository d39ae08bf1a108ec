/* The compiled kernels. cuda/embed.sh generates the definitions, or no_image.c supplies them. */
#pragma once

/* The fat binary of cuda/kernels.cu, and its architectures. Both are NULL without nvcc. */
extern const unsigned char *const gpu_image;
extern const char *const gpu_image_architectures;
