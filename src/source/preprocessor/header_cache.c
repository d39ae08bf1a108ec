/*
 * A path is resolved one component at a time, and each directory caches its lookups. In the usual
 * case that a directory has no "sys", one stat() therefore answers every <sys/...>. The lock is
 * held during system calls, which is cheap because nearly every lookup hits the cache.
 */
#include "source/preprocessor/header_cache.h"

#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct HeaderVersion {
    Header header;
    unsigned lexer_mode;
    struct HeaderVersion *next;
} HeaderVersion;

/* The cached result of looking up a name in a directory. */
typedef struct {
    const char *path; /* NULL if the name does not exist */
    Folder *folder;   /* NULL unless it is a directory */
    HeaderVersion *versions;
} FolderEntry;

struct Folder {
    const char *path;
    Map entries;
};

struct HeaderContents {
    Arena *arena;
    pthread_mutex_t lock;
    Map by_contents;
    ChunkStore chunks;
};

struct HeaderCache {
    Arena *arena;
    HeaderContents *contents;
    pthread_mutex_t lock;
    Map folders; /* by device and inode */
    Folder root;
};

HeaderCache *header_cache_create(Arena *arena, HeaderContents *contents)
{
    HeaderCache *cache = arena_new(arena, HeaderCache);
    *cache = (HeaderCache){arena, contents, PTHREAD_MUTEX_INITIALIZER, .root.path = "/"};
    return cache;
}

/* If stat() fails with any error but ENOENT, the name counts as an unreadable file. */
static FolderEntry *entry_named(HeaderCache *cache, Folder *folder, const char *name, size_t length)
{
    const MapEntry *known = map_find(&folder->entries, name, length);
    if (known)
        return known->value;
    Arena *arena = cache->arena;
    const char *key = str_slice(arena, name, length), *path = path_join(arena, folder->path, key);
    FolderEntry *entry = map_obtain(arena, &folder->entries, key, FolderEntry);
    struct stat status;
    const bool is_found = stat(path, &status) == 0;
    entry->path = is_found || errno != ENOENT ? path : NULL;
    if (is_found && S_ISDIR(status.st_mode)) {
        const char *identity =
            str_format(arena, "%jx %jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
        entry->folder = map_obtain(arena, &cache->folders, identity, Folder);
        entry->folder->path = entry->folder->path ? entry->folder->path : path;
    }
    return entry;
}

/*
 * Follows all components of *PATH but the last, and advances *PATH to the last. Returns the
 * directory that was reached, or NULL.
 */
static Folder *enter_folders(HeaderCache *cache, Folder *folder, const char **path)
{
    if (**path == '/')
        folder = &cache->root;
    for (const char *slash; folder && (slash = strchr(*path, '/')); *path = slash + 1)
        if (slash > *path)
            folder = entry_named(cache, folder, *path, (size_t)(slash - *path))->folder;
    return folder;
}

Folder *header_cache_folder(HeaderCache *cache, Folder *from, const char *path)
{
    pthread_mutex_lock(&cache->lock);
    Folder *folder = enter_folders(cache, from, &path);
    if (folder && *path)
        folder = entry_named(cache, folder, path, strlen(path))->folder;
    pthread_mutex_unlock(&cache->lock);
    return folder;
}

/*
 * Returns the contents of HEADER's file, with a NUL appended, in memory from malloc(). Also fills
 * in HEADER's device and inode. Returns NULL on failure.
 */
static char *read_bytes(Header *header, size_t *size)
{
    const int file = open(header->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    char *text = NULL;
    if (file < 0)
        return NULL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size <= SOURCE_FILE_LIMIT_MIB << 20) {
        header->device = status.st_dev;
        header->inode = status.st_ino;
        *size = (size_t)status.st_size;
        text = malloc(*size + 1);
    }
    if (text && read(file, text, *size + 1) == (ssize_t)*size) {
        text[*size] = '\0';
    } else {
        free(text);
        text = NULL;
    }
    close(file);
    return text;
}

Header header_read_once(Arena *arena, const char *path, unsigned lexer_mode)
{
    Header header = {.path = path};
    size_t size;
    char *text = read_bytes(&header, &size);
    header.file = text ? source_file_read(arena, text, size, lexer_mode, false) : NULL;
    free(text);
    return header;
}

const SourceFile *header_cache_text(HeaderCache *cache, const char *text, size_t size,
                                    unsigned lexer_mode)
{
    HeaderContents *contents = cache->contents;
    const XXH128_hash_t hash = XXH3_128bits_withSeed(text, size, lexer_mode);
    char key[sizeof "0123456789abcdef0123456789abcdef"];
    snprintf(key, sizeof key, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
    pthread_mutex_lock(&contents->lock);
    SourceFile *file = map_get(&contents->by_contents, key);
    if (!file) {
        file = source_file_read(contents->arena, text, size, lexer_mode, true);
        map_put(contents->arena, &contents->by_contents, str_copy(contents->arena, key), file);
    }
    pthread_mutex_unlock(&contents->lock);
    return file;
}

ChunkStore *header_cache_chunks(HeaderCache *cache)
{
    return &cache->contents->chunks;
}

HeaderContents *header_contents_create(Arena *arena)
{
    HeaderContents *contents = arena_new(arena, HeaderContents);
    *contents = (HeaderContents){arena, PTHREAD_MUTEX_INITIALIZER, .chunks.arena = arena};
    return contents;
}

static const Header *header_of(HeaderCache *cache, Folder *folder, FolderEntry *entry,
                               unsigned lexer_mode)
{
    for (const HeaderVersion *version = entry->versions; version; version = version->next)
        if (version->lexer_mode == lexer_mode)
            return &version->header;
    HeaderVersion *version = arena_new(cache->arena, HeaderVersion);
    *version = (HeaderVersion){{entry->path, .folder = folder}, lexer_mode, entry->versions};
    entry->versions = version;
    size_t size;
    char *text = read_bytes(&version->header, &size);
    version->header.file = text ? header_cache_text(cache, text, size, lexer_mode) : NULL;
    free(text);
    return &version->header;
}

const Header *header_cache_find(HeaderCache *cache, Folder *const *folders, size_t count,
                                const char *name, unsigned lexer_mode, size_t *index)
{
    const Header *header = NULL;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < count && !header; i++) {
        const char *base = name;
        Folder *folder = enter_folders(cache, folders[i], &base);
        FolderEntry *entry = folder ? entry_named(cache, folder, base, strlen(base)) : NULL;
        if (entry && entry->path && !entry->folder)
            header = header_of(cache, folder, entry, lexer_mode);
        *index = i;
    }
    pthread_mutex_unlock(&cache->lock);
    return header;
}

bool header_cache_has(HeaderCache *cache, Folder *const *folders, size_t count, const char *name)
{
    bool is_found = false;
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < count && !is_found; i++) {
        const char *base = name;
        Folder *folder = enter_folders(cache, folders[i], &base);
        is_found = folder && entry_named(cache, folder, base, strlen(base))->path;
    }
    pthread_mutex_unlock(&cache->lock);
    return is_found;
}

const char *included_path(Arena *arena, const IncludedFile *file)
{
    return *file->name == '/' || !*file->dir
               ? file->name
               : str_format(arena, "%s%s%s", file->dir, str_ends(file->dir, "/") ? "" : "/",
                            file->name);
}
