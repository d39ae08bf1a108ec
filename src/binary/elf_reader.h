/* The bounds-checked accessors that elf.c and elf_dynamic.c share. */
#pragma once

#include "binary/libelf.h"
#include "binary/model.h"

typedef struct {
    Arena *arena;
    Elf *elf;
    Bytes file;
    Error *error;
} ElfReader;

/* Sets BYTES to the SIZE bytes at OFFSET. Fails if they are not all inside the file. */
bool elf_bytes_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *bytes);
/* Like elf_bytes_at(), for a string table. Also fails if its last string is not terminated. */
bool elf_strings_at(const ElfReader *reader, uint64_t offset, uint64_t size, Bytes *strings);
/* Sets TEXT to the string at OFFSET in the table STRINGS. */
bool elf_string(const ElfReader *reader, Bytes strings, uint64_t offset, const char **text);

/* Returns the first section of this TYPE and fills in its HEADER, or returns NULL. */
Elf_Scn *elf_section_of_type(const ElfReader *reader, GElf_Word type, GElf_Shdr *header);

/* Reads entry INDEX of a symbol table. The name is NULL for a file, section or unnamed symbol. */
bool elf_symbol(const ElfReader *reader, Elf_Data *table, Bytes strings, int index, Symbol *symbol);
