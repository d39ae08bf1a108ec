/* ELF. */
#pragma once

#include "binary/model.h"

/* Fills in a Binary whose path and bytes are set. */
bool elf_parse(Arena *arena, Binary *binary, Error *error);

/* Everything that BINARY defines, even what it keeps to itself, unless it was stripped. */
bool binary_read_all_symbols(Arena *arena, const Binary *binary, Symbols *symbols, Error *error);

/* The bytes of the ELF section called NAME; none if there is no such section. */
bool binary_section(const Binary *binary, const char *name, Bytes *contents, Error *error);

/* For a shared library or program, an array that goes by Symbol.index; NULL on failure. */
SymbolUse *binary_read_uses(Arena *arena, const Binary *binary, Error *error);
