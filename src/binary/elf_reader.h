/* What the two halves of the ELF reader share. Private to this folder. */
#pragma once

#include "binary/libelf.h"
#include "binary/model.h"

typedef struct {
    Arena *arena;
    Elf *elf;
    Bytes file;
    Error *error;
} ElfReader;

/* SIZE bytes of the file, checked to lie inside it. */
bool elf_bytes_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *bytes);
/* The same for a string table, whose last name must end. */
bool elf_strings_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *strings);
bool elf_string(const ElfReader *reader, Bytes strings, uint64_t offset, const char **text);

/* The first section of this type, or NULL. */
Elf_Scn *elf_section_of_type(const ElfReader *reader, GElf_Word type, GElf_Shdr *header);

/* Entry INDEX of a symbol table. Its name is NULL if it stands for no function or data. */
bool elf_symbol(const ElfReader *reader, Elf_Data *table, Bytes strings, int index, Symbol *symbol);
