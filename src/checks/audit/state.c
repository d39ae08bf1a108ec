#include "checks/audit/state.h"

const InstalledMember *packed_member(const Audit *audit, const Module *module)
{
    return audit->installation ? map_get(&audit->installation->members, module->path) : NULL;
}

bool is_audited_already(const Audit *audit, const Module *module)
{
    const InstalledMember *packed = packed_member(audit, module);
    return packed && !packed->is_new;
}

const Distribution *owner_of(const Audit *audit, const Module *module)
{
    const InstalledMember *packed = packed_member(audit, module);
    return packed ? &packed->package->distribution
                  : environment_owner(&audit->run->environments, module->location);
}

const Package *declaring_package(const Audit *audit, const Module *module)
{
    const InstalledMember *packed = packed_member(audit, module);
    return packed && packed->package->distribution.format != PACKAGE_TARBALL ? packed->package
                                                                             : NULL;
}

const Map *system_libraries(const Audit *audit, const Module *sample)
{
    static const Map none;
    const Map *cache =
        library_search_loader(audit->loader->search, sample->binary->machine, NULL)->cache;
    return cache ? cache : &none;
}
