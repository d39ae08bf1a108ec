/* What the libFuzzer harnesses share. Each of the other .c files here defines fuzz(). */
#pragma once

#include "binary/binary.h"
#include "source/preprocessor/preprocess.h"

/* INPUT is a writable copy, with no byte to spare after it. ARENA lives for this input alone. */
void fuzz(Arena *arena, Bytes input);

/* INPUT as file_read_text() would give it, up to its first NUL. */
const char *input_text(Arena *arena, Bytes input);

/*
 * A compile of INPUT, by gcc if its size is even and else by clang. What comes before a form feed
 * in it is a header, which the source includes first. They are written to the working folder.
 */
UnitInput input_unit(Arena *arena, Bytes input, bool is_unconfigured);

/* Reads TEXT to its end, so that the sanitizer sees a bad pointer. It may be NULL. */
void touch(const char *text);
void touch_all(const Strings *texts);
/* Asks of BINARY, which may be NULL, all that any command asks, and touches the answers. */
void touch_binary(Arena *arena, const Binary *binary);
