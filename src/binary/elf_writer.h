/* An ELF object that is a symbol table and no more, to stand in for one that is not compiled. */
#pragma once

#include "binary/binary.h"

/* Writes it for the processor and ABI of the ELF file LIKE. It has no local symbols or versions. */
bool elf_write_symbols(const char *path, const Binary *like, const Symbols *symbols, Error *error);
