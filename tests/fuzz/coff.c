/* COFF objects, big objects and the members of import libraries. */
#include "harness.h"

#include "binary/coff.h"

void fuzz(Arena *arena, Bytes input)
{
    Error error;
    Binary binary = {.path = "input", .bytes = input};
    if (coff_parse(arena, &binary, &error))
        touch_binary(arena, &binary);
}
