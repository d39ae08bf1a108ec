#include "checks/wrap/step.h"

#include "base/path.h"
#include "checks/wrap/tracer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PROBE_PATHS                                                                                \
    "*/conftest* */CMakeTmp/* */CMakeScratch/* */CompilerId*/* */CMakeFiles/Check*/* "             \
    "*/cmTC_* */meson-private/* */.conf_check_*/* */.sconf_temp/* /dev/*"

/* A script is followed to the compiler that it runs. A cache may well run none. */
static bool may_be_a_tool(const char *program)
{
    const Tool tool = tool_named(program);
    return tool == TOOL_COMPILER || tool == TOOL_NVCC || tool == TOOL_LINKER ||
           str_among(path_base(program), "ccache sccache distcc icecc");
}

BuildStep *step_of_process(Arena *arena, pid_t pid, const Strings *argv)
{
    if (!argv->len || !may_be_a_tool(argv->at[0]))
        return NULL;
    BuildStep *step = arena_new(arena, BuildStep);
    *step = (BuildStep){arena, pid, *argv, .dir = traced_link(arena, pid, "cwd")};
    step->line = command_parse(arena, argv, step->dir);
    const CommandLine *line = &step->line;
    if (line->action == ACTION_ARCHIVE ||
        (line->action == ACTION_NONE && (!line->sources.len || command_find(line, OPT_QUERY))))
        return NULL;
    const char *output = command_output(arena, line);
    step->output = output ? path_normalize(arena, path_join(arena, step->dir, output)) : "";
    step->environment = traced_strings(arena, pid, "environ");
    step->messages = traced_link(arena, pid, "fd/2");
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

const char *step_title(Arena *arena, const BuildStep *step)
{
    const char *here = path_real(arena, "."), *inside = here ? path_within(step->dir, here) : NULL;
    const char *subject = step_links(step) || !step->line.sources.len
                              ? command_output(arena, &step->line)
                              : step->line.sources.at[0];
    const char *dir = inside ? inside : step->dir;
    return str_format(arena, "%s %s%s%s", step_links(step) ? "linking" : "compiling",
                      subject ? subject : "a file", str_eq(dir, ".") ? "" : " in ",
                      str_eq(dir, ".") ? "" : dir);
}

/* A command that compiles and links may have failed in either. */
static LinkAnalysis analyze_here(const Check *check, const BuildStep *step,
                                 const LinkRequest *request)
{
    if (!step_links(step))
        return compile_analyze(check, request);
    const LinkAnalysis link = link_analyze(check, request);
    if (link.findings.len || request->unresolved || !step->line.sources.len)
        return link;
    const LinkAnalysis compile = compile_analyze(check, request);
    return compile.findings.len ? compile : link;
}

LinkAnalysis step_analyze(const Check *check, const BuildStep *step, const Strings *unresolved)
{
    Arena *arena = check->arena;
    const char *title = step_title(arena, step);
    Error error;
    /* The build's own TMPDIR may not last. */
    if (!cleanup_scratch(check->context->cleanup, &error))
        return (LinkAnalysis){.failure = str_copy(arena, error.text)};
    const int home = open(".", O_PATH | O_CLOEXEC);
    LinkAnalysis analysis = {0};
    if (home >= 0 && chdir(step->dir) == 0) {
        char **const own_environment = environ;
        environ = arena_array(arena, char *, step->environment.len + 1);
        for (size_t i = 0; i < step->environment.len; i++)
            environ[i] = str_copy(arena, step->environment.at[i]);
        const LinkRequest request = {&step->line, .messages = "", .unresolved = unresolved,
                                     .when = unresolved ? NULL : title};
        analysis = analyze_here(check, step, &request);
        environ = own_environment;
        if (fchdir(home) != 0)
            die("cannot return to the current folder");
    } else {
        analysis.failure = str_format(arena, "%s: %s", step->dir, strerror(errno));
    }
    if (home >= 0)
        close(home);
    return analysis;
}
