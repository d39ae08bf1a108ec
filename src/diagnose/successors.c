/* What takes the place of the names that history.c knows to be gone. */
#include "diagnose/history.h"

#include "diagnose/spelling.h"

#include <stdlib.h>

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
        if (name_matches(name, change->patterns))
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
