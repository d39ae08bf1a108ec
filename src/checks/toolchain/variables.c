/*
 * Derives the flags for building with a toolkit, and reports them as variables. AX_CHECK_CUDA_LINK
 * derives the same flags, and a test compares the two.
 */
#include "base/path.h"
#include "base/shell.h"
#include "checks/toolchain/state.h"
#include "command/edit.h"

#include <stdlib.h>

Strings environment_words(Arena *arena, const char *variable)
{
    const char *value = getenv(variable);
    return shell_split(arena, value ? value : "");
}

CommandLine flags_parse(Arena *arena, const char *driver, const Strings *flags)
{
    Strings argv = strings_of(arena, driver);
    strings_append(arena, &argv, flags);
    return command_parse(arena, &argv, ".");
}

Strings flags_without(Arena *arena, const CommandLine *flags, OptionId id)
{
    Arguments kept = {0};
    vec_each (argument, &flags->arguments)
        if (argument->id != id)
            vec_push(arena, &kept, *argument);
    const Strings argv = command_with(arena, flags, &kept);
    return strings_from(arena, argv.at + 1, argv.len - 1);
}

void add_library_dir(const Toolchain *tools, Strings *flags, const char *dir)
{
    if (name_matches(dir, "/usr/lib /usr/lib64 /usr/lib/*-linux-gnu"))
        return;
    vec_push(tools->arena, flags, str_format(tools->arena, "-L%s", dir));
    if (tools->request->host)
        return;
    /* Unlike -Wl, nvcc accepts this spelling too. */
    vec_push(tools->arena, flags, "-Xlinker");
    vec_push(tools->arena, flags, str_format(tools->arena, "-rpath=%s", dir));
}

Strings static_runtime_libs(Arena *arena)
{
    return strings_of(arena, "-lcudart_static", "-ldl", "-lrt", "-lpthread");
}

static Strings runtime_libs(Arena *arena, const Toolkit *toolkit)
{
    if (!toolkit->shared_runtime)
        return static_runtime_libs(arena);
    const char *file = path_base(toolkit->shared_runtime);
    return strings_of(arena, str_ends(file, ".so") ? "-lcudart" : str_format(arena, "-l:%s", file));
}

CudaFlags cuda_flags(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    CudaFlags flags = {.libs = runtime_libs(arena, tools->toolkit)};
    vec_each (dir, &tools->toolkit->include_dirs)
        if (!str_eq(*dir, "/usr/include"))
            vec_push(arena, &flags.cppflags, str_format(arena, "-I%s", *dir));
    vec_each (dir, &tools->toolkit->library_dirs)
        add_library_dir(tools, &flags.ldflags, *dir);
    return flags;
}

static Strings word_if(Arena *arena, const char *word)
{
    return strings_from(arena, &word, word != NULL);
}

void report_variables(const Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const CudaFlags cuda = tools->runtime_links ? tools->cuda : (CudaFlags){0};
    Strings libs = strings_from(arena, cuda.libs.at, cuda.libs.len);
    strings_append(arena, &libs, &tools->kernel_libs);
    const struct {
        const char *name;
        Strings words;
    } variables[] = {
        {"CUDA_HOME", word_if(arena, tools->runtime_links ? tools->toolkit->root : NULL)},
        {"CUDA_CPPFLAGS", cuda.cppflags},
        {"CUDA_LDFLAGS", cuda.ldflags},
        {"CUDA_LIBS", libs},
        {"CUDA_DRIVER_LIBS", tools->driver_libs},
        {"NVCC", word_if(arena, tools->nvcc)},
        {"NVCCFLAGS", tools->nvccflags},
        {"MPICC", word_if(arena, tools->mpi.name ? tools->mpi.wrapper.wrapper : NULL)},
    };
    json_t *object = json_object();
    const char *label = "flags";
    array_each (variable, variables) {
        const char *value = shell_join(arena, &variable->words);
        json_object_set_new(object, variable->name, report_json_text(report, value));
        if (!*value)
            continue;
        add_fact(report, label, "%s=%s", variable->name,
                 variable->words.len == 1 ? value : shell_quote(arena, value));
        label = "";
    }
    json_object_set_new(report->extra, "variables", object);
}
