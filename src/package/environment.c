#include "package/environment.h"

#include "base/file.h"
#include "base/path.h"
#include "package/records.h"

/* The first owner of a file is kept. conda's records are read first, as it writes pip's too. */
static void add_files(Environments *environments, Arena *scratch, const char *dir,
                      const Strings *files, Distribution *owner)
{
    Arena *arena = environments->arena;
    owner->is_installed = true;
    vec_each (file, files) {
        if (name_matches(path_extension(*file), ".py* .h .hpp"))
            continue;
        const char *path = path_normalize(arena, path_join(scratch, dir, *file));
        if (!map_has(&environments->owners, path))
            map_put(arena, &environments->owners, path, owner);
    }
}

static void read_conda_record(Environments *environments, const char *prefix, const char *record)
{
    Arena *scratch = arena_create();
    Distribution *owner = arena_new(environments->arena, Distribution);
    Strings files = {0};
    if (record_read_conda(environments->arena, record, owner, &files))
        add_files(environments, scratch, prefix, &files, owner);
    arena_destroy(scratch);
}

static void read_pip_record(Environments *environments, const char *site, const char *info)
{
    Arena *scratch = arena_create();
    Distribution *owner = arena_new(environments->arena, Distribution);
    if (record_read_pip(environments->arena, info, owner) &&
        !strstr(record_text(scratch, info, "direct_url.json"), "\"dir_info\"") &&
        !name_matches(record_text(scratch, info, "INSTALLER"), "debian* dpkg* rpm*")) {
        const Strings files = record_pip_files(scratch, info);
        add_files(environments, scratch, site, &files, owner);
    }
    arena_destroy(scratch);
}

/* Reads the records in DIR, after those of its parents. Returns whether DIR has pip records. */
static bool read_folder(Environments *environments, const char *dir)
{
    Arena *arena = environments->arena;
    const bool is_known = map_has(&environments->folders, dir);
    bool *is_site = map_obtain(arena, &environments->folders, dir, bool);
    if (is_known || str_eq(dir, "/"))
        return *is_site;
    read_folder(environments, path_dir(arena, dir));
    const Strings conda = file_glob_under(arena, dir, "conda-meta/*.json");
    const Strings pip = file_glob_under(arena, dir, "*.dist-info");
    vec_each (record, &conda)
        read_conda_record(environments, dir, *record);
    vec_each (info, &pip)
        read_pip_record(environments, dir, *info);
    return *is_site = pip.len > 0;
}

const Distribution *environment_owner(Environments *environments, const char *path)
{
    read_folder(environments, path_dir(environments->arena, path));
    return map_get(&environments->owners, path);
}

const char *environment_site(Environments *environments, const char *path)
{
    while (strchr(path + 1, '/'))
        if (read_folder(environments, path = path_dir(environments->arena, path)))
            return path;
    return NULL;
}
