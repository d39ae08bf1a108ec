/* The version nodes that a library lacks: one cause, however many files miss them. */
#include "checks/audit/stages.h"

#include "checks/audit/dependencies.h"
#include "checks/audit/findings.h"

static bool is_excused(Audit *audit, const MissingVersion *missing)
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

/* From the key of a library to the Strings of the versions that anything misses in it. */
static Map gather_lacks(Audit *audit, const Placements *placements)
{
    Arena *arena = audit->arena;
    Map lacks = {0};
    vec_each (placement, placements)
        vec_each (missing, &placement->bound.versions)
            if (!is_excused(audit, missing))
                strings_add_once(arena, map_obtain(arena, &lacks, library_key(missing), Strings),
                                 missing->need->version);
    vec_each (entry, &lacks.entries)
        strings_sort_unique(entry->value);
    return lacks;
}

static void report_missing(Audit *audit, const Image *image, const MissingVersion *missing,
                           const Strings *lacks)
{
    const LoadSetting setting = setting_of(audit, image, missing->needer);
    if (missing->provider && is_stand_in(audit, missing->needer, missing->provider))
        dependencies_note_stand_in(audit, missing->needer, missing->provider);
    else
        findings_add_between(
            audit, missing->needer, (LibraryAtFault){.image = image, .loaded = missing->provider},
            library_key(missing), diagnose_missing_version(&setting, missing, lacks));
}

static void note_unversioned(Audit *audit, const MissingVersion *missing)
{
    const char *why =
        str_format(audit->arena, "%s has no versions, and the one that it was built against had",
                   missing->provider->shown);
    findings_add(audit, missing->needer, why,
                 (Finding){.severity = SEVERITY_NOTE,
                           .cause = CAUSE_VERSION_MISMATCH,
                           .message = "the loader will print \"no version information available\"",
                           .why = why});
}

void versions_check(Audit *audit, const Placements *placements)
{
    const Map lacks = gather_lacks(audit, placements);
    vec_each (placement, placements) {
        const BoundImage *bound = &placement->bound;
        vec_each (missing, &bound->versions)
            if (!is_excused(audit, missing))
                report_missing(audit, bound->image, missing, map_get(&lacks, library_key(missing)));
        vec_each (missing, &bound->unversioned)
            note_unversioned(audit, missing);
    }
}
