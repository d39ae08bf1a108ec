/*
 * A stand-in is an ELF object that has the symbols of a translation unit but none of its code. It
 * is much cheaper to make than the real object, and lets the real linker check a link.
 */
#pragma once

#include "binary/binary.h"

/* What the real object could be linked into, which depends on -fPIC and -fPIE. */
typedef enum { CODE_FOR_LIBRARY, CODE_FOR_PIE, CODE_FOR_FIXED_ADDRESS } CodeKind;

typedef struct {
    Symbols symbols;
    CodeKind code;
    size_t number; /* identifies it to stand_ins_in(), in any file that it is linked into */
} StandIn;

/* Writes an x86-64 stand-in to PATH, which must not exist. */
bool stand_in_write(const char *path, const StandIn *stand_in, Error *error);
/* Writes an object without symbols or code for this machine's architecture. PATH must not exist. */
bool empty_object_write(const char *path, Error *error);

typedef VEC(size_t) StandInNumbers;

/* Appends the numbers of the stand-ins inside the object, archive, library or program at PATH. */
void stand_ins_in(Arena *arena, const char *path, StandInNumbers *numbers);
