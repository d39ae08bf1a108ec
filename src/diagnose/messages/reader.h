/* Finds diagnostics in a text of any length, in bounded memory. The text may arrive in pieces. */
#pragma once

#include "diagnose/messages/pattern.h"

enum {
    /* How far a message may extend on either side of its anchor. */
    MESSAGE_REACH = 4 * MAX_SYMBOL_LENGTH,
    MAX_DIAGNOSTICS_OF_A_KIND = 20000,
    DIAGNOSTIC_TEXT_LIMIT_MIB = 8,
    REMEMBERED_FAILURES = 256,
};

typedef struct Reader Reader;

/* The reader tries the known failures first, then the English patterns, and then MORE. */
Reader *reader_create(Arena *arena, PatternTable more);

/*
 * Reads the messages whose anchors lie between FROM and TO in the string TEXT. Returns where the
 * next call should start. BASE is the offset of TEXT in the whole input.
 */
size_t reader_scan(Reader *reader, const char *text, size_t from, size_t to, size_t base);

const Diagnostics *reader_diagnostics(const Reader *reader);
/* Overwrites the lines of the last REMEMBERED_FAILURES known failures in TEXT with spaces. */
void reader_blank_latest_failures(const Reader *reader, char *text, size_t base);
/* Returns whether any diagnostics were dropped because of the limits. */
bool reader_overflowed(const Reader *reader);
