/*
 * The table of atoms is a chained hash table that only grows. An entry is complete before a bucket
 * points to it, so a lookup takes no lock.
 */
#include "source/atoms.h"

#include "base/region.h"
#include "base/str.h"

#include <pthread.h>
#include <stdatomic.h>
#include <xxhash.h>

enum { BUCKET_COUNT = 1 << 18, ENTRIES_PER_PAGE = 1 << 12 };

typedef struct {
    const char *text;
    uint32_t length;
    Atom next;
} AtomEntry;

static struct {
    pthread_once_t once;
    pthread_mutex_t lock;
    Arena *arena;
    _Atomic Atom *buckets;
    AtomEntry *pages[ATOM_LIMIT / ENTRIES_PER_PAGE];
    atomic_size_t count;
    Region texts;
    size_t text_bytes;
} table = {PTHREAD_ONCE_INIT, .lock = PTHREAD_MUTEX_INITIALIZER};

static AtomEntry *entry_of(Atom atom)
{
    return &table.pages[atom / ENTRIES_PER_PAGE][atom % ENTRIES_PER_PAGE];
}

static _Atomic Atom *bucket_of(const char *text, size_t length)
{
    return &table.buckets[XXH3_64bits(text, length) % BUCKET_COUNT];
}

static Atom find(_Atomic Atom *bucket, const char *text, size_t length)
{
    Atom atom = atomic_load_explicit(bucket, memory_order_acquire);
    while (atom &&
           (entry_of(atom)->length != length || memcmp(entry_of(atom)->text, text, length) != 0))
        atom = entry_of(atom)->next;
    return atom;
}

static const char *keep_text(const char *text, size_t length)
{
    char *copy = memcpy(region_take(&table.texts, length + 1), text, length);
    copy[length] = '\0';
    table.text_bytes += length + 1;
    return copy;
}

static Atom add(_Atomic Atom *bucket, const char *text, size_t length)
{
    const Atom atom = (Atom)table.count;
    if (atom == ATOM_LIMIT || table.text_bytes + length > (size_t)ATOM_TEXT_LIMIT_MIB << 20)
        return ATOM_NONE;
    if (atom % ENTRIES_PER_PAGE == 0)
        table.pages[atom / ENTRIES_PER_PAGE] =
            arena_array(table.arena, AtomEntry, ENTRIES_PER_PAGE);
    *entry_of(atom) = (AtomEntry){keep_text(text, length), (uint32_t)length, *bucket};
    table.count = atom + 1;
    atomic_store_explicit(bucket, atom, memory_order_release);
    return atom;
}

static void add_fixed_atoms(void)
{
#define X(name, text) text,
    static const char *const texts[] = {LONG_PUNCTUATORS(X) KEYWORDS(X) OTHER_WORDS(X)};
#undef X
    table.arena = table.texts.arena = arena_for_tables();
    table.buckets = arena_array(table.arena, _Atomic Atom, BUCKET_COUNT);
    add(bucket_of("", 0), "", 0);
    for (int code = 1; code <= LAST_CHARACTER_ATOM; code++) {
        const char character = (char)code;
        add(bucket_of(&character, 1), &character, 1);
    }
    array_each (text, texts)
        add(bucket_of(*text, strlen(*text)), *text, strlen(*text));
}

static void start_table(void)
{
    if (atomic_load_explicit(&table.count, memory_order_acquire) <= FIXED_ATOM_COUNT)
        pthread_once(&table.once, add_fixed_atoms);
}

Atom atom_intern(const char *text, size_t length)
{
    start_table();
    _Atomic Atom *bucket = bucket_of(text, length);
    Atom atom = find(bucket, text, length);
    if (atom || !length)
        return atom;
    pthread_mutex_lock(&table.lock);
    atom = find(bucket, text, length);
    atom = atom ? atom : add(bucket, text, length);
    pthread_mutex_unlock(&table.lock);
    return atom;
}

Atom atom_of(const char *text)
{
    return atom_intern(text, strlen(text));
}

const char *atom_text(Atom atom)
{
    start_table();
    return entry_of(atom)->text;
}

size_t atom_length(Atom atom)
{
    start_table();
    return entry_of(atom)->length;
}

size_t atom_count(void)
{
    start_table();
    return table.count;
}
