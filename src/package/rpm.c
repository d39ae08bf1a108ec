/*
 * An rpm file consists of a lead, a signature header with the digests, the main header and the
 * payload. Each header is an index of entries, followed by the data that the entries point into.
 */
#include "package/rpm.h"

#include "package/relations/rpm.h"

#include <endian.h>

enum { LEAD_BYTES = 96, HEADER_ALIGNMENT = 8 };
enum { SIGNATURE_SHA1 = 269, SIGNATURE_SHA256 = 273, SIGNATURE_MD5 = 1004 };
enum {
    TAG_NAME = 1000,
    TAG_VERSION = 1001,
    TAG_RELEASE = 1002,
    TAG_EPOCH = 1003,
    TAG_ARCH = 1022,
    TAG_POSTIN = 1024,
    TAG_POSTTRANS = 1152,
    TAG_PAYLOADDIGEST = 5092,
    TAG_PAYLOADDIGESTALGO = 5093,
};

/* The start of a header, and an entry of its index. All numbers are big-endian. */
typedef struct {
    unsigned char magic[4], reserved[4];
    uint32_t entry_count, data_size;
} RpmIntro;

typedef struct {
    uint32_t tag, type, offset, count;
} RpmEntry;

typedef struct {
    Bytes index, data;
    uint64_t start, end; /* offsets in the file */
} RpmHeader;

/* Reads the header at *OFFSET, and advances *OFFSET to where the next header would start. */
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
                          {rpm.data + data, (size_t)(end - data)},
                          *offset,
                          end};
    *offset = (end + HEADER_ALIGNMENT - 1) / HEADER_ALIGNMENT * HEADER_ALIGNMENT;
    return true;
}

/*
 * Returns the header's data from TAG's entry on, and sets *COUNT. Both are empty without the tag.
 */
static Bytes data_of_tag(const RpmHeader *header, uint32_t tag, size_t *count)
{
    for (size_t at = 0; at < header->index.size; at += sizeof(RpmEntry)) {
        RpmEntry entry;
        memcpy(&entry, header->index.data + at, sizeof entry);
        const size_t offset = be32toh(entry.offset);
        *count = be32toh(entry.count);
        if (be32toh(entry.tag) == tag && offset < header->data.size)
            return (Bytes){header->data.data + offset, header->data.size - offset};
    }
    *count = 0;
    return (Bytes){0};
}

/* Returns the strings of TAG's entry, up to the first that is not terminated within the data. */
static Strings strings_of_tag(Arena *arena, const RpmHeader *header, uint32_t tag)
{
    size_t count;
    const Bytes data = data_of_tag(header, tag, &count);
    Strings strings = {0};
    for (size_t at = 0;
         strings.len < count && at < data.size && memchr(data.data + at, '\0', data.size - at);
         at += strlen(*vec_last(&strings)) + 1)
        vec_push(arena, &strings, str_copy(arena, (const char *)data.data + at));
    return strings;
}

/* Returns the number at INDEX in TAG's entry, or 0 if there is none. */
static uint32_t number_of_tag(const RpmHeader *header, uint32_t tag, size_t index)
{
    size_t count;
    uint32_t number = 0;
    const Bytes data = data_of_tag(header, tag, &count);
    if (index < count && index < data.size / sizeof number)
        memcpy(&number, data.data + index * sizeof number, sizeof number);
    return be32toh(number);
}

static const char *string_of_tag(Arena *arena, const RpmHeader *header, uint32_t tag)
{
    const Strings strings = strings_of_tag(arena, header, tag);
    return strings.len ? strings.at[0] : NULL;
}

/* The tags of the three parallel arrays that hold one kind of relation. */
typedef struct {
    RelationKind kind;
    uint32_t names, flags, versions;
} RelationTags;

static void add_relations(Arena *arena, const RpmHeader *header, const RelationTags *tags,
                          Distribution *distribution)
{
    enum { LESS = 2, GREATER = 4, EQUAL = 8 };
    const Strings names = strings_of_tag(arena, header, tags->names);
    const Strings versions = strings_of_tag(arena, header, tags->versions);
    for (size_t i = 0; i < names.len; i++) {
        const uint32_t flags = number_of_tag(header, tags->flags, i);
        const char *text =
            i < versions.len && *versions.at[i]
                ? str_format(arena, "%s %s%s%s %s", names.at[i], flags & LESS ? "<" : "",
                             flags & GREATER ? ">" : "", flags & EQUAL ? "=" : "", versions.at[i])
                : names.at[i];
        rpm_read_relation(arena, text, tags->kind, &distribution->relations);
    }
}

static void read_description(Arena *arena, const RpmHeader *header, Distribution *distribution)
{
    static const RelationTags relations[] = {
        {RELATION_REQUIRES, 1049, 1048, 1050},
        {RELATION_PROVIDES, 1047, 1112, 1113},
        {RELATION_CONFLICTS, 1054, 1053, 1055},
        {RELATION_OPTIONAL, 5046, 5048, 5047}, /* Recommends */
        {RELATION_OPTIONAL, 5049, 5051, 5050}, /* Suggests */
    };
    const char *architecture = string_of_tag(arena, header, TAG_ARCH);
    const char *release = string_of_tag(arena, header, TAG_RELEASE);
    distribution->version = string_of_tag(arena, header, TAG_VERSION);
    if (distribution->version && release)
        distribution->full_version = str_format(
            arena, "%u:%s-%s", number_of_tag(header, TAG_EPOCH, 0), distribution->version, release);
    distribution->architecture = str_compare(architecture, "noarch") == 0 ? NULL : architecture;
    array_each (tags, relations)
        add_relations(arena, header, tags, distribution);
    Strings scripts = strings_of_tag(arena, header, TAG_POSTIN);
    const Strings later = strings_of_tag(arena, header, TAG_POSTTRANS);
    strings_append(arena, &scripts, &later);
    distribution->install_script = scripts.len ? strings_join(arena, &scripts, "\n") : NULL;
}

/* Algorithms are numbered as in OpenPGP. rpm 6 omits the tag, and always uses SHA-256. */
static const char *payload_algorithm(const RpmHeader *header)
{
    static const char *const names[] = {
        [0] = "sha256", [1] = "md5",     [2] = "sha1",   [8] = "sha256",
        [9] = "sha384", [10] = "sha512", [11] = "sha224"};
    const uint32_t number = number_of_tag(header, TAG_PAYLOADDIGESTALGO, 0);
    return number < COUNT_OF(names) && names[number] ? names[number] : "an unknown function";
}

static const char *md5_of(Arena *arena, const RpmHeader *signatures)
{
    enum { MD5_BYTES = 16 };
    size_t count;
    const Bytes data = data_of_tag(signatures, SIGNATURE_MD5, &count);
    const char *digest = "";
    for (size_t i = 0; data.size >= MD5_BYTES && i < MD5_BYTES; i++)
        digest = str_format(arena, "%s%02x", digest, data.data[i]);
    return *digest ? digest : NULL;
}

static RpmLayout layout_of(Arena *arena, const RpmHeader *signatures, const RpmHeader *header,
                           uint64_t size)
{
    const RpmDigest digests[] = {
        {"header", "sha256", string_of_tag(arena, signatures, SIGNATURE_SHA256), header->start,
         header->end},
        {"header", "sha1", string_of_tag(arena, signatures, SIGNATURE_SHA1), header->start,
         header->end},
        {"payload", payload_algorithm(header), string_of_tag(arena, header, TAG_PAYLOADDIGEST),
         header->end, size},
        {"header with the payload", "md5", md5_of(arena, signatures), header->start, size},
    };
    RpmLayout layout = {.payload = header->end};
    array_each (digest, digests)
        if (digest->digest)
            vec_push(arena, &layout.digests, *digest);
    return layout;
}

bool rpm_read(Arena *arena, Bytes rpm, Distribution *distribution, RpmLayout *layout, Error *error)
{
    uint64_t offset = LEAD_BYTES;
    RpmHeader signatures, header;
    if (!take_header(rpm, &offset, &signatures) || !take_header(rpm, &offset, &header) ||
        memcmp(rpm.data, "\xed\xab\xee\xdb", 4) != 0)
        return fail(error, "is damaged: its header is truncated, or is not an rpm's");
    const char *name = string_of_tag(arena, &header, TAG_NAME);
    if (!name)
        return fail(error, "is damaged: its header has no name");
    distribution->name = name;
    read_description(arena, &header, distribution);
    *layout = layout_of(arena, &signatures, &header, rpm.size);
    return true;
}

void rpm_add_file(Arena *arena, const char *path, Distribution *distribution)
{
    const char *name = str_format(arena, "/%s", path + (*path == '/'));
    vec_push(arena, &distribution->relations,
             relation_of(arena, RELATION_PROVIDES, (Requirement){name, "", .text = name}));
}
