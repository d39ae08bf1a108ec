/*
 * Walks the directories that appear to belong to the project, and sorts the files by their distance
 * from the current directory. The depth and the number of entries are limited, since the command
 * may run in a huge tree.
 */
#include "project/files.h"

#include "base/path.h"
#include "base/walk.h"
#include "command/file_type.h"
#include "project/dir.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { PROJECT_DEEPEST = 8, PROJECT_MOST_ENTRIES = 50000, PROJECT_FARTHEST_TOP = 4 };

#define PROJECT_MARKS                                                                              \
    ".git .project CMakeLists.txt CMakeCache.txt Makefile Makefile.am configure meson.build"

typedef struct {
    const char *path;
    unsigned distance;
} FoundFile;

typedef struct {
    Arena *arena;
    const Context *context;
    VEC(FoundFile) files;
    Map seen;
    size_t entries;
    unsigned distance, deepest;
} FileSearch;

static WalkStep visit(const WalkEntry *entry, void *data)
{
    FileSearch *search = data;
    if (++search->entries > PROJECT_MOST_ENTRIES)
        return WALK_STOP;
    const char *path = path_normalize(search->arena, entry->path);
    if (entry->kind == WALK_DIR) {
        const bool is_foreign =
            (*entry->name == '.' && !str_eq(entry->name, ".libs")) ||
            name_matches(entry->name, "node_modules CompilerId* CMakeScratch CMakeTmp");
        const char *real = is_foreign ? NULL : path_real(search->arena, path);
        return real && entry->depth < search->deepest && map_add(search->arena, &search->seen, real)
                   ? WALK_ON
                   : WALK_SKIP_DIR;
    }
    if ((name_matches(entry->name, LIBRARY_FILES " " OBJECT_FILES) ||
         source_language(entry->name) || is_c_family(entry->name)) &&
        path_is_file(path))
        vec_push(search->arena, &search->files, (FoundFile){path, search->distance + entry->depth});
    return WALK_ON;
}

static void walk_from(FileSearch *search, const char *root, unsigned distance, unsigned deepest)
{
    const char *real = path_real(search->arena, root);
    search->distance = distance;
    search->deepest = deepest;
    if (!real || !map_add(search->arena, &search->seen, real))
        return;
    context_trace(search->context, "search: below %s", root);
    walk_tree(search->arena, root, visit, search);
}

static bool has_project_mark(Arena *arena, const char *dir)
{
    const Strings marks = str_split(arena, PROJECT_MARKS, " ");
    struct stat status;
    vec_each (mark, &marks)
        if (stat(path_join(arena, dir, *mark), &status) == 0)
            return true;
    return false;
}

/*
 * Whether DIR is a project's directory. A home directory under git is not, and neither is /tmp with
 * somebody's Makefile in it.
 */
static bool is_marked(Arena *arena, const char *dir)
{
    const char *home = getenv("HOME");
    struct stat status;
    return has_project_mark(arena, dir) && stat(dir, &status) == 0 && !(status.st_mode & S_ISVTX) &&
           !(home && str_compare(path_real(arena, dir), path_real(arena, home)) == 0);
}

/*
 * The parent counts too: between two directories with build files there is often one without, such
 * as src.
 */
static bool is_in_a_project(Arena *arena, const char *dir)
{
    return is_marked(arena, dir) || is_marked(arena, path_join(arena, dir, ".."));
}

/*
 * Returns the build and source trees that Automake or CMake has recorded in the build directory
 * DIR.
 */
static Strings recorded_tops(Arena *arena, const char *dir)
{
    static const char *const records[][2] = {
        {"Makefile", "\nabs_top_builddir = "},
        {"Makefile", "\nabs_top_srcdir = "},
        {"CMakeCache.txt", "\nCMAKE_HOME_DIRECTORY:INTERNAL="}};
    Strings tops = {0};
    array_each (record, records) {
        const char *value = dir_read_value(arena, dir, (*record)[0], (*record)[1]);
        if (value)
            vec_push(arena, &tops, value);
    }
    return tops;
}

static int by_distance(const void *a, const void *b)
{
    const FoundFile *left = a, *right = b;
    return left->distance != right->distance ? (left->distance > right->distance ? 1 : -1)
                                             : strcmp(left->path, right->path);
}

static void walk_project(FileSearch *search, const Strings *inputs, const Strings *roots)
{
    Arena *arena = search->arena;
    const char *dir = ".";
    Strings tops = roots ? *roots : (Strings){0};
    for (unsigned up = 0; up <= PROJECT_FARTHEST_TOP; up++, dir = path_join(arena, dir, "..")) {
        if (up && (roots || !is_in_a_project(arena, dir)))
            break;
        walk_from(search, dir, up * PROJECT_DEEPEST, PROJECT_DEEPEST);
        tops = tops.len ? tops : recorded_tops(arena, dir);
    }
    vec_each (top, &tops)
        walk_from(search, *top, PROJECT_DEEPEST, PROJECT_DEEPEST);
    vec_each (input, inputs)
        if (!is_system_path(*input))
            walk_from(search, path_dir(arena, *input), PROJECT_DEEPEST, 1);
}

static void index_under(Arena *arena, ProjectFiles *project, const char *key, const char *path)
{
    Strings *same_name = map_obtain(arena, &project->by_name, key, Strings);
    vec_push(arena, same_name, path);
}

static void classify_file(Arena *arena, ProjectFiles *project, const char *path)
{
    const char *name = path_base(path);
    if (name_matches(name, LIBRARY_FILES)) {
        vec_push(arena, &project->libraries, path);
    } else if (name_matches(name, OBJECT_FILES)) {
        vec_push(arena, &project->objects, path);
    } else {
        index_under(arena, project, name, path);
        if (!source_language(name))
            return;
        vec_push(arena, &project->sources, path);
        index_under(arena, project, path_stem(arena, path), path);
    }
}

static ProjectFiles files_found(FileSearch *search)
{
    vec_sort(&search->files, by_distance);
    ProjectFiles project = {.is_cut_short = search->entries > PROJECT_MOST_ENTRIES};
    vec_each (file, &search->files)
        classify_file(search->arena, &project, file->path);
    return project;
}

ProjectFiles project_files(const Context *context, const Strings *inputs, const Strings *roots)
{
    FileSearch search = {context->arena, .context = context};
    walk_project(&search, inputs, roots);
    return files_found(&search);
}

ProjectFiles project_files_below(const Context *context, const char *dir)
{
    FileSearch search = {context->arena, .context = context};
    walk_from(&search, dir, 0, PROJECT_DEEPEST);
    return files_found(&search);
}

bool is_system_path(const char *path)
{
    return name_matches(path, "/lib* /usr/lib* /usr/*-*/lib*");
}
