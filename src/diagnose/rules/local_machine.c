/* Finds the directories and toolkits to search on first use, and limits the number of searches. */
#include "diagnose/rules/local_machine.h"

#include "base/file.h"
#include "diagnose/configure/locate.h"
#include "resolve/ld_conf.h"
#include "resolve/linker/search.h"
#include "system/toolkit.h"

enum { MAX_SEARCHES = 512 };

struct LocalMachine {
    Arena *arena;
    const Evidence *evidence;
    Strings dirs; /* filled in on first use */
    unsigned searches;
    Toolkits toolkits; /* filled in on first use */
};

LocalMachine *local_machine_create(Arena *arena, const Evidence *evidence)
{
    LocalMachine *local = arena_new(arena, LocalMachine);
    *local = (LocalMachine){.arena = arena, .evidence = evidence};
    return local;
}

static void add_toolkit(LocalMachine *local, const Toolkit *toolkit)
{
    const Strings dirs = toolkit_all_library_dirs(local->arena, toolkit);
    strings_append(local->arena, &local->dirs, &dirs);
}

static Strings dirs_to_search(LocalMachine *local)
{
    Arena *arena = local->arena;
    const Context *context = local->evidence->context;
    if (++local->searches > MAX_SEARCHES)
        return (Strings){0};
    if (local->dirs.len)
        return local->dirs;
    const Toolkit *named = local->evidence->toolkit;
    const Toolkits usual = named ? (Toolkits){0} : toolkits_find_quickly(context);
    if (named)
        add_toolkit(local, named);
    vec_each (toolkit, &usual)
        add_toolkit(local, toolkit);
    const Strings system = ld_conf_dirs(root_of_this_machine(arena));
    strings_append(arena, &local->dirs, &system);
    vec_push(arena, &local->dirs, "/usr/lib64");
    vec_push(arena, &local->dirs, "/usr/lib");
    return local->dirs;
}

const char *local_library(LocalMachine *local, const char *name)
{
    const Strings dirs = dirs_to_search(local);
    return library_find(local->arena, &dirs, name, false);
}

const char *local_release(LocalMachine *local, const char *name)
{
    if (strpbrk(name, "*?[\\/"))
        return NULL;
    const Strings dirs = dirs_to_search(local);
    vec_each (dir, &dirs) {
        const Strings found =
            file_glob_under(local->arena, *dir, str_format(local->arena, "lib%s.so.*", name));
        if (found.len)
            return found.at[0];
    }
    return NULL;
}

const char *local_header_dir(LocalMachine *local, const char *header)
{
    Context context = *local->evidence->context;
    context.arena = local->arena;
    const ConfigureStep step = {&context, .arguments = local->evidence->configure_args,
                                .source_dir = ".", .runs_nothing = true};
    const MissingItem missing = missing_header_item(header);
    return ++local->searches > MAX_SEARCHES || *header == '/' || strstr(header, "..")
               ? NULL
               : locate_missing_item(&step, &missing).dir;
}

const Toolkit *local_toolkit_between(LocalMachine *local, const char *from, const char *before)
{
    const Evidence *evidence = local->evidence;
    if ((!from && !before) || (evidence->certainty != CERTAINTY_PROVED && !evidence->is_predicted))
        return NULL;
    if (!local->toolkits.at) {
        local->toolkits = toolkits_find_with(evidence->context, evidence->toolkit, NULL);
        vec_reserve(local->arena, &local->toolkits, 1);
    }
    const Toolkit *newest = NULL;
    vec_each (toolkit, &local->toolkits)
        if (toolkit->release && (!from || toolkit->release >= release_number(from)) &&
            (!before || toolkit->release < release_number(before)) &&
            (!newest || toolkit->release > newest->release))
            newest = toolkit;
    return newest;
}

bool local_is_conclusive(const LocalMachine *local)
{
    return local->evidence->certainty == CERTAINTY_PROVED && local->searches <= MAX_SEARCHES;
}
