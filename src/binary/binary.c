/*
 * Recognizes the format of a file, and splits archives into their members.
 *
 * An archive's symbol index is ignored, because the members' own symbol tables have more
 * information. GNU, BSD and Microsoft archives differ only in where they store long names. A thin
 * archive stores only the names of its members, as paths relative to itself.
 */
#include "binary/binary.h"

#include "base/map.h"
#include "base/path.h"
#include "binary/coff.h"

#include <ar.h>
#include <ctype.h>
#include <elf.h>

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

enum { MAX_MEMBER_NAME = 4096 };

typedef struct {
    Arena *arena;
    Binary *archive;
    bool is_thin;
    Bytes long_names;
    Map files_read; /* the member files of a thin archive that have been read */
    Error *error;
} ArReader;

static bool parse_archive(Arena *arena, Binary *archive, Error *error);

static bool bytes_start_with(Bytes bytes, const char *magic)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

/* Reads a file that is not an archive, with the reader that its first bytes select. */
static bool parse_single_file(Arena *arena, Binary *member, Error *error)
{
    if (bytes_start_with(member->bytes, ELFMAG))
        return elf_parse(arena, member, error);
    if (bytes_start_with(member->bytes, "BC\xc0\xde")) {
        member->kind = BINARY_OBJECT;
        member->opaque = "it holds LLVM bitcode, not machine code";
        return true;
    }
    return coff_parse(arena, member, error);
}

static bool read_number(const char *field, size_t width, size_t *number)
{
    size_t digits = 0;
    for (*number = 0; digits < width && isdigit((unsigned char)field[digits]); digits++)
        *number = *number * 10 + (size_t)(field[digits] - '0');
    return digits > 0;
}

static const char *name_at(Arena *arena, const void *start, size_t max_length, char end)
{
    const char *text = start;
    size_t length = 0;
    while (length < max_length && length < MAX_MEMBER_NAME && text[length] && text[length] != end)
        length++;
    while (length && strchr("/ ", text[length - 1]))
        length--;
    return str_slice(arena, text, length);
}

/*
 * Returns a member's name, or NULL if the name is out of bounds. BSD stores a long name at the
 * start of the member's data, and in that case the name is removed from BYTES.
 */
static const char *member_name(const ArReader *reader, const struct ar_hdr *header, Bytes *bytes)
{
    const char *field = header->ar_name;
    const Bytes names = reader->long_names;
    size_t at;
    if (*field == '/')
        return read_number(field + 1, sizeof header->ar_name - 1, &at) && at < names.size
                   ? name_at(reader->arena, names.data + at, names.size - at, '\n')
                   : NULL;
    if (reader->is_thin || memcmp(field, "#1/", 3) != 0 ||
        !read_number(field + 3, sizeof header->ar_name - 3, &at))
        return name_at(reader->arena, field, sizeof header->ar_name, '\0');
    if (at > bytes->size)
        return NULL;
    *bytes = (Bytes){bytes->data + at, bytes->size - at};
    return name_at(reader->arena, bytes->data - at, at, '\0');
}

static void append_member(const ArReader *reader, const Binary *member)
{
    Binary *archive = reader->archive;
    if (archive->machine.format == FORMAT_NONE)
        archive->machine = member->machine;
    archive->is_gcc_lto |= member->is_gcc_lto;
    if (member->opaque)
        archive->opaque = member->opaque;
    vec_push(reader->arena, &archive->members, *member);
}

static bool read_member(ArReader *reader, const char *name, Bytes bytes)
{
    Arena *arena = reader->arena;
    Binary member = {.path = str_format(arena, "%s(%s)", reader->archive->path, name),
                     .bytes = bytes};
    Error reason;
    if (reader->is_thin) {
        const char *file = path_join(arena, path_dir(arena, reader->archive->path), name);
        /* A regular archive inside a thin one is listed once per member. Read it only once. */
        if (!map_add(arena, &reader->files_read, file))
            return true;
        if (!file_map(arena, file, &member.bytes, &reason))
            return fail(reader->error, "its member %s cannot be read: %s", name, reason.text);
    }
    const bool is_nested = reader->is_thin && bytes_start_with(member.bytes, ARMAG);
    if (!(is_nested ? parse_archive : parse_single_file)(arena, &member, &reason))
        return fail(reader->error, "its member %s %s", name, reason.text);
    vec_each (inner, &member.members)
        append_member(reader, inner);
    if (!is_nested)
        append_member(reader, &member);
    return true;
}

/* Reads the entry at offset *AT, and advances *AT to the next entry. */
static bool read_entry(ArReader *reader, size_t *at)
{
    const Bytes file = reader->archive->bytes;
    const struct ar_hdr *header = (const struct ar_hdr *)(file.data + *at);
    size_t size;
    if (file.size - *at < sizeof *header || memcmp(header->ar_fmag, ARFMAG, 2) != 0 ||
        !read_number(header->ar_size, sizeof header->ar_size, &size))
        return fail(reader->error, "is damaged: a member's header is truncated or invalid");
    *at += sizeof *header;
    const bool is_table = header->ar_name[0] == '/' && !isdigit((unsigned char)header->ar_name[1]);
    Bytes bytes = {file.data + *at, reader->is_thin && !is_table ? 0 : size};
    if (bytes.size > file.size - *at)
        return fail(reader->error, "is damaged: a member is truncated");
    *at += bytes.size + bytes.size % 2;
    if (is_table) {
        if (header->ar_name[1] == '/')
            reader->long_names = bytes;
        return true;
    }
    const char *name = member_name(reader, header, &bytes);
    if (!name)
        return fail(reader->error, "is damaged: a member's name lies outside it");
    return str_starts(name, "__.SYMDEF") || read_member(reader, name, bytes);
}

static bool parse_archive(Arena *arena, Binary *archive, Error *error)
{
    ArReader reader = {arena, archive, bytes_start_with(archive->bytes, THIN_ARCHIVE_MAGIC),
                       .error = error};
    archive->kind = BINARY_ARCHIVE;
    for (size_t at = SARMAG; at < archive->bytes.size;)
        if (!read_entry(&reader, &at))
            return false;
    return true;
}

Binary *binary_parse(Arena *arena, const char *name, Bytes bytes, Error *error)
{
    Binary *binary = arena_new(arena, Binary);
    *binary = (Binary){.path = name, .bytes = bytes};
    const bool is_archive =
        bytes_start_with(bytes, ARMAG) || bytes_start_with(bytes, THIN_ARCHIVE_MAGIC);
    const bool parsed =
        is_archive ? parse_archive(arena, binary, error) : parse_single_file(arena, binary, error);
    return parsed ? binary : NULL;
}

Binary *binary_read(Arena *arena, const char *path, Error *error)
{
    Bytes bytes;
    return file_map(arena, path, &bytes, error) ? binary_parse(arena, path, bytes, error) : NULL;
}
