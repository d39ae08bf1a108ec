/* Looks for the copy of a library in the link, in ldd's output, and among indirect dependencies. */
#include "diagnose/rules/copies.h"

#include "base/path.h"
#include "diagnose/rules/context.h"

static bool is_named(Arena *arena, const char *path, const char *name)
{
    return str_compare(library_name_of_file(arena, file_name_in_log(path)), name) == 0;
}

static TakenCopy on_command_line(Arena *arena, const LinkEvidence *link, const char *path,
                                 const char *name)
{
    const char *how =
        !link ? NULL
        : map_has(&link->words, path)
            ? "the command names it"
            : str_format(arena, "it is the first lib%s in the linker's folders", name);
    return (TakenCopy){path,
                       .text = how ? str_format(arena, "the one in use is %s, since %s", path, how)
                                   : str_format(arena, "the one in use is %s", path)};
}

TakenCopy copy_taken(const RuleContext *context, const Fault *fault, const char *name)
{
    Arena *arena = context->arena;
    const Evidence *evidence = context->evidence;
    const LinkEvidence *link = fault->fails_at < STAGE_LOAD ? evidence->link : NULL;
    vec_each (binary, &evidence->in_scope)
        if (is_named(arena, (*binary)->path, name))
            return on_command_line(arena, link, (*binary)->path, name);
    for (size_t i = 0; evidence->logged && i < evidence->logged->loaded.len; i++)
        if (is_named(arena, evidence->logged->loaded.at[i], name))
            return on_command_line(arena, NULL, evidence->logged->loaded.at[i], name);
    const Binary *user = link ? referrer(context, fault) : NULL;
    for (size_t i = 0; user && i < user->needed.len; i++) {
        TakenCopy copy = {0};
        if (is_named(arena, user->needed.at[i], name))
            copy.path = link->find_needed(link->data, user, user->needed.at[i], &copy.via);
        if (!copy.path)
            continue;
        copy.text = str_format(arena, "for %s the linker takes %s, by way of %s",
                               path_base(user->path), copy.path, copy.via);
        return copy;
    }
    return (TakenCopy){0};
}
