/* Fat binaries: their containers, both kinds of compression, and the cubins inside. */
#include "harness.h"

#include "binary/fatbin.h"

/* Under the sanitizer, allocating a large entry that is within the limit takes too long. */
static bool is_slow(const FatbinEntry *entry)
{
    return entry->unpacked_size > 1 << 20 &&
           entry->unpacked_size <= (uint64_t)FATBIN_UNPACKED_LIMIT_MIB << 20;
}

void fuzz(Arena *arena, Bytes input)
{
    Error error;
    FatbinEntries entries = {0};
    fatbin_parse(arena, input, false, &entries, &error);
    vec_each (entry, &entries) {
        touch(fatbin_entry_name(arena, entry));
        fatbin_entry_runs_on(entry, 90);
        if (!is_slow(entry))
            touch_binary(arena, fatbin_cubin(arena, entry, "input", &error));
    }
}
