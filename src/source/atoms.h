/*
 * An atom is an interned string, represented by a number. Tokens therefore compare as integers, and
 * an identifier can index an array. The program has one table of atoms, which any thread may use.
 */
#pragma once

#include "source/spellings.h"

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Atom;

/* The atom of a single ASCII character is the code of that character. */
enum {
    ATOM_NONE,
    LAST_CHARACTER_ATOM = 127,
#define X(name, text) name,
    LONG_PUNCTUATORS(X) KEYWORDS(X) OTHER_WORDS(X)
#undef X
        FIXED_ATOM_COUNT,
    ATOM_LIMIT = 1 << 22,
    ATOM_TEXT_LIMIT_MIB = 256,
};

/* Returns the atom for TEXT, or ATOM_NONE if TEXT is empty or the table is full. */
Atom atom_intern(const char *text, size_t length);
Atom atom_of(const char *text);

const char *atom_text(Atom atom);
size_t atom_length(Atom atom);
/* Returns a number that is greater than every existing atom. */
size_t atom_count(void);
