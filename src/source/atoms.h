/*
 * An atom is the number of a spelling, so that tokens compare as integers and a name indexes an
 * array. The program has one table of them, which any thread may use.
 */
#pragma once

#include "source/spellings.h"

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Atom;

/* That of one ASCII character is the character itself. */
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

/* ATOM_NONE if the table is past one of its limits. */
Atom atom_intern(const char *text, size_t length);
Atom atom_of(const char *text);

const char *atom_text(Atom atom);
size_t atom_length(Atom atom);
/* Every atom so far is less than this. */
size_t atom_count(void);
