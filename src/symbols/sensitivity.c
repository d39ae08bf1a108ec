/* Searches files for words that depend on optimization, PIC or the GPU architecture. */
#include "symbols/sensitivity.h"

#include "base/file.h"
#include "base/path.h"
#include "symbols/units.h"

#include <ctype.h>

static const struct {
    const char *text;
    unsigned reduction;
} markers[] = {
    {"__OPTIMIZE", REDUCED_OPTIMIZATION},
    {"__NO_INLINE__", REDUCED_OPTIMIZATION},
    /* A pragma may turn a warning from the optimizer into an error. */
    {"diagnostic error", REDUCED_OPTIMIZATION},
    /* These depend on optimization, and may guard a call that must be eliminated. */
    {"__builtin_constant_p", REDUCED_OPTIMIZATION},
    {"__builtin_object_size", REDUCED_OPTIMIZATION},
    {"__builtin_dynamic_object_size", REDUCED_OPTIMIZATION},
    /* _FORTIFY_SOURCE uses such a call to reject an open() with these flags and no mode. */
    {"O_CREAT", REDUCED_OPTIMIZATION},
    {"O_TMPFILE", REDUCED_OPTIMIZATION},
    {"NV_PROVIDES_SM", REDUCED_ARCHITECTURES},
    {"NV_IS_EXACTLY_SM", REDUCED_ARCHITECTURES},
    /* From sm_70 on, only the _sync forms of these exist. */
    {"__shfl(", REDUCED_ARCHITECTURES},
    {"__shfl_up(", REDUCED_ARCHITECTURES},
    {"__shfl_down(", REDUCED_ARCHITECTURES},
    {"__shfl_xor(", REDUCED_ARCHITECTURES},
    {"__all(", REDUCED_ARCHITECTURES},
    {"__any(", REDUCED_ARCHITECTURES},
    {"__ballot(", REDUCED_ARCHITECTURES},
};

typedef struct {
    const char *start, *end;
} Text;

/* Returns the next WORD after PREVIOUS, or the first if PREVIOUS is NULL. NULL if there is none. */
static const char *next_occurrence(Text text, const char *previous, const char *word)
{
    const char *from = previous ? previous + 1 : text.start;
    return memmem(from, (size_t)(text.end - from), word, strlen(word));
}

/* Returns true if the name at AT follows "ifdef", "ifndef" or "defined". */
static bool is_tested_for_being_defined(Text text, const char *at)
{
    while (at > text.start && (at[-1] == ' ' || at[-1] == '\t' || at[-1] == '('))
        at--;
    const char *start = at;
    while (start > text.start && isalpha((unsigned char)start[-1]))
        start--;
    const size_t length = (size_t)(at - start);
    return (length == strlen("defined") && !memcmp(start, "defined", length)) ||
           (length == strlen("ifdef") && !memcmp(start, "ifdef", length)) ||
           (length == strlen("ifndef") && !memcmp(start, "ifndef", length));
}

/* Testing only whether __CUDA_ARCH__ is defined gives the same result on every architecture. */
static bool depends_on_architecture(Text text)
{
    for (const char *at = NULL; (at = next_occurrence(text, at, "__CUDA_ARCH"));)
        if (next_occurrence((Text){at, text.end}, NULL, "__CUDA_ARCH__") != at ||
            !is_tested_for_being_defined(text, at))
            return true;
    return false;
}

static bool tests_for_pic(Text text)
{
    static const char *const names[] = {"PIC", "__PIC__", "__pic__", "__PIE__", "__pie__"};
    array_each (name, names)
        for (const char *at = NULL; (at = next_occurrence(text, at, *name));)
            if (is_tested_for_being_defined(text, at) || **name == '_')
                return true;
    return false;
}

/*
 * The optimizer may duplicate an asm statement with its labels, or drop a symbol that only the
 * statement uses. Headers are exempt: they reach most units, and are assumed to be written for
 * that.
 */
static bool has_own_assembly(const char *path, Text text)
{
    static const char *const keywords[] = {"__asm", "asm(", "asm (", "asm volatile", "asm goto"};
    array_each (keyword, keywords)
        if (source_language(path) != LANGUAGE_NONE && next_occurrence(text, NULL, *keyword))
            return true;
    return false;
}

static unsigned text_sensitivity(const char *path, const char *text, size_t size)
{
    const Text all = {text, text + size};
    unsigned reductions = (depends_on_architecture(all) ? REDUCED_ARCHITECTURES : 0) |
                          (tests_for_pic(all) ? REDUCED_TO_PIC : 0) |
                          (has_own_assembly(path, all) ? REDUCED_OPTIMIZATION : 0);
    array_each (marker, markers)
        if (next_occurrence(all, NULL, marker->text))
            reductions |= marker->reduction;
    return reductions;
}

static unsigned read_sensitivity(const char *path)
{
    Arena *arena = arena_create();
    Bytes text;
    Error ignored; /* most paths are failed header lookups */
    const unsigned reductions = file_map(arena, path, &text, &ignored)
                                    ? text_sensitivity(path, (const char *)text.data, text.size)
                                    : 0;
    arena_destroy(arena);
    return reductions;
}

static bool is_within_any(const Strings *dirs, const char *path)
{
    vec_each (dir, dirs)
        if (path_within(path, *dir))
            return true;
    return false;
}

/* Adds a directory to ROOTS if a makefile takes SOURCE from outside them. */
static Strings own_dirs(Arena *arena, const Strings *roots, const char *source)
{
    Strings dirs = strings_from(arena, roots->at, roots->len);
    if (is_within_any(&dirs, source))
        return dirs;
    const char *own = path_dir(arena, source), *common = own;
    while (!str_eq(common, "/") && !path_within(dirs.at[0], common))
        common = path_dir(arena, common);
    vec_push(arena, &dirs, str_eq(common, "/") ? own : common);
    return dirs;
}

unsigned files_sensitivity(Memo *known, Arena *arena, const Strings *roots, const char *source,
                           const Strings *paths)
{
    const Strings dirs = own_dirs(arena, roots, source);
    unsigned all = 0;
    pthread_mutex_lock(&known->lock);
    vec_each (path, paths) {
        if (!is_within_any(&dirs, *path))
            continue;
        unsigned *own = map_get(&known->results, *path);
        if (!own) {
            own = memo_add(known, *path, unsigned);
            *own = read_sensitivity(*path);
        }
        all |= *own;
    }
    pthread_mutex_unlock(&known->lock);
    return all;
}
