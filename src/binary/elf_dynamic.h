/*
 * Reads shared libraries and programs as the dynamic loader does: from the dynamic segment, whose
 * tags give the address of each table. Section headers may be missing. Only elf.c uses this header.
 */
#pragma once

#include "binary/elf_reader.h"

/* Fills in the dependencies, run paths, symbol versions and dynamic symbols of BINARY. */
bool elf_read_dynamic(const ElfReader *reader, Binary *binary);

/* Implements binary_read_uses(), from the dynamic relocations. */
SymbolUse *elf_read_uses(const ElfReader *reader, const Binary *binary);
