#include "system/gpus.h"

#include <dlfcn.h>

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76, STATUS_NO_DEVICE = 100 };

/* Each returns 0 for success. */
typedef struct {
    int (*init)(unsigned flags);
    int (*get_release)(int *release);
    int (*count_devices)(int *count);
    int (*get_device)(int *device, int ordinal);
    int (*get_attribute)(int *value, int attribute, int device);
} DeviceQueries;

static bool find_function(void *library, const char *name, void *function, Error *error)
{
    const void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address || fail(error, "the driver lacks %s", name);
}

static int add_device(Arena *arena, const DeviceQueries *api, int ordinal, LocalGpus *gpus)
{
    int device = 0, major = 0, minor = 0, status = api->get_device(&device, ordinal);
    status = status ? status : api->get_attribute(&major, ATTRIBUTE_MAJOR, device);
    status = status ? status : api->get_attribute(&minor, ATTRIBUTE_MINOR, device);
    vec_push(arena, &gpus->sms, (unsigned)(major * 10 + minor));
    return status;
}

bool local_gpus_find(Arena *arena, const char *driver, LocalGpus *gpus, Error *error)
{
    DeviceQueries api;
    void *library = dlopen(driver, RTLD_LAZY | RTLD_LOCAL); /* never closed: it starts threads */
    if (!library)
        return fail(error, "%s", dlerror());
    if (!find_function(library, "cuInit", (void *)&api.init, error) ||
        !find_function(library, "cuDriverGetVersion", (void *)&api.get_release, error) ||
        !find_function(library, "cuDeviceGetCount", (void *)&api.count_devices, error) ||
        !find_function(library, "cuDeviceGet", (void *)&api.get_device, error) ||
        !find_function(library, "cuDeviceGetAttribute", (void *)&api.get_attribute, error))
        return false;
    int release = 0, count = 0, status = api.init(0);
    status = status ? status : api.get_release(&release);
    status = status ? status : api.count_devices(&count);
    *gpus = (LocalGpus){.release = (unsigned)release};
    for (int i = 0; !status && i < count; i++)
        status = add_device(arena, &api, i, gpus);
    if (status && status != STATUS_NO_DEVICE)
        return fail(error, "the driver does not start (CUDA error %d)", status);
    return count > 0 || fail(error, "the driver shows no GPU; check CUDA_VISIBLE_DEVICES");
}

unsigned driver_for_release(unsigned release)
{
    static const struct {
        unsigned first_release, driver;
    } drivers[] = {{14000, 0},   {13020, 595}, {13010, 590}, {13000, 580}, {12090, 575},
                   {12080, 570}, {12070, 565}, {12060, 560}, {12050, 555}, {12040, 550},
                   {12030, 545}, {12020, 535}, {12010, 530}, {12000, 525}, {11080, 520},
                   {11070, 515}, {11060, 510}, {11050, 495}, {11040, 470}, {11030, 465},
                   {11020, 460}, {11010, 455}, {11000, 450}, {10020, 440}, {10010, 418},
                   {10000, 410}, {9020, 396},  {9010, 390},  {9000, 384}};
    array_each (row, drivers)
        if (release >= row->first_release)
            return row->driver;
    return 0;
}
