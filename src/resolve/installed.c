#include "resolve/installed.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/walk.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* File names */

bool file_is_named_as_shared_object(const char *path)
{
    const char *name = path_base(path), *suffix = strstr(name, ".so");
    while (suffix && suffix[strlen(".so") + strspn(suffix + strlen(".so"), ".0123456789")])
        suffix = strstr(suffix + 1, ".so");
    return suffix && !name_matches(name, ".* *darwin*") && !path_has_folder(path, "man[1-9]") &&
           !strstr(path, "share/doc/");
}

static bool is_named_as_data(const char *name)
{
    return str_among(path_extension(name), ".h .hpp .cuh .mod .py .pyc .pyi .pm .pl .pod .pc "
                                           ".cmake .html .gz");
}

/* Returns whether the dangling symlink PATH might have led to a binary or a directory of them. */
static bool might_hold_code(const char *path)
{
    return file_is_named_as_shared_object(path) ||
           (!*path_extension(path) && !path_has_folder(path, "share include etc doc man var"));
}

/* Reading */

bool file_starts_as_elf(const char *path)
{
    char magic[SARMAG];
    return file_read_start(path, magic, sizeof magic) >= 0 && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

/*
 * Returns why a file that is named like a shared object is not one, or NULL if nothing is wrong.
 * Linker scripts and separate debug files legitimately have such names.
 */
static const char *why_no_shared_object(const InstalledFile *file, const Binary *binary)
{
    const Bytes bytes = binary->bytes;
    if (binary->kind == BINARY_SHARED || binary->kind == BINARY_PROGRAM)
        return NULL;
    if (binary->kind != BINARY_OTHER)
        return binary->kind == BINARY_OBJECT ? "is an object, which was never linked"
                                             : "is a static library";
    if (binary->machine.format == FORMAT_ELF)
        return path_has_folder(file->location, "*[dD]ebug* *dbg* *symbols")
                   ? NULL
                   : "holds nothing to load, as if it were a separate debug file";
    if (bytes_contain(bytes, "git-lfs.github.com"))
        return "is a Git LFS pointer: run git lfs pull";
    const bool is_script = name_matches(path_base(file->real), "lib*") &&
                           !memchr(bytes.data, '\0', bytes.size) &&
                           (bytes_contain(bytes, "INPUT") || bytes_contain(bytes, "GROUP"));
    return is_script ? NULL : "is named like a shared object, but is not an ELF file";
}

static bool has_shared_object_name(const InstalledFile *file)
{
    vec_each (name, &file->names)
        if (file_is_named_as_shared_object(name->location))
            return true;
    return false;
}

/*
 * Checks the first bytes before the file is mapped, because most files in a tree are not binaries
 * and a process may have only a limited number of mappings. May set the file's problem.
 */
static bool is_worth_mapping(const InstalledTree *tree, InstalledFile *file)
{
    static const char zeros[SARMAG];
    const bool is_static = str_among(path_extension(file->real), ".a .o .lib .obj");
    char magic[SARMAG];
    /* An executable file may be a program even if it is called hello.o. */
    if (is_static && (tree->reads_archives || access(file->real, X_OK) != 0))
        return tree->reads_archives;
    if (file_read_start(file->real, magic, sizeof magic) < 0)
        file->problem = str_copy(tree->context->arena, strerror(errno));
    else if (memcmp(magic, zeros, SARMAG) == 0 && access(file->real, X_OK) == 0 &&
             name_matches(file->location, "*/bin/* */sbin/*") && !*path_extension(file->location))
        file->problem = "is damaged: it is empty, or starts with zeros";
    return memcmp(magic, ELFMAG, SELFMAG) == 0 ||
           (tree->reads_archives && memcmp(magic, "!<", 2) == 0);
}

static void read_file(void *data, size_t index)
{
    const InstalledTree *tree = data;
    InstalledFile *file = tree->unread.at[index];
    const bool is_shared_object = has_shared_object_name(file);
    if (file->problem || (!is_shared_object && !is_worth_mapping(tree, file)))
        return;
    const BinaryFile *read = binary_cache_open_as(tree->cache, file->real, file->shown);
    const Binary *binary = read->binary;
    if (!binary)
        file->problem = read->problem;
    else if (binary->bytes.size < SELFMAG)
        file->problem = "is damaged: it is empty or truncated";
    else if (is_shared_object && (file->problem = why_no_shared_object(file, binary)))
        file->is_misnamed = true;
    else if (binary->kind != BINARY_OTHER)
        file->binary = binary;
}

void installed_read(InstalledTree *tree)
{
    pool_run(tree->context->jobs, tree->unread.len, read_file, tree);
    vec_each (file, &tree->unread) {
        if ((*file)->binary || (*file)->problem)
            vec_push(tree->context->arena, &tree->files, *file);
        else /* forget the file, so that it is examined again under another name */
            map_put(tree->context->arena, &tree->by_real_path, (*file)->real, NULL);
    }
    tree->unread.len = 0;
}

/* Walking */

static InstalledFile *add_name(InstalledTree *tree, const char *real, InstalledName name)
{
    Arena *arena = tree->context->arena;
    InstalledFile *file = map_obtain(arena, &tree->by_real_path, real, InstalledFile);
    if (!file->real) {
        *file = (InstalledFile){.real = real, .shown = name.shown, .location = name.location};
        vec_push(arena, &tree->unread, file);
    }
    vec_push(arena, &file->names, name);
    return file;
}

InstalledFile *installed_add_problem(InstalledTree *tree, InstalledName name, const char *problem)
{
    InstalledFile *file = add_name(tree, name.path, name);
    file->problem = str_copy(tree->context->arena, problem);
    return file;
}

typedef struct {
    InstalledTree *tree;
    InstalledName top; /* the directory where the walk started; its path is real */
} InstalledWalk;

static bool is_wanted(const InstalledTree *tree, const char *path)
{
    return !is_named_as_data(path_base(path)) && (!tree->wants || tree->wants(path));
}

void installed_add_file(InstalledTree *tree, const char *real, InstalledName name)
{
    if (is_wanted(tree, name.path))
        add_name(tree, real, name);
}

static void add_package(InstalledTree *tree, const char *path, const char *shown)
{
    Arena *arena = tree->context->arena;
    const char *real = root_find(tree->root, path);
    if (real && (path_is_dir(real) || strings_contain(&tree->excluded, real)))
        return;
    if (map_add(arena, &tree->walked_dirs, real ? real : path))
        vec_push(arena, &tree->packages, (InstalledName){real ? real : path, path, shown});
}

static WalkStep visit(const WalkEntry *entry, void *data)
{
    const InstalledWalk *walk = data;
    InstalledTree *tree = walk->tree;
    Arena *arena = tree->context->arena;
    if (strings_contain(&tree->excluded, entry->path))
        return WALK_SKIP_DIR;
    if (entry->kind == WALK_DIR)
        return map_add(arena, &tree->walked_dirs, entry->path) ? WALK_ON : WALK_SKIP_DIR;
    const char *rest = path_within(entry->path, walk->top.path);
    const char *from_top =
        entry->depth > 1 ? entry->path + (path_base(walk->top.path) - walk->top.path) : entry->name;
    if ((entry->kind == WALK_FILE || entry->kind == WALK_SYMLINK) && tree->is_package &&
        tree->is_package(from_top)) {
        add_package(tree, entry->path, path_join(arena, walk->top.shown, rest));
        return WALK_ON;
    }
    if (entry->kind == WALK_FILE && tree->is_archive && tree->is_archive(entry->name))
        vec_push(arena, &tree->unopened, path_join(arena, walk->top.shown, rest));
    if (entry->kind == WALK_FILE && !is_wanted(tree, entry->path))
        return WALK_ON;
    const InstalledName name =
        str_eq(rest, ".") ? walk->top
                          : (InstalledName){entry->path,
                                            walk->top.location == walk->top.path
                                                ? entry->path
                                                : path_join(arena, walk->top.location, rest),
                                            path_join(arena, walk->top.shown, rest)};
    if (entry->kind == WALK_FILE)
        add_name(tree, entry->path, name);
    else if (entry->kind == WALK_SYMLINK)
        vec_push(arena, &tree->symlinks, name);
    else if (entry->kind == WALK_UNREADABLE)
        installed_add_problem(tree, name, strerror(entry->reason))->is_folder = true;
    else if (file_is_named_as_shared_object(entry->path))
        installed_add_problem(tree, name, "is not a regular file");
    return WALK_ON;
}

static void walk(InstalledTree *tree, InstalledName top)
{
    Arena *arena = tree->context->arena;
    if (map_add(arena, &tree->walked_dirs, top.path))
        walk_tree(arena, top.path, visit, &(InstalledWalk){tree, top});
}

static bool holds_a_named_dir(const InstalledTree *tree, const char *dir)
{
    vec_each (named, &tree->named_dirs)
        if (path_within(*named, dir))
            return true;
    return false;
}

static void note_broken_symlink(InstalledTree *tree, InstalledName link)
{
    struct stat status;
    const bool is_denied = stat(link.path, &status) != 0 && errno == EACCES;
    const bool may_be_folder = !*path_extension(link.path);
    if (is_denied ? may_be_folder || is_wanted(tree, link.path) : might_hold_code(link.shown))
        installed_add_problem(tree, link, is_denied ? strerror(EACCES) : "is a dangling symlink")
            ->is_folder = is_denied && may_be_folder;
}

/* Follows a symlink to a file or directory. Spack views and Stow build whole trees from these. */
static void follow(InstalledTree *tree, InstalledName link)
{
    const char *real = root_find(tree->root, link.path);
    if (!real) {
        note_broken_symlink(tree, link);
    } else if (strings_contain(&tree->excluded, real) || map_has(&tree->walked_dirs, real)) {
        return;
    } else if (!path_is_dir(real)) {
        if (is_wanted(tree, link.path) && path_is_file(real))
            add_name(tree, real, link);
        else if (file_is_named_as_shared_object(link.path))
            installed_add_problem(tree, link, "is not a regular file");
    } else if (holds_a_named_dir(tree, real)) {
        installed_add_problem(
            tree, link, "is a symlink to a directory above the one named: it is not followed");
    } else {
        walk(tree, (InstalledName){real, link.location, link.shown});
    }
}

void installed_follow_symlinks(InstalledTree *tree)
{
    for (size_t i = 0; i < tree->symlinks.len; i++)
        follow(tree, tree->symlinks.at[i]);
    tree->symlinks.len = 0;
    installed_read(tree);
}

const char *installed_locate(Root *root, const char *named, Error *error)
{
    const char *ours = root_find(root, path_join(root->arena, root->current_dir, named));
    /* With a sysroot or a DESTDIR, an absolute path is looked up there first. */
    const bool is_inside = ours && root_installed(root, ours) != ours;
    const char *inside =
        *named == '/' && !is_inside ? root_find(root, root_place(root, named)) : NULL;
    if (*named && (inside || ours))
        return inside ? inside : ours;
    struct stat status;
    error_set(error, "%s: %s", named, strerror(stat(named, &status) == 0 ? ENOENT : errno));
    return NULL;
}

static bool add_named_file(InstalledTree *tree, const char *named, const char *real, Error *error)
{
    Arena *arena = tree->context->arena;
    const char *dir = installed_locate(tree->root, path_dir(arena, named), error);
    const char *path = dir ? path_join(arena, dir, path_base(named)) : real;
    if (str_compare(root_find(tree->root, path), real) != 0)
        path = real;
    const InstalledFile *file = add_name(tree, real, (InstalledName){path, path, named});
    installed_read(tree);
    return file->binary || (file->problem && !file->is_misnamed) ||
           fail(error, "%s: is not %s", named, tree->expected);
}

bool installed_add(InstalledTree *tree, const char *named, Error *error)
{
    const char *real = installed_locate(tree->root, named, error);
    if (!real)
        return false;
    const bool is_dir = path_is_dir(real);
    if (!is_dir && !path_is_file(real))
        return fail(error, "%s: is neither a file nor a directory", named);
    if (access(real, R_OK) != 0)
        return fail(error, "%s: %s", named, strerror(errno));
    if (!is_dir && tree->is_package && tree->is_package(path_base(named))) {
        add_package(tree, real, named);
        return true;
    }
    if (!is_dir)
        return add_named_file(tree, named, real, error);
    vec_push(tree->context->arena, &tree->named_dirs, real);
    walk(tree, (InstalledName){real, real, named});
    installed_read(tree);
    return true;
}
