#include "binary/elf_reader.h"

enum { CUBIN_ENTRY_POINT = 0x10 }; /* in st_other */

bool elf_bytes_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *bytes)
{
    if (offset > reader->file.size || size > reader->file.size - offset)
        return fail(reader->error, "is damaged: it is truncated");
    *bytes = (Bytes){reader->file.data + offset, (size_t)size};
    return true;
}

bool elf_strings_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *strings)
{
    return elf_bytes_at(reader, offset, size, strings) &&
           ((size && strings->data[size - 1] == '\0') ||
            fail(reader->error, "is damaged: a string table is truncated"));
}

bool elf_string(const ElfReader *reader, Bytes strings, uint64_t offset, const char **text)
{
    if (offset >= strings.size)
        return fail(reader->error, "is damaged: a name lies outside its string table");
    *text = (const char *)strings.data + offset;
    return true;
}

Elf_Scn *elf_section_of_type(const ElfReader *reader, GElf_Word type, GElf_Shdr *header)
{
    Elf_Scn *section = NULL;
    while ((section = elf_nextscn(reader->elf, section)))
        if (gelf_getshdr(section, header) && header->sh_type == type)
            break;
    return section;
}

bool elf_symbol(const ElfReader *reader, Elf_Data *table, Bytes strings, int index, Symbol *symbol)
{
    GElf_Sym raw;
    const char *name;
    if (!gelf_getsym(table, index, &raw))
        return libelf_fail(reader->error, "a symbol");
    if (!elf_string(reader, strings, raw.st_name, &name))
        return false;
    const unsigned binding = GELF_ST_BIND(raw.st_info), type = GELF_ST_TYPE(raw.st_info);
    const unsigned visibility = GELF_ST_VISIBILITY(raw.st_other);
    *symbol = (Symbol){
        .name = raw.st_name && type != STT_FILE && type != STT_SECTION ? name : NULL,
        .size = raw.st_size,
        .binding = binding == STB_LOCAL    ? BINDING_LOCAL
                   : binding == STB_GLOBAL ? BINDING_GLOBAL
                                           : BINDING_WEAK,
        .visibility = visibility == STV_DEFAULT     ? VISIBILITY_DEFAULT
                      : visibility == STV_PROTECTED ? VISIBILITY_PROTECTED
                                                    : VISIBILITY_HIDDEN,
        .is_defined = raw.st_shndx != SHN_UNDEF,
        .is_common = raw.st_shndx == SHN_COMMON,
        .is_absolute = raw.st_shndx == SHN_ABS,
        .is_function = type == STT_FUNC || type == STT_GNU_IFUNC,
        .is_thread_local = type == STT_TLS,
        .is_kernel = type == STT_FUNC && (raw.st_other & CUBIN_ENTRY_POINT),
    };
    return true;
}
