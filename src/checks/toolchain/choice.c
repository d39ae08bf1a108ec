/*
 * Chooses the C compiler and one CUDA toolkit. A toolkit that the user named is never replaced with
 * another.
 */
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "checks/toolchain/probe.h"

static bool builds_for(const Toolchain *tools, Strings compiler, const char *host)
{
    Error error;
    Strings argv = strings_from(tools->arena, compiler.at, compiler.len);
    vec_push(tools->arena, &argv, "-dumpmachine");
    const char *triple = process_output(tools->context, tools->arena, argv, &error);
    return triple && strncmp(triple, host, strcspn(host, "-")) == 0;
}

/*
 * Returns the C compiler. In a cross build, CC is often still the build machine's, and is then
 * ignored.
 */
static Strings compiler_command(const Toolchain *tools)
{
    Arena *arena = tools->arena;
    const char *host = tools->request->host;
    const Strings named = environment_words(arena, "CC");
    if (named.len && (!host || builds_for(tools, named, host)))
        return named;
    const char *prefix = host ? str_format(arena, "%s-", host) : "";
    static const char *const names[] = {"gcc", "cc", "clang"};
    array_each (name, names) {
        const char *program = str_format(arena, "%s%s", prefix, *name);
        if (path_find_program(arena, program))
            return strings_of(arena, program);
    }
    return strings_of(arena, str_format(arena, "%sgcc", prefix));
}

void choose_compiler(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const Strings cc = compiler_command(tools);
    const char *shown = shell_join(arena, &cc);
    if (!path_find_program(arena, cc.at[0])) {
        add_not_installed(report, true, str_format(arena, "there is no C compiler %s", shown), NULL,
                          "install it, or name another in CC");
        return;
    }
    const ProbeResult result =
        probe_build(tools, &(ProbeBuild){.unit = "empty.c", .output = "empty", .compiler = cc});
    if (!result.has_passed) {
        probe_report_failure(tools, report, &result, SEVERITY_ERROR, "the C compiler",
                             str_format(arena, "%s cannot link an empty program", shown));
        return;
    }
    Error unreadable;
    const Binary *program = binary_read(arena, probe_path(tools, "empty"), &unreadable);
    tools->cc = cc;
    tools->machine = program ? program->machine : (Machine){0};
    add_fact(report, "compiler", "%s%s%s", shown, tools->machine.format ? ", for " : "",
             tools->machine.format ? machine_name(arena, tools->machine) : "");
}

static void report_named_absent(const Toolchain *tools, Report *report, const char *named_by,
                                const char *why)
{
    Arena *arena = tools->arena;
    Finding *finding = add_not_installed(
        report, true, str_format(arena, "%s names no CUDA toolkit", named_by), why,
        tools->request->cuda ? "name the directory that holds include/ and lib64/"
                             : str_format(arena, "correct or unset %s", named_by));
    vec_each (other, &tools->others)
        fixes_add_manual(arena, &finding->fixes,
                         str_format(arena, "or use CUDA %s: --with-cuda=%s",
                                    release_name(arena, other->release),
                                    shell_quote(arena, other->root)));
}

/*
 * Returns the toolkit that the user named, or NULL. Sets NAMED_BY to the option or variable that
 * names one, even if it is no toolkit, or to NULL.
 */
static Toolkit *named_toolkit(const Toolchain *tools, const char **named_by, Error *error)
{
    const ToolchainRequest *request = tools->request;
    Toolkit *toolkit = arena_new(tools->arena, Toolkit);
    *named_by = request->cuda ? "--with-cuda" : toolkit_selecting_variable();
    if (!*named_by ||
        !(request->cuda
              ? toolkit_at(tools->context, request->cuda, request->host, toolkit, error)
              : toolkit_of_variable(tools->context, *named_by, request->host, toolkit, error)))
        return NULL;
    toolkit->origin = str_format(tools->arena, "named by %s", *named_by);
    return toolkit;
}

void choose_toolkit(Toolchain *tools, Report *report)
{
    Arena *arena = tools->arena;
    const char *named_by;
    Error error;
    tools->toolkit = named_toolkit(tools, &named_by, &error);
    const Toolkits seen = toolkits_find_with(tools->context, tools->toolkit, tools->request->host);
    if (!named_by && seen.len)
        tools->toolkit = &seen.at[0];
    if (tools->toolkit)
        tools->cuda = cuda_flags(tools);
    vec_each (other, &seen)
        if (!tools->toolkit || !toolkit_same(arena, other, tools->toolkit))
            vec_push(arena, &tools->others, *other);
    if (!tools->toolkit && named_by)
        report_named_absent(tools, report, named_by, str_copy(tools->arena, error.text));
    else if (!tools->toolkit)
        add_not_installed(
            report, tools->request->required.cuda, "no CUDA toolkit was found",
            "no environment variable names one, nvcc is not on PATH, and none is in a standard location",
            "load its module or install it; or name it: --with-cuda=DIR");
}
