/* Looks up options and requested features in configure's arguments. */
#include "diagnose/configure_args.h"

#include "project/options.h"

#include <strings.h>

/* Requesting one of these implies requesting CUDA. */
#define CUDA_FEATURES "gdrcopy nccl nvcc nvml"

const char *configure_option(Arena *arena, const Strings *args, const char *option)
{
    const char *value = NULL;
    vec_each (arg, args) { /* the last one wins */
        const char *equals = strchr(*arg, '=');
        const bool is_variable =
            **arg != '-' && str_starts(option, "--"); /* enable_x=... sets --enable-x */
        const char *name =
            configure_option_name(arena, is_variable ? str_format(arena, "--%s", *arg) : *arg);
        if (str_eq(name, option))
            value = name_matches(*arg, "--disable-* --without-*") ? "no"
                    : equals                                      ? equals + 1
                                                                  : "yes";
    }
    return value;
}

bool overrides_choice(Arena *arena, const Strings *args, const char *flag)
{
    const char *own = configure_option(arena, args, configure_option_name(arena, flag));
    return own && !name_matches(own, "yes all all-major auto default");
}

/* Returns whether SUBJECT is FEATURE or one of its settings, as cuda-libdir is for cuda. */
static bool is_about(Arena *arena, const char *subject, const char *feature)
{
    const size_t length = strlen(feature);
    return strncasecmp(str_replace(arena, subject, "_", "-"), str_replace(arena, feature, "_", "-"),
                       length) == 0 &&
           strchr("-_", subject[length]);
}

static bool lists_part(Arena *arena, const char *option, const char *list, const char *feature,
                       const char *part)
{
    const Strings items = str_split(arena, list, ", ");
    if (*list == '^' || strstr(option, "no-build"))
        return false;
    const char *framework = str_slice(arena, part, strcspn(part, "-"));
    return strings_contain(&items, part) ||
           strings_contain(&items, strstr(option, "-mca-") ? framework : feature);
}

const char *configure_request(Arena *arena, const Strings *args, const char *feature,
                              const char *part)
{
    vec_each (arg, args) {
        const char *option = configure_option_name(arena, *arg);
        const char *value = configure_option(arena, args, option);
        const char *subject =
            name_matches(option, "--with-* --enable-*") ? strchr(option + 2, '-') + 1 : option;
        if (!value || !*value || name_matches(value, "no auto guess check"))
            continue;
        const char *first_word = str_slice(arena, subject, strcspn(subject, "-"));
        if (is_about(arena, subject, feature) ||
            (str_eq(feature, "cuda") && str_among(first_word, CUDA_FEATURES)) ||
            (subject != option && lists_part(arena, option, value, feature, part)))
            return *arg;
    }
    return NULL;
}
