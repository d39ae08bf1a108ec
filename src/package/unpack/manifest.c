#include "package/unpack/manifest.h"

#include "base/path.h"
#include "package/unpack/digest.h"
#include "package/wheel.h"

typedef struct {
    const char *algorithm, *digest;
} Checksum;

void manifest_add(Manifest *manifest, const char *name, const char *algorithm, const char *digest)
{
    name = path_normalize(manifest->arena, name + strspn(name, "/"));
    *map_obtain(manifest->arena, &manifest->listed, name, Checksum) = (Checksum){algorithm, digest};
}

/* Some tools write the digest in hexadecimal instead of base64, and installers accept that. */
void manifest_read_record(Manifest *manifest, const char *text)
{
    Arena *arena = manifest->arena;
    const RecordRows rows = wheel_read_record(arena, text);
    vec_each (row, &rows) {
        char *digest = str_copy(arena, row->hash);
        const char *algorithm = strsep(&digest, "=");
        if (digest && !str_ends(row->path, ".dist-info/RECORD"))
            manifest_add(manifest, row->path, algorithm,
                         digest[strspn(digest, "0123456789abcdef")]
                             ? digest_from_base64(arena, digest)
                             : digest);
    }
}

void manifest_read_md5sums(Manifest *manifest, const char *text)
{
    enum { DIGITS = 32 };
    const Strings lines = str_split(manifest->arena, text, "\n");
    vec_each (line, &lines)
        if (strspn(*line, "0123456789abcdef") == DIGITS && (*line)[DIGITS] == ' ')
            manifest_add(manifest, *line + DIGITS + strspn(*line + DIGITS, " *"), "md5",
                         str_slice(manifest->arena, *line, DIGITS));
}

const char *manifest_algorithm(const Manifest *manifest, const char *name)
{
    const Checksum *checksum = map_get(&manifest->listed, name);
    return checksum ? checksum->algorithm : NULL;
}

const char *manifest_mismatch(Arena *arena, const Manifest *manifest)
{
    const char *first = NULL;
    size_t count = 0;
    vec_each (entry, &manifest->listed.entries) {
        const char *digest = map_get(&manifest->found, entry->key);
        const bool is_there = map_has(&manifest->found, entry->key);
        if (is_there && (!digest || str_eq(digest, ((const Checksum *)entry->value)->digest)))
            continue;
        if (!count++)
            first = str_format(arena,
                               is_there ? "%s does not have the checksum that %s gives"
                                        : "%s is missing, though %s lists it",
                               entry->key, manifest->source);
    }
    if (count > 1)
        first = str_format(arena, "%s; %zu files differ in all", first, count);
    return first ? str_format(arena, "is damaged, or was changed after it was built: %s", first)
                 : NULL;
}
