/* Simple single-threaded versions of the kernels in cuda/, for fake_driver.c. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*run)(const void *job, size_t threads);
} FakeKernel;

const FakeKernel *fake_kernel(const char *name);
