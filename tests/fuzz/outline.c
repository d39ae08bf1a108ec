/* Fuzzes the outline of C, C++ and CUDA source that has not been preprocessed. */
#include "harness.h"

#include "source/file_outline.h"

void fuzz(Arena *arena, Bytes input)
{
    const FileOutline outline = file_outline_read(arena, input_text(arena, input));
    vec_each (entry, &outline.entries)
        touch(token_text(&entry->name));
    vec_each (include, &outline.includes)
        touch(include->name);
}
