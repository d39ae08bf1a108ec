/*
 * Looks names up in two tables: the hand-written one of api_changes.c, which takes precedence, and
 * the one that scripts/generate-api-tables writes to tables/.
 */
#include "diagnose/history.h"

#include "diagnose/symbol_name.h"

#include <stdio.h>
#include <stdlib.h>

enum { API_ROW_SIZE = 192, MAX_NAME_LENGTH = 127 };

static const ApiHistory histories[] = {
#include "diagnose/tables/histories.inc"
};

/* Each row is "NAME=INDEX NAME=INDEX ...", with indexes of `histories`. All names are sorted. */
static const char rows[][API_ROW_SIZE] = {
#include "diagnose/tables/names.inc"
};

/* Compares NAME with the name at the start of ENTRY, as strcmp does. */
static int compare_with_entry(const char *name, const char *entry)
{
    for (; *name && *name == *entry; name++)
        entry++;
    return (unsigned char)*name - (*entry == '=' ? 0 : (unsigned char)*entry);
}

static const ApiHistory *generated_history(const char *name)
{
    if (strchr(name, '='))
        return NULL;
    size_t low = 0;
    for (size_t high = COUNT_OF(rows); high - low > 1;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_with_entry(name, rows[middle]) < 0)
            high = middle;
        else
            low = middle;
    }
    for (const char *entry = rows[low]; entry; entry = strchr(entry, ' ')) {
        entry += *entry == ' ';
        if (compare_with_entry(name, entry) == 0)
            return &histories[strtoul(strchr(entry, '=') + 1, NULL, 10)];
    }
    return NULL;
}

const ApiHistory *api_history(const char *name)
{
    const ApiChanges changes = name_changes();
    vec_each (row, &changes)
        if (*row->history.product && name_matches(name, row->patterns))
            return &row->history;
    return generated_history(name);
}

const char *api_library_of(const char *name)
{
    const ApiHistory *history = generated_history(name);
    return history ? history->library : NULL;
}

const ApiHistory *api_signature_history(const char *text, size_t length)
{
    char name[MAX_NAME_LENGTH + sizeof "()"];
    if (length > MAX_NAME_LENGTH)
        return NULL;
    snprintf(name, sizeof name, "%.*s()", (int)length, text);
    return generated_history(name);
}

typedef struct {
    long major, minor; /* minor is -1 if it is not given */
} ReleaseNumber;

static ReleaseNumber number_of(const char *release)
{
    char *end;
    const long major = strtol(release, &end, 10);
    return (ReleaseNumber){major, *end == '.' ? strtol(end + 1, NULL, 10) : -1};
}

bool api_is_newer_than(const ApiHistory *history, const char *release)
{
    if (!release || !api_was_added(history))
        return false;
    const ReleaseNumber used = number_of(release), before = number_of(history->before);
    if (used.major != before.major)
        return used.major < before.major;
    return used.minor < 0 ? used.major < number_of(history->first).major
                          : used.minor <= before.minor;
}

bool api_is_gone_from(const ApiHistory *history, const char *release)
{
    if (!release || !api_was_removed(history))
        return false;
    const ReleaseNumber used = number_of(release), after = number_of(history->after);
    return used.major != after.major ? used.major > after.major
                                     : !after.minor || used.minor >= after.minor;
}

bool api_is_missing(const char *name, const char *cuda_release)
{
    const ApiHistory *history = api_history(name);
    /* NVTX lost its library, but its names still exist in a header. */
    return history && str_eq(history->product, "CUDA") && !str_eq(history->library, "nvToolsExt") &&
           (api_is_newer_than(history, cuda_release) || api_is_gone_from(history, cuda_release));
}

/* Returns whether LATER is the version that directly follows EARLIER. */
static bool is_next(const char *earlier, const char *later)
{
    const ReleaseNumber a = number_of(earlier), b = number_of(later);
    return a.major == b.major ? a.minor + 1 == b.minor : a.major + 1 == b.major && b.minor <= 0;
}

static const char *event_text(Arena *arena, const ApiHistory *history, bool is_addition)
{
    const char *earlier = is_addition ? history->before : history->last;
    const char *later = is_addition ? history->first : history->after;
    if (is_next(earlier, later))
        return str_format(arena, "%s %s %s", is_addition ? "came with" : "was removed in",
                          history->product, later);
    return str_format(arena, "%s after %s %s, by %s", is_addition ? "came" : "went",
                      history->product, earlier, later);
}

const char *api_history_text(Arena *arena, const char *name, const ApiHistory *history)
{
    Strings events = {0};
    if (api_was_added(history))
        vec_push(arena, &events, event_text(arena, history, true));
    if (api_was_removed(history))
        vec_push(arena, &events, event_text(arena, history, false));
    return events.len ? str_format(arena, "%s %s", name, strings_join(arena, &events, ", and "))
                      : NULL;
}

const ApiChange *api_change(const char *name)
{
    const ApiChanges changes = name_changes();
    vec_each (change, &changes)
        if (change->kind && name_matches(name, change->patterns))
            return change->kind != CHANGE_REMOVED || str_ends(name, "()") ||
                           api_was_removed(api_history(name))
                       ? change
                       : NULL;
    return NULL;
}

const ApiChange *library_change(const char *name)
{
    const ApiChanges changes = library_changes();
    vec_each (change, &changes)
        if (name && name_matches(name, change->patterns))
            return change;
    return NULL;
}

bool api_has_lost_parameters(const char *function)
{
    const ApiChange *change = api_change(function);
    const char *list = change ? change->rewrite.arguments : NULL;
    unsigned long count = 1;
    for (const char *at = list; at && *at && *at != '|'; at++)
        count += *at == ',';
    return list && count < strtoul(list, NULL, 10);
}

/* cuDNN's suffixes are excluded, because programmers write them by hand. */
bool api_is_entry_point(const char *name)
{
    const size_t length = strlen(name);
    return (unversioned_length(name, length) < length && !str_starts(name, "cudnn") &&
            !api_change(name)) ||
           name_matches(name, "__nvJitLink* __libc_csu_* __*_finite");
}

const char *api_successor(Arena *arena, const char *name)
{
    const ApiChange *change = api_change(name);
    if (change || !api_was_removed(api_history(name)))
        return change ? change->successor : NULL;
    const size_t length = unversioned_length(name, strlen(name));
    if (name[length] && api_is_entry_point(name))
        return str_format(arena, "%.*s%s", (int)length, name,
                          str_ends(name, "_ptsz") ? "_ptsz" : "");
    /* NPP's variant with a stream context */
    const char *with_context = str_format(arena, "%s_Ctx", name);
    const ApiHistory *history = api_history(with_context);
    return history && !api_was_removed(history) ? with_context : NULL;
}

const char *api_porting_advice(Arena *arena, const char *name, const char *source)
{
    const ApiChange *change = api_change(name);
    const char *successor = api_successor(arena, name), *dot = strchr(name, '.');
    /* A patch needs one fix for each name, and fixes with equal texts are merged. */
    if (change && change->advice &&
        (change->rewrite.arguments || change->rewrite.is_driver_typedef))
        return str_format(arena, "for %s in %s, %s", name, source, change->advice);
    if (change && change->advice)
        return change->advice;
    if (str_ends(name, "()"))
        return str_format(arena, "in %s, call %s as the installed header declares it", source,
                          name);
    if (*name == '<' && successor)
        return str_format(arena, "include <%s> in place of %s in %s", successor, name, source);
    const bool is_field = dot && !name_matches(name, "cub.* thrust.*");
    const char *shown = is_field ? dot + 1 : str_replace(arena, name, ".", "::");
    return successor ? str_format(arena, "replace %s with %s in %s", shown, successor, source)
                     : str_format(arena, "stop using %s in %s", shown, source);
}
