/* Finds diagnostics in a text of any length, which may come piece by piece, in bounded memory. */
#pragma once

#include "diagnose/messages/wording.h"

enum {
    /* How far a message may reach on either side of its anchor. */
    MESSAGE_REACH = 4 * LONGEST_SYMBOL,
    MOST_DIAGNOSTICS_OF_A_KIND = 20000,
    DIAGNOSTIC_TEXT_LIMIT_MIB = 8,
    REMEMBERED_FAILURES = 256,
};

typedef struct Reader Reader;

/* It knows the English wordings, and after them MORE. */
Reader *reader_create(Arena *arena, Wordings more);

/*
 * Reads the messages whose anchors lie from FROM up to TO in the string TEXT, and returns where the
 * next call should start. BASE is the offset of TEXT in the whole.
 */
size_t reader_scan(Reader *reader, const char *text, size_t from, size_t to, size_t base);

const Diagnostics *reader_diagnostics(const Reader *reader);
/* Overwrites the lines of the last REMEMBERED_FAILURES known failures in TEXT with spaces. */
void reader_blank_latest_failures(const Reader *reader, char *text, size_t base);
/* Whether diagnostics past the limits were dropped. */
bool reader_overflowed(const Reader *reader);
