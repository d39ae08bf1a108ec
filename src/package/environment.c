#include "package/environment.h"

#include "base/path.h"

/* conda's record comes first: its Python packages bring one in pip's form too. */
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

/* A record that cannot be read leaves its files without an owner, and they are audited as any. */
static const char *read_record(Arena *arena, const char *dir, const char *name)
{
    Error ignored;
    const char *text = file_read_text(arena, path_join(arena, dir, name), &ignored);
    return text ? text : "";
}

static void read_conda_record(Environments *environments, const char *prefix, const char *record)
{
    Arena *scratch = arena_create();
    Distribution *owner = arena_new(environments->arena, Distribution);
    Strings files = {0};
    Error ignored;
    if (distribution_read_conda(environments->arena, read_record(scratch, "", record), owner,
                                &files, &ignored))
        add_files(environments, scratch, prefix, &files, owner);
    arena_destroy(scratch);
}

static void read_pip_record(Environments *environments, const char *site, const char *info)
{
    Arena *scratch = arena_create();
    Distribution *owner = arena_new(environments->arena, Distribution);
    owner->format = PACKAGE_WHEEL;
    distribution_read_wheel(environments->arena, read_record(scratch, info, "METADATA"), owner);
    const RecordRows rows = record_rows(scratch, read_record(scratch, info, "RECORD"));
    Strings files = {0};
    vec_each (row, &rows)
        vec_push(scratch, &files, row->path);
    if (owner->name && !strstr(read_record(scratch, info, "direct_url.json"), "\"dir_info\"") &&
        !name_matches(read_record(scratch, info, "INSTALLER"), "debian* dpkg* rpm*"))
        add_files(environments, scratch, site, &files, owner);
    arena_destroy(scratch);
}

/* Reads those above it first. Returns whether DIR has records of pip's. */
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
