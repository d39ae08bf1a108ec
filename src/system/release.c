#include "system/release.h"

#include <stdlib.h>

const char *release_name(Arena *arena, unsigned release)
{
    return str_format(arena, "%u.%u", release / 1000, release % 1000 / 10);
}

unsigned release_number(const char *name)
{
    char *dot;
    const unsigned long major = strtoul(name, &dot, 10);
    return (unsigned)(1000 * major + (*dot == '.' ? 10 * strtoul(dot + 1, NULL, 10) : 0));
}

unsigned release_in_header(const char *header)
{
    static const char name[] = "CUDART_VERSION";
    for (const char *at = header; (at = strstr(at, "define")); at++) {
        const char *word = at + strlen("define");
        const char *value = str_after(word + strspn(word, " \t"), name);
        if (value && (*value == ' ' || *value == '\t'))
            return (unsigned)strtoul(value, NULL, 10);
    }
    return 0;
}
