/* Linker scripts that stand in for a library. */
#include "harness.h"

#include "binary/ldscript.h"

void fuzz(Arena *arena, Bytes input)
{
    const LinkerScript script = ldscript_parse(arena, input_text(arena, input));
    vec_each (named, &script.inputs)
        touch(named->name);
    touch_all(&script.search_dirs);
}
