/*
 * The file format of the object cache.
 *
 * An entry is one zstd frame with a checksum. It holds a list of length-prefixed fields: the
 * entry's own name, the traits, the inputs, and the path, mode and contents of each output. It is
 * written under a temporary name and then renamed, so a concurrent run never sees a partial entry.
 */
#include "symbols/cache.h"

#include <config.h>

#include "base/environment.h"
#include "base/file.h"
#include "base/path.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

#define FORMAT "cuda-probe object cache 2"
#define ENTRY_FILES "*.object*"

/*
 * A compiler that is a script may read any variable, so its key includes the whole environment
 * except for these variables, which change from run to run.
 */
#define VOLATILE_VARIABLES                                                                         \
    "MAKE* MFLAGS=* _=* OLDPWD=* SHLVL=* TERM* SSH_* DISPLAY=* XDG_* SLURM_* SCCACHE_* TMUX* "     \
    "WINDOW* DBUS_*"

enum { MAX_ENTRY_SIZE = 1 << 30, COMPRESSION_LEVEL = 1, PERCENT_KEPT = 90 };

const char *cache_default_dir(Arena *arena)
{
    const char *named = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    const char *dir = named && *named == '/' ? path_join(arena, named, "cuda-probe")
                      : home && *home == '/' ? path_join(arena, home, ".cache/cuda-probe")
                                             : NULL;
    Error ignored; /* the caller falls back to a temporary cache */
    return dir && dir_make(arena, dir, &ignored) && access(dir, W_OK) == 0 ? path_real(arena, dir)
                                                                           : NULL;
}

static void add_field(Arena *arena, Buffer *fields, const void *bytes, size_t size)
{
    const uint64_t length = size;
    buffer_add(arena, fields, (const char *)&length, sizeof length);
    if (size)
        buffer_add(arena, fields, bytes, size);
}

static void add_text(Arena *arena, Buffer *fields, const char *text)
{
    add_field(arena, fields, text, strlen(text) + 1);
}

static Strings variables_in_key(const ExecContext *exec, const CommandLine *line)
{
    if (!exec_is_script(exec, command_driver(line)))
        return exec_compiler_variables(exec);
    Strings variables = {0};
    vec_each (variable, &exec->environment)
        if (!name_matches(*variable, VOLATILE_VARIABLES))
            vec_push(exec->arena, &variables, *variable);
    strings_sort_unique(&variables);
    return variables;
}

const char *cache_entry_path(const ObjectCache *cache, const ExecContext *exec,
                             const CommandLine *line)
{
    Arena *arena = exec->arena;
    Buffer key = {0};
    struct utsname machine;
    add_text(arena, &key, FORMAT " " PACKAGE_VERSION);
    add_text(arena, &key, exec->dir);
    vec_each (word, &line->words) {
        add_text(arena, &key, *word);
        if (str_ends(*word, "native") && uname(&machine) == 0)
            add_text(arena, &key, machine.nodename);
    }
    const Strings variables = variables_in_key(exec, line);
    vec_each (variable, &variables)
        add_text(arena, &key, *variable);
    Bytes source = {0};
    Error ignored; /* the compiler will report it */
    file_map(arena, path_join(arena, exec->dir, line->sources.at[0]), &source, &ignored);
    add_field(arena, &key, source.data, source.size);
    const XXH128_hash_t hash = XXH3_128bits(key.at, key.len);
    return str_format(arena, "%s/%016" PRIx64 "%016" PRIx64 ".object", cache->dir,
                      (uint64_t)hash.high64, (uint64_t)hash.low64);
}

typedef VEC(Bytes) Fields;
enum { FIELD_NAME, FIELD_TRAITS, FIELD_INPUTS, FIELD_OUTPUTS };
enum { OUTPUT_PATH, OUTPUT_MODE, OUTPUT_BYTES, OUTPUT_FIELDS };

/* Returns no fields if the entry is missing or damaged. */
static Fields read_fields(Arena *arena, const char *path)
{
    Bytes packed;
    Error ignored;
    if (!file_map(arena, path, &packed, &ignored))
        return (Fields){0};
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.size);
    unsigned char *bytes =
        size <= MAX_ENTRY_SIZE ? arena_array(arena, unsigned char, size + 1) : NULL;
    if (!bytes || ZSTD_decompress(bytes, size, packed.data, packed.size) != size)
        return (Fields){0};
    Fields fields = {0};
    for (uint64_t at = 0, length; at < size; at += length) {
        if (size - at < sizeof length)
            return (Fields){0};
        memcpy(&length, bytes + at, sizeof length);
        at += sizeof length;
        if (length > size - at)
            return (Fields){0};
        vec_push(arena, &fields, (Bytes){bytes + at, length});
    }
    return fields;
}

static const char *text_of(Bytes field)
{
    return field.size && !field.data[field.size - 1] ? (const char *)field.data : "";
}

bool cache_restore(Arena *arena, const char *path, unsigned unwanted, unsigned *traits)
{
    const Fields fields = read_fields(arena, path);
    if (fields.len <= FIELD_OUTPUTS || (fields.len - FIELD_OUTPUTS) % OUTPUT_FIELDS ||
        !str_eq(text_of(fields.at[FIELD_NAME]), path_base(path)))
        return false;
    *traits = (unsigned)strtoul(text_of(fields.at[FIELD_TRAITS]), NULL, 10);
    const Bytes inputs = fields.at[FIELD_INPUTS];
    if (*traits & unwanted || !view_inputs_unchanged((const char *)inputs.data, inputs.size))
        return false;
    for (size_t i = FIELD_OUTPUTS; i < fields.len; i += OUTPUT_FIELDS) {
        Error ignored; /* the compiler will hit the same error */
        const Bytes *output = &fields.at[i], bytes = output[OUTPUT_BYTES];
        const char *name = text_of(output[OUTPUT_PATH]);
        const mode_t mode = (mode_t)strtoul(text_of(output[OUTPUT_MODE]), NULL, 8);
        unlink(name);
        if (!file_write_bytes(name, bytes.data, bytes.size, &ignored) ||
            (mode & S_IXUSR && chmod(name, mode) != 0))
            return false;
    }
    utimensat(AT_FDCWD, path, NULL, 0);
    return true;
}

static Bytes compressed(Arena *arena, const Buffer *fields)
{
    const size_t room = ZSTD_compressBound(fields->len);
    Bytes packed = {arena_array(arena, unsigned char, room), 0};
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    if (!compressor)
        die("out of memory");
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
    const size_t size = ZSTD_compress2(compressor, packed.data, room, fields->at, fields->len);
    ZSTD_freeCCtx(compressor);
    packed.size = ZSTD_isError(size) ? 0 : size;
    return packed;
}

void cache_store(ObjectCache *cache, Arena *arena, const char *path, const FileAccesses *accesses,
                 unsigned traits)
{
    Buffer fields = {0};
    Error ignored;
    add_text(arena, &fields, path_base(path));
    add_text(arena, &fields, str_format(arena, "%u", traits));
    add_field(arena, &fields, accesses->inputs.at, accesses->inputs.len);
    vec_each (output, &accesses->outputs) {
        Bytes contents;
        struct stat status;
        if (stat(*output, &status) != 0 || !file_map(arena, *output, &contents, &ignored) ||
            contents.size > MAX_ENTRY_SIZE)
            return;
        add_text(arena, &fields, *output);
        add_text(arena, &fields, str_format(arena, "%o", status.st_mode & ACCESSPERMS));
        add_field(arena, &fields, contents.data, contents.size);
    }
    const Bytes packed = compressed(arena, &fields);
    char *unfinished = str_format(arena, "%s.XXXXXX", path);
    const int file = packed.size ? mkostemp(unfinished, O_CLOEXEC) : -1;
    if (file < 0)
        return;
    const bool is_written = write(file, packed.data, packed.size) == (ssize_t)packed.size;
    if (close(file) != 0 || !is_written || rename(unfinished, path) != 0)
        unlink(unfinished);
    cache->has_grown = true;
}

typedef struct {
    const char *path;
    size_t size;
    struct timespec used;
} CacheEntry;

static int least_recent_first(const void *left, const void *right)
{
    const struct timespec a = ((const CacheEntry *)left)->used,
                          b = ((const CacheEntry *)right)->used;
    return a.tv_sec != b.tv_sec ? (a.tv_sec > b.tv_sec) - (a.tv_sec < b.tv_sec)
                                : (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

void cache_trim(ObjectCache *cache)
{
    if (!atomic_exchange(&cache->has_grown, false))
        return;
    Arena *arena = arena_create();
    const Strings paths = file_glob_under(arena, cache->dir, ENTRY_FILES);
    VEC(CacheEntry) entries = {0};
    size_t total = 0;
    vec_each (path, &paths) {
        struct stat status;
        if (lstat(*path, &status) != 0)
            continue;
        vec_push(arena, &entries, (CacheEntry){*path, (size_t)status.st_size, status.st_mtim});
        total += (size_t)status.st_size;
    }
    vec_sort(&entries, least_recent_first);
    const size_t goal = total > cache->size_limit ? cache->size_limit / 100 * PERCENT_KEPT : total;
    for (size_t i = 0; i < entries.len && total > goal; i++) {
        unlink(entries.at[i].path);
        total -= entries.at[i].size;
    }
    arena_destroy(arena);
}
