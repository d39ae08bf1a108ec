/*
 * Shared libraries and programs, read as the loader reads them: from the dynamic segment, whose
 * tags give the address of each table. Section headers may be absent. Private to this folder.
 */
#pragma once

#include "binary/elf_reader.h"

bool elf_read_dynamic(const ElfReader *reader, Binary *binary);
