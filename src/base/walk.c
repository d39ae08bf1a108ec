#include "base/walk.h"

#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef VEC(WalkEntry) Entries;

typedef struct {
    Arena *arena;
    WalkStep (*visit)(const WalkEntry *, void *);
    void *data;
} Walk;

static WalkKind kind_of(const struct dirent *entry, const char *path)
{
    unsigned type = entry->d_type;
    struct stat status;
    if (type == DT_UNKNOWN && lstat(path, &status) == 0) /* as on some cluster file systems */
        type = IFTODT(status.st_mode);
    switch (type) {
    case DT_REG:
        return WALK_FILE;
    case DT_DIR:
        return WALK_DIR;
    case DT_LNK:
        return WALK_SYMLINK;
    default:
        return WALK_SPECIAL;
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const WalkEntry *)a)->name, ((const WalkEntry *)b)->name);
}

static Entries list(Arena *arena, DIR *dir, const char *dir_path, unsigned depth)
{
    Entries entries = {0};
    for (const struct dirent *entry; (entry = readdir(dir));) {
        if (str_eq(entry->d_name, ".") || str_eq(entry->d_name, ".."))
            continue;
        const char *path = path_join(arena, dir_path, entry->d_name);
        vec_push(arena, &entries,
                 (WalkEntry){path, path_base(path), kind_of(entry, path), depth, 0});
    }
    vec_sort(&entries, by_name);
    return entries;
}

/* The depth of the recursion is bounded, since opendir() fails beyond PATH_MAX. */
static WalkStep walk_dir(const Walk *walk, const char *path, unsigned depth)
{
    DIR *dir = opendir(path);
    if (!dir)
        return walk->visit(&(WalkEntry){path, path_base(path), WALK_UNREADABLE, depth, errno},
                           walk->data);
    const Entries entries = list(walk->arena, dir, path, depth + 1);
    closedir(dir);
    vec_each (entry, &entries) {
        WalkStep step = walk->visit(entry, walk->data);
        if (step == WALK_ON && entry->kind == WALK_DIR)
            step = walk_dir(walk, entry->path, entry->depth);
        if (step == WALK_STOP)
            return WALK_STOP;
    }
    return WALK_ON;
}

void walk_tree(Arena *arena, const char *root, WalkStep (*visit)(const WalkEntry *, void *data),
               void *data)
{
    walk_dir(&(Walk){arena, visit, data}, root, 0);
}

typedef struct {
    Arena *arena;
    const char *patterns;
    Strings paths;
} NameSearch;

static WalkStep note_match(const WalkEntry *entry, void *data)
{
    NameSearch *search = data;
    if (entry->depth && name_matches(entry->name, search->patterns))
        vec_push(search->arena, &search->paths, entry->path);
    return *entry->name == '.' ? WALK_SKIP_DIR : WALK_ON;
}

Strings walk_find(Arena *arena, const char *root, const char *patterns)
{
    NameSearch search = {arena, .patterns = patterns};
    walk_tree(arena, root, note_match, &search);
    return search.paths;
}
