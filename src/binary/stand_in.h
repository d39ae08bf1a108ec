/*
 * A stand-in is an ELF object with the symbols of a unit and none of its code. A linker gives it
 * the verdict that it would give the real object, or a worse one.
 */
#pragma once

#include "binary/binary.h"

/* What the real object could be linked into. */
typedef enum { CODE_FOR_LIBRARY, CODE_FOR_PIE, CODE_FOR_FIXED_ADDRESS } CodeKind;

typedef struct {
    Symbols symbols;
    CodeKind code;
    size_t number; /* by which stand_ins_in() tells it in whatever it is linked into */
} StandIn;

/* PATH must not exist. It is for x86-64. */
bool stand_in_write(const char *path, const StandIn *stand_in, Error *error);
/* An object with nothing in it, for this machine. */
bool empty_object_write(const char *path, Error *error);

typedef VEC(size_t) StandInNumbers;

/* Adds those of the stand-ins that the object, archive, library or program at PATH is made from. */
void stand_ins_in(Arena *arena, const char *path, StandInNumbers *numbers);
