#include "project/mirror.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/walk.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Nothing that runs under `make -n` has cause to rewrite files of these kinds. */
#define HANDWRITTEN                                                                                \
    ".c .h .cc .cpp .cxx .hpp .cu .cuh .f .F .f90 .F90 .s .S .l .y .am .in .ac .m4 .txt .md "      \
    ".rst .html .java .1 .3 .7 .1in .3in .7in .a"

enum { LARGEST_COPY_MIB = 64 };

typedef struct {
    Mirror *mirror;
    const char *build_dir;
    Error *error;
    bool has_failed;
} Copier;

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

static bool cannot(Error *error, const char *verb, const char *path)
{
    return fail(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_.+-", c));
}

/* Whether a path starts at HIT, and is not the tail of a longer one. "-I/a" starts one. */
static bool starts_path(const char *text, const char *hit)
{
    while (hit > text && is_in_name(hit[-1]))
        hit--;
    return hit == text || !strchr("/)}", hit[-1]);
}

static const char *redirect(Arena *arena, const char *text, const Redirection *redirection)
{
    const size_t length = strlen(redirection->from);
    Buffer result = {0};
    const char *pending = text;
    for (const char *hit = text; (hit = strstr(hit, redirection->from)); hit += length) {
        if (is_in_name(hit[length]) || !starts_path(text, hit))
            continue;
        vec_reserve(arena, &result, result.len ? 0 : 2 * strlen(text));
        buffer_add(arena, &result, pending, (size_t)(hit - pending));
        buffer_add_text(arena, &result, redirection->to);
        pending = hit + length;
    }
    if (!result.len)
        return text;
    buffer_add_text(arena, &result, pending);
    return buffer_text(arena, &result);
}

/* Automake's lists of headers are many, and say nothing that a plan needs. */
static void comment_out_dependency_files(char *makefile)
{
    for (char *line = makefile; (line = strstr(line, "\ninclude ")); line++)
        if (memmem(line, strcspn(line + 1, "\n"), "$(DEPDIR)/", strlen("$(DEPDIR)/")))
            line[1] = '#';
}

static bool write_copy(const char *path, const void *bytes, size_t size, const struct stat *like,
                       Error *error)
{
    const int fd =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (like->st_mode & 0777) | S_IWUSR);
    bool is_written = fd >= 0;
    for (size_t done = 0; is_written && done < size;) {
        const ssize_t count = write(fd, (const char *)bytes + done, size - done);
        is_written = count > 0;
        done += (size_t)count;
    }
    /* Make must see the same files as stale that it would in the real tree. */
    is_written = is_written && futimens(fd, (struct timespec[]){like->st_atim, like->st_mtim}) == 0;
    if (!is_written)
        cannot(error, "write", path);
    if (fd >= 0)
        close(fd);
    return is_written;
}

static bool link_file(const Mirror *mirror, const char *original, const char *target, Error *error)
{
    const char *path = mirror_path(mirror, original);
    return symlink(target, path) == 0 || cannot(error, "write", path);
}

/* What is too large or cannot be read is linked, and troubles only the tool that needs it. */
static bool copy_file(const Mirror *mirror, const char *original, Error *error)
{
    Arena *arena = arena_create();
    struct stat status;
    Bytes bytes;
    bool is_copied;
    if (stat(original, &status) != 0 || status.st_size > (off_t)LARGEST_COPY_MIB << 20 ||
        !file_map(arena, original, &bytes, error)) {
        is_copied = link_file(mirror, original, original, error);
    } else if (memchr(bytes.data, '\0', bytes.size) ||
               str_among(path_extension(original), HANDWRITTEN)) {
        is_copied =
            write_copy(mirror_path(mirror, original), bytes.data, bytes.size, &status, error);
    } else {
        char *own = str_slice(arena, (const char *)bytes.data, bytes.size);
        if (str_eq(path_base(original), "Makefile"))
            comment_out_dependency_files(own);
        const char *text = own;
        vec_each (redirection, &mirror->redirections)
            text = redirect(arena, text, redirection);
        is_copied = write_copy(mirror_path(mirror, original), text, strlen(text), &status, error);
    }
    arena_destroy(arena);
    return is_copied;
}

static bool copy_symlink(const Mirror *mirror, const char *original, Error *error)
{
    char target[PATH_MAX] = "";
    if (readlink(original, target, sizeof target - 1) < 0)
        return cannot(error, "read", original);
    const char *redirected = target;
    vec_each (redirection, &mirror->redirections)
        redirected = redirect(mirror->context->arena, redirected, redirection);
    return link_file(mirror, original, redirected, error);
}

static bool add_file(const Copier *copier, const WalkEntry *entry)
{
    Mirror *mirror = copier->mirror;
    const char *extension = path_extension(entry->name);
    const bool is_in_build = path_within(entry->path, copier->build_dir);
    if (is_in_build && str_among(extension, ".o .lo .la .obj"))
        return true;
    if (entry->kind == WALK_SYMLINK)
        return copy_symlink(mirror, entry->path, copier->error);
    if (is_in_build && !str_among(extension, HANDWRITTEN))
        return copy_file(mirror, entry->path, copier->error);
    vec_push(mirror->context->arena, &mirror->linked, entry->path);
    return link_file(mirror, entry->path, entry->path, copier->error);
}

static WalkStep add_entry(const WalkEntry *entry, void *data)
{
    Copier *copier = data;
    if (entry->kind == WALK_DIR) {
        const bool holds_scratch = path_within(copier->mirror->prefix, entry->path) &&
                                   str_starts(entry->name, "cuda-probe.");
        if (holds_scratch || str_among(entry->name, ".git .svn .libs autom4te.cache"))
            return WALK_SKIP_DIR;
        const char *path = mirror_path(copier->mirror, entry->path);
        copier->has_failed = mkdir(path, 0777) != 0 && !cannot(copier->error, "make", path);
    } else if (entry->kind == WALK_FILE || entry->kind == WALK_SYMLINK) {
        copier->has_failed = !add_file(copier, entry);
    }
    return copier->has_failed ? WALK_STOP : str_eq(entry->name, ".deps") ? WALK_SKIP_DIR : WALK_ON;
}

static WalkStep link_neighbour(const WalkEntry *entry, void *mirror)
{
    Error ignored; /* it fails for the folders that lead to the tree, which exist already */
    link_file(mirror, entry->path, entry->path, &ignored);
    return WALK_SKIP_DIR;
}

/* A relative path can lead out of the tree, as in -I../../cuda/include. */
static void link_neighbours(Mirror *mirror)
{
    Arena *arena = mirror->context->arena;
    Strings above = {0};
    vec_each (root, &mirror->roots)
        for (const char *dir = *root; !str_eq(dir, "/");)
            strings_add_once(arena, &above, dir = path_dir(arena, dir));
    vec_each (dir, &above)
        walk_tree(arena, *dir, link_neighbour, mirror);
}

static const char *make_variable(Arena *arena, const char *makefile, const char *name)
{
    const char *line = strstr(makefile, str_format(arena, "\n%s = ", name));
    const char *value = line ? strchr(line, '=') + 2 : "";
    return str_slice(arena, value, strcspn(value, "\n"));
}

/* Configure may have reached the tree through a symlink, and recorded that path. */
static void add_redirections(Mirror *mirror, const char *build_dir)
{
    Arena *arena = mirror->context->arena;
    Error ignored;
    const char *makefile = file_read_text(arena, path_join(arena, build_dir, "Makefile"), &ignored);
    Strings paths = strings_from(arena, mirror->roots.at, mirror->roots.len);
    strings_add_once(arena, &paths,
                     make_variable(arena, makefile ? makefile : "", "abs_top_srcdir"));
    const char *recorded = make_variable(arena, makefile ? makefile : "", "abs_top_builddir");
    vec_each (path, &paths) {
        const char *real = **path == '/' ? path_real(arena, *path) : NULL;
        if (real &&
            (str_eq(real, *path) ? strings_contain(&mirror->roots, real) : !strstr(*path, "/..")))
            vec_push(arena, &mirror->redirections, (Redirection){*path, mirror_path(mirror, real)});
    }
    if (*recorded == '/' && !str_eq(recorded, build_dir)) /* it was moved or copied since, too */
        vec_push(arena, &mirror->redirections,
                 (Redirection){recorded, mirror_path(mirror, build_dir)});
}

Mirror *mirror_create(const Context *context, const Strings *roots, const char *build_dir,
                      Error *error)
{
    Arena *arena = context->arena;
    Mirror *mirror = arena_new(arena, Mirror);
    *mirror = (Mirror){context, context_scratch(context, "tree", error), *roots, {0}, {0}};
    if (!mirror->prefix)
        return NULL;
    if (!str_eq(shell_quote(arena, mirror->prefix), mirror->prefix) ||
        strpbrk(mirror->prefix, ":%=")) {
        error_set(error, "make cannot work in %s; set TMPDIR to a folder with a plainer name",
                  mirror->prefix);
        return NULL;
    }
    add_redirections(mirror, build_dir);
    Copier copier = {mirror, build_dir, error, false};
    vec_each (root, roots) {
        if (!dir_make(arena, mirror_path(mirror, *root), error)) {
            error_set(error, "cannot write in %s: %s", mirror->prefix, error->text);
            return NULL;
        }
        walk_tree(arena, *root, add_entry, &copier);
        if (copier.has_failed)
            return NULL;
    }
    link_neighbours(mirror);
    return mirror;
}

bool mirror_detach(Mirror *mirror, Error *error)
{
    for (; mirror->linked.len; mirror->linked.len--) {
        const char *original = *vec_last(&mirror->linked);
        unlink(mirror_path(mirror, original));
        if (!copy_file(mirror, original, error))
            return false;
    }
    return true;
}
