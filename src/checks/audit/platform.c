/* What each package asks of a machine, and whether that is more than a wheel's tag promises. */
#include "checks/audit/findings.h"

#include "checks/audit/dependencies.h"
#include "checks/audit/device_code.h"
#include "diagnose/libraries.h"
#include "diagnose/spelling.h"
#include "diagnose/suppliers.h"
#include "package/manylinux.h"
#include "system/gpus.h"

#include <ctype.h>

typedef struct {
    const char *glibc, *glibcxx; /* the newest version nodes; or NULL */
    unsigned cuda;
    FatbinEntries device_code;
} Demands;

/* Whether the version comes from the system, and not from a copy that is shipped. */
static bool is_from_system(const Audit *audit, const VersionNeed *need)
{
    return !need->is_weak && manylinux_has_library(need->library) &&
           !map_has(&audit->by_name, need->library);
}

static void raise_to(const char **newest, const char *family, const char *version)
{
    const char *number = str_after(version, family);
    if (number && (isdigit((unsigned char)*number) || str_eq(number, "ABI_DT_RELR")) &&
        (!*newest || version_node_compare(version, *newest) > 0))
        *newest = version;
}

static void add_demands(const Audit *audit, Arena *scratch, const Module *module, Demands *demands)
{
    FatbinEntries entries = {0};
    Error ignored; /* --gpu-arch reports it */
    vec_each (need, &module->binary->version_needs)
        if (is_from_system(audit, need)) {
            raise_to(&demands->glibc, "GLIBC_", need->version);
            raise_to(&demands->glibcxx, "GLIBCXX_", need->version);
        }
    fatbin_read(scratch, module->binary, &entries, &ignored);
    const unsigned cuda = device_code_release(module, &entries);
    demands->cuda = cuda > demands->cuda ? cuda : demands->cuda;
    vec_each (entry, &entries)
        vec_push(scratch, &demands->device_code, *entry);
}

static const char *glibc_release(Arena *arena, const char *version)
{
    if (!version)
        return NULL;
    const char *number = version + strlen("GLIBC_");
    return isdigit((unsigned char)*number)
               ? number
               : str_format(arena, "2.%u", manylinux_lowest_tag(arena, version) % 100);
}

static json_t *json_text_or_null(const Report *report, const char *text)
{
    return text ? report_json_text(report, text) : json_null();
}

static void list_package(const Audit *audit, const Package *package, const Demands *demands)
{
    Arena *arena = audit->arena;
    Report *report = audit->check->report;
    const Strings gpus = device_code_architectures(arena, &demands->device_code);
    const char *glibc = glibc_release(arena, demands->glibc);
    const unsigned driver = driver_for_release(demands->cuda);
    json_array_append_new(findings_json_list(audit, "packages"),
                          json_pack("{so so so so so so so}", "file",
                                    report_json_text(report, package->shown), "name",
                                    report_json_text(report, package->distribution.name), "version",
                                    json_text_or_null(report, package->distribution.version),
                                    "glibc", json_text_or_null(report, glibc), "libstdcxx",
                                    json_text_or_null(report, demands->glibcxx), "driver",
                                    driver ? json_integer(driver) : json_null(), "gpus",
                                    report_json_texts(report, &gpus)));
    Strings cells = {0};
    if (glibc)
        vec_push(arena, &cells, str_format(arena, "glibc %s", glibc));
    if (demands->glibcxx)
        vec_push(arena, &cells, str_format(arena, "libstdc++ with %s", demands->glibcxx));
    if (driver)
        vec_push(arena, &cells,
                 str_format(arena, "driver %u (CUDA %u)", driver, demands->cuda / 1000));
    if (gpus.len)
        vec_push(arena, &cells, str_format(arena, "GPUs %s", strings_join(arena, &gpus, " ")));
    if (cells.len)
        vec_push(arena, &report->facts,
                 (Fact){distribution_title(arena, &package->distribution),
                        strings_join(arena, &cells, ", ")});
}

/* The tag */

static unsigned tag_of(const Audit *audit, const Module *module)
{
    const InstalledMember *packed = packed_member(audit, module);
    return packed ? packed->package->distribution.manylinux : 0;
}

static Finding beyond_tag(Arena *arena, unsigned tag, Cause cause)
{
    return (Finding){
        .cause = cause,
        .fails_at = STAGE_LOAD,
        .message = str_format(arena, "the wheel needs more than its tag, manylinux_2_%u, allows",
                              tag % 100),
        .when = str_format(arena, "on a system with glibc 2.%u, where pip would install it",
                           tag % 100)};
}

static void check_versions(Audit *audit, const Module *module, unsigned tag)
{
    Arena *arena = audit->arena;
    Finding finding = beyond_tag(arena, tag, CAUSE_VERSION_MISMATCH);
    const char *worst = NULL;
    vec_each (need, &module->binary->version_needs) {
        const char *limit =
            is_from_system(audit, need) ? manylinux_limit(arena, tag, need->version) : NULL;
        if (!limit || version_node_compare(need->version, limit) <= 0 ||
            is_allowed(audit, need->version))
            continue;
        if (!worst ||
            manylinux_lowest_tag(arena, need->version) > manylinux_lowest_tag(arena, worst))
            worst = need->version;
        vec_each (symbol, &module->binary->symbols)
            if (symbol->version_index == need->index)
                vec_push(
                    arena, &finding.references,
                    (Reference){symbol->name, demangle(arena, symbol->name), module->shown, 0});
    }
    if (!worst)
        return;
    const unsigned fitting = manylinux_lowest_tag(arena, worst);
    finding.why = str_format(arena, "it needs %s, and the tag stops at %s", worst,
                             manylinux_limit(arena, tag, worst));
    fixes_add_words(arena, &finding.fixes,
                    str_format(arena, "build it in the manylinux image for glibc 2.%u", tag % 100));
    if (fitting)
        fixes_add_words(
            arena, &finding.fixes,
            str_format(arena, "or tag the wheel manylinux_2_%u or later", fitting % 100));
    findings_add(audit, module,
                 str_format(arena, "%s %s", packed_member(audit, module)->package->path, worst),
                 finding);
}

/* It loads on this machine, by luck. CUDA and MPI are left out of wheels on purpose. */
static void check_libraries(Audit *audit, const Image *image, const Module *module, unsigned tag)
{
    Arena *arena = audit->arena;
    vec_each (name, &module->binary->needed) {
        const Module *library = image_find(image, *name);
        if (!library || library->is_in_tree || manylinux_has_library(*name) ||
            library_is_driver(*name) || library_is_add_on(*name) || is_stand_in(audit, library) ||
            is_allowed(audit, *name))
            continue;
        Finding finding = beyond_tag(arena, tag, CAUSE_LIBRARY_NOT_FOUND);
        finding.why = str_format(
            arena, "it takes %s from this machine, and the tag promises no such library", *name);
        finding.fixes = fixes_in_words(
            arena, "bundle it with auditwheel repair, or require the wheel that has it");
        findings_add(audit, module, finding.why, finding);
    }
}

void platform_check(Audit *audit, const Placements *placements)
{
    if (!audit->installation)
        return;
    Arena *scratch = arena_create();
    Map demands = {0};
    vec_each (file, &audit->files) {
        const InstalledMember *packed = packed_member(audit, *file);
        if (!packed || !packed->is_new)
            continue;
        add_demands(audit, scratch, *file,
                    map_obtain(scratch, &demands, packed->package->path, Demands));
        if (tag_of(audit, *file))
            check_versions(audit, *file, tag_of(audit, *file));
    }
    for (size_t i = 0; i < audit->installation->new_count; i++) {
        const Package *package = audit->installation->packages.at[i];
        list_package(audit, package, map_obtain(scratch, &demands, package->path, Demands));
    }
    arena_destroy(scratch);
    vec_each (placement, placements)
        vec_each (member, &placement->bound.image->members)
            if (tag_of(audit, member->module))
                check_libraries(audit, placement->bound.image, member->module,
                                tag_of(audit, member->module));
}
