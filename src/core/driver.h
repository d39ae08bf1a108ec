/*
 * The part of the CUDA driver API that the GPU back end uses. It is declared here and loaded with
 * dlopen(), so that the program builds and runs without CUDA. Handles and device addresses are
 * plain pointers.
 */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef int DriverStatus; /* 0 is success */

typedef struct {
    DriverStatus (*init)(unsigned flags);
    DriverStatus (*describe)(DriverStatus status, const char **text);
    DriverStatus (*get_device)(int *device, int ordinal);
    DriverStatus (*get_attribute)(int *value, int attribute, int device);
    DriverStatus (*retain_context)(void **context, int device);
    DriverStatus (*release_context)(int device);
    DriverStatus (*set_context)(void *context);
    DriverStatus (*load_module)(void **module, const void *image);
    DriverStatus (*get_kernel)(void **kernel, void *module, const char *name);
    DriverStatus (*get_memory)(size_t *free, size_t *total);
    DriverStatus (*allocate)(void **address, size_t bytes);
    DriverStatus (*free)(void *address);
    DriverStatus (*pin)(void *memory, size_t bytes, unsigned flags);
    DriverStatus (*unpin)(void *memory);
    DriverStatus (*fill)(void *address, unsigned char byte, size_t count);
    DriverStatus (*copy_in)(void *address, const void *memory, size_t bytes, void *stream);
    DriverStatus (*copy_out)(void *memory, const void *address, size_t bytes, void *stream);
    DriverStatus (*await_stream)(void *stream);
    DriverStatus (*create_event)(void **event, unsigned flags);
    DriverStatus (*record_event)(void *event, void *stream);
    DriverStatus (*await_event)(void *event);
    DriverStatus (*launch)(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                           unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_bytes, void *stream, void **arguments, void **extra);
} Driver;

enum { DRIVER_ATTRIBUTE_MULTIPROCESSORS = 16, DRIVER_EVENT_WITHOUT_TIMING = 2 };

/* Loads and initializes the driver, and sets DEVICE to the first GPU. Fails if there is none. */
bool driver_open(Driver *driver, int *device, Error *error);

/* Returns whether STATUS is success. Otherwise sets ERROR to "cannot ACTION" and the reason. */
bool driver_check(const Driver *driver, DriverStatus status, const char *action, Error *error);
