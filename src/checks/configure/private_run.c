/* Runs and reviews the configure step of predict --configure. */
#include "checks/configure/private_run.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

typedef struct {
    PrivateConfigure *run;
    bool has_run, has_passed;
    Error *error;
} ViewWork;

static bool is_question(const char *line)
{
    return name_matches(line, "*[?] *[?]?[[(]* *[Yy]/[Nn]* *yes/no* [Ee]nter[[:blank:]]* "
                              "*[Pp]lease?specify*: *[Pp]ress?[EeRra][NnEe]*");
}

/* Returns an interactive prompt near the end of CONSOLE, or NULL. An error may follow it. */
static const char *question_in(Arena *arena, const char *console)
{
    enum { TAIL = 2000, LAST_LINES = 3 };
    const size_t length = strlen(console);
    const Strings lines = str_split(arena, console + (length > TAIL ? length - TAIL : 0), "\n");
    for (size_t i = lines.len; i && i + LAST_LINES > lines.len; i--) {
        const char *line = str_trim(arena, lines.at[i - 1]);
        if (is_question(line) && !str_starts(line, "checking ") && !strstr(line, "error:"))
            return str_format(arena, "%.100s", line);
    }
    return NULL;
}

/* Returns the reason why the step failed here but might not fail for the user, or NULL. */
static const char *why_unfinished(Arena *arena, ConfigureKind kind, const BuildResult *result)
{
    if (!result->status)
        return NULL;
    const char *question = kind < CONFIGURE_CMAKE ? question_in(arena, result->console.text) : NULL;
    const char *last = last_printed_line(arena, &result->console);
    const char *lack =
        outcome_disk_full_error(&(Outcome){result->status, .err = str_copy(arena, last)});
    if (question)
        return str_format(
            arena,
            "it asks a question, which nobody can answer here; give the answer as an argument: %s",
            question);
    if (lack)
        return str_format(arena, "it ran out of disk space under TMPDIR: %s", lack);
    if (!result->stop_reason)
        return NULL;
    const char *program = result->stopped_program;
    const bool is_download = program && name_matches(program, "curl wget git git-* svn pip*");
    return str_format(arena, "%s%s%s%s%s%s", result->stop_reason,
                      program ? "; it was running " : "", program ? program : "",
                      is_download ? ", which may need the network" : "",
                      *last ? "; its last line was: " : "", last);
}

static ConfigureOptions options_from_help(const PrivateView *view, const ConfigureLine *line)
{
    enum { HELP_SECONDS = 20 };
    Arena *arena = view->context->arena;
    Context *context = arena_new(arena, Context);
    *context = *view->context;
    if (context->timeout_seconds > HELP_SECONDS)
        context->timeout_seconds = HELP_SECONDS;
    BuildRequest request = {strings_from(arena, line->program.at, line->program.len), line->dir,
                            view, .keeps_console = true};
    vec_push(arena, &request.argv, "--help");
    BuildResult result;
    Error ignored; /* without a list of options, none is suggested */
    return build_run(context, &request, &result, &ignored)
               ? configure_options_in_help(arena, line->source_dir, result.console.text)
               : (ConfigureOptions){0};
}

static void configure_in_view(const PrivateView *view, void *data)
{
    ViewWork *work = data;
    PrivateConfigure *run = work->run;
    const ConfigureLine *line = run->line;
    Arena *arena = run->check->arena;
    Check inside = *run->check;
    inside.context = view->context;
    const BuildRequest request = {configure_line_argv(arena, line),
                                  line->dir,
                                  view,
                                  .environment = line->environment,
                                  .keeps_console = true,
                                  .skips_messages = line->kind != CONFIGURE_SCRIPT};
    BuildResult result;
    WatchedStep watched = {line->kind, line->source_dir, .started_at = clock_file_time(),
                           .console = &result.console};
    strings_append(arena, &watched.arguments, &line->environment);
    strings_append(arena, &watched.arguments, &line->arguments);
    work->has_run = file_edits_write(arena, line->source_dir, &run->edits, work->error) &&
                    build_run(view->context, &request, &result, work->error);
    if (!work->has_run)
        return;
    const char *unfinished = why_unfinished(arena, line->kind, &result);
    if (unfinished) {
        report_unchecked(inside.report, configure_title(line->kind), unfinished);
        return;
    }
    watched.status = result.status;
    run->review = configure_review(&inside, line->build_dir, &watched);
    if (line->kind == CONFIGURE_CMAKE)
        review_read_options(&run->review);
    if (line->kind == CONFIGURE_SCRIPT && run->review.faults.len)
        run->review.step.options = options_from_help(view, line);
    review_report(&run->review, inside.report, &(ConfigureAdvice){0});
    run->review.step.context = run->check->context;
    if (!run->review.has_stopped && !run->review.faults.len)
        work->has_run = work->has_passed = run->passed(run->data, work->error);
}

/* Runs --help in its own view, since some scripts ignore the option and configure the tree. */
static void read_help_in_view(const PrivateView *view, void *data)
{
    PrivateConfigure *run = data;
    run->review.step.options = options_from_help(view, run->line);
}

bool configure_privately(PrivateConfigure *run, Error *error)
{
    const Context *context = run->check->context;
    const ConfigureLine *line = run->line;
    const char *saved_dir = context_scratch(context, "configured", error);
    ViewFolders folders = {.tree_dirs =
                               strings_of(context->arena, line->source_dir, line->build_dir),
                           .save_to = saved_dir};
    ViewWork work = {run, .error = error};
    context_progress(context, "configuring", 0, 1);
    const ViewResult result =
        saved_dir ? private_view_run(context, folders, configure_in_view, &work, error)
                  : VIEW_FAILED;
    if (result == VIEW_UNAVAILABLE)
        report_unchecked(run->check->report, configure_title(line->kind),
                         str_format(context->arena,
                                    "it was not run, because the private view is not available: %s",
                                    error->text));
    run->saved_dir = work.has_passed ? saved_dir : NULL;
    folders.save_to = NULL;
    if (work.has_passed && line->kind == CONFIGURE_SCRIPT)
        private_view_run(context, folders, read_help_in_view, run, error);
    return result == VIEW_UNAVAILABLE || work.has_run;
}
