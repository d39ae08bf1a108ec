/* Reports missing symbol versions, with one finding for each library that lacks any. */
#include "checks/audit/stages.h"

#include "checks/audit/dependencies.h"
#include "checks/audit/findings.h"

static bool is_version_allowed(Audit *audit, const MissingVersion *missing)
{
    size_t count = 0, allowed = 0;
    vec_each (symbol, &missing->needer->binary->symbols) {
        const bool has_version = symbol->version_index == missing->need->index;
        count += has_version;
        allowed += has_version && is_allowed(audit, symbol->name);
    }
    return (count && count == allowed) || is_allowed(audit, missing->need->version) ||
           is_file_allowed(audit, missing->needer);
}

static const char *library_key(const MissingVersion *missing)
{
    return missing->provider ? missing->provider->path : missing->need->library;
}

/*
 * Returns a map from each library_key() to the Strings of all versions missing from that library.
 */
static Map gather_missing(Audit *audit, const HostedImages *hosted_images)
{
    Arena *arena = audit->arena;
    Map versions_missing = {0};
    vec_each (hosted, hosted_images)
        vec_each (missing, &hosted->bound.versions)
            if (!is_version_allowed(audit, missing))
                strings_add_once(
                    arena, map_obtain(arena, &versions_missing, library_key(missing), Strings),
                    missing->need->version);
    vec_each (entry, &versions_missing.entries)
        strings_sort_unique(entry->value);
    return versions_missing;
}

static void report_missing(Audit *audit, const Image *image, const MissingVersion *missing,
                           const Strings *versions_missing)
{
    const LoadContext setting = setting_of(audit, image, missing->needer);
    if (missing->provider && is_local_substitute(audit, missing->needer, missing->provider))
        dependencies_note_substitute(audit, missing->needer, missing->provider);
    else
        findings_add_between(
            audit, missing->needer, (LibraryAtFault){.image = image, .loaded = missing->provider},
            library_key(missing), diagnose_missing_version(&setting, missing, versions_missing));
}

static void note_unversioned(Audit *audit, const MissingVersion *missing)
{
    const char *why = str_format(
        audit->arena, "%s has no symbol versions, unlike the copy that it was built against",
        missing->provider->shown);
    findings_add(audit, missing->needer, why,
                 (Finding){.severity = SEVERITY_NOTE,
                           .cause = CAUSE_VERSION_MISMATCH,
                           .message = "the loader will print \"no version information available\"",
                           .why = why});
}

void versions_check(Audit *audit, const HostedImages *hosted_images)
{
    const Map versions_missing = gather_missing(audit, hosted_images);
    vec_each (hosted, hosted_images) {
        const BoundImage *bound = &hosted->bound;
        vec_each (missing, &bound->versions)
            if (!is_version_allowed(audit, missing))
                report_missing(audit, bound->image, missing,
                               map_get(&versions_missing, library_key(missing)));
        vec_each (missing, &bound->unversioned)
            note_unversioned(audit, missing);
    }
}
