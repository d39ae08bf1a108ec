/*
 * Reads objects, archives, shared libraries and programs into the Binary of model.h.
 *
 * The file is mapped into memory, and its first bytes select the reader:
 * - binary.c splits an archive into its members, and reads each like a file of its own.
 * - elf.c reads an ELF object from its sections, as a linker does.
 * - elf_dynamic.c reads an ELF shared library or program from its dynamic segment, as the dynamic
 *   loader does, so that a file without section headers works too.
 * - coff.c reads a Windows object.
 *
 * Names point into the mapping wherever possible, since a run may read millions of them. What few
 * callers need is read on demand: the full symbol table and the relocations by the functions of
 * elf.h, and CUDA device code by fatbin.h. The files are untrusted, so a damaged one gives an
 * error.
 */
#pragma once

#include "binary/elf.h"
#include "binary/model.h"

/*
 * Reads the file at PATH, which stays mapped until the arena is destroyed. A file in an unknown
 * format gives BINARY_OTHER. Returns NULL if the file is unreadable or damaged, with the reason but
 * not the path in ERROR. Any thread may call it.
 */
Binary *binary_read(Arena *arena, const char *path, Error *error);
/* Like binary_read(), for BYTES that are already in memory. NAME becomes the Binary's path. */
Binary *binary_parse(Arena *arena, const char *name, Bytes bytes, Error *error);
