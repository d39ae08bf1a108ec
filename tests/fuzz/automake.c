/* Fuzzes the Makefile.am reader. Included fragments are read from the current directory. */
#include "harness.h"

#include "base/path.h"
#include "project/automake/automake.h"

void fuzz(Arena *arena, Bytes input)
{
    const char *top = path_real(arena, ".");
    Automake *automake = automake_read(arena, top, &(Strings){0});
    automake_add(automake, path_join(arena, top, "Makefile.am"), input_text(arena, input));
    automake_listing(automake, path_join(arena, top, "main.c"));
    vec_each (target, &automake->targets)
        touch_all(&(*target)->flags);
    vec_each (entry, &automake->listings.entries) {
        const Listing *listing = entry->value;
        touch(listing->variable);
        touch(listing->target);
    }
}
