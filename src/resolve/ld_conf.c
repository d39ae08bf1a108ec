#include "resolve/ld_conf.h"

#include "base/file.h"
#include "base/path.h"

typedef struct {
    Root *root;
    Map files; /* the files read so far, since includes may form a loop */
    Strings dirs;
} LdConf;

static void read_files(LdConf *conf, const char *pattern);

static void read_file(LdConf *conf, const char *path)
{
    Arena *arena = conf->root->arena;
    const char *real = root_find(conf->root, path);
    if (!real || !map_add(arena, &conf->files, real))
        return;
    Error ignored; /* like ldconfig, skip a file that cannot be read */
    const char *text = file_read_text(arena, real, &ignored);
    const char *dir = path_dir(arena, root_installed(conf->root, path));
    const Strings lines = str_split(arena, text ? text : "", "\n");
    vec_each (line, &lines) {
        const char *entry = str_trim(arena, str_slice(arena, *line, strcspn(*line, "#")));
        const Strings words = str_split(arena, entry, " \t");
        if (*entry == '/')
            strings_add_once(arena, &conf->dirs, path_normalize(arena, entry));
        for (size_t i = 1; i < words.len && str_eq(words.at[0], "include"); i++)
            read_files(conf, path_join(arena, dir, words.at[i]));
    }
}

static void read_files_under(LdConf *conf, const char *top, const char *pattern)
{
    const Strings paths = file_glob_under(conf->root->arena, top, pattern + strspn(pattern, "/"));
    vec_each (path, &paths)
        read_file(conf, *path);
}

static void read_files(LdConf *conf, const char *pattern)
{
    read_files_under(conf, root_place_in_system(conf->root, "/"), pattern);
    if (conf->root->destdir)
        read_files_under(conf, conf->root->destdir, pattern);
}

/* Reads the DESTDIR's ld.so.conf.d, even if this system's ld.so.conf does not include it. */
static Strings with_staged(LdConf *conf)
{
    if (conf->root->destdir)
        read_files_under(conf, conf->root->destdir, "/etc/ld.so.conf.d/*.conf");
    return conf->dirs;
}

Strings ld_conf_dirs(Root *root)
{
    LdConf conf = {.root = root};
    read_files(&conf, "/etc/ld.so.conf");
    return with_staged(&conf);
}

Strings ld_conf_dirs_of(Root *root, const char *path)
{
    LdConf conf = {.root = root};
    read_file(&conf, path);
    return conf.dirs;
}

Strings ld_conf_staged_dirs(Root *root)
{
    return with_staged(&(LdConf){.root = root});
}
