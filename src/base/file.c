#include "base/file.h"

#include "base/mapping.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns a descriptor, or -1. O_NONBLOCK keeps the open of a FIFO from waiting for a writer. */
static int open_regular(const char *path, size_t *size, Error *error)
{
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        error_set(error, "%s", strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        error_set(error, S_ISDIR(status.st_mode) ? "is a directory" : "is not a regular file");
    } else {
        *size = (size_t)status.st_size;
        return fd;
    }
    if (fd >= 0)
        close(fd);
    return -1;
}

bool file_map(Arena *arena, const char *path, Bytes *bytes, Error *error)
{
    size_t size = 0;
    const int fd = open_regular(path, &size, error);
    if (fd < 0)
        return false;
    void *data = size ? mapping_create(arena, fd, size, path) : arena_new(arena, char);
    const int reason = errno;
    close(fd);
    if (!data)
        return fail(error, "%s", strerror(reason));
    *bytes = (Bytes){data, size};
    return true;
}

/* Normalizes TEXT in place, as file_read_text() describes. TEXT[SIZE] must be writable. */
static char *text_clean(char *text, size_t size, Error *error)
{
    text[size] = '\0';
    if (strlen(text) != size) {
        error_set(error,
                  "is not plain text: it holds NUL bytes (if it is UTF-16, save it as UTF-8)");
        return NULL;
    }
    if (str_starts(text, "\xef\xbb\xbf"))
        text += 3;
    char *kept = strchr(text, '\r');
    if (kept) {
        for (const char *next = kept; *next; next++)
            if (next[0] != '\r' || next[1] != '\n')
                *kept++ = (char)(*next == '\r' ? '\n' : *next);
        *kept = '\0';
    }
    return text;
}

static char *read_text(Arena *arena, int fd, size_t size, Error *error)
{
    if (size > (size_t)TEXT_FILE_LIMIT_MIB << 20) {
        error_set(error, "is larger than the limit of %d MiB", TEXT_FILE_LIMIT_MIB);
        return NULL;
    }
    char *text = arena_array(arena, char, size + 1);
    size_t filled = 0;
    for (ssize_t got; filled < size && (got = read(fd, text + filled, size - filled)) != 0;) {
        if (got < 0) {
            error_set(error, "%s", strerror(errno));
            return NULL;
        }
        filled += (size_t)got;
    }
    return text_clean(text, filled, error);
}

ssize_t file_read_start(const char *path, void *start, size_t size)
{
    memset(start, 0, size);
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (fd < 0)
        return -1;
    const ssize_t count = pread(fd, start, size, 0);
    const int reason = errno;
    close(fd);
    errno = reason;
    return count;
}

char *file_read_text(Arena *arena, const char *path, Error *error)
{
    size_t size = 0;
    const int fd = open_regular(path, &size, error);
    if (fd < 0)
        return NULL;
    char *text = read_text(arena, fd, size, error);
    close(fd);
    return text;
}

bool file_write_bytes(const char *path, const void *bytes, size_t size, Error *error)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return fail(error, "%s", strerror(errno));
    const bool written = !size || fwrite(bytes, size, 1, file) == 1;
    return (fclose(file) == 0 && written) || fail(error, "%s", strerror(errno));
}

bool file_write(const char *path, const char *text, Error *error)
{
    return file_write_bytes(path, text, strlen(text), error);
}

bool file_copy(Arena *arena, const char *path, const char *copy, Error *error)
{
    Bytes bytes;
    if (!file_map(arena, path, &bytes, error))
        return false;
    return (file_write_bytes(copy, bytes.data, bytes.size, error) && chmod(copy, S_IRWXU) == 0) ||
           fail(error, "cannot copy %s: %s", path, strerror(errno));
}

bool dir_make(Arena *arena, const char *path, Error *error)
{
    if (path_is_dir(path))
        return true;
    const char *parent = path_dir(arena, path);
    if (!str_eq(parent, path) && !dir_make(arena, parent, error))
        return false;
    return mkdir(path, 0777) == 0 || errno == EEXIST || fail(error, "%s", strerror(errno));
}

/* Ignores errors, since dir_remove() checks afterwards whether anything is left. */
static void remove_entry(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return;
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode))
        return;
    if ((status.st_mode & S_IRWXU) != S_IRWXU)
        fchmodat(parent, name, S_IRWXU, 0);
    const int dir = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *stream = dir < 0 ? NULL : fdopendir(dir);
    for (const struct dirent *entry; stream && (entry = readdir(stream));)
        if (!str_among(entry->d_name, ". .."))
            remove_entry(dir, entry->d_name);
    if (stream)
        closedir(stream);
    unlinkat(parent, name, AT_REMOVEDIR);
}

bool dir_remove(const char *path)
{
    remove_entry(AT_FDCWD, path);
    return access(path, F_OK) != 0;
}

Strings file_glob(Arena *arena, const char *pattern)
{
    Strings paths = {0};
    glob_t matches = {0};
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            vec_push(arena, &paths, str_copy(arena, matches.gl_pathv[i]));
    globfree(&matches);
    return paths;
}

Strings file_glob_under(Arena *arena, const char *dir, const char *pattern)
{
    Buffer escaped = {0};
    for (const char *at = dir; *at; at++) {
        if (strchr("*?[\\", *at))
            buffer_add_text(arena, &escaped, "\\");
        buffer_add(arena, &escaped, at, 1);
    }
    return file_glob(arena, path_join(arena, buffer_text(arena, &escaped), pattern));
}

bool bytes_contain(Bytes bytes, const char *text)
{
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}
