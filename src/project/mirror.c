#include "project/mirror.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/walk.h"
#include "command/tool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Paths in files of these kinds are no place that a recipe would write to. */
#define NOT_SCRIPTS                                                                                \
    ".c .h .cc .cpp .cxx .hpp .cu .cuh .f .F .f90 .F90 .s .S .l .y .am .in .ac .m4 .txt .md "      \
    ".rst .html .java .1 .3 .7 .1in .3in .7in .a .so .o .pdf .png"
#define OBJECTS ".o .lo .la .obj"

/* What is larger is not copied if it can be linked. */
enum { SMALL_MIB = 16 };
enum { BLOCK_SIZE = 4096 };

typedef struct {
    Mirror *mirror;
    const char *build_dir; /* or NULL */
    Error *error;
    bool has_failed;
} Copier;

const char *mirror_scratch(const Mirror *mirror, const char *name, Error *error)
{
    const Context *context = mirror->context;
    return context_scratch(
        context, str_format(context->arena, "%s-%s", path_base(mirror->prefix), name), error);
}

const char *mirror_path(const Mirror *mirror, const char *original)
{
    return str_format(mirror->context->arena, "%s%s", mirror->prefix, original);
}

const char *mirror_original(const Mirror *mirror, const char *path)
{
    const char *original = str_after(path, mirror->prefix);
    return original && *original == '/' ? original : path;
}

const char *mirror_reword(const Mirror *mirror, const char *text)
{
    return str_replace(mirror->context->arena, text, mirror->prefix, "");
}

const char *mirror_redirect(const Mirror *mirror, Arena *arena, const char *text)
{
    return redirect(arena, text, &mirror->redirections, mirror->prefix);
}

Strings mirror_environment(const Mirror *mirror, Arena *arena)
{
    Strings settings = {0};
    for (char **variable = environ; *variable; variable++) {
        const char *setting = mirror_redirect(mirror, arena, *variable);
        if (setting != *variable && !name_matches(setting, "TMPDIR=* PWD=*"))
            vec_push(arena, &settings, setting);
    }
    return settings;
}

static bool cannot(Error *error, const char *verb, const char *path)
{
    return fail(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool is_copied(const Mirror *mirror, const char *original)
{
    vec_each (root, &mirror->roots)
        if (path_within(original, *root))
            return true;
    return false;
}

static void want(Mirror *mirror, const char *original)
{
    Arena *arena = mirror->context->arena;
    if (!is_copied(mirror, original) && !strings_contain(&mirror->wanted, original))
        vec_push(arena, &mirror->wanted, str_copy(arena, original));
}

static void want_upward(Mirror *mirror, Arena *arena, const char *dir, const UpwardPath *upward)
{
    for (unsigned i = 0; i < upward->ups; i++)
        dir = path_dir(arena, dir);
    if (is_copied(mirror, dir))
        return;
    const char *path = path_join(arena, dir, str_slice(arena, upward->name, upward->length));
    if (access(path, F_OK) == 0)
        want(mirror, path);
}

/* A relative path can lead out of the tree, as in -I../../cuda/include. */
static void want_neighbours(Mirror *mirror, Arena *arena, const char *original, const char *text)
{
    const char *dir = path_dir(arena, original);
    UpwardPath upward;
    for (const char *at = text; (at = next_upward_path(text, at, &upward));) {
        want_upward(mirror, arena, dir, &upward);
        if (upward.is_from_top)
            vec_each (root, &mirror->roots)
                want_upward(mirror, arena, *root, &upward);
    }
}

/* Its contents are TEXT, or else those of the open file FROM. */
static bool write_copy(const char *path, const char *text, int from, const struct stat *like,
                       Error *error)
{
    const int fd =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (like->st_mode & 0777) | S_IWUSR);
    const size_t size = text ? strlen(text) : (size_t)like->st_size;
    ssize_t count = fd < 0 ? -1 : 1;
    for (size_t done = 0; count > 0 && done < size; done += (size_t)count)
        count = text ? write(fd, text + done, size - done) : sendfile(fd, from, NULL, size - done);
    /* Make must see the same files as stale that it would in the real tree. */
    const bool is_written =
        count >= 0 && futimens(fd, (struct timespec[]){like->st_atim, like->st_mtim}) == 0;
    if (!is_written)
        cannot(error, "write", path);
    if (fd >= 0)
        close(fd);
    return is_written;
}

/* The exact bytes of the open file, or NULL if they are no text. */
static char *read_text(Arena *arena, int fd, off_t size)
{
    if (size > (off_t)TEXT_FILE_LIMIT_MIB << 20)
        return NULL;
    char *text = arena_array(arena, char, (size_t)size + 1);
    return pread(fd, text, (size_t)size, 0) == size && strlen(text) == (size_t)size ? text : NULL;
}

static bool may_be_script(const char *path)
{
    return !str_among(path_extension(path), NOT_SCRIPTS) ||
           str_among(path_base(path), "CMakeCache.txt CMakeLists.txt");
}

static const char *adapt(const Mirror *mirror, Arena *arena, const char *original, char *text)
{
    return mirror_redirect(mirror, arena,
                           mirror->edit ? mirror->edit(arena, original, text) : text);
}

static bool copy_open_file(Mirror *mirror, const char *original, int fd, const struct stat *status,
                           Error *error)
{
    Arena *arena = arena_create();
    const char *path = str_format(arena, "%s%s", mirror->prefix, original);
    const bool is_script = may_be_script(original);
    char *text = is_script || !mirror->may_link ? read_text(arena, fd, status->st_size) : NULL;
    const char *adapted = text;
    if (text)
        want_neighbours(mirror, arena, original, text);
    if (text && is_script) {
        adapted = adapt(mirror, arena, original, text);
        vec_push(mirror->context->arena, &mirror->scripts, original);
    }
    /* As the oldest of files, what was linked before is planned again. */
    struct stat like = *status;
    if (file_kind(original) == FILE_LIBRARY || (is_script && !text && like.st_mode & S_IXUSR))
        like.st_mtim = (struct timespec){.tv_sec = 1};
    const bool is_written = write_copy(path, adapted, fd, &like, error);
    arena_destroy(arena);
    return is_written;
}

static bool link_to(const Mirror *mirror, const char *original, const char *target, Error *error)
{
    const char *path = mirror_path(mirror, original);
    return symlink(target, path) == 0 || cannot(error, "write", path);
}

/* The copy of a file that cannot be read cannot be read either, so that the tools say so. */
static bool copy_file(Mirror *mirror, const char *original, Error *error)
{
    struct stat status;
    const int fd = open(original, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    bool is_done;
    if (fd < 0 || fstat(fd, &status) != 0)
        is_done = write_copy(mirror_path(mirror, original), "", -1, &(struct stat){0}, error);
    else if (mirror->may_link && status.st_size > (off_t)SMALL_MIB << 20 &&
             !str_starts(path_base(original), "Makefile"))
        is_done = link_to(mirror, original, original, error);
    else
        is_done = copy_open_file(mirror, original, fd, &status, error);
    if (fd >= 0)
        close(fd);
    return is_done;
}

static bool copy_symlink(Mirror *mirror, const char *original, Error *error)
{
    Arena *arena = mirror->context->arena;
    const char *target = path_real(arena, original);
    if (!target) { /* the build may yet make it */
        char text[PATH_MAX] = "";
        if (readlink(original, text, sizeof text - 1) < 0)
            return cannot(error, "read", original);
        target = path_normalize(arena, path_join(arena, path_dir(arena, original), text));
    }
    want(mirror, target);
    const Redirection link = {mirror_path(mirror, original), mirror_path(mirror, target)};
    vec_push(arena, &mirror->symlinks, link);
    return link_to(mirror, original, link.to, error);
}

static void add_uncopied(Mirror *mirror, const char *original, const char *why)
{
    vec_push(mirror->context->arena, &mirror->uncopied, (Uncopied){original, why});
}

static WalkStep copy_dir(Copier *copier, const WalkEntry *entry)
{
    Mirror *mirror = copier->mirror;
    const bool holds_scratch =
        path_within(mirror->prefix, entry->path) && str_starts(entry->name, "cuda-probe.");
    if (holds_scratch || str_among(entry->name, ".git .svn .libs autom4te.cache"))
        return WALK_SKIP_DIR;
    const char *path = mirror_path(mirror, entry->path);
    copier->has_failed = mkdir(path, 0777) != 0 && !cannot(copier->error, "make", path);
    if (access(entry->path, R_OK | X_OK) == 0)
        return str_eq(entry->name, ".deps") ? WALK_SKIP_DIR : WALK_ON;
    add_uncopied(mirror, entry->path, strerror(errno));
    return WALK_SKIP_DIR;
}

static bool is_left_out(const Copier *copier, const char *path)
{
    return map_has(&copier->mirror->left_out, path) ||
           (copier->build_dir && path_within(path, copier->build_dir) &&
            str_among(path_extension(path), OBJECTS));
}

static WalkStep copy_entry(const WalkEntry *entry, void *data)
{
    Copier *copier = data;
    WalkStep step = WALK_ON;
    if (entry->kind == WALK_DIR)
        step = copy_dir(copier, entry);
    else if (entry->kind == WALK_UNREADABLE)
        add_uncopied(copier->mirror, entry->path, strerror(entry->reason));
    else if (is_left_out(copier, entry->path))
        return WALK_ON;
    else if (entry->kind == WALK_SYMLINK)
        copier->has_failed = !copy_symlink(copier->mirror, entry->path, copier->error);
    else if (entry->kind == WALK_FILE)
        copier->has_failed = !copy_file(copier->mirror, entry->path, copier->error);
    return copier->has_failed ? WALK_STOP : step;
}

static WalkStep link_entry(const WalkEntry *entry, void *mirror)
{
    Error ignored; /* then it is missing, which troubles only the tool that needs it */
    if (entry->depth)
        link_to(mirror, entry->path, entry->path, &ignored);
    return WALK_SKIP_DIR;
}

/* Makes the user's folder DIR a real one in the mirror, where new files can be written. */
static bool open_dir(Mirror *mirror, const char *dir, Error *error)
{
    Arena *arena = mirror->context->arena;
    if (!map_add(arena, &mirror->opened, dir))
        return true;
    const char *path = mirror_path(mirror, dir);
    if (!str_eq(dir, "/") && !open_dir(mirror, path_dir(arena, dir), error))
        return false;
    unlink(path);
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return cannot(error, "make", path);
    if (mirror->may_link)
        walk_tree(arena, dir, link_entry, mirror);
    return true;
}

/* Copies the file or folder ROOT, which is among the roots, in place of any link to it. */
static bool copy_root(Mirror *mirror, const char *root, const char *build_dir, Error *error)
{
    Arena *arena = mirror->context->arena;
    const char *path = mirror_path(mirror, root);
    struct stat status;
    if (!open_dir(mirror, path_dir(arena, root), error))
        return false;
    unlink(path);
    if (lstat(root, &status) != 0)
        return true;
    if (S_ISLNK(status.st_mode))
        return copy_symlink(mirror, root, error);
    if (!S_ISDIR(status.st_mode))
        return S_ISREG(status.st_mode) ? copy_file(mirror, root, error)
                                       : link_to(mirror, root, root, error);
    if (mkdir(path, 0777) != 0)
        return cannot(error, "make", path);
    Copier copier = {mirror, build_dir, error, false};
    walk_tree(arena, root, copy_entry, &copier);
    return !copier.has_failed;
}

static WalkStep subtract_size(const WalkEntry *entry, void *data)
{
    off_t *room = data;
    struct stat status;
    *room -= BLOCK_SIZE + (lstat(entry->path, &status) == 0 ? status.st_size : 0);
    return *room < 0 ? WALK_STOP : str_eq(entry->name, ".git") ? WALK_SKIP_DIR : WALK_ON;
}

static bool fits_in(const char *path, int mib)
{
    Arena *arena = arena_create();
    off_t room = (off_t)mib << 20;
    walk_tree(arena, path, subtract_size, &room);
    arena_destroy(arena);
    return room >= 0;
}

/* A folder that make may enter is always copied: in the real one, it would find the objects. */
static bool copy_from_outside(Mirror *mirror, const char *original, Error *error)
{
    Arena *arena = mirror->context->arena;
    if (is_copied(mirror, original) || map_has(&mirror->opened, original))
        return true;
    const bool is_built = path_is_file(path_join(arena, original, "Makefile"));
    const bool may_link = !is_built && (mirror->may_link || access(original, W_OK) != 0);
    if (fits_in(original, may_link ? SMALL_MIB : MIRROR_OUTSIDE_LIMIT_MIB)) {
        vec_push(arena, &mirror->roots, original);
        mirror_alias(mirror, original, original);
        return copy_root(mirror, original, is_built ? original : NULL, error);
    }
    if (!may_link) {
        add_uncopied(mirror, original,
                     str_format(arena, "it is outside the tree, and over the limit of %d MiB",
                                MIRROR_OUTSIDE_LIMIT_MIB));
        return true;
    }
    return open_dir(mirror, path_dir(arena, original), error) &&
           (mirror->may_link || link_to(mirror, original, original, error) || errno == EEXIST);
}

/* Brings the scripts that were copied before the last redirections up to date with them. */
static bool redirect_again(const Mirror *mirror, Error *error)
{
    bool is_done = true;
    for (size_t i = 0; is_done && i < mirror->scripts.len; i++) {
        Arena *arena = arena_create();
        const char *path = str_format(arena, "%s%s", mirror->prefix, mirror->scripts.at[i]);
        struct stat status;
        const int fd = open(path, O_RDONLY | O_CLOEXEC);
        const char *text =
            fd >= 0 && fstat(fd, &status) == 0 ? read_text(arena, fd, status.st_size) : NULL;
        const char *anew = text ? mirror_redirect(mirror, arena, text) : NULL;
        if (anew != text)
            is_done = unlink(path) == 0 && write_copy(path, anew, -1, &status, error);
        if (fd >= 0)
            close(fd);
        arena_destroy(arena);
    }
    return is_done;
}

static bool copy_wanted(Mirror *mirror, Error *error)
{
    while (mirror->wanted.len) {
        Strings wanted = mirror->wanted;
        mirror->wanted = (Strings){0};
        strings_sort_unique(&wanted); /* a folder before what it holds */
        vec_each (original, &wanted)
            if (!copy_from_outside(mirror, *original, error))
                return false;
    }
    return true;
}

Mirror *mirror_create(const Context *context, MirrorEdit *edit, Error *error)
{
    Arena *arena = context->arena;
    static atomic_uint count; /* a patch is tried in a mirror of its own */
    const char *prefix = context_scratch(context, str_format(arena, "tree%u", ++count), error);
    if (!prefix)
        return NULL;
    if (!str_eq(shell_quote(arena, prefix), prefix) || strpbrk(prefix, ":%=")) {
        error_set(error, "make cannot work in %s; set TMPDIR to a folder with a plainer name",
                  prefix);
        return NULL;
    }
    Mirror *mirror = arena_new(arena, Mirror);
    *mirror = (Mirror){.context = context,
                       .prefix = prefix,
                       .edit = edit,
                       .may_link = sandbox_kind(context->sandbox) != SANDBOX_NONE};
    return mirror;
}

void mirror_alias(Mirror *mirror, const char *name, const char *real)
{
    vec_each (known, &mirror->redirections)
        if (str_eq(known->from, name))
            return;
    vec_push(mirror->context->arena, &mirror->redirections,
             (Redirection){name, mirror_path(mirror, real)});
}

bool mirror_fill(Mirror *mirror, const Strings *roots, const char *build_dir, Error *error)
{
    strings_append(mirror->context->arena, &mirror->roots, roots);
    vec_each (root, roots)
        mirror_alias(mirror, *root, *root);
    vec_each (root, roots)
        if (!copy_root(mirror, *root, build_dir, error))
            return false;
    return copy_wanted(mirror, error) &&
           (mirror->roots.len == roots->len || redirect_again(mirror, error));
}

bool mirror_replace(Mirror *mirror, const char *original, const char *text)
{
    Arena *arena = mirror->context->arena;
    const char *path = mirror_path(mirror, original);
    Error ignored;
    unlink(path); /* it may be a symlink to the user's file */
    return file_write(
        path,
        may_be_script(original) ? adapt(mirror, arena, original, str_copy(arena, text)) : text,
        &ignored);
}

void mirror_adapt(Mirror *mirror, const char *path)
{
    Error ignored; /* the tool that reads it next will say so */
    const char *text = file_read_text(mirror->context->arena, path, &ignored);
    if (text)
        mirror_replace(mirror, mirror_original(mirror, path), text);
}

void mirror_restore(Mirror *mirror, const char *path)
{
    const char *original = mirror_original(mirror, path);
    Error ignored; /* then it is missing, and reported as that */
    if (str_among(path_extension(path), OBJECTS) && is_copied(mirror, original) &&
        !path_is_file(path) && path_is_file(original))
        copy_file(mirror, original, &ignored);
}

static bool admit(Mirror *mirror, const char *path)
{
    Arena *arena = mirror->context->arena;
    const char *named_dir = path_dir(arena, mirror_original(mirror, path));
    const char *dir = path_real(arena, named_dir);
    Error ignored; /* then the next try fails as this one did */
    if (!dir || str_eq(dir, "/") || is_copied(mirror, dir) || access(dir, W_OK) != 0)
        return false;
    const char *original = path_join(arena, dir, path_base(path));
    const size_t before = mirror->redirections.len + mirror->roots.len;
    mirror_alias(mirror, named_dir, dir);
    if (open_dir(mirror, dir, &ignored) && path_is_file(original))
        copy_from_outside(mirror, original, &ignored);
    return mirror->redirections.len + mirror->roots.len > before;
}

bool mirror_make_room(Mirror *mirror, const char *path)
{
    Arena *arena = mirror->context->arena;
    const char *moved = mirror_redirect(mirror, arena, path);
    Error ignored; /* the tool that writes the file will say so */
    if (!path_within(moved, mirror->prefix) && admit(mirror, path)) {
        redirect_again(mirror, &ignored);
        moved = mirror_redirect(mirror, arena, path);
    }
    const char *dir = path_dir(arena, moved);
    return path_within(moved, mirror->prefix) &&
           (path_is_dir(dir) || dir_make(arena, dir, &ignored));
}

bool mirror_admit(Mirror *mirror, const char *messages)
{
    Arena *arena = mirror->context->arena;
    const Strings lines = str_split(arena, messages, "\n");
    bool is_changed = false;
    vec_each (line, &lines) {
        if (!strstr(*line, strerror(EACCES)) && !strstr(*line, strerror(EROFS)))
            continue;
        /* The first may be the program that speaks, and the last is what it could not write. */
        const Strings words = str_split(arena, *line, " :'\"`");
        size_t end = words.len;
        while (end && *words.at[end - 1] != '/')
            end--;
        is_changed |= end && admit(mirror, words.at[end - 1]);
    }
    Error ignored;
    return is_changed && redirect_again(mirror, &ignored);
}
