#include "binary/formats.h"

#include <ar.h>
#include <elf.h>

bool binary_parse_member(Arena *arena, Binary *member, Error *error)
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

Binary *binary_parse(Arena *arena, const char *name, Bytes bytes, Error *error)
{
    Binary *binary = arena_new(arena, Binary);
    *binary = (Binary){.path = name, .bytes = bytes};
    const bool is_archive =
        bytes_start_with(bytes, ARMAG) || bytes_start_with(bytes, THIN_ARCHIVE_MAGIC);
    const bool parsed = is_archive ? archive_parse(arena, binary, error)
                                   : binary_parse_member(arena, binary, error);
    return parsed ? binary : NULL;
}

Binary *binary_read(Arena *arena, const char *path, Error *error)
{
    Bytes bytes;
    return file_map(arena, path, &bytes, error) ? binary_parse(arena, path, bytes, error) : NULL;
}

const Symbol *binary_symbol(const Binary *binary, const char *name)
{
    vec_each (symbol, &binary->symbols)
        if (str_eq(symbol->name, name))
            return symbol;
    return NULL;
}

const char *symbol_name_in_object(Arena *arena, const Symbol *symbol)
{
    return symbol->version ? str_format(arena, "%s%s%s", symbol->name,
                                        symbol->is_old_version ? "@" : "@@", symbol->version)
                           : symbol->name;
}
