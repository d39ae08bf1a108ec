#include "corpus.h"

#include "base/map.h"
#include "base/pool.h"
#include "base/walk.h"
#include "binary/fatbin.h"
#include "core/bulk.h"
#include "core/distance.h"

#include <stdlib.h>

enum { NAMES_PER_TASK = 1 << 16, MUTANT_EDITS = 8 };

typedef struct {
    Arena *arena;
    Strings paths;
    Strings *names; /* for each path */
} Collection;

typedef struct {
    Arena *arena;
    const Names *originals;
    Mutation mutation;
    Name *mutants;
} MutationJob;

static WalkStep note_file(const WalkEntry *entry, void *data)
{
    Collection *collection = data;
    if (entry->kind == WALK_FILE && strstr(entry->name, ".so"))
        vec_push(collection->arena, &collection->paths, entry->path);
    return WALK_ON;
}

/* Accepts only names that need no quoting in assembly, since the benchmark assembles them. */
static bool is_plain(const char *name)
{
    static const char allowed[] = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return name[0] > '9' && name[strspn(name, allowed)] == '\0' &&
           !str_among(name, "_DYNAMIC _GLOBAL_OFFSET_TABLE_ _PROCEDURE_LINKAGE_TABLE_");
}

static void add_definitions(Arena *arena, Map *names, const Symbols *symbols)
{
    vec_each (symbol, symbols)
        if (symbol->is_defined && is_plain(symbol->name) && !map_has(names, symbol->name))
            map_add(arena, names, str_copy(arena, symbol->name));
}

static void collect_file(void *data, size_t index)
{
    const Collection *collection = data;
    Arena *arena = arena_create();
    Error ignored;
    Symbols symbols = {0};
    FatbinEntries entries = {0};
    Map names = {0};
    const Binary *binary = binary_read(arena, collection->paths.at[index], &ignored);
    if (binary && binary->kind == BINARY_SHARED &&
        binary_read_all_symbols(arena, binary, &symbols, &ignored))
        fatbin_read(arena, binary, &entries, &ignored);
    add_definitions(collection->arena, &names, &symbols);
    vec_each (entry, &entries) {
        if (entry->kind != DEVICE_CUBIN || entry->arch.sm != 90)
            continue;
        Arena *unpacked = arena_create();
        const Binary *cubin = fatbin_cubin(unpacked, entry, "cubin", &ignored);
        if (cubin)
            add_definitions(collection->arena, &names, &cubin->symbols);
        arena_destroy(unpacked);
    }
    vec_each (name, &names.entries)
        vec_push(collection->arena, &collection->names[index], name->key);
    arena_destroy(arena);
}

Strings corpus_collect(Arena *arena, const Strings *roots)
{
    Collection collection = {.arena = arena};
    vec_each (root, roots)
        walk_tree(arena, *root, note_file, &collection);
    collection.names = arena_array(arena, Strings, collection.paths.len);
    pool_run(pool_processors(), collection.paths.len, collect_file, &collection);
    Strings all = {0};
    for (size_t i = 0; i < collection.paths.len; i++)
        strings_append(arena, &all, &collection.names[i]);
    strings_sort_unique(&all);
    return all;
}

static size_t random_below(unsigned short rng[3], size_t limit)
{
    return (size_t)nrand48(rng) % limit;
}

bool corpus_read(Arena *arena, const char *path, Names *names, Error *error)
{
    Bytes bytes;
    if (!file_map(arena, path, &bytes, error))
        return false;
    const char *line = (const char *)bytes.data, *end = line + bytes.size;
    for (const char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1)
        vec_push(arena, names, (Name){line, (uint32_t)(stop - line), 0});
    return names->len > 0 || fail(error, "has no names");
}

void corpus_shuffle(Names *names)
{
    unsigned short rng[3] = {1, 2, 3};
    for (size_t i = names->len; i > 1; i--) {
        const size_t other = random_below(rng, i);
        const Name name = names->at[other];
        names->at[other] = names->at[i - 1];
        names->at[i - 1] = name;
    }
}

/* Inserts, deletes or replaces a byte other than the first, and returns the new length. */
static uint32_t edit(unsigned short rng[3], const Name *original, char *text, uint32_t length)
{
    const size_t at = 1 + random_below(rng, length - 1), kind = random_below(rng, 3);
    if (kind == 0) {
        memmove(text + at, text + at + 1, length - at - 1);
        return length - 1;
    }
    if (kind == 1)
        memmove(text + at + 1, text + at, length++ - at);
    text[at] = original->text[random_below(rng, original->length)];
    return length;
}

static void mutate_range(void *data, size_t begin, size_t end)
{
    const MutationJob *mutating = data;
    const Mutation *mutation = &mutating->mutation;
    unsigned short rng[3] = {mutation->seed, (unsigned short)(begin / NAMES_PER_TASK), 7};
    size_t bytes = 0;
    for (size_t i = begin; i < end; i++) {
        mutating->mutants[i] = mutating->originals->at[random_below(rng, mutating->originals->len)];
        bytes += mutating->mutants[i].length + mutation->max_edits;
    }
    char *text = bulk_array(mutating->arena, char, bytes);
    for (size_t i = begin; i < end; i++) {
        const Name original = mutating->mutants[i];
        const uint32_t edits = 1 + (uint32_t)random_below(rng, mutation->max_edits);
        const bool is_edited = random_below(rng, 100) < mutation->percent_edited;
        uint32_t length = original.length;
        memcpy(text, original.text, length);
        for (uint32_t n = 0; is_edited && n < min_u32(edits, distance_limit(original.length)); n++)
            length = edit(rng, &original, text, length);
        mutating->mutants[i] = (Name){text, length, 0};
        text += length;
    }
}

Names corpus_mutate(Arena *arena, const Names *originals, Mutation mutation)
{
    MutationJob mutating = {arena, originals, mutation, bulk_array(arena, Name, mutation.count)};
    bulk_run(pool_processors(), mutation.count, NAMES_PER_TASK, mutate_range, &mutating);
    return (Names){mutating.mutants, mutation.count, mutation.count};
}

Names corpus_scale(Arena *arena, const Names *real, size_t count)
{
    const Names names = corpus_mutate(arena, real, (Mutation){count, MUTANT_EDITS, 100, 1});
    memcpy(names.at, real->at, (count < real->len ? count : real->len) * sizeof *names.at);
    return names;
}
