/* C, C++ and CUDA source: its outline, what its macros expand to, and the symbols that it has. */
#include "harness.h"

#include "base/file.h"
#include "base/path.h"
#include "source/symbols.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *path = path_join(arena, path_real(arena, "."), "input.cu");
    Error error;
    if (!file_write(path, input_text(arena, input), &error))
        die(error.text);
    Sources *sources = sources_read(&(Context){.arena = arena, .jobs = 1}, &(Strings){0});
    const TextSymbols symbols =
        source_symbols(arena, sources, sources_obtain(sources, path), &(Assumptions){0});
    vec_each (need, &symbols.needs)
        touch(need->name);
    vec_each (offer, &symbols.offers)
        touch(offer->name);
}
