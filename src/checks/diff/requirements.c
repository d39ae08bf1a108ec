/*
 * Reports what the new release requires of a machine that the old one did not: a newer C or C++
 * runtime, a newer driver, or another library.
 */
#include "checks/diff/upgrade.h"

#include "diagnose/system_needs.h"
#include "package/manylinux.h"
#include "system/gpus.h"

static void add_file(Arena *arena, SystemNeeds *needs, const InstalledFile *file,
                     const LibraryRelease *release)
{
    if (file && file->binary)
        system_needs_add(arena, needs, file->binary, file->shown, &release->by_name);
}

/*
 * Returns the requirements of RELEASE. If either release is a single file, only the paired
 * libraries count.
 */
static SystemNeeds needs_of(const Upgrade *upgrade, const LibraryRelease *release)
{
    Arena *arena = upgrade->check->arena;
    SystemNeeds needs = {0};
    if (upgrade->old.is_one_file || upgrade->new.is_one_file) {
        vec_each (pair, &upgrade->pairs)
            add_file(arena, &needs, release == &upgrade->old ? pair->old : pair->new, release);
        return needs;
    }
    vec_each (library, &release->libraries)
        add_file(arena, &needs, *library, release);
    vec_each (program, &release->programs)
        add_file(arena, &needs, *program, release);
    return needs;
}

static bool are_all_read(const InstalledFiles *files)
{
    vec_each (file, files)
        if (!(*file)->binary)
            return false;
    return true;
}

static Finding *add_warning(const Check *check, Cause cause, const char *file, const char *what,
                            const char *fix)
{
    return report_add(
        check->report,
        &(Finding){SEVERITY_WARNING, cause, .fails_at = STAGE_LOAD, .file = file,
                   .message = str_format(check->arena, "the new release needs %s", what),
                   .fixes = manual_fixes(check->arena, fix)});
}

static void compare_versions(const Check *check, const SystemNeeds *old, const SystemNeeds *new)
{
    /* Every machine in use has these versions, which are the limits of the first manylinux tag. */
    static const struct {
        const char *library, *everywhere;
    } families[FAMILY_COUNT] = {[FAMILY_GLIBC] = {"glibc", "GLIBC_2.5"},
                                [FAMILY_GLIBCXX] = {"libstdc++", "GLIBCXX_3.4.8"},
                                [FAMILY_CXXABI] = {"libstdc++", "CXXABI_1.3.1"},
                                [FAMILY_GCC] = {"libgcc_s", "GCC_4.2.0"}};
    Arena *arena = check->arena;
    for (VersionFamily family = 0; family < FAMILY_COUNT; family++) {
        const char *before = old->newest[family].name, *after = new->newest[family].name;
        if (!after || version_node_compare(after, families[family].everywhere) <= 0 ||
            (before && version_node_compare(after, before) <= 0))
            continue;
        const char *library = families[family].library;
        add_warning(
            check, CAUSE_VERSION_MISMATCH, new->newest[family].file,
            str_format(arena, "a %s that has %s", library, after),
            str_format(
                arena,
                "on machines with an older %s, keep the old release or build the new one there",
                library))
            ->why = before ? str_format(arena, "the old one needed %s", before)
                           : "the old one needed no such version";
    }
}

static void compare_drivers(const Check *check, const SystemNeeds *old, const SystemNeeds *new)
{
    Arena *arena = check->arena;
    const unsigned before = driver_for_release(old->cuda), after = driver_for_release(new->cuda);
    if (after <= before)
        return;
    add_warning(check, CAUSE_VERSION_MISMATCH, new->cuda_reason.file,
                str_format(arena, "driver %u or later", after),
                "update the driver first, or keep the old release")
        ->why = before ? str_format(arena, "it uses %s, and the old one ran on driver %u",
                                    new->cuda_reason.name, before)
                       : str_format(arena, "it uses %s", new->cuda_reason.name);
}

static void compare_libraries(const Check *check, const SystemNeeds *old, const SystemNeeds *new)
{
    Map known = {0};
    vec_each (library, &old->libraries)
        map_add(check->arena, &known, library->name);
    vec_each (library, &new->libraries)
        if (!map_has(&known, library->name))
            add_warning(
                check, CAUSE_NOT_INSTALLED, library->file, library->name,
                str_format(check->arena, "install %s wherever the release is used", library->name))
                ->why = "the old release did not need that library to be installed";
}

/*
 * If part of the old release could not be read, its requirements are unknown and nothing is
 * compared.
 */
void requirements_compare(const Upgrade *upgrade)
{
    const Check *check = upgrade->check;
    const SystemNeeds old = needs_of(upgrade, &upgrade->old),
                      new = needs_of(upgrade, &upgrade->new);
    json_object_set_new(check->report->extra, "requirements",
                        json_pack("{so so}", "old",
                                  system_needs_json(check->report, &old, json_object()), "new",
                                  system_needs_json(check->report, &new, json_object())));
    if (!are_all_read(&upgrade->old.libraries) || !are_all_read(&upgrade->old.programs))
        return;
    compare_versions(check, &old, &new);
    compare_drivers(check, &old, &new);
    compare_libraries(check, &old, &new);
}
