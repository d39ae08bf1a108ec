/* Archives, thin or not. The members of a thin archive are files in the current directory. */
#include "harness.h"

void fuzz(Arena *arena, Bytes input)
{
    Error error;
    if (input.size && *input.data == '!')
        touch_binary(arena, binary_parse(arena, "input.a", input, &error));
}
