/*
 * Caches the files in each directory and the tokens of each header, for all units of a run. Any
 * thread may use it.
 */
#pragma once

#include "base/map.h"
#include "source/preprocessor/source_file.h"

#include <pthread.h>
#include <sys/types.h>

/* Tokenized headers, keyed by a hash of their text, so that they stay valid when files change. */
typedef struct HeaderContents HeaderContents;

HeaderContents *header_contents_create(Arena *arena);

/* The results of path lookups. Create a new cache once any of those paths has changed. */
typedef struct HeaderCache HeaderCache;
typedef struct Folder Folder;

typedef struct {
    const char *path;       /* absolute */
    Folder *folder;         /* searched first for the header's own #include "..." */
    const SourceFile *file; /* NULL if the file is unreadable or too large */
    dev_t device;
    ino_t inode;
} Header;

HeaderCache *header_cache_create(Arena *arena, HeaderContents *contents);

/*
 * Returns the directory at PATH, or NULL. A relative PATH starts at FROM. All paths to one
 * directory give the same pointer.
 */
Folder *header_cache_folder(HeaderCache *cache, Folder *from, const char *path);

/*
 * Returns the header NAME from the first of the COUNT FOLDERS that has it, and sets INDEX to the
 * index of that directory. Returns NULL if none has it.
 */
const Header *header_cache_find(HeaderCache *cache, Folder *const *folders, size_t count,
                                const char *name, unsigned lexer_mode, size_t *index);

/* Whether any of the FOLDERS has a file or a directory NAME. */
bool header_cache_has(HeaderCache *cache, Folder *const *folders, size_t count, const char *name);

/* Returns the shared, tokenized form of TEXT, which a NUL must follow. */
const SourceFile *header_cache_text(HeaderCache *cache, const char *text, size_t size,
                                    unsigned lexer_mode);

ChunkStore *header_cache_chunks(HeaderCache *cache);

/* Reads a file that no other unit is likely to need, without caching it. */
Header header_read_once(Arena *arena, const char *path, unsigned lexer_mode);

/* One inclusion of a file in a unit. */
typedef struct {
    const Header *header;
    const char *dir, *name; /* as they were spelled; see included_path() */
    bool is_system;
} IncludedFile;

/* Returns the path of FILE as the compiler would print it. */
const char *included_path(Arena *arena, const IncludedFile *file);
