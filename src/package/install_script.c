#include "package/install_script.h"

#include "base/path.h"
#include "base/shell.h"

#include <stdlib.h>

/* Parses --install LINK NAME TARGET PRIORITY, followed by any --slave LINK NAME TARGET. */
static void read_command(Arena *arena, const Strings *words, Package *package)
{
    enum { LINK = 1, TARGET = 3, PRIORITY = 4 };
    int priority = 0;
    for (size_t i = 0; i + TARGET < words->len; i++) {
        const char *link = words->at[i + LINK], *target = words->at[i + TARGET];
        if (str_eq(words->at[i], "--install") && i + PRIORITY < words->len)
            priority = (int)strtol(words->at[i + PRIORITY], NULL, 10);
        if (str_among(words->at[i], "--install --slave --follower") && *link == '/' &&
            *target == '/' && !strpbrk(link, "$`") && !strpbrk(target, "$`") && !strstr(link, ".."))
            vec_push(arena, &package->members,
                     (PackageMember){path_normalize(arena, link + strspn(link, "/")),
                                     .symlink = target, .is_alternative = true,
                                     .priority = priority});
    }
}

void add_alternatives(Arena *arena, Package *package)
{
    const char *script = package->distribution.install_script;
    if (!script || package->problem)
        return;
    const Strings lines = str_split(arena, str_replace(arena, script, "\\\n", " "), "\n;&|");
    vec_each (line, &lines)
        if (strstr(*line, "alternatives") && (*line)[strspn(*line, " \t")] != '#') {
            const Strings words = shell_split(arena, *line);
            read_command(arena, &words, package);
        }
}

bool install_script_may_link(const Distribution *distribution, const char *library)
{
    const char *script = distribution->install_script;
    return script &&
           (strstr(script, "ld.so.conf") ||
            ((strstr(script, "ln -") || strstr(script, "alternatives")) &&
             (strstr(script, library) || (strstr(script, ".so") && strchr(script, '$')))));
}
