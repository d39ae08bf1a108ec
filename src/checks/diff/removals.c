/* Reports what the upgrade removes, as findings and as lists in the JSON. */
#include "checks/diff/upgrade.h"

#include "core/bulk.h"
#include "diagnose/history.h"
#include "diagnose/libraries.h"
#include "diagnose/symbol_name.h"

/*
 * Only this many names of a finding are demangled, since a text report shows fewer unless it is
 * verbose.
 */
enum { MAX_SPELLED_OUT = 32, MAX_NAME_WIDTH = 100 };

/* Each library gets one finding for each group. */
typedef enum { GROUP_GONE, GROUP_RENAMED, GROUP_MOVED, GROUP_DEVICE, GROUP_COUNT } RemovalGroup;

/* Whether NAME and SUCCESSOR differ only in a suffix such as _v2. */
static bool is_other_entry_point(const char *name, const char *successor)
{
    const size_t length = unversioned_length(name, strlen(name));
    return successor && unversioned_length(successor, strlen(successor)) == length &&
           strncmp(name, successor, length) == 0;
}

static RemovalGroup group_of(const Removal *removal)
{
    if (removal->kinds != NAME_HOST)
        return GROUP_DEVICE;
    if (removal->moved_to)
        return GROUP_MOVED;
    return is_other_entry_point(removal->name, removal->successor) ? GROUP_RENAMED : GROUP_GONE;
}

static const char *shown_name(const Check *check, const char *name)
{
    const char *readable = demangle(check->arena, name);
    name = readable ? readable : name;
    return check->context->verbose || strlen(name) <= MAX_NAME_WIDTH
               ? name
               : str_format(check->arena, "%.*s...", MAX_NAME_WIDTH, name);
}

static void add_name(const Check *check, Finding *finding, const Removal *removal)
{
    Arena *arena = check->arena;
    Reference reference = {.name = removal->name};
    if (check->context->verbose || finding->references.len < MAX_SPELLED_OUT) {
        reference.readable = shown_name(check, removal->name);
        if (removal->moved_to)
            reference.readable = str_format(arena, "%s, now in %s", reference.readable,
                                            link_name_of(removal->moved_to));
        else if (removal->successor)
            reference.readable = str_format(arena, "%s -> %s", reference.readable,
                                            shown_name(check, removal->successor));
    }
    vec_push(arena, &finding->references, reference);
}

static Finding warning_for(const LibraryPair *pair, Cause cause)
{
    return (Finding){.severity = SEVERITY_WARNING,
                     .cause = cause,
                     .fails_at =
                         pair->old->binary->kind == BINARY_SHARED ? STAGE_LOAD : STAGE_BUILD,
                     .file = pair->new ? pair->new->shown : pair->old->shown,
                     .references_label = "lacks"};
}

static const char *device_count(Arena *arena, const LibraryPair *pair)
{
    size_t kernels = 0, functions = 0;
    vec_each (removal, &pair->removals)
        if (removal->kinds != NAME_HOST)
            ++*(removal->kinds & NAME_KERNEL ? &kernels : &functions);
    Strings counts = {0};
    if (kernels)
        vec_push(arena, &counts, str_count(arena, kernels, "kernel"));
    if (functions)
        vec_push(arena, &counts, str_count(arena, functions, "device function"));
    return strings_join(arena, &counts, " and ");
}

static void describe(Arena *arena, const LibraryPair *pair, RemovalGroup group, Finding *finding)
{
    static const struct {
        Cause cause;
        const char *verb, *noun, *fix;
    } texts[] = {
        [GROUP_GONE] = {CAUSE_REMOVED_API, "removes", "symbol",
                        "port the code that uses these names; --used-by PATH finds it"},
        [GROUP_RENAMED] = {CAUSE_VERSION_MISMATCH, "renames", "entry point",
                           "recompile the code that uses these names with the new headers"},
        [GROUP_MOVED] =
            {CAUSE_MISSING_LIBRARY, "hands over", "symbol",
             "relink the files that use these names with the library that now has them"},
        [GROUP_DEVICE] = {CAUSE_REMOVED_API, "removes", NULL,
                          "port the code that launches or device-links these by name; "
                          "callers of its other functions need no change"},
    };
    const char *count = group == GROUP_DEVICE
                            ? device_count(arena, pair)
                            : str_count(arena, finding->references.len, texts[group].noun);
    finding->cause = texts[group].cause;
    finding->message =
        str_format(arena, "%s %s %s", link_name_of(pair->new), texts[group].verb, count);
    finding->fixes = manual_fixes(arena, texts[group].fix);
    if (group == GROUP_DEVICE && finding->fails_at == STAGE_LOAD)
        finding->fails_at = STAGE_CALL;
    if (group == GROUP_DEVICE && pair->has_unreadable_device_code) {
        finding->certainty = CERTAINTY_LIKELY;
        finding->why = "part of its new device code is LTO code, whose names cannot be read";
    }
}

static void report_names(const Check *check, const LibraryPair *pair)
{
    Finding findings[GROUP_COUNT];
    array_each (finding, findings)
        *finding = warning_for(pair, CAUSE_REMOVED_API);
    for (size_t i = 0; i < pair->removals.len; i++) {
        const Removal *removal = &pair->removals.at[i];
        if (i + FETCH_AHEAD < pair->removals.len) {
            const Removal *later = removal + FETCH_AHEAD;
            bulk_prefetch_string(later->name);
            bulk_prefetch_string(later->successor ? later->successor : later->name);
        }
        add_name(check, &findings[group_of(removal)], removal);
    }
    for (RemovalGroup group = 0; group < GROUP_COUNT; group++)
        if (findings[group].references.len)
            describe(check->arena, pair, group, report_add(check->report, &findings[group]));
}

const char *removals_advice(Arena *arena, const LibraryPair *pair)
{
    const char *title = link_name_of(pair->old), *name = library_name_of_file(arena, title);
    const ApiChange *change = name ? library_change(name) : NULL;
    if (pair->foreign)
        return str_format(arena, "install the new release's build for %s",
                          machine_name(arena, pair->old->binary->machine));
    if (change && change->advice)
        return change->advice;
    Strings destinations = {0};
    vec_each (removal, &pair->removals)
        if (removal->moved_to)
            strings_add_once(arena, &destinations, link_name_of(removal->moved_to));
    if (destinations.len)
        return str_format(arena, "relink with %s in place of %s",
                          strings_join(arena, &destinations, " and "), title);
    return str_format(arena, "keep the old %s installed, or build without it", title);
}

static void report_gone(const Upgrade *upgrade, const LibraryPair *pair)
{
    const Check *check = upgrade->check;
    Arena *arena = check->arena;
    Finding finding =
        warning_for(pair, pair->foreign ? CAUSE_WRONG_ARCHITECTURE : CAUSE_REMOVED_API);
    finding.message = str_format(arena, "%s is gone, with its %s", link_name_of(pair->old),
                                 str_count(arena, pair->removals.len, "symbol"));
    finding.why = pair->foreign
                      ? str_format(arena, "%s is for another architecture", pair->foreign->shown)
                      : str_format(arena, "%s has no library of that name", upgrade->new.path);
    finding.references_label = "had";
    finding.fixes = manual_fixes(arena, removals_advice(arena, pair));
    vec_each (removal, &pair->removals)
        add_name(check, &finding, removal);
    report_add(check->report, &finding);
}

static void report_versions(const Check *check, const LibraryPair *pair)
{
    Arena *arena = check->arena;
    Finding finding = warning_for(pair, CAUSE_VERSION_MISMATCH);
    finding.message = str_format(arena, "%s removes %s", link_name_of(pair->new),
                                 str_count(arena, pair->lost_versions.len, "version node"));
    finding.why = str_format(arena, "it no longer defines %s",
                             strings_join(arena, &pair->lost_versions, ", "));
    finding.fixes = manual_fixes(arena, "relink the files that were linked with the old library");
    report_add(check->report, &finding);
}

static void report_gpus(const Check *check, const LibraryPair *pair)
{
    Arena *arena = check->arena;
    Finding finding = warning_for(pair, CAUSE_GPU_ARCHITECTURE);
    finding.fails_at = STAGE_CALL;
    finding.message = str_format(arena, "%s no longer has code for %s", link_name_of(pair->new),
                                 strings_join(arena, &pair->lost_gpus, ", "));
    finding.fixes = manual_fixes(
        arena, "on those GPUs keep the old release, or rebuild the new one with -gencode for them");
    report_add(check->report, &finding);
}

static Finding *add_note(const Check *check, const LibraryPair *pair, Cause cause,
                         const char *message)
{
    return report_add(check->report, &(Finding){.severity = SEVERITY_NOTE,
                                                .cause = cause,
                                                .file = pair->new->shown,
                                                .message = message});
}

static void report_notes(const Check *check, const LibraryPair *pair)
{
    Arena *arena = check->arena;
    const char *before = link_name_of(pair->old), *after = link_name_of(pair->new);
    if (pair->old->binary->soname && !str_eq(before, after))
        add_note(check, pair, CAUSE_VERSION_MISMATCH,
                 str_format(arena, "%s becomes %s, so its users must be relinked", before, after));
    if (pair->ptx_only_gpus.len)
        add_note(check, pair, CAUSE_GPU_ARCHITECTURE,
                 str_format(arena, "on %s its kernels now run from PTX",
                            strings_join(arena, &pair->ptx_only_gpus, ", ")));
    if (!pair->moved_to_dependencies.len)
        return;
    Finding *note =
        add_note(check, pair, CAUSE_MISSING_LIBRARY,
                 str_format(arena, "%s moved to libraries that it loads",
                            str_count(arena, pair->moved_to_dependencies.len, "symbol")));
    note->why =
        "files that are already linked still find them; a new link must name those libraries";
    vec_each (removal, &pair->moved_to_dependencies)
        add_name(check, note, removal);
}

/*
 * Whether the only lost version node is named after the old soname, as in NVIDIA's libraries. The
 * change of soname already has a note.
 */
static bool has_only_lost_its_soname(const LibraryPair *pair)
{
    const char *before = link_name_of(pair->old);
    return pair->lost_versions.len == 1 && str_eq(pair->lost_versions.at[0], before) &&
           !str_eq(before, link_name_of(pair->new));
}

void removals_report(const Upgrade *upgrade)
{
    const Check *check = upgrade->check;
    vec_each (pair, &upgrade->pairs) {
        if (!pair->new) {
            report_gone(upgrade, pair);
            continue;
        }
        report_names(check, pair);
        if (pair->lost_versions.len && !has_only_lost_its_soname(pair))
            report_versions(check, pair);
        if (pair->lost_gpus.len)
            report_gpus(check, pair);
        report_notes(check, pair);
    }
}

static json_t *kinds_json(unsigned kinds)
{
    static const char *const names[] = {"host", "kernel", "device-function"};
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (kinds & 1U << i)
            json_array_append_new(list, json_string(names[i]));
    return list;
}

void removals_add_json(const Upgrade *upgrade)
{
    const Report *report = upgrade->check->report;
    json_t *removed = json_array(), *libraries = json_array();
    vec_each (pair, &upgrade->pairs) {
        json_t *old = report_json_text(report, pair->old->shown);
        vec_each (removal, &pair->removals)
            json_array_append_new(removed,
                                  json_pack("{so so sO so}", "symbol",
                                            report_json_text(report, removal->name), "successor",
                                            report_json_text(report, removal->successor), "library",
                                            old, "kinds", kinds_json(removal->kinds)));
        json_array_append_new(
            libraries,
            json_pack("{so so so so}", "old", old, "new",
                      report_json_text(report, pair->new ? pair->new->shown : NULL),
                      "removed_versions", report_json_texts(report, &pair->lost_versions),
                      "lost_architectures", report_json_texts(report, &pair->lost_gpus)));
    }
    json_object_set_new(report->extra, "removed", removed);
    json_object_set_new(report->extra, "libraries", libraries);
}
