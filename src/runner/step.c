/* Recognizes compiles and links among the programs that a build starts. */
#include "runner/step.h"

#include "base/clock.h"
#include "base/path.h"
#include "runner/programs.h"
#include "tracer/tracee.h"

#define PROBE_PATHS                                                                                \
    "*/conftest* */CMakeTmp/* */CMakeScratch/* */CompilerId*/* */CMakeFiles/Check*/* "             \
    "*/cmTC_* */meson-private/* */.conf_check_*/* */.sconf_temp/* /dev/*"

/*
 * A wrapper script is not a step, since we will see the compiler that it runs. A script named nvcc
 * is, because sites install such scripts in nvcc's place. So is a compiler cache, which may run no
 * compiler at all.
 */
static bool may_be_a_tool(const Strings *argv)
{
    const Tool tool = tool_named(argv->at[0]);
    return tool == TOOL_COMPILER || tool == TOOL_NVCC || tool == TOOL_LINKER ||
           str_among(path_base(argv->at[0]), "ccache sccache distcc icecc") ||
           (program_is_shell(argv->at[0]) && argv->len > 1 && tool_named(argv->at[1]) == TOOL_NVCC);
}

BuildStep *step_of_process(Arena *arena, pid_t pid, const Strings *argv, const char *dir)
{
    if (!may_be_a_tool(argv))
        return NULL;
    BuildStep *step = arena_new(arena, BuildStep);
    *step = (BuildStep){arena, *argv, .dir = dir, .line = command_parse(arena, argv, dir)};
    const CommandLine *line = &step->line;
    if (line->action == ACTION_ARCHIVE ||
        (line->action == ACTION_NONE && (!line->sources.len || command_find(line, OPT_QUERY))))
        return NULL;
    const char *output = command_output(arena, line);
    step->target = step->output = output ? path_from(arena, dir, output) : "";
    step->started_at = clock_file_time();
    step->environment = proc_strings(arena, pid, "environ");
    step->messages = proc_link(arena, pid, "fd/2");
    return step;
}

bool step_is_probe(const BuildStep *step)
{
    vec_each (source, &step->line.sources)
        if (str_eq(*source, "-") ? str_eq(step->messages, "/dev/null")
                                 : str_starts(path_base(*source), "conftest."))
            return true;
    return name_matches(step->output, PROBE_PATHS);
}

bool step_links(const BuildStep *step)
{
    return step->line.action == ACTION_LINK || step->line.action == ACTION_DEVICE_LINK;
}

bool step_inputs_were_removed(const BuildStep *step)
{
    vec_each (source, &step->line.sources)
        if (path_is_file(path_join(step->arena, step->dir, *source)))
            return false;
    return step->line.sources.len && path_is_dir(step->dir);
}
