/* Derives the name of an MCA component from a path or a symbol. */
#include "diagnose/mca.h"

#include "base/path.h"

/* The frameworks of Open MPI 1.7 to 5.0 with its ORTE, OSHMEM, PMIx and PRRTE layers. */
static const char frameworks[] =
    "accelerator allocator atomic backtrace bcol bfrops bml btl coll common compress crcp crs db "
    "dfs dl dpm errmgr ess event fbtl fcoll filem fs gds grpcomm hook hwloc if installdirs io iof "
    "memchecker memcpy memheap memory mpool mtl notifier odls oob op osc part patcher pcompress "
    "pdl pgpu pif pinstalldirs plm plog pmdl pmix pml pnet preg prm psec psensor psquash pstat ptl "
    "pubsub ras rcache reachable regx rmaps rml routed rtc sbgp schizo scoll sensor sharedfp shmem "
    "smsc snapc spml sshmem sstore state threads timer topo vprotocol";

static const char *component_name(Arena *arena, const char *framework, const char *component)
{
    /* A framework's base is shared by its components, and cannot be left out. */
    if (str_eq(framework, "base") || str_eq(component, "base"))
        return NULL;
    return str_format(arena, "%s-%s", framework, component);
}

static const char *component_of_folder(Arena *arena, const char *path)
{
    const Strings folders = str_split(arena, path_dir(arena, path), "/");
    /* The outermost match counts: a component may bundle a project with its own mca directory. */
    for (size_t i = 0; i + 2 < folders.len; i++)
        if (str_eq(folders.at[i], "mca"))
            return component_name(arena, folders.at[i + 1], folders.at[i + 2]);
    return NULL;
}

static const char *component_of_plugin(Arena *arena, const char *file)
{
    static const char *const prefixes[] = {"mca_", "libmca_", "pmix_mca_", "prte_mca_"};
    array_each (prefix, prefixes) {
        const char *rest = str_after(file, *prefix);
        char *framework = rest ? str_slice(arena, rest, strcspn(rest, ".")) : NULL;
        char *component = framework ? strchr(framework, '_') : NULL;
        if (component && component != framework && component[1] &&
            !str_among(path_extension(file), ".c .h .o .lo")) {
            *component++ = '\0';
            return component_name(arena, framework, component);
        }
    }
    return NULL;
}

const char *mca_component_of_file(Arena *arena, const char *path)
{
    const char *component = component_of_folder(arena, path_normalize(arena, path));
    return component ? component : component_of_plugin(arena, path_base(path));
}

bool mca_is_essential(Arena *arena, const char *component)
{
    return str_among(str_slice(arena, component, strcspn(component, "-")),
                     "event hwloc rte threads");
}

const char *mca_component_of_symbol(Arena *arena, const char *symbol)
{
    const Strings words = str_split(arena, symbol, "_");
    if (words.len < 4 || !str_eq(words.at[0], "mca") || !str_among(words.at[1], frameworks))
        return NULL;
    return component_name(arena, words.at[1], words.at[2]);
}
