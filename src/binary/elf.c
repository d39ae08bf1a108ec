/*
 * Reads ELF of any word size and byte order through libelf. This file reads sections, and
 * elf_dynamic.c reads segments. Names point into the file's bytes, so they outlive the libelf
 * handle.
 */
#include "binary/elf.h"

#include "binary/elf_dynamic.h"

#include <limits.h>

static bool section_named(Elf *elf, const char *wanted, GElf_Shdr *header)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) &&
            str_compare(elf_strptr(elf, names, header->sh_name), wanted) == 0)
            return true;
    return false;
}

/* In .symtab a version is part of the name, as name@OLD or name@@DEFAULT. */
static void split_off_version(Arena *arena, Symbol *symbol)
{
    const char *mark = strchr(symbol->name, '@');
    if (!mark || mark == symbol->name)
        return;
    symbol->is_old_version = mark[1] != '@';
    symbol->version = mark + strspn(mark, "@");
    symbol->name = str_slice(arena, symbol->name, (size_t)(mark - symbol->name));
}

static bool read_symbol_table(const ElfReader *reader, Symbols *symbols)
{
    GElf_Shdr header, names;
    Bytes strings;
    Elf_Scn *section = elf_section_of_type(reader, SHT_SYMTAB, &header);
    if (!section)
        return true;
    Elf_Data *table = elf_getdata(section, NULL);
    if (!table || table->d_size > INT_MAX ||
        !gelf_getshdr(elf_getscn(reader->elf, header.sh_link), &names))
        return libelf_fail(reader->error, "its symbol table");
    if (!elf_strings_at(reader, names.sh_offset, names.sh_size, &strings))
        return false;
    const size_t count = table->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT);
    vec_reserve(reader->arena, symbols, count);
    for (int i = 1; (size_t)i < count; i++) {
        Symbol symbol;
        if (!elf_symbol(reader, table, strings, i, &symbol))
            return false;
        if (symbol.name && *symbol.name) {
            split_off_version(reader->arena, &symbol);
            symbols->at[symbols->len++] = symbol;
        }
    }
    return true;
}

static bool read_object(const ElfReader *reader, Binary *binary)
{
    binary->kind = BINARY_OBJECT;
    if (!read_symbol_table(reader, &binary->symbols))
        return false;
    vec_each (symbol, &binary->symbols)
        binary->is_gcc_lto |= str_eq(symbol->name, "__gnu_lto_slim");
    if (binary->is_gcc_lto)
        binary->opaque = "it was compiled with -flto, and holds no machine code";
    return true;
}

/* A separate debug file has the section headers of the original, but not their contents. */
static bool is_debug_file(Elf *elf)
{
    GElf_Shdr header;
    return (section_named(elf, ".dynamic", &header) || section_named(elf, ".text", &header)) &&
           header.sh_type == SHT_NOBITS;
}

static bool read_binary(const ElfReader *reader, Binary *binary)
{
    GElf_Ehdr header;
    size_t section_count;
    if (!gelf_getehdr(reader->elf, &header) || elf_getshdrnum(reader->elf, &section_count) != 0)
        return fail(reader->error, "is damaged: its header is truncated or is not valid");
    binary->machine =
        (Machine){FORMAT_ELF, header.e_machine, header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32,
                  header.e_ident[EI_DATA] == ELFDATA2MSB};
    if (header.e_shoff && header.e_shnum && !section_count) /* libelf reports 0 if truncated */
        return fail(reader->error, "is damaged: it is truncated");
    binary->has_sections = section_count > 0;
    if (header.e_type == ET_REL || header.e_machine == EM_CUDA)
        return read_object(reader, binary);
    if ((header.e_type != ET_DYN && header.e_type != ET_EXEC) || is_debug_file(reader->elf))
        return true;
    binary->kind = header.e_type == ET_DYN ? BINARY_SHARED : BINARY_PROGRAM;
    return elf_read_dynamic(reader, binary);
}

bool elf_parse(Arena *arena, Binary *binary, Error *error)
{
    const ElfReader reader = {arena, libelf_open(binary->bytes, error), binary->bytes, error};
    const bool parsed = reader.elf && read_binary(&reader, binary);
    elf_end(reader.elf);
    return parsed;
}

bool binary_read_all_symbols(Arena *arena, const Binary *binary, Symbols *symbols, Error *error)
{
    if (binary->machine.format != FORMAT_ELF ||
        (binary->kind != BINARY_SHARED && binary->kind != BINARY_PROGRAM)) {
        *symbols = binary->symbols;
        return true;
    }
    *symbols = (Symbols){0};
    const ElfReader reader = {arena, libelf_open(binary->bytes, error), binary->bytes, error};
    const bool parsed = reader.elf && read_symbol_table(&reader, symbols);
    elf_end(reader.elf);
    return parsed;
}

bool binary_section(const Binary *binary, const char *name, Bytes *contents, Error *error)
{
    *contents = (Bytes){0};
    if (!binary->has_sections)
        return true;
    const ElfReader reader = {NULL, libelf_open(binary->bytes, error), binary->bytes, error};
    GElf_Shdr header;
    const bool parsed =
        reader.elf && (!section_named(reader.elf, name, &header) || header.sh_type == SHT_NOBITS ||
                       elf_bytes_at(&reader, header.sh_offset, header.sh_size, contents));
    elf_end(reader.elf);
    return parsed;
}

SymbolUse *binary_read_uses(Arena *arena, const Binary *binary, Error *error)
{
    const ElfReader reader = {arena, libelf_open(binary->bytes, error), binary->bytes, error};
    SymbolUse *uses = reader.elf ? elf_read_uses(&reader, binary) : NULL;
    elf_end(reader.elf);
    return uses;
}
