/*
 * The header of an rpm, which libarchive passes over. The file has a lead, a header of signatures,
 * the header proper, and then the payload. A header is an index, and the data that it points into.
 */
#include "package/distribution.h"

#include <endian.h>
#include <stdint.h>

enum { LEAD_BYTES = 96, HEADER_ALIGNMENT = 8 };
enum {
    TAG_NAME = 1000,
    TAG_VERSION = 1001,
    TAG_ARCH = 1022,
    TAG_REQUIRENAME = 1049,
    TAG_RECOMMENDNAME = 5046,
    TAG_SUGGESTNAME = 5049,
};

/* In both, numbers are big-endian. */
typedef struct {
    unsigned char magic[4], reserved[4];
    uint32_t entry_count, data_size;
} RpmIntro;

typedef struct {
    uint32_t tag, type, offset, count;
} RpmEntry;

typedef struct {
    Bytes index, data;
} RpmHeader;

/* Reads the header at *OFFSET, and moves that to where the next would start. */
static bool take_header(Bytes rpm, uint64_t *offset, RpmHeader *header)
{
    RpmIntro intro;
    if (*offset + sizeof intro > rpm.size)
        return false;
    memcpy(&intro, rpm.data + *offset, sizeof intro);
    const uint64_t index = *offset + sizeof intro;
    const uint64_t data = index + (uint64_t)be32toh(intro.entry_count) * sizeof(RpmEntry);
    const uint64_t end = data + be32toh(intro.data_size);
    if (memcmp(intro.magic, "\x8e\xad\xe8\x01", sizeof intro.magic) != 0 || end > rpm.size)
        return false;
    *header = (RpmHeader){{rpm.data + index, (size_t)(data - index)},
                          {rpm.data + data, (size_t)(end - data)}};
    *offset = (end + HEADER_ALIGNMENT - 1) / HEADER_ALIGNMENT * HEADER_ALIGNMENT;
    return true;
}

/* As many of the entry's strings as end inside the data. */
static Strings strings_at(Arena *arena, Bytes data, const RpmEntry *entry)
{
    Strings strings = {0};
    for (size_t at = be32toh(entry->offset);
         strings.len < be32toh(entry->count) && at < data.size &&
         memchr(data.data + at, '\0', data.size - at);
         at += strlen(*vec_last(&strings)) + 1)
        vec_push(arena, &strings, str_copy(arena, (const char *)data.data + at));
    return strings;
}

static Strings strings_of_tag(Arena *arena, const RpmHeader *header, uint32_t tag)
{
    for (size_t at = 0; at < header->index.size; at += sizeof(RpmEntry)) {
        RpmEntry entry;
        memcpy(&entry, header->index.data + at, sizeof entry);
        if (be32toh(entry.tag) == tag)
            return strings_at(arena, header->data, &entry);
    }
    return (Strings){0};
}

static const char *string_of_tag(Arena *arena, const RpmHeader *header, uint32_t tag)
{
    const Strings strings = strings_of_tag(arena, header, tag);
    return strings.len ? strings.at[0] : NULL;
}

/* A library is required by its soname, as "libz.so.1()(64bit)". */
static void add_requirements(Arena *arena, const RpmHeader *header, uint32_t tag,
                             Distribution *distribution)
{
    const Strings specs = strings_of_tag(arena, header, tag);
    vec_each (spec, &specs) {
        const char *name = str_slice(arena, *spec, strcspn(*spec, "("));
        if (*name && *name != '/' && !str_among(name, "rpmlib rtld config"))
            vec_push(
                arena, &distribution->requirements,
                (Requirement){distribution_key(arena, name), *spec, NULL, tag != TAG_REQUIRENAME});
    }
}

bool distribution_read_rpm(Arena *arena, Bytes rpm, Distribution *distribution, Error *error)
{
    uint64_t offset = LEAD_BYTES;
    RpmHeader signatures, header;
    if (!take_header(rpm, &offset, &signatures) || !take_header(rpm, &offset, &header))
        return fail(error, "is damaged: its header is cut short, or is not an rpm's");
    const char *name = string_of_tag(arena, &header, TAG_NAME);
    const char *architecture = string_of_tag(arena, &header, TAG_ARCH);
    if (!name)
        return fail(error, "is damaged: its header has no name");
    distribution->name = name;
    distribution->version = string_of_tag(arena, &header, TAG_VERSION);
    distribution->architecture = str_compare(architecture, "noarch") == 0 ? NULL : architecture;
    add_requirements(arena, &header, TAG_REQUIRENAME, distribution);
    add_requirements(arena, &header, TAG_RECOMMENDNAME, distribution);
    add_requirements(arena, &header, TAG_SUGGESTNAME, distribution);
    return true;
}
