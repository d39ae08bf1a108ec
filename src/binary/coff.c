/*
 * Reads Windows objects, as MSVC, clang and MinGW write them: regular objects, /bigobj objects, and
 * the short import records of an import library. All are little-endian.
 */
#include "binary/coff.h"

#include "base/path.h"

#include <elf.h>

enum { HEADER_SIZE = 20, BIG_HEADER_SIZE = 56, SECTION_SIZE = 40, SHORT_NAME_SIZE = 8 };
enum { CLASS_EXTERNAL = 2, CLASS_STATIC = 3, CLASS_WEAK_EXTERNAL = 105, TYPE_FUNCTION = 0x20 };

typedef struct {
    uint64_t offset, count;
    size_t section_width; /* of a symbol's section number */
} CoffSymbols;

/* Returns the WIDTH-byte number at OFFSET, or 0 if it is outside the file. */
static uint64_t number_at(Bytes bytes, uint64_t offset, size_t width)
{
    uint64_t value = 0;
    while (offset + width <= bytes.size && width--)
        value = value << 8 | bytes.data[offset + width];
    return value;
}

static const char *text_at(Arena *arena, Bytes bytes, uint64_t offset, size_t max_length)
{
    const char *start = (const char *)bytes.data + offset;
    const size_t length = strnlen(start, max_length);
    return length < max_length ? start : str_slice(arena, start, length);
}

static bool read_machine(uint64_t code, Machine *machine)
{
    static const struct {
        uint16_t code, processor;
        uint8_t bits;
    } known[] = {{0x8664, EM_X86_64, 64},
                 {0x14c, EM_386, 32},
                 {0xaa64, EM_AARCH64, 64},
                 {0x1c4, EM_ARM, 32}};
    array_each (entry, known)
        if (entry->code == code)
            *machine = (Machine){FORMAT_COFF, entry->processor, entry->bits, false};
    return machine->format == FORMAT_COFF;
}

/* Removes the leading underscore of a C name on i386, as the linker's messages do. */
static const char *source_name(const Binary *binary, const char *name)
{
    return name + (binary->machine.arch == EM_386 && *name == '_' && !str_starts(name, "__imp_"));
}

static Symbol read_symbol(Bytes bytes, uint64_t at, const CoffSymbols *table, const char *name)
{
    const uint64_t value = number_at(bytes, at + 8, 4);
    const uint64_t section = number_at(bytes, at + 12, table->section_width);
    const uint64_t storage = number_at(bytes, at + 14 + table->section_width, 1);
    return (Symbol){
        .name = name,
        .binding = storage == CLASS_EXTERNAL        ? BINDING_GLOBAL
                   : storage == CLASS_WEAK_EXTERNAL ? BINDING_WEAK
                                                    : BINDING_LOCAL,
        .is_defined = section || value,
        .is_common = !section && value,
        .is_function = number_at(bytes, at + 12 + table->section_width, 2) == TYPE_FUNCTION,
    };
}

static bool read_symbols(Arena *arena, Binary *binary, const CoffSymbols *table, Error *error)
{
    const Bytes bytes = binary->bytes;
    const size_t record = 16 + table->section_width;
    const uint64_t strings = table->offset + table->count * record;
    if (strings > bytes.size)
        return fail(error, "is damaged: its symbol table is truncated");
    for (uint64_t at = table->offset; at < strings;
         at += record * (1 + number_at(bytes, at + record - 1, 1))) {
        const bool is_long = !number_at(bytes, at, 4);
        const uint64_t start = is_long ? strings + number_at(bytes, at + 4, 4) : at;
        const uint64_t storage = number_at(bytes, at + record - 2, 1);
        if (storage != CLASS_EXTERNAL && storage != CLASS_STATIC && storage != CLASS_WEAK_EXTERNAL)
            continue;
        if (start >= bytes.size || (is_long && !memchr(bytes.data + start, 0, bytes.size - start)))
            return fail(error, "is damaged: a name lies outside its string table");
        const char *name =
            text_at(arena, bytes, start, is_long ? bytes.size - start : SHORT_NAME_SIZE);
        if (*name && *name != '.') /* skip the symbols of sections */
            vec_push(arena, &binary->symbols,
                     read_symbol(bytes, at, table, source_name(binary, name)));
    }
    return true;
}

static bool read_import(Arena *arena, Binary *binary, Error *error)
{
    const Bytes bytes = binary->bytes;
    if (bytes.size == HEADER_SIZE)
        return fail(error, "is damaged: an import has no name");
    const char *name =
        source_name(binary, text_at(arena, bytes, HEADER_SIZE, bytes.size - HEADER_SIZE));
    const Symbol symbol = {.name = name,
                           .binding = BINDING_GLOBAL,
                           .is_defined = true,
                           .is_function = (number_at(bytes, 18, 2) & 3) == 0};
    vec_push(arena, &binary->symbols, symbol);
    return true;
}

/* Reads the formats whose header starts with 0000 ffff: import records, /GL and /bigobj objects. */
static bool read_extended(Arena *arena, Binary *binary, Error *error)
{
    const Bytes bytes = binary->bytes;
    const uint64_t version = number_at(bytes, 4, 2);
    if (!read_machine(number_at(bytes, 6, 2), &binary->machine))
        return true;
    binary->kind = BINARY_OBJECT;
    if (version == 0)
        return read_import(arena, binary, error);
    if (version == 1 || bytes.size < BIG_HEADER_SIZE || number_at(bytes, 12, 4) != 0xd1baa1c7) {
        binary->opaque = "it was compiled with MSVC's /GL, and holds no machine code";
        return true;
    }
    return read_symbols(arena, binary,
                        &(CoffSymbols){number_at(bytes, 48, 4), number_at(bytes, 52, 4), 4}, error);
}

bool coff_parse(Arena *arena, Binary *binary, Error *error)
{
    const Bytes bytes = binary->bytes;
    if (bytes.size < HEADER_SIZE)
        return true;
    if (number_at(bytes, 0, 4) == 0xffff0000)
        return read_extended(arena, binary, error);
    /*
     * The magic number has only two bytes, so also require a sane header or an object's extension.
     */
    const CoffSymbols table = {number_at(bytes, 8, 4), number_at(bytes, 12, 4), 2};
    const bool is_consistent =
        table.offset >= HEADER_SIZE + number_at(bytes, 2, 2) * SECTION_SIZE &&
        table.offset + table.count * 18 <= bytes.size;
    if (number_at(bytes, 16, 2) ||
        !(is_consistent || str_among(path_extension(binary->path), ".o .obj .o) .obj)")) ||
        !read_machine(number_at(bytes, 0, 2), &binary->machine))
        return true;
    binary->kind = BINARY_OBJECT;
    return read_symbols(arena, binary, &table, error);
}
