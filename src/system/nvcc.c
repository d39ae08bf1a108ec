#include "system/nvcc.h"

#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "system/release.h"

#include <stdlib.h>

/* The first SMs with architecture-specific (sm_90a) and family-specific (sm_100f) variants. */
enum { FIRST_WITH_SUFFIX_A = 90, FIRST_WITH_SUFFIX_F = 100 };

bool nvcc_setup(const Context *context, const char *nvcc, NvccSetup *setup, Error *error)
{
    Arena *arena = context->arena;
    const Process process = {.argv = strings_of(arena, nvcc, "--dryrun", "-c", "absent.cu")};
    Outcome outcome;
    return process_run(context, arena, &process, &outcome, error) &&
           (nvcc_parse_dryrun(arena, outcome.err, setup) ||
            fail(error, "%s --dryrun failed: %s", nvcc, outcome_reason(arena, &outcome)));
}

unsigned nvcc_release(const Context *context, const char *nvcc)
{
    static const char prefix[] = ", release ";
    Error ignored;
    const char *text = process_output(context, context->arena,
                                      strings_of(context->arena, nvcc, "--version"), &ignored);
    const char *found = text ? strstr(text, prefix) : NULL;
    return found ? release_number(found + strlen(prefix)) : 0;
}

static long sm_number(const char *name)
{
    return strtol(name + strcspn(name, "0123456789"), NULL, 10);
}

static int compare_sm_numbers(const void *a, const void *b)
{
    const long left = sm_number(*(const char *const *)a),
               right = sm_number(*(const char *const *)b);
    return (left > right) - (left < right);
}

bool nvcc_architectures(const Context *context, const char *nvcc, Strings *architectures,
                        Error *error)
{
    Arena *arena = context->arena;
    const char *list =
        process_output(context, arena, strings_of(arena, nvcc, "--list-gpu-code"), error);
    if (!list)
        return false;
    *architectures = (Strings){0};
    const Strings words = str_split(arena, list, " \n");
    vec_each (word, &words)
        if (str_starts(*word, "sm_"))
            vec_push(arena, architectures, *word);
    vec_sort(architectures, compare_sm_numbers);
    return architectures->len || fail(error, "%s --list-gpu-code lists nothing", nvcc);
}

bool nvcc_accepts(const Strings *architectures, const char *name)
{
    const long number = sm_number(name);
    if (!number)
        return true;
    if ((str_ends(name, "a") && number < FIRST_WITH_SUFFIX_A) ||
        (str_ends(name, "f") && number < FIRST_WITH_SUFFIX_F))
        return false;
    return architectures->len && sm_number(nvcc_nearest(architectures, name)) == number;
}

const char *nvcc_nearest(const Strings *architectures, const char *name)
{
    const long number = sm_number(name);
    const char *nearest = NULL;
    vec_each (known, architectures)
        if (!nearest || labs(sm_number(*known) - number) < labs(sm_number(nearest) - number))
            nearest = *known;
    return nearest;
}

const char *nvcc_callable(Arena *arena, const char *path)
{
    if (path_is_file(path_join(arena, path_dir(arena, path), "nvcc.profile")))
        return path;
    /*
     * A symlink to another program, such as ccache, is kept: that program dispatches on its name.
     */
    const char *real = path_real(arena, path);
    return real && str_eq(path_base(real), "nvcc") ? real : path;
}

const char *nvcc_named(Arena *arena)
{
    const char *value = getenv("NVCC");
    if (!value || !*value || str_eq(value, "no"))
        return NULL;
    const Strings words = shell_split(arena, path_is_file(value) ? "" : value);
    vec_each (word, &words)
        if (str_eq(path_base(*word), "nvcc"))
            return *word;
    return value;
}
