/* Diagnoses failed recipes: a missing program, a missing rule, or a known error message. */
#include "checks/build/recipe_failures.h"

#include "base/path.h"
#include "base/process.h"
#include "command/recipe.h"
#include "symbols/exec_context.h"

#include <stdlib.h>

enum { MAX_COMMAND_LENGTH = 200 };

#define SHELL_WORDS                                                                                \
    "cd set export for case esac while until in exit eval . : trap unset read shift break "        \
    "continue return local source wait type command umask"

static const char *shown_command(Arena *arena, const char *command)
{
    const Strings words = str_split(arena, str_replace(arena, command, "\\\n", " "), " \t\n");
    const char *line = strings_join(arena, &words, " ");
    return strlen(line) > MAX_COMMAND_LENGTH
               ? str_format(arena, "%.*s...", MAX_COMMAND_LENGTH, line)
               : line;
}

/* Returns the path to report for NAME, which make printed relative to its own directory. */
static const char *shown_file(const Reporter *reporter, const BuildFailure *failure,
                              const char *name)
{
    return reporter_path(reporter, path_from(reporter->check->arena, failure->dir, name));
}

const char *failure_title(const Reporter *reporter, const BuildFailure *failure)
{
    Arena *arena = reporter->check->arena;
    if (failure->step)
        return reporter_title(reporter, failure->step);
    if (failure->tool_message.target)
        return str_format(arena, "making %s",
                          shown_file(reporter, failure, failure->tool_message.target));
    return failure->kind == FAILURE_OF_RECIPE && *failure->command
               ? str_format(arena, "running %s", shown_command(arena, failure->command))
               : str_format(arena, "building in %s", reporter_path(reporter, failure->dir));
}

static Finding finding_at(const Reporter *reporter, const BuildFailure *failure, Cause cause)
{
    const ToolMessage *message = &failure->tool_message;
    return (Finding){SEVERITY_ERROR,
                     cause,
                     CERTAINTY_PROVED,
                     STAGE_BUILD,
                     .file = message->file && !failure->step
                                 ? shown_file(reporter, failure, message->file)
                                 : NULL,
                     .line = failure->step ? 0 : message->line};
}

Finding plain_failure_finding(const Reporter *reporter, const BuildFailure *failure)
{
    Arena *arena = reporter->check->arena;
    Finding finding = finding_at(reporter, failure, CAUSE_STEP_FAILED);
    char *messages = str_copy(arena, failure->messages);
    const bool is_tool = failure->kind == FAILURE_OF_TOOL;
    finding.message = is_tool
                          ? str_format(arena, "%s rejects the build files", failure->process->name)
                          : str_format(arena, "%s fails", failure_title(reporter, failure));
    finding.why =
        is_tool
            ? failure->tool_message.text
            : outcome_reason(arena, &(Outcome){failure->status, .out = messages, .err = messages});
    if (failure->kind == FAILURE_OF_RECIPE && failure->tool_message.target)
        finding.details = strings_of(
            arena, str_format(arena, "the command: %s", shown_command(arena, failure->command)));
    finding.fixes = manual_fixes(
        arena,
        is_tool
            ? "correct the build file"
            : str_format(
                  arena,
                  "run that command in %s to see all that it prints, and correct it or its inputs",
                  failure->dir));
    return finding;
}

/* Returns the program that LINE reports as not found, or NULL. Shells, make and env all differ. */
static const char *absent_program_in(Arena *arena, const char *line)
{
    static const char *const endings[] = {": command not found", ": not found",
                                          ": No such file or directory", ": Command not found"};
    array_each (ending, endings) {
        if (!str_ends(line, *ending))
            continue;
        const Strings words = str_split(
            arena, str_slice(arena, line, strlen(line) - strlen(*ending)), " '`\xe2\x80\x98\x99");
        return words.len ? *vec_last(&words) : NULL;
    }
    return NULL;
}

static const char *absent_program(Arena *arena, const BuildFailure *failure)
{
    const Strings lines = str_split(arena, failure->messages, "\n");
    vec_each (line, &lines) {
        const char *name = absent_program_in(arena, *line);
        if (name && (failure->status == STATUS_NOT_FOUND || str_ends(*line, ": command not found")))
            return name;
    }
    const RecipeCommands commands = failure->status == STATUS_NOT_FOUND && !lines.len
                                        ? recipe_commands(arena, failure->command)
                                        : (RecipeCommands){0};
    vec_each (command, &commands) {
        const RecipeWord *first = command->at;
        if (!first->has_substitution && !strchr(first->text, '=') &&
            !str_among(first->text, SHELL_WORDS) &&
            !path_find_program_in(arena, first->text, getenv("PATH"), failure->dir))
            return first->text;
    }
    return NULL;
}

static Finding absent_program_finding(const Reporter *reporter, const BuildFailure *failure,
                                      const char *program)
{
    Arena *arena = reporter->check->arena;
    Finding finding = finding_at(reporter, failure, CAUSE_NOT_INSTALLED);
    finding.message = str_format(arena, "%s is not found", program);
    finding.why = strchr(program, '/') ? "there is no such program, or its interpreter is absent"
                                       : "it is not installed, or its directory is not on PATH";
    finding.when = failure_title(reporter, failure);
    finding.fixes = manual_fixes(
        arena, tool_named(program) == TOOL_NVCC
                   ? "install the CUDA toolkit, and export PATH=$CUDA_HOME/bin:$PATH"
                   : str_format(arena, "install %s, or configure without the part that needs it",
                                path_base(program)));
    return finding;
}

static Finding no_rule_finding(const Reporter *reporter, const BuildFailure *failure)
{
    Arena *arena = reporter->check->arena;
    const ToolMessage *message = &failure->tool_message;
    const char *missing = shown_file(reporter, failure, message->missing);
    Finding finding = finding_at(reporter, failure, CAUSE_STEP_FAILED);
    finding.file = finding.file ? finding.file : missing;
    finding.message = str_format(arena, "the build has no rule to make %s", missing);
    if (path_is_file(path_from(arena, failure->dir, message->missing))) {
        finding.message = str_format(arena, "make cannot read %s", missing);
        finding.fixes = manual_fixes(arena, "correct the file's permissions");
        return finding;
    }
    finding.why =
        message->target
            ? str_format(arena, "%s needs it, and there is no such file",
                         shown_file(reporter, failure, message->target))
            : "there is no such file, and no makefile of that directory has such a target";
    finding.fixes = manual_fixes(
        arena, "restore the file or the rule; if configure writes it, run configure again");
    return finding;
}

/* A recipe may run a program that fails to load, or a compiler that we did not recognize. */
static Findings findings_of_known_messages(const Reporter *reporter, const BuildFailure *failure)
{
    const Check *check = reporter->check;
    const Evidence evidence = {check->context, check->engine, .certainty = CERTAINTY_PROVED,
                               .fails_at = STAGE_BUILD};
    const Diagnostics diagnostics = diagnostics_parse(check->arena, failure->messages);
    const UnresolvedSymbols undefs = unresolved_symbols_in(check->arena, &diagnostics);
    const Diagnoses lists[] = {diagnose_messages(&evidence, &diagnostics),
                               undefs.len ? diagnose(&evidence, &undefs) : (Diagnoses){0}};
    Findings findings = {0};
    array_each (list, lists) {
        vec_each (diagnosis, list) {
            Finding *finding = &diagnosis->finding;
            finding->fails_at = STAGE_BUILD;
            finding->when = failure_title(reporter, failure);
            reporter_adjust_paths(reporter, failure->dir, finding);
            if (finding->severity == SEVERITY_ERROR)
                vec_push(check->arena, &findings, *finding);
        }
    }
    return findings;
}

Findings recipe_failure_findings(const Reporter *reporter, const BuildFailure *failure)
{
    Arena *arena = reporter->check->arena;
    const bool is_recipe = failure->kind == FAILURE_OF_RECIPE;
    Findings findings = is_recipe ? findings_of_known_messages(reporter, failure) : (Findings){0};
    const char *program = is_recipe ? absent_program(arena, failure) : NULL;
    const bool is_missing_library =
        strstr(failure->messages, "error while loading shared libraries");
    if (program && !is_missing_library)
        findings = (Findings){0};
    if (!findings.len)
        vec_push(arena, &findings,
                 program ? absent_program_finding(reporter, failure, program)
                 : failure->tool_message.missing ? no_rule_finding(reporter, failure)
                                                 : plain_failure_finding(reporter, failure));
    return findings;
}

Finding build_order_finding(const Reporter *reporter, const BuildFailure *failure,
                            const char *input)
{
    Arena *arena = reporter->check->arena;
    const char *output =
        failure->step
            ? reporter_path(reporter, failure->step->target)
            : shown_file(reporter, failure,
                         failure->tool_message.target ? failure->tool_message.target : ".");
    Fix fix = {FIX_BUILD_FIRST, .path = reporter_path(reporter, input),
               .target.name = path_base(output)};
    if (reporter->tree)
        project_place_fix(reporter->tree, NULL, output, &fix);
    Finding finding = {
        SEVERITY_ERROR,
        CAUSE_BUILD_ORDER,
        CERTAINTY_PROVED,
        STAGE_BUILD,
        .file = fix.target.file ? fix.target.file : output,
        .line = fix.target.line,
        .message = str_format(arena, "%s is built before %s, which it needs", output, fix.path),
        .why = "nothing tells the build to make that file first",
        .when = str_format(arena, "making %s", path_base(output))};
    fixes_add(arena, &finding.fixes, fix);
    return finding;
}
