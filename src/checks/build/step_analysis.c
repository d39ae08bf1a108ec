/* Runs the analysis of a link or compile in the directory and environment of its step. */
#include "checks/build/step_analysis.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* A command that both compiles and links may have failed in either part. */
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

LinkAnalysis step_analyze(const Check *check, const BuildStep *step, LinkRequest request)
{
    Arena *arena = check->arena;
    Error error;
    /* Create our scratch directory first, since the step's TMPDIR may be temporary. */
    if (!cleanup_scratch(check->context->cleanup, &error))
        return (LinkAnalysis){.failure = str_copy(arena, error.text)};
    const int home = open(".", O_PATH | O_CLOEXEC);
    LinkAnalysis analysis = {0};
    if (home >= 0 && chdir(step->dir) == 0) {
        char **const own_environment = environ;
        environ = strings_for_exec(arena, &step->environment);
        request.line = &step->line;
        analysis = analyze_here(check, step, &request);
        environ = own_environment;
        if (fchdir(home) != 0)
            die("cannot return to the current directory");
    } else {
        analysis.failure = str_format(arena, "%s: %s", step->dir, strerror(errno));
    }
    if (home >= 0)
        close(home);
    return analysis;
}
