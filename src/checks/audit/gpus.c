/* Chooses the GPUs that device code is checked for: those of --gpu-arch, or this machine's. */
#include "checks/audit/stages.h"

#include "binary/fatbin.h"
#include "diagnose/libraries.h"
#include "system/gpus.h"

#include <stdlib.h>

static void add_sm(Arena *arena, TargetGpus *gpus, unsigned sm)
{
    vec_each (known, &gpus->sms)
        if (*known == sm)
            return;
    vec_push(arena, &gpus->sms, sm);
}

const char *gpus_name(Arena *arena, const TargetGpus *gpus, const char *separator)
{
    Strings names = {0};
    vec_each (sm, &gpus->sms)
        vec_push(arena, &names, str_format(arena, "sm_%u", *sm));
    return strings_join(arena, &names, separator);
}

/* Finds libcuda.so.1 as our own process would, but skips stubs, which stubs.c reports. */
static const BinaryFile *find_driver(const Audit *audit)
{
    Arena *arena = audit->arena;
    const Binary *self = binary_cache_open(audit->run->cache, "/proc/self/exe")->binary;
    LibrarySearch *search = library_search_open(audit->run->cache, root_of_this_machine(arena),
                                                getenv("LD_LIBRARY_PATH"));
    while (self) {
        const BinaryFile *file = library_search_system(search, self->machine, "libcuda.so.1");
        if (!file || !library_is_stub(arena, file->binary))
            return file;
        if (!search->library_path.len--)
            break;
        search->library_path.at++;
    }
    return NULL;
}

static bool add_native(const Audit *audit, const BinaryFile *driver, Error *error)
{
    TargetGpus *gpus = &audit->run->gpus;
    LocalGpus local;
    if (!local_gpus_find(audit->arena, driver->path, &local, error))
        return false;
    vec_each (sm, &local.sms)
        add_sm(audit->arena, gpus, *sm);
    gpus->driver = local.release;
    return true;
}

static bool choose_native(const Audit *audit, Error *error)
{
    const BinaryFile *driver = find_driver(audit);
    Error reason;
    return (driver && add_native(audit, driver, &reason)) ||
           fail(error, "--gpu-arch native: this machine has no GPU to use: %s",
                driver ? reason.text : "the NVIDIA driver, libcuda.so.1, is not installed");
}

bool gpus_choose(Audit *audit, Error *error)
{
    const AuditOptions *options = audit->options;
    audit->run->has_looked_for_gpus = options->gpus.len || options->sysroot;
    vec_each (name, &options->gpus) {
        GpuArch arch;
        if (gpu_arch_parse(*name, &arch))
            add_sm(audit->arena, &audit->run->gpus, arch.sm);
        else if (!str_eq(*name, "native"))
            return fail(error, "--gpu-arch takes names such as sm_90, or native, not '%s'", *name);
        else if (!choose_native(audit, error))
            return false;
    }
    return true;
}

static bool has_device_code(const Audit *audit)
{
    vec_each (file, &audit->files) {
        Bytes section;
        Error ignored;
        if (binary_section((*file)->binary, ".nv_fatbin", &section, &ignored) && section.size)
            return true;
    }
    return false;
}

/*
 * Initializing the driver takes longer than most audits, so it is done only if a file has device
 * code. A driver that is part of the audited tree is never initialized.
 */
void gpus_detect(Audit *audit)
{
    AuditRun *run = audit->run;
    if (run->has_looked_for_gpus)
        return;
    const BinaryFile *driver = find_driver(audit);
    const Module *module = driver ? map_get(&audit->loader->by_path, driver->path) : NULL;
    run->has_looked_for_gpus = !driver || (module && module->is_in_tree);
    if (run->has_looked_for_gpus || !has_device_code(audit))
        return;
    Error ignored; /* the user did not ask for a GPU check */
    run->has_looked_for_gpus = true;
    run->gpus.is_implicit = add_native(audit, driver, &ignored);
}
