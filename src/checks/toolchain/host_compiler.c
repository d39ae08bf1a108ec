#include "checks/toolchain/host_compiler.h"

#include <stdlib.h>

const char *host_compiler_take(const Toolchain *tools, Strings *flags)
{
    const CommandLine line = flags_parse(tools->arena, "nvcc", flags);
    const Argument *option = command_find(&line, OPT_HOST_COMPILER);
    const char *variable = getenv("CUDAHOSTCXX");
    if (option) {
        *flags = flags_without(tools->arena, &line, OPT_HOST_COMPILER);
        return option->value;
    }
    if (variable && *variable)
        return variable;
    return tools->request->host ? str_format(tools->arena, "%s-g++", tools->request->host) : NULL;
}
