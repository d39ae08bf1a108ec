#include "project/make/dry_run.h"

#include "base/path.h"
#include "base/shell.h"
#include "project/make/trace.h"

#include <stdlib.h>

/*
 * Nothing is really built, so a library of another folder never appears: .DEFAULT stands in for it.
 * It must not do so for a missing makefile that is included, which make seeks with -n off.
 */
#define DEFAULT_RULE                                                                               \
    ".DEFAULT: ; $(if $(findstring n,$(firstword -$(MAKEFLAGS)))," NO_RULE_RECIPE ",@exit 1)"

/* Commands that a dry run can run without harm, and that need nothing to have been built. */
#define AROUND_MAKE "cd for echo exit set test ["

/* Automake's lists of headers are many, and say nothing that a plan needs. */
static void comment_out_dependency_files(char *makefile)
{
    for (char *line = makefile; (line = strstr(line, "\ninclude ")); line++)
        if (memmem(line, strcspn(line + 1, "\n"), "$(DEPDIR)/", strlen("$(DEPDIR)/")))
            line[1] = '#';
}

/* The option overrules -w, without which a trace does not say where its commands run. */
static void print_directories(char *makefile)
{
    static const char option[] = "--no-print-directory";
    for (char *at = makefile; (at = strstr(at, option));)
        memset(at, ' ', strlen(option));
}

static bool only_runs_make(Arena *arena, const char *recipe_line)
{
    const RecipeCommands commands =
        recipe_commands(arena, recipe_line + strspn(recipe_line, "\t @-"));
    bool has_make = false;
    vec_each (command, &commands) {
        const bool is_make = str_among(command->at[0].text, "make gmake");
        if (!is_make && !str_among(command->at[0].text, AROUND_MAKE))
            return false;
        has_make |= is_make;
    }
    return has_make;
}

/* A dry run follows $(MAKE), but a plain "make" only on a line that starts with "+". */
static const char *follow_plain_make(Arena *arena, const char *makefile)
{
    Buffer result = {0};
    const char *pending = makefile;
    for (const char *line = makefile, *end; (line = strstr(line, "\n\t")); line = end) {
        const bool is_continued = line > makefile && line[-1] == '\\';
        for (end = strchrnul(line + 1, '\n'); *end && end[-1] == '\\';)
            end = strchrnul(end + 1, '\n');
        const size_t length = (size_t)(end - line - 1);
        if (is_continued || !memmem(line + 1, length, "make", strlen("make")) ||
            !only_runs_make(arena, str_slice(arena, line + 1, length)))
            continue;
        buffer_add(arena, &result, pending, (size_t)(line + 2 - pending));
        buffer_add_text(arena, &result, "+");
        pending = line + 2;
    }
    if (!result.len)
        return makefile;
    buffer_add_text(arena, &result, pending);
    return buffer_text(arena, &result);
}

static const char *edit_makefile(Arena *arena, const char *path, char *text)
{
    if (!name_matches(path_base(path), "[Mm]akefile* GNUmakefile *.mk"))
        return text;
    comment_out_dependency_files(text);
    print_directories(text);
    return follow_plain_make(arena, text);
}

const char *make_variable(Arena *arena, const char *makefile, const char *name)
{
    for (const char *at = makefile; (at = strstr(at, name)); at++) {
        const char *equals = at + strlen(name) + strspn(at + strlen(name), " \t:?");
        const bool starts_statement =
            at == makefile || (at[-1] == '\n' && (at - 1 == makefile || at[-2] != '\\'));
        if (starts_statement && *equals == '=')
            return str_trim(arena, str_slice(arena, equals + 1, strcspn(equals + 1, "\n")));
    }
    return "";
}

bool make_mirror(PlannedBuild *build, Error *error)
{
    return build_mirror(build, edit_makefile, &(Map){0}, error);
}

static Process make_process(const PlannedBuild *build, const Strings *options, const char *dir)
{
    Arena *arena = build->context->arena;
    const char *named = getenv("MAKE");
    const char *make = str_format(arena, "%s " KEEP_MAKEFILES, named && *named ? named : "make");
    Process process = {.argv = shell_split(arena, make),
                       .dir = dir,
                       .environment = strings_of(arena, "MAKEFLAGS", "MFLAGS", "GNUMAKEFLAGS",
                                                 "MAKELEVEL", "MAKEFILES", "CCACHE_DISABLE=1")};
    /* -o is not passed down by itself. */
    const Strings settings = strings_of(
        arena, str_format(arena, "MAKE=%s", shell_join(arena, &process.argv)), "V=1", "-k");
    strings_append(arena, &process.argv, &settings);
    vec_each (option, options)
        vec_push(arena, &process.argv, mirror_redirect(build->mirror, arena, *option));
    return process;
}

bool make_dry_run(PlannedBuild *build, const Strings *options, Error *error)
{
    Arena *arena = build->context->arena;
    const char *top = mirror_path(build->mirror, build->project->build_dir);
    Process process = make_process(build, options, top);
    const Strings dry = strings_of(arena, "-n", "-w", "--trace", "--eval=" DEFAULT_RULE);
    strings_append(arena, &process.argv, &dry);
    Outcome outcome;
    Arena *scratch = arena_create();
    const bool has_run = build_run(build, scratch, &process, &outcome, error);
    if (has_run) {
        build->plan = plan_of_trace(arena, top, outcome.out);
        if (outcome.status)
            build->failure =
                str_format(arena, "make -n fails: %s",
                           mirror_reword(build->mirror, outcome_reason(scratch, &outcome)));
    }
    arena_destroy(scratch);
    return has_run;
}

Process make_command(const PlannedBuild *build, const Strings *options, const char *dir,
                     const Strings *goals)
{
    Arena *arena = build->context->arena;
    Process process = make_process(build, options, dir);
    vec_push(arena, &process.argv, str_format(arena, "-j%u", build->context->jobs));
    strings_append(arena, &process.argv, goals);
    return process;
}
