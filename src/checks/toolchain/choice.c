/* Chooses the C compiler and one toolkit. What the user named is never replaced. */
#include "base/path.h"
#include "base/process.h"
#include "base/shell.h"
#include "checks/toolchain/unit.h"

static bool builds_for(const Rig *rig, Strings compiler, const char *host)
{
    Error error;
    Strings argv = strings_from(rig->arena, compiler.at, compiler.len);
    vec_push(rig->arena, &argv, "-dumpmachine");
    const char *triple = process_output(rig->context, rig->arena, argv, &error);
    return triple && strncmp(triple, host, strcspn(host, "-")) == 0;
}

/* In a cross build, CC is often still the build machine's. */
static Strings compiler_command(const Rig *rig)
{
    Arena *arena = rig->arena;
    const char *host = rig->request->host;
    const Strings named = environment_words(arena, "CC");
    if (named.len && (!host || builds_for(rig, named, host)))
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

void choose_compiler(Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    const Strings cc = compiler_command(rig);
    const char *shown = shell_join(arena, &cc);
    if (!path_find_program(arena, cc.at[0])) {
        add_absence(report, true, str_format(arena, "there is no C compiler %s", shown), NULL,
                    "install it, or name another in CC");
        return;
    }
    const Trial trial =
        trial_build(rig, &(Build){.unit = "empty.c", .output = "empty", .compiler = cc});
    if (!trial.has_passed) {
        trial_report(rig, report, &trial, SEVERITY_ERROR, "the C compiler",
                     str_format(arena, "%s cannot link an empty program", shown));
        return;
    }
    Error unreadable;
    const Binary *program = binary_read(arena, rig_path(rig, "empty"), &unreadable);
    rig->cc = cc;
    rig->machine = program ? program->machine : (Machine){0};
    add_fact(report, "compiler", "%s%s%s", shown, rig->machine.format ? ", for " : "",
             rig->machine.format ? machine_name(arena, rig->machine) : "");
}

static const char *describe(Arena *arena, const Toolkit *toolkit)
{
    return str_format(arena, "CUDA %s in %s (%s)", release_name(arena, toolkit->release),
                      toolkit->root, toolkit->origin);
}

static void report_named_absent(const Rig *rig, Report *report, const char *namer, const char *why)
{
    Arena *arena = rig->arena;
    Finding *finding =
        add_absence(report, true, str_format(arena, "%s names no CUDA toolkit", namer), why,
                    rig->request->cuda ? "name the folder that holds include/ and lib64/"
                                       : str_format(arena, "correct or unset %s", namer));
    vec_each (other, &rig->others)
        fixes_add_words(arena, &finding->fixes,
                        str_format(arena, "or use CUDA %s: --with-cuda=%s",
                                   release_name(arena, other->release),
                                   shell_quote(arena, other->root)));
}

/* NULL, and in NAMER who named it, if that holds no toolkit. */
static Toolkit *named_toolkit(const Rig *rig, const char **namer, Error *error)
{
    const ToolchainRequest *request = rig->request;
    Toolkit *toolkit = arena_new(rig->arena, Toolkit);
    *namer = request->cuda ? "--with-cuda" : toolkit_naming_variable();
    if (!*namer ||
        !(request->cuda ? toolkit_at(rig->context, request->cuda, request->host, toolkit, error)
                        : toolkit_of_variable(rig->context, *namer, request->host, toolkit, error)))
        return NULL;
    toolkit->origin = str_format(rig->arena, "named by %s", *namer);
    return toolkit;
}

void choose_toolkit(Rig *rig, Report *report)
{
    Arena *arena = rig->arena;
    const Toolkits seen = toolkits_find(rig->context, rig->request->host);
    const char *namer;
    Error error;
    rig->toolkit = named_toolkit(rig, &namer, &error);
    if (!namer && seen.len)
        rig->toolkit = &seen.at[0];
    if (rig->toolkit) {
        add_fact(report, "toolkit", "%s", describe(arena, rig->toolkit));
        rig->cuda = cuda_flags(rig);
    }
    vec_each (other, &seen) {
        if (rig->toolkit && toolkit_same(arena, other, rig->toolkit))
            continue;
        vec_push(arena, &rig->others, *other);
        add_fact(report, report->facts.len ? "" : "toolkit", "not chosen: %s",
                 describe(arena, other));
    }
    if (!rig->toolkit && namer)
        report_named_absent(rig, report, namer, str_copy(rig->arena, error.text));
    else if (!rig->toolkit)
        add_absence(report, rig->request->required.cuda, "no CUDA toolkit was found",
                    "no variable names one, no nvcc is on PATH, and no usual place has one",
                    "load its module or install it; or name it: --with-cuda=DIR");
}
