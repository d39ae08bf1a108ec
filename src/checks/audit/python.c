#include "checks/audit/python.h"

#include "base/path.h"
#include "package/processor.h"

const char *python_site(const Audit *audit, const Module *module)
{
    const char *site = python_site_of(audit->arena, module->location);
    return site ? site : environment_site(&audit->run->environments, module->location);
}

const PythonFramework *python_framework_used(const Module *module)
{
    const PythonFramework *framework = NULL;
    for (size_t i = 0; !framework && i < module->binary->needed.len; i++)
        framework = python_framework_of(module->binary->needed.at[i]);
    return framework;
}

bool module_is_extension(const Module *module)
{
    return !module->is_runnable && str_ends(module->location, ".so") &&
           python_is_extension(module->binary);
}

/* A framework opens its operator libraries with ctypes, so they count as extensions do. */
bool python_opens(const Audit *audit, const Image *alone)
{
    const Module *module = alone->subject;
    return module_is_extension(module) ||
           (!module->is_runnable && python_site_of(audit->arena, module->location) &&
            python_framework_used(module));
}

bool python_has_matching_variant(const Audit *audit, const Module *extension)
{
    const Distribution *owner = owner_of(audit, extension);
    const Processor *processor = processor_named(owner->architecture);
    const char *name = path_base(extension->path);
    const size_t up_to_tags = (size_t)(name - extension->path) + strcspn(name, ".") + 1;
    vec_each (file, &audit->files) {
        if (strncmp((*file)->path, extension->path, up_to_tags) != 0)
            continue;
        const unsigned release = python_version_in(path_base((*file)->path));
        if ((!processor || machine_equal(processor->machine, (*file)->binary->machine)) &&
            (!release || !owner->python || release == owner->python))
            return true;
    }
    return false;
}

PythonLoading python_loading(Audit *audit, const Module *module)
{
    const char *site = python_site(audit, module);
    return site ? python_package_loading(audit->arena, &audit->python_loading, site,
                                         module->location)
                : PYTHON_OPENS_NOTHING;
}

bool python_shares_symbols(Audit *audit, const Image *alone)
{
    const PythonFramework *framework = python_framework_used(alone->subject);
    return (framework && framework->global) ||
           python_loading(audit, alone->subject) == PYTHON_OPENS_GLOBALLY;
}
