/* Collects the inputs and outputs of a recording, and computes a fingerprint of each input. */
#include "tracer/view/recording.h"

#include "base/file.h"
#include "tracer/view/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

/* As in ccache, an installed program or a large library is identified by its size and mtime. */
enum { MAX_HASHED_FILE_SIZE = 8 << 20 };

struct ContentHash {
    XXH128_hash_t value;
    struct timespec changed; /* the file's ctime when it was hashed */
    off_t size;
};

void recording_start(Recording *recording)
{
    recording_stop(recording);
    recording->arena = arena_create();
    clock_gettime(CLOCK_REALTIME, &recording->start);
}

void recording_stop(Recording *recording)
{
    if (recording->arena)
        arena_destroy(recording->arena);
    *recording = (Recording){0};
}

void recording_add_input(Recording *recording, Node *node)
{
    if (recording->arena && !str_starts(node->path, "/sys/") && !str_starts(node->path, "/dev/"))
        map_put(recording->arena, &recording->inputs, node->path, node);
}

void recording_add_output(Recording *recording, Node *node)
{
    if (recording->arena)
        map_put(recording->arena, &recording->outputs, node->path, node);
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static XXH128_hash_t hash_of_file(const Node *file, const struct stat *status)
{
    Arena *arena = arena_create();
    Bytes bytes;
    Error ignored; /* an unreadable file is identified by its size and mtime */
    const bool is_installed = status->st_mode & S_IXUSR || status->st_size > MAX_HASHED_FILE_SIZE;
    const int64_t identity[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    const XXH128_hash_t hash = (file->is_private || !is_installed) &&
                                       file_map(arena, node_real_path(file), &bytes, &ignored)
                                   ? XXH3_128bits(bytes.data, bytes.size)
                                   : XXH3_128bits(identity, sizeof identity);
    arena_destroy(arena);
    return hash;
}

/* A private file may be written twice within one tick of the clock, so it is hashed each time. */
static const struct ContentHash *content_hash(Overlay *overlay, Node *file)
{
    struct stat status;
    if (stat(node_real_path(file), &status) != 0)
        return NULL;
    if (!file->hash)
        file->hash = arena_new(overlay->arena, struct ContentHash);
    if (file->is_private || is_before(file->hash->changed, status.st_ctim) ||
        file->hash->size != status.st_size)
        *file->hash =
            (struct ContentHash){hash_of_file(file, &status), status.st_ctim, status.st_size};
    return file->hash;
}

/* NODE is NULL for a path that cannot be resolved. */
static void fingerprint_of(Overlay *overlay, Node *node, char text[FINGERPRINT_LENGTH + 1])
{
    const unsigned char type = node ? node_type(node) : DT_ABSENT;
    const struct ContentHash *content = type == DT_REG ? content_hash(overlay, node) : NULL;
    const char *target = type == DT_LNK ? node_target(overlay, node) : NULL;
    const XXH128_hash_t hash = content  ? content->value
                               : target ? XXH3_128bits_withSeed(target, strlen(target), type)
                                        : (XXH128_hash_t){.low64 = type};
    snprintf(text, FINGERPRINT_LENGTH + 1, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
}

bool recording_inputs(const Recording *recording, Overlay *overlay, Arena *arena, Buffer *inputs)
{
    vec_each (entry, &recording->inputs.entries) {
        char fingerprint[FINGERPRINT_LENGTH + 1];
        Node *node = entry->value;
        if (map_has(&recording->outputs, node->path) || !*node->path)
            continue;
        fingerprint_of(overlay, node, fingerprint);
        if (node->hash && !is_before(node->hash->changed, recording->start))
            return false;
        buffer_add_text(arena, inputs, fingerprint);
        buffer_add(arena, inputs, node->path, strlen(node->path) + 1);
    }
    return true;
}

Buffer recording_outputs(const Recording *recording, Arena *arena)
{
    Buffer paths = {0};
    vec_each (entry, &recording->outputs.entries)
        if (node_type(entry->value) == DT_REG)
            buffer_add(arena, &paths, entry->key, entry->length + 1);
    return paths;
}

bool inputs_unchanged(Overlay *overlay, const Strings *inputs, const LookupOptions *options)
{
    vec_each (input, inputs) {
        char fingerprint[FINGERPRINT_LENGTH + 1];
        Lookup lookup;
        if (strlen(*input) <= FINGERPRINT_LENGTH)
            return false;
        overlay_lookup(overlay, overlay->root, *input + FINGERPRINT_LENGTH, options, &lookup);
        fingerprint_of(overlay, lookup.node, fingerprint);
        if (!str_starts(*input, fingerprint))
            return false;
    }
    return true;
}
