/* Reads ELF files. binary.h includes this header for the functions that read more on demand. */
#pragma once

#include "binary/model.h"

/* Fills in BINARY, whose path and bytes are already set. */
bool elf_parse(Arena *arena, Binary *binary, Error *error);

/*
 * Sets SYMBOLS to the full symbol table of BINARY, including local symbols. It is empty for a
 * stripped shared library or program.
 */
bool binary_read_all_symbols(Arena *arena, const Binary *binary, Symbols *symbols, Error *error);

/*
 * Sets CONTENTS to the bytes of the ELF section NAME, or to no bytes if there is no such section.
 */
bool binary_section(const Binary *binary, const char *name, Bytes *contents, Error *error);

/*
 * Returns when the dynamic loader resolves each symbol of a shared library or program, as an array
 * that is indexed by Symbol.index. Returns NULL on failure.
 */
SymbolUse *binary_read_uses(Arena *arena, const Binary *binary, Error *error);
