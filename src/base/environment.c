#include "base/environment.h"

#include <unistd.h>

Strings environment_current(Arena *arena)
{
    Strings environment = {0};
    for (char **variable = environ; *variable; variable++)
        vec_push(arena, &environment, *variable);
    return environment;
}

const char *environment_get(const Strings *environment, const char *name)
{
    vec_each (variable, environment) {
        const char *rest = str_after(*variable, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

void environment_set(Arena *arena, Strings *environment, const char *setting)
{
    const size_t name_length = strcspn(setting, "=");
    size_t kept = 0;
    vec_each (variable, environment)
        if (strncmp(*variable, setting, name_length) != 0 || (*variable)[name_length] != '=')
            environment->at[kept++] = *variable;
    environment->len = kept;
    if (setting[name_length])
        vec_push(arena, environment, setting);
}
