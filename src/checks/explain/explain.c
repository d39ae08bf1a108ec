/*
 * cuda-probe explain diagnoses a log that may come from another machine, a CI system or a mail. It
 * runs nothing.
 *
 * 1. log.c reads the log once, in pieces. text_stream.c decompresses and decodes it, cleaner.c
 *    undoes prefixes, wrapping and markup, and the reader in diagnose/messages matches messages
 *    against patterns, including those in log_patterns.c. markers.c stores the matches in a Log
 *    (contents.h).
 * 2. The messages of each stage (configure, build, load, call) go to the rules in diagnose. Most
 *    show their own cause. Undefined symbols need the commands and files around them, which
 *    undefined.c gathers.
 * 3. configure_step.c diagnoses a configure step.
 * 4. If there is still no error, messages that are symptoms of many possible causes are diagnosed
 *    too.
 * 5. components.c adds advice on leaving out broken components.
 *
 * A finding is only likely unless files on this machine confirm it. A failure that no rule explains
 * is reported as unchecked, so that the log does not pass as clean.
 */
#include "checks/explain/explain.h"

#include "base/path.h"
#include "checks/explain/components.h"
#include "checks/explain/configure_step.h"
#include "checks/explain/log.h"
#include "checks/explain/undefined.h"
#include "diagnose/messages/known_failures.h"
#include "diagnose/messages/reader.h"

#include <errno.h>

static bool read_log(Arena *arena, const char *path, const char *encoding, Log *log, Error *error)
{
    const char *name = path ? path : "standard input";
    FILE *stream = path ? fopen(path, "re") : stdin;
    if (!stream)
        return fail(error, "%s: %s", name, strerror(errno));
    Error reason;
    const bool was_read = log_read(arena, stream, encoding, log, &reason);
    if (path)
        fclose(stream);
    if (!was_read)
        return fail(error, "%s: %s", name, reason.text);
    return !log->is_blank ||
           fail(error, "%s is empty%s", name, path ? "" : "; to pipe a build's errors, use 2>&1");
}

/*
 * Whether DIAGNOSTIC reports a missing object after an earlier failure, which was probably that
 * object's compile.
 */
static bool follows_from_failure(const Log *log, const Diagnostic *diagnostic)
{
    /* The "fatal error" at the start of this same message is not an earlier failure. */
    const size_t own_opening = strlen("fatal error : ");
    return diagnostic->kind == DIAGNOSTIC_NO_INPUT && log->failure &&
           log->failure_offset + own_opening < diagnostic->offset &&
           !strstr(log->failure, diagnostic->subject) &&
           str_among(path_extension(diagnostic->subject), ".o .obj .lo");
}

/*
 * Returns the diagnostics of one STAGE: either the symptoms or all the others. Stages are diagnosed
 * separately, since a message from the build does not explain one from running its result.
 */
static Diagnostics diagnostics_at(Arena *arena, const Log *log, Stage stage, bool of_symptoms)
{
    Diagnostics diagnostics = {0};
    vec_each (diagnostic, &log->diagnostics)
        if (diagnostic->stage == stage && is_symptom(diagnostic) == of_symptoms &&
            !follows_from_failure(log, diagnostic)) {
            vec_push(arena, &diagnostics, *diagnostic);
            /* The rules treat a configure test like any other build. */
            if (stage == STAGE_CONFIGURE)
                vec_last(&diagnostics)->stage = STAGE_BUILD;
        }
    return diagnostics;
}

typedef struct {
    LocalFiles local;
    Log log;
} Explanation;

static FindingOverrides describe(void *data, const Diagnosis *diagnosis)
{
    const Explanation *explanation = data;
    const Finding *finding = &diagnosis->finding;
    const bool is_unexplained = finding->cause == CAUSE_UNDEFINED_SYMBOL && diagnosis->undefs.len &&
                                !finding->component && finding->fails_at <= STAGE_BUILD &&
                                !str_eq(diagnosis->undefs.at[0].name, "main");
    return (FindingOverrides){
        .hint = is_unexplained ? "to have the files examined, run: cuda-probe link -- LINK-COMMAND"
                               : how_to_run_without(explanation->local.check->arena,
                                                    &explanation->log, finding)};
}

static void explain_stage(Explanation *explanation, Stage stage, bool of_symptoms)
{
    const Check *check = explanation->local.check;
    const Log *log = &explanation->log;
    const Diagnostics diagnostics = diagnostics_at(check->arena, log, stage, of_symptoms);
    const LoggedLink no_link = {.has_conda_linker = log->has_conda_linker,
                                .configuration =
                                    log->no_build_is_advice ? NULL : &log->configuration};
    const Evidence evidence = {
        check->context,     check->engine,      .certainty = CERTAINTY_LIKELY,
        .fails_at = stage,  .logged = &no_link, .describe = describe,
        .data = explanation};
    const Diagnoses diagnoses = diagnose_messages(&evidence, &diagnostics);
    vec_each (diagnosis, &diagnoses)
        report_add(check->report, &diagnosis->finding);
    explain_undefined(&explanation->local, log, &evidence, &diagnostics);
}

static const char *coverage(Arena *arena, const Log *log)
{
    const char *size = log->size < 1000000 ? str_count(arena, log->size, "byte")
                                           : str_format(arena, "%zu MB", log->size / 1000000);
    if (!log->diagnostics.len && log->configure.tests.len)
        return str_format(arena, "Read %s of log, with %s of %s.", size,
                          str_count(arena, log->configure.tests.len, "test"),
                          configure_title(log->configure.kind));
    if (!log->diagnostics.len)
        return str_format(arena, "Read %s of log, with no known error message.", size);
    return str_format(arena, "Read %s of log, with %s and %s.", size,
                      str_count(arena, log->diagnostics.len, "distinct message"),
                      str_count(arena, log->commands.len, "command"));
}

static void report_limits(Report *report, const Log *log, const char *name)
{
    Arena *arena = report->arena;
    const bool has_errors = report_count(report, SEVERITY_ERROR);
    const char *failure = log->failure ? log->failure : log->last_error_line;
    if (failure && !has_errors)
        report_unchecked(report, name,
                         str_format(arena, "it shows a failure of another kind: %s", failure));
    if (log->has_undecoded_part)
        report_unchecked(report, name,
                         "part of it is binary data, or text in another encoding; name that with "
                         "--encoding, such as GBK, WINDOWS-1252 or UTF-16LE");
    if (log->has_overflowed)
        report_unchecked(report, name,
                         str_format(arena,
                                    "messages beyond the limit of %d of a kind, or %d MiB in all",
                                    MAX_DIAGNOSTICS_OF_A_KIND, DIAGNOSTIC_TEXT_LIMIT_MIB));
}

bool explain(const Check *check, const char *path, const char *encoding, Error *error)
{
    Arena *arena = check->arena;
    Explanation explanation = {
        .local = {check, binary_cache_create(check->context), path ? path_dir(arena, path) : "."}};
    if (!read_log(arena, path, encoding, &explanation.log, error))
        return false;
    for (Stage stage = STAGE_CONFIGURE; stage <= STAGE_CALL; stage++)
        explain_stage(&explanation, stage, false);
    explain_configure_step(check, &explanation.log, path);
    for (Stage stage = STAGE_CONFIGURE; stage <= STAGE_CALL; stage++)
        if (!report_count(check->report, SEVERITY_ERROR))
            explain_stage(&explanation, stage, true);
    advise_on_components(check->report, &explanation.log);
    report_limits(check->report, &explanation.log, path ? path : "standard input");
    check->report->coverage = coverage(arena, &explanation.log);
    return true;
}
