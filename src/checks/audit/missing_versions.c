/* Words for the version nodes that a library lacks: one cause, however many files miss them. */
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

/* From the path of a library to the Strings of the versions that anything misses in it. */
static Map gather_lacks(Audit *audit, const Trials *trials)
{
    Arena *arena = audit->arena;
    Map lacks = {0};
    vec_each (trial, trials)
        vec_each (missing, &trial->shortfall.versions)
            if (!is_excused(audit, missing))
                strings_add_once(arena, map_obtain(arena, &lacks, missing->provider->path, Strings),
                                 missing->need->version);
    vec_each (entry, &lacks.entries)
        strings_sort_unique(entry->value);
    return lacks;
}

static void report_missing(Audit *audit, const Image *image, const MissingVersion *missing,
                           const Strings *lacks)
{
    Arena *arena = audit->arena;
    const Module *provider = missing->provider;
    const char *name = module_name(provider);
    Finding finding = {
        .cause = CAUSE_VERSION_MISMATCH,
        .fails_at = STAGE_LOAD,
        .component = component_that_brings(arena, image, missing->needer),
        .message = will_not_load(arena, missing->needer),
        .why =
            str_format(arena, "it was built against another %s: the one in use lacks %s %s", name,
                       lacks->len == 1 ? "version" : "versions", strings_join(arena, lacks, ", ")),
        .when = while_loading(arena, image, missing->needer),
        .details = strings_of(arena, how_loaded(arena, image, provider)),
        .fixes = fixes_in_words(
            arena,
            str_format(arena,
                       "put the %s that it was built against first, or rebuild it against this one",
                       name))};
    vec_each (symbol, &missing->needer->binary->symbols)
        if (symbol->version_index == missing->need->index)
            vec_push(arena, &finding.references, reference_to(arena, missing->needer, symbol));
    findings_add(audit, missing->needer, provider->path, finding);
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

void versions_check(Audit *audit, const Trials *trials)
{
    const Map lacks = gather_lacks(audit, trials);
    vec_each (trial, trials) {
        const Shortfall *shortfall = &trial->shortfall;
        vec_each (missing, &shortfall->versions)
            if (!is_excused(audit, missing))
                report_missing(audit, shortfall->image, missing,
                               map_get(&lacks, missing->provider->path));
        vec_each (missing, &shortfall->unversioned)
            note_unversioned(audit, missing);
    }
}
