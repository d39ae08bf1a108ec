/*
 * cuda-probe diff compares two releases of a set of libraries. Each release is a library, a
 * directory or a package. The steps share one Upgrade (upgrade.h):
 *
 * 1. releases.c reads both releases, and pairs each old library with its replacement.
 * 2. host_names.c finds the exported symbols and version nodes that were removed or moved.
 *    device_code.c does the same for kernels, device functions and GPU architectures.
 * 3. successors.c looks for the new name that replaces each removed one.
 * 4. removals.c reports those changes. variables.c reports exported variables that have grown, and
 *    requirements.c reports what the new release newly requires of a machine.
 * 5. With --used-by, users.c loads the user's files in the loader's model before and after the
 *    upgrade, and breaks.c reports what would stop working.
 *
 * A change to a library is at most a warning, since nothing may depend on it. It becomes an error
 * in step 5, once a file is shown to break.
 */
#include "checks/diff/diff.h"

#include "checks/diff/upgrade.h"

static const char *coverage(const Upgrade *upgrade)
{
    Arena *arena = upgrade->check->arena;
    size_t removed = 0, succeeded = 0;
    vec_each (pair, &upgrade->pairs)
        vec_each (removal, &pair->removals) {
            removed++;
            succeeded += removal->successor != NULL;
        }
    return str_format(arena, "Compared %zu %s: %s removed, %zu with a likely successor.",
                      upgrade->pairs.len, upgrade->pairs.len == 1 ? "library" : "libraries",
                      str_count(arena, removed, "name"), succeeded);
}

bool diff_run(const Check *check, const DiffOptions *options, Error *error)
{
    Upgrade upgrade = {.check = check,
                       .root = root_of_this_machine(check->arena),
                       .cache = binary_cache_create(check->context)};
    size_t users = 0;
    if (!releases_open(&upgrade, options->old_path, options->new_path, error))
        return false;
    host_names_compare(&upgrade);
    device_code_compare(&upgrade);
    successors_find(&upgrade);
    removals_report(&upgrade);
    variables_compare(&upgrade);
    requirements_compare(&upgrade);
    if (options->wants_json)
        removals_add_json(&upgrade);
    if (options->users.len && !users_check(&upgrade, &options->users, &users, error))
        return false;
    check->report->coverage =
        str_format(check->arena, "%s %s", coverage(&upgrade),
                   options->users.len ? str_format(check->arena, "Checked %s against them.",
                                                   str_count(check->arena, users, "file"))
                                      : "Add --used-by PATH to see what would break.");
    return true;
}
