/*
 * The first entry, "/", is the symbol index: the number of symbols, the offset of the member that
 * defines each, and their names. The second entry, "//", holds the member names that do not fit in
 * a header.
 */
#include "binary/archive_writer.h"

#include "base/str.h"

#include <ar.h>
#include <endian.h>

typedef struct {
    Buffer symbol_names, long_names, members;
    VEC(size_t) offsets; /* for each symbol, its member's offset in `members` */
} ArchiveParts;

static void add_entry(Arena *arena, Buffer *to, const char *name, const char *status, Bytes bytes)
{
    buffer_add_text(arena, to,
                    str_format(arena, "%-16s%-32s%-10zu" ARFMAG, name, status, bytes.size));
    buffer_add(arena, to, (const char *)bytes.data, bytes.size);
    if (bytes.size % 2)
        buffer_add_text(arena, to, "\n");
}

/* Unlike a member, a table includes its padding in its size. */
static void add_table(Arena *arena, Buffer *to, const char *name, const char *status, Buffer table,
                      char padding)
{
    if (table.len % 2)
        vec_push(arena, &table, padding);
    add_entry(arena, to, name, status, (Bytes){(uint8_t *)table.at, table.len});
}

static void add_member(Arena *arena, ArchiveParts *parts, const ArchiveMember *member)
{
    vec_each (symbol, &member->object->symbols) {
        if (!symbol_is_extern_definition(symbol))
            continue;
        const char *name = symbol_name_in_object(arena, symbol);
        buffer_add(arena, &parts->symbol_names, name, strlen(name) + 1);
        vec_push(arena, &parts->offsets, parts->members.len);
    }
    const char *name = str_format(arena, "%s/", member->name);
    if (strlen(name) > sizeof(struct ar_hdr){0}.ar_name) {
        const size_t offset = parts->long_names.len;
        buffer_add_text(arena, &parts->long_names, str_format(arena, "%s\n", name));
        name = str_format(arena, "/%zu", offset);
    }
    add_entry(arena, &parts->members, name, "0           0     0     644", member->object->bytes);
}

static void add_number(Arena *arena, Buffer *index, size_t number)
{
    const uint32_t bytes = htobe32((uint32_t)number);
    buffer_add(arena, index, (const char *)&bytes, sizeof bytes);
}

bool archive_write(Arena *arena, const char *path, const ArchiveMembers *members, Error *error)
{
    ArchiveParts parts = {0};
    Buffer file = {0}, index = {0}, names = {0};
    vec_each (member, members) {
        const Binary *object = member->object;
        if (object->kind != BINARY_OBJECT || object->machine.format != FORMAT_ELF || object->opaque)
            return fail(error, "%s is not a plain ELF object", member->name);
        add_member(arena, &parts, member);
    }
    if (parts.long_names.len)
        add_table(arena, &names, "//", "", parts.long_names, '\n');
    const size_t index_size = (1 + parts.offsets.len) * sizeof(uint32_t) + parts.symbol_names.len;
    const size_t first = SARMAG + sizeof(struct ar_hdr) + index_size + index_size % 2 + names.len;
    if (first + parts.members.len > UINT32_MAX)
        return fail(error, "it would be larger than 4 GiB");
    add_number(arena, &index, parts.offsets.len);
    vec_each (offset, &parts.offsets)
        add_number(arena, &index, first + *offset);
    buffer_add(arena, &index, buffer_text(arena, &parts.symbol_names), parts.symbol_names.len);
    buffer_add_text(arena, &file, ARMAG);
    if (members->len)
        add_table(arena, &file, "/", "0           0     0     0", index, '\0');
    buffer_add(arena, &file, buffer_text(arena, &names), names.len);
    buffer_add(arena, &file, buffer_text(arena, &parts.members), parts.members.len);
    return file_write_bytes(path, file.at, file.len, error);
}
