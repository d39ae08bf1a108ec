/* The table of known projects, and the mapping from their paths to parts and flags. */
#include "diagnose/projects.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/configure_args.h"
#include "diagnose/mca.h"

#include <fnmatch.h>
#include <strings.h>

#define UCC_LIST_MACROS "config/m4/check_tls.m4"

enum { MAX_SWITCHES = 5 };

/* An optional part that is recognized by its paths, and the flag that leaves it out. */
typedef struct {
    const char *files; /* a pattern, in which "*" matches "/" too */
    const char *part, *flag;
} PartSwitch;

/* A directory whose subdirectories are optional parts. A part's name is KIND + subdirectory. */
typedef struct {
    const char *folder, *kind;
    const char *shared; /* the subdirectories that are not optional */
    /*
     * One of these is set. Either FLAG_PREFIX + subdirectory is the flag that leaves a part out, or
     * LIST_OPTION takes the unwanted parts as ^LIST.
     */
    const char *flag_prefix, *list_option;
} PartDirectory;

struct KnownProject {
    const char *package;
    PartDirectory family;
    PartSwitch switches[MAX_SWITCHES];
};

static const KnownProject mca_project = {.package = "Open MPI"};

static const KnownProject projects[] = {
    /* The bundled yaksa, UCX and libfabric take the same flag. */
    {"MPICH", .switches = {{"*/gpu/*cuda*", "cuda", "--without-cuda"},
                           {"*/cuda/*", "cuda", "--without-cuda"},
                           {"*/hmem_cuda*", "cuda", "--without-cuda"}}},
    {"ucx", .switches = {{"*/gdr_copy/*", "gdrcopy", "--without-gdrcopy"},
                         {"*/cuda/*", "cuda", "--without-cuda"},
                         {"*/rocm/*", "rocm", "--without-rocm"},
                         {"*/ze/*", "ze", "--without-ze"}}},
    {"libfabric", .family = {"prov/", "prov-", "util hook coll", .flag_prefix = "--disable-"},
     .switches = {{"src/hmem_cuda_gdrcopy*", "gdrcopy", "--without-gdrcopy"},
                  {"src/hmem_cuda*", "cuda", "--without-cuda"},
                  {"prov/util/src/cuda_*", "cuda", "--without-cuda"}}},
    {"ucc", .family = {"src/components/tl/", "tl-", "", .list_option = "--with-tls"},
     .switches = {{"*/cuda/*", "cuda", "--without-cuda"}}},
    {"hwloc", .switches = {{"*cuda*", "cuda", "--disable-cuda"},
                           {"*nvml*", "nvml", "--disable-nvml"},
                           {"*opencl*", "opencl", "--disable-opencl"},
                           {"*rsmi*", "rsmi", "--disable-rsmi"},
                           {"*levelzero*", "levelzero", "--disable-levelzero"}}},
};

const KnownProject *project_mca(void)
{
    return &mca_project;
}

bool known_project_is_mca(const KnownProject *project)
{
    return project == &mca_project;
}

const char *known_project_feature(const KnownProject *project, const char *part)
{
    const char *member =
        project && project->family.kind ? str_after(part, project->family.kind) : NULL;
    if (member)
        return member;
    return known_project_is_mca(project) && strchr(part, '-') ? strchr(part, '-') + 1 : part;
}

const KnownProject *known_project_named(const char *package)
{
    static const char *const mca_packages[] = {"Open MPI", "pmix", "prte"};
    array_each (name, mca_packages)
        if (strcasecmp(*name, package) == 0)
            return &mca_project;
    array_each (project, projects)
        if (strcasecmp(project->package, package) == 0)
            return project;
    return NULL;
}

const KnownProject *known_project_in_path(Arena *arena, const char *path, const char **within)
{
    const KnownProject *innermost = NULL;
    for (const char *at = path, *slash; (slash = strchr(at, '/')); at = slash + 1) {
        const KnownProject *project = known_project_named(str_slice(arena, at, strcspn(at, "-/")));
        if (project && !known_project_is_mca(project)) {
            innermost = project;
            *within = slash + 1;
        }
    }
    return innermost;
}

static const char *family_part_of(Arena *arena, const PartDirectory *family, const char *path)
{
    const char *below = family->folder ? str_after(path, family->folder) : NULL;
    if (!below || !strchr(below, '/'))
        return NULL;
    const char *subfolder = str_slice(arena, below, strcspn(below, "/"));
    return str_among(subfolder, family->shared)
               ? NULL
               : str_format(arena, "%s%s", family->kind, subfolder);
}

const char *known_project_part_of(Arena *arena, const KnownProject *project, const char *path)
{
    if (known_project_is_mca(project))
        return mca_component_of_file(arena, path);
    const char *part = family_part_of(arena, &project->family, path);
    array_each (entry, project->switches)
        if (!part && entry->files && fnmatch(entry->files, path, 0) == 0)
            part = entry->part;
    return part;
}

const char *known_project_default_list(Arena *arena, const KnownProject *project, const char *top)
{
    static const char setting[] = "[TLS_REQUIRED=^";
    Error ignored;
    const char *macros =
        project && project->family.list_option
            ? file_read_text(arena, path_join(arena, top, UCC_LIST_MACROS), &ignored)
            : NULL;
    const char *negated = macros ? strstr(macros, setting) : NULL;
    if (negated)
        return str_slice(arena, strchr(negated, '^'), strcspn(strchr(negated, '^'), "]"));
    if (!macros || strchr(macros, '^'))
        return NULL;
    /* Early versions of UCC read "^x" as a name and would build nothing, so list every part. */
    const Strings paths =
        file_glob_under(arena, path_join(arena, top, project->family.folder), "*");
    Strings names = {0};
    vec_each (path, &paths)
        if (path_is_dir(*path))
            vec_push(arena, &names, path_base(*path));
    return strings_join(arena, &names, ",");
}

/* Changes the list OWN to exclude UNWANTED. OWN names what to build or, after "^", what not to. */
static const char *list_without(Arena *arena, const char *own, const Strings *unwanted)
{
    if (!own || str_among(own, "yes all"))
        own = "^";
    const bool is_negated = *own == '^';
    const Strings named = str_split(arena, own, "^,");
    Strings list = {0};
    vec_each (name, &named)
        if (is_negated || !strings_contain(unwanted, *name))
            vec_push(arena, &list, *name);
    vec_each (name, unwanted)
        if (is_negated)
            strings_add_once(arena, &list, *name);
    return str_format(arena, "%s%s", is_negated ? "^" : "", strings_join(arena, &list, ","));
}

Strings known_project_flags_without(Arena *arena, const KnownProject *project, const Strings *parts,
                                    const Strings *args, const char *default_list)
{
    const PartDirectory *family = &project->family;
    Strings flags = {0}, listed = {0};
    vec_each (part, parts) {
        const char *member = family->folder ? str_after(*part, family->kind) : NULL;
        if (member && family->list_option)
            vec_push(arena, &listed, member);
        else if (member)
            vec_push(arena, &flags, str_format(arena, "%s%s", family->flag_prefix, member));
        array_each (entry, project->switches)
            if (entry->part && str_eq(entry->part, *part))
                strings_add_once(arena, &flags, entry->flag);
    }
    if (listed.len) {
        const char *own = configure_option(arena, args, family->list_option);
        vec_push(arena, &flags,
                 str_format(arena, "%s=%s", family->list_option,
                            list_without(arena, own ? own : default_list, &listed)));
    }
    return flags;
}
