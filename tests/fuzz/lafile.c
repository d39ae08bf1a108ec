/* Libtool's .la files. */
#include "harness.h"

#include "binary/lafile.h"

void fuzz(Arena *arena, Bytes input)
{
    touch(libtool_setting(arena, input_text(arena, input), "dependency_libs"));
}
