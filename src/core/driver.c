#include "core/driver.h"

#include "base/vec.h"

#include <dlfcn.h>
#include <string.h>

/* The _v2 suffixes are those that cuda.h selects in CUDA 11 and later. */
static const struct {
    const char *name;
    size_t offset;
} entry_points[] = {
    {"cuInit", offsetof(Driver, init)},
    {"cuGetErrorString", offsetof(Driver, describe)},
    {"cuDeviceGet", offsetof(Driver, get_device)},
    {"cuDeviceGetAttribute", offsetof(Driver, get_attribute)},
    {"cuDevicePrimaryCtxRetain", offsetof(Driver, retain_context)},
    {"cuDevicePrimaryCtxRelease_v2", offsetof(Driver, release_context)},
    {"cuCtxSetCurrent", offsetof(Driver, set_context)},
    {"cuModuleLoadData", offsetof(Driver, load_module)},
    {"cuModuleGetFunction", offsetof(Driver, get_kernel)},
    {"cuMemGetInfo_v2", offsetof(Driver, get_memory)},
    {"cuMemAlloc_v2", offsetof(Driver, allocate)},
    {"cuMemFree_v2", offsetof(Driver, free)},
    {"cuMemHostRegister_v2", offsetof(Driver, pin)},
    {"cuMemHostUnregister", offsetof(Driver, unpin)},
    {"cuMemsetD8_v2", offsetof(Driver, fill)},
    {"cuMemcpyHtoDAsync_v2", offsetof(Driver, copy_in)},
    {"cuMemcpyDtoHAsync_v2", offsetof(Driver, copy_out)},
    {"cuStreamSynchronize", offsetof(Driver, await_stream)},
    {"cuEventCreate", offsetof(Driver, create_event)},
    {"cuEventRecord", offsetof(Driver, record_event)},
    {"cuEventSynchronize", offsetof(Driver, await_event)},
    {"cuLaunchKernel", offsetof(Driver, launch)},
};

enum { STATUS_STUB_LIBRARY = 34 };

bool driver_check(const Driver *driver, DriverStatus status, const char *action, Error *error)
{
    if (status == 0)
        return true;
    const char *text = NULL;
    if (status == STATUS_STUB_LIBRARY) /* the stub's cuGetErrorString() fails too */
        text = "libcuda.so.1 is the toolkit's stub, not the driver";
    else
        driver->describe(status, &text);
    return fail(error, "cannot %s: %s (CUDA error %d)", action, text ? text : "unknown error",
                status);
}

bool driver_open(Driver *driver, int *device, Error *error)
{
    /* The library is never closed, because the driver's threads outlive its contexts. */
    void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return fail(error, "%s", dlerror());
    array_each (entry, entry_points) {
        const void *function = dlsym(library, entry->name);
        if (!function)
            return fail(error, "the CUDA driver is too old: it lacks %s", entry->name);
        memcpy((char *)driver + entry->offset, &function, sizeof function);
    }
    return driver_check(driver, driver->init(0), "start the CUDA driver", error) &&
           driver_check(driver, driver->get_device(device, 0), "find a device", error);
}
