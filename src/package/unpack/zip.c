/* The layouts are those of PKWARE's APPNOTE.TXT, section 4.3. All numbers are little-endian. */
#include "package/unpack/zip.h"

#include "package/unpack/inflate.h"

#include <sys/stat.h>

enum { METHOD_STORED = 0, METHOD_DEFLATE = 8, METHOD_BZIP2 = 12, METHOD_ZSTD = 93, METHOD_XZ = 95 };
enum { FLAG_ENCRYPTED = 1, EXTRA_ZIP64 = 1 };

typedef struct {
    char magic[4];
    uint8_t disks[4], counts[4], size[4], offset[4], comment_size[2];
} EndRecord;

typedef struct {
    char magic[4];
    uint8_t record_size[8], versions[4], disks[8], counts[16], size[8], offset[8];
    char locator_magic[4];
    uint8_t locator[16];
} EndRecord64;

/* The fields that the central directory header and the local header have in common. */
typedef struct {
    uint8_t version[2], flags[2], method[2], time[4], crc[4], packed_size[4], size[4];
    uint8_t name_size[2], extra_size[2];
} CommonFields;

typedef struct {
    char magic[4];
    uint8_t made_by[2];
    CommonFields common;
    uint8_t comment_size[2], disk[2], text_flags[2], dos_attributes[2], mode[2], offset[4];
} IndexHeader;

typedef struct {
    char magic[4];
    CommonFields common;
} LocalHeader;

static uint64_t number_of(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | bytes[size];
    return number;
}

#define NUMBER(field) number_of(field, sizeof(field))

static const EndRecord *find_end_record(Bytes zip)
{
    for (size_t back = sizeof(EndRecord);
         back <= zip.size && back <= sizeof(EndRecord) + UINT16_MAX; back++)
        if (memcmp(zip.data + zip.size - back, "PK\5\6", 4) == 0)
            return (const EndRecord *)(zip.data + zip.size - back);
    return NULL;
}

/* Sets *SHIFT to the size of any data before the archive, such as a self-extractor's code. */
static bool find_index(Bytes zip, Bytes *index, uint64_t *shift)
{
    const EndRecord *end = find_end_record(zip);
    if (!end)
        return false;
    uint64_t stop = (uint64_t)((const unsigned char *)end - zip.data);
    uint64_t size = NUMBER(end->size), offset = NUMBER(end->offset);
    const EndRecord64 *wide = stop >= sizeof *wide ? (const EndRecord64 *)end - 1 : NULL;
    if (wide && memcmp(wide->magic, "PK\6\6", 4) == 0 &&
        memcmp(wide->locator_magic, "PK\6\7", 4) == 0) {
        stop -= sizeof *wide;
        size = NUMBER(wide->size);
        offset = NUMBER(wide->offset);
    }
    if (size > stop || offset > stop - size)
        return false;
    *index = (Bytes){zip.data + stop - size, (size_t)size};
    *shift = stop - size - offset;
    return true;
}

/* Reads the Zip64 extra field, which holds, in this order, the numbers that exceed 32 bits. */
static void read_wide_numbers(const uint8_t *extra, size_t size, ZipMember *member)
{
    uint64_t *const numbers[] = {&member->entry.size, &member->packed_size, &member->offset};
    for (size_t at = 0, stop; at + 4 <= size; at = stop) {
        stop = at + 4 + number_of(extra + at + 2, 2);
        if (number_of(extra + at, 2) != EXTRA_ZIP64 || stop > size)
            continue;
        at += 4;
        array_each (number, numbers)
            if (**number == UINT32_MAX && at + 8 <= stop) {
                **number = number_of(extra + at, 8);
                at += 8;
            }
    }
}

bool zip_read_index(Arena *arena, Bytes zip, size_t most, ZipMembers *members, Error *error)
{
    Bytes index;
    uint64_t shift;
    if (!find_index(zip, &index, &shift))
        return fail(error, "is damaged or truncated: it does not end with the index of a zip file");
    for (size_t at = 0; at < index.size && members->len <= most;) {
        const IndexHeader *header = (const IndexHeader *)(index.data + at);
        if (index.size - at < sizeof *header || memcmp(header->magic, "PK\1\2", 4) != 0)
            return fail(error, "is damaged: its index is not valid");
        const CommonFields *fields = &header->common;
        const uint8_t *name = index.data + at + sizeof *header;
        const size_t name_size = NUMBER(fields->name_size), extra_size = NUMBER(fields->extra_size);
        at += sizeof *header + name_size + extra_size + NUMBER(header->comment_size);
        if (at > index.size)
            return fail(error, "is damaged: its index is truncated");
        if (NUMBER(fields->flags) & FLAG_ENCRYPTED)
            return fail(error, "is encrypted");
        ZipMember member = {{str_slice(arena, (const char *)name, name_size),
                             .mode = (mode_t)NUMBER(header->mode), .size = NUMBER(fields->size)},
                            NUMBER(header->offset),
                            NUMBER(fields->packed_size),
                            (uint32_t)NUMBER(fields->crc),
                            (uint16_t)NUMBER(fields->method)};
        read_wide_numbers(name + name_size, extra_size, &member);
        if (member.offset > zip.size || member.packed_size > zip.size)
            return fail(error, "is damaged: its index leads out of the file");
        member.offset += shift;
        if (str_ends(member.entry.name, "/"))
            member.entry.mode = S_IFDIR;
        vec_push(arena, members, member);
    }
    return true;
}

typedef struct {
    Stream stream;
    Stream *source;
    const ZipMember *member;
    uint64_t size;
    uint32_t crc;
} CheckedStream;

static bool read_checked(Stream *stream, void *buffer, size_t size, size_t *got, Error *error)
{
    CheckedStream *self = (CheckedStream *)stream;
    const ZipMember *member = self->member;
    if (!self->source->read(self->source, buffer, size, got, error))
        return false;
    self->size += *got;
    self->crc = crc32_add(self->crc, buffer, *got);
    if (*got ? self->size <= member->entry.size
             : self->size == member->entry.size && self->crc == member->crc)
        return true;
    return fail(error, "is damaged: %s does not have the size and CRC that the index gives",
                member->entry.name);
}

/* Checks the member's local header, and returns a stream of the compressed bytes after it. */
static Stream *open_data(Arena *arena, int fd, const ZipMember *member, Error *error)
{
    const size_t name_size = strlen(member->entry.name), size = sizeof(LocalHeader) + name_size;
    LocalHeader *header = arena_alloc(arena, size, 1);
    size_t got;
    if (!stream_fill(stream_of_range(arena, fd, member->offset, size), header, size, &got, error))
        return NULL;
    if (memcmp(header->magic, "PK\3\4", 4) == 0 &&
        memcmp(header + 1, member->entry.name, name_size) == 0)
        return stream_of_range(arena, fd,
                               member->offset + sizeof *header + NUMBER(header->common.name_size) +
                                   NUMBER(header->common.extra_size),
                               member->packed_size);
    error_set(error, "is damaged: %s is not where the index says", member->entry.name);
    return NULL;
}

static Stream *decode(Arena *arena, Stream *data, const ZipMember *member, Error *error)
{
    switch (member->method) {
    case METHOD_STORED:
        return data;
    case METHOD_DEFLATE:
        return stream_inflate(arena, data, member->packed_size, DEFLATE_RAW);
    case METHOD_BZIP2:
    case METHOD_ZSTD:
    case METHOD_XZ:
        return member->entry.size ? stream_decompress(arena, data, error)
                                  : stream_of_range(arena, -1, 0, 0);
    default:
        error_set(error, "has %s compressed by method %u, which is not read: pack it with deflate",
                  member->entry.name, member->method);
        return NULL;
    }
}

Stream *zip_open_member(Arena *arena, int fd, const ZipMember *member, Error *error)
{
    Stream *data = open_data(arena, fd, member, error);
    CheckedStream *self = arena_new(arena, CheckedStream);
    *self = (CheckedStream){
        {read_checked}, data ? decode(arena, data, member, error) : NULL, member, 0, 0};
    return self->source ? &self->stream : NULL;
}
