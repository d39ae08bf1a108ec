/* Looks for the copy of a library in the link, in ldd's output, and among indirect dependencies. */
#include "diagnose/rules/library_in_use.h"

#include "base/path.h"
#include "diagnose/rules/context.h"

static bool is_named(Arena *arena, const char *path, const char *name)
{
    return str_compare(library_name_of_file(arena, file_name_in_log(path)), name) == 0;
}

static LibraryInUse on_command_line(Arena *arena, const LinkEvidence *link, const char *path,
                                    const char *name)
{
    const char *how =
        !link ? NULL
        : map_has(&link->words, path)
            ? "the command names it"
            : str_format(arena, "it is the first lib%s in the linker's directories", name);
    return (LibraryInUse){
        path, .text = how ? str_format(arena, "the one in use is %s, since %s", path, how)
                          : str_format(arena, "the one in use is %s", path)};
}

LibraryInUse library_in_use(const RuleContext *context, const Fault *fault, const char *name)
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
    const Binary *referrer = link ? referrer_binary(context, fault) : NULL;
    for (size_t i = 0; referrer && i < referrer->needed.len; i++) {
        LibraryInUse copy = {0};
        if (is_named(arena, referrer->needed.at[i], name))
            copy.path = link->find_needed(link->data, referrer, referrer->needed.at[i], &copy.via);
        if (!copy.path)
            continue;
        copy.text = str_format(arena, "for %s the linker takes %s, through %s",
                               path_base(referrer->path), copy.path, copy.via);
        return copy;
    }
    return (LibraryInUse){0};
}
