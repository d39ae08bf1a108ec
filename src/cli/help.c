#include "cli/help.h"

#include "cli/options.h"
#include "config.h"

#include <stdio.h>

void print_overview(const Command *const *commands, size_t count)
{
    puts("usage: cuda-probe [COMMAND] [OPTION...] [ARGUMENT...]\n\n"
         "Tells why CUDA and MPI software will not build or load, and what fixes it.\n");
    for (size_t i = 0; i < count; i++)
        printf("  %-10s %s\n", commands[i]->name, commands[i]->summary);
    puts("\nWith no command: toolchain, then predict if this is a source or build tree.\n\n"
         "Exit status: 0 no error found, 1 errors found, 2 wrong usage or unreadable\n"
         "input, 3 no error found, but not everything could be checked.\n\n"
         "See cuda-probe COMMAND --help, and man cuda-probe.");
}

static void print_options(Arena *arena, const Option *options)
{
    for (const Option *option = options; option && option->name; option++)
        printf("  --%-18s %s\n",
               option->value ? str_format(arena, "%s=%s", option->name, option->value)
                             : option->name,
               option->help);
}

void print_command_help(Arena *arena, const Command *command)
{
    printf("usage: cuda-probe %s [OPTION...] %s\n%s\n\n", command->name, command->synopsis,
           command->description);
    print_options(arena, command->options);
    print_options(arena, common_options);
}

void print_version(void)
{
    const char *architectures = engine_gpu_support();
    printf("%s\nGPU back end: %s\n", PACKAGE_STRING,
           architectures ? architectures : "none (built without nvcc)");
#ifdef HAVE_LIBARCHIVE
    puts("Packages: read with libarchive");
#else
    puts("Packages: not read (built without libarchive)");
#endif
#ifdef CROSS_HOST
    puts("Cross-compiled for " CROSS_HOST);
#endif
}
