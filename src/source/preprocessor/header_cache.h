/*
 * What the units of a run share of the file system: which folders hold which files, and the tokens
 * of each header. Any thread may use it.
 */
#pragma once

#include "base/map.h"
#include "source/preprocessor/source_file.h"

#include <pthread.h>
#include <sys/types.h>

/* Headers by their contents, so that it stays true when files change. */
typedef struct HeaderContents HeaderContents;

HeaderContents *header_contents_create(Arena *arena);

/* What was found under each name. It must be replaced once one of those names has changed. */
typedef struct HeaderCache HeaderCache;
typedef struct Folder Folder;

typedef struct {
    const char *path;       /* absolute */
    Folder *folder;         /* in which its own #include "..." are sought first */
    const SourceFile *file; /* NULL if it cannot be read, or is past the limit */
    dev_t device;
    ino_t inode;
} Header;

HeaderCache *header_cache_create(Arena *arena, HeaderContents *contents);

/* The folder that PATH names, as seen from FROM if it is relative; or NULL. Each has one address.
 */
Folder *header_cache_folder(HeaderCache *cache, Folder *from, const char *path);

/* The first of the COUNT FOLDERS that has a file NAME, whose place it gives in INDEX; or NULL. */
const Header *header_cache_find(HeaderCache *cache, Folder *const *folders, size_t count,
                                const char *name, unsigned lexer_mode, size_t *index);

/* Whether one of them has a file or a folder NAME. */
bool header_cache_has(HeaderCache *cache, Folder *const *folders, size_t count, const char *name);

/* The file that has this text, which a NUL must follow. */
const SourceFile *header_cache_text(HeaderCache *cache, const char *text, size_t size,
                                    unsigned lexer_mode);

ChunkStore *header_cache_chunks(HeaderCache *cache);

/* Reads a file that no other unit is likely to need, and does not keep it. */
Header header_read_once(Arena *arena, const char *path, unsigned lexer_mode);

/* One reading of a file. */
typedef struct {
    const Header *header;
    const char *dir, *name; /* how it was named; see included_path() */
    bool is_system;
} IncludedFile;

/* As the compiler would print it. */
const char *included_path(Arena *arena, const IncludedFile *file);
