/* Chooses the configure flags and the closing lines of a report. */
#include "diagnose/advice.h"

#include "base/shell.h"
#include "diagnose/configure_args.h"

#include <stdlib.h>

#define NO_BUILD "--enable-mca-no-build"

Strings advice_recorded_arguments(Arena *arena, const Binary *file)
{
    static const char flag[] = "'" NO_BUILD "=";
    if (!str_ends(file->path, "_info"))
        return (Strings){0};
    const char *end = (const char *)file->bytes.data + file->bytes.size;
    const char *start = memmem(file->bytes.data, file->bytes.size, flag, strlen(flag));
    const char *quote = start ? memchr(start + 1, '\'', (size_t)(end - start - 1)) : NULL;
    return quote ? strings_of(arena, str_slice(arena, start + 1, (size_t)(quote - start - 1)))
                 : (Strings){0};
}

static Strings own_no_build_list(Arena *arena, const ConfigureAdvice *advice)
{
    const char *list = advice->platform_file
                           ? advice->platform_list
                           : configure_option(arena, &advice->configure_args, NO_BUILD);
    return str_split(arena, list && !str_among(list, "yes no") ? list : "", ", ");
}

bool advice_excludes(Arena *arena, const ConfigureAdvice *advice, const char *part)
{
    const Strings excluded = own_no_build_list(arena, advice);
    return strings_contain(&excluded, part) ||
           strings_contain(&excluded, str_slice(arena, part, strcspn(part, "-")));
}

/* A second --enable-mca-no-build would replace the first, so the user's list is repeated. */
static const char *merged_no_build_list(Arena *arena, const ConfigureAdvice *advice,
                                        const Strings *parts)
{
    Strings list = own_no_build_list(arena, advice);
    vec_each (part, parts)
        if (!advice_excludes(arena, advice, *part))
            vec_push(arena, &list, *part);
    return strings_join(arena, &list, ",");
}

static Strings flags_without(Arena *arena, const ConfigureAdvice *advice, const Strings *parts)
{
    if (known_project_is_mca(advice->project))
        return strings_of(
            arena, str_format(arena, NO_BUILD "=%s", merged_no_build_list(arena, advice, parts)));
    Strings flags = {0}, known = {0};
    vec_each (part, parts)
        if (map_has(&advice->switches, *part))
            vec_push(arena, &flags, map_get(&advice->switches, *part));
        else
            vec_push(arena, &known, *part);
    const Strings more =
        known.len ? known_project_flags_without(arena, advice->project, &known,
                                                &advice->configure_args, advice->default_list)
                  : known;
    strings_append(arena, &flags, &more);
    return flags;
}

const char *advice_flag_without(Arena *arena, const ConfigureAdvice *advice, const char *part)
{
    const Strings flags =
        advice->project ? flags_without(arena, advice, &(Strings){&part, 1, 1}) : (Strings){0};
    return flags.len ? flags.at[0] : NULL;
}

void advice_mark_required(Arena *arena, ConfigureAdvice *advice, const char *part, const char *why)
{
    map_put(arena, &advice->kept, part, str_format(arena, "%s cannot be left out: %s", part, why));
}

static void note_required_parts(Report *report, const ConfigureAdvice *advice)
{
    vec_each (each, &report->findings) {
        Finding *finding = *each;
        const char *why = finding->component ? map_get(&advice->kept, finding->component) : NULL;
        if (why && finding->severity == SEVERITY_ERROR)
            vec_push(report->arena, &finding->details, why);
    }
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* PARTS must be sorted. */
static bool is_in_parts(const Finding *finding, const Strings *parts)
{
    return finding->component && parts->len &&
           bsearch(&finding->component, parts->at, parts->len, sizeof *parts->at, by_text);
}

/* Returns the sentence that introduces the flags, and says whether they fix every error. */
static const char *closing_sentence(const Report *report, const ConfigureAdvice *advice,
                                    const Strings *parts)
{
    vec_each (each, &report->findings) {
        const Finding *finding = *each;
        if (finding->severity != SEVERITY_ERROR || is_in_parts(finding, parts) ||
            map_has(&advice->fixed_files, finding->file ? finding->file : ""))
            continue;
        return parts->len ? str_format(report->arena, "Or build without %s, and fix the rest.",
                                       strings_join(report->arena, parts, " and "))
                          : "A configure flag fixes only some of these errors.";
    }
    vec_each (finding, &report->findings)
        if (!parts->len && (*finding)->severity == SEVERITY_ERROR &&
            (*finding)->fails_at == STAGE_CONFIGURE)
            return "A configure flag may fix this; predict --configure would try it.";
    if (!parts->len)
        return "A configure flag fixes this.";
    if (advice->switches.entries.len || advice->flags.len)
        return str_format(report->arena, "Or build without %s.",
                          strings_join(report->arena, parts, " and "));
    return parts->len == 1 ? "Or build without it." : "Or build without them.";
}

void advise(Report *report, const ConfigureAdvice *advice)
{
    Arena *arena = report->arena;
    Strings parts = strings_from(arena, advice->parts.at, advice->parts.len);
    strings_sort_unique(&parts);
    note_required_parts(report, advice);
    if (!parts.len && !advice->flags.len)
        return;
    const char *lead = closing_sentence(report, advice, &parts);
    report->configure_flags = strings_from(arena, advice->flags.at, advice->flags.len);
    if (advice->platform_file && parts.len) {
        report->remedy_lead =
            str_format(arena, "%s %s overrides the command line; change its line to:", lead,
                       advice->platform_file);
        report->remedy =
            str_format(arena, "enable_mca_no_build=%s",
                       shell_quote(arena, merged_no_build_list(arena, advice, &parts)));
        /* This is not a configure flag, so it is also listed as a fix, where scripts see it. */
        vec_each (finding, &report->findings)
            if (is_in_parts(*finding, &parts))
                fixes_add_manual(
                    arena, &(*finding)->fixes,
                    str_format(arena, "or set %s in %s", report->remedy, advice->platform_file));
        return;
    }
    const Strings switches = parts.len ? flags_without(arena, advice, &parts) : parts;
    strings_append(arena, &report->configure_flags, &switches);
    report->remedy_lead = str_format(arena, "%s Configure again with:", lead);
    report->remedy = shell_join(arena, &report->configure_flags);
}
