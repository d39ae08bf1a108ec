/* Most diagnostics show their own cause. The undefined symbols take more work. */
#include "checks/explain/explain.h"

#include "base/path.h"
#include "checks/explain/components.h"
#include "checks/explain/undefined.h"
#include "diagnose/messages/reader.h"

#include <errno.h>

static bool read_log(Arena *arena, const char *path, Log *log, Error *error)
{
    const char *name = path ? path : "standard input";
    FILE *stream = path ? fopen(path, "re") : stdin;
    if (!stream)
        return fail(error, "%s: %s", name, strerror(errno));
    Error reason;
    const bool was_read = log_read(arena, stream, log, &reason);
    if (path)
        fclose(stream);
    if (!was_read)
        return fail(error, "%s: %s", name, reason.text);
    return !log->is_blank ||
           fail(error, "%s is empty%s", name, path ? "" : "; to pipe a build's errors, use 2>&1");
}

/* An object is bound to be absent if its compile failed. */
static bool follows_from_failure(const Log *log, const Diagnostic *diagnostic)
{
    /* The "fatal error" that opens this very message is no earlier failure. */
    const size_t own_opening = strlen("fatal error : ");
    return diagnostic->kind == DIAGNOSTIC_NO_INPUT && log->failure &&
           log->failure_offset + own_opening < diagnostic->offset &&
           !strstr(log->failure, diagnostic->subject) &&
           str_among(path_extension(diagnostic->subject), ".o .obj .lo");
}

/* Those of the build, or those of running its result: one cannot be the cause of the other. */
static Diagnostics diagnostics_at(Arena *arena, const Log *log, Stage stage)
{
    Diagnostics diagnostics = {0};
    vec_each (diagnostic, &log->diagnostics)
        if (diagnostic->stage == stage && !follows_from_failure(log, diagnostic)) {
            vec_push(arena, &diagnostics, *diagnostic);
            if (stage == STAGE_CONFIGURE) /* to the rules, it is a link like any other */
                vec_last(&diagnostics)->stage = STAGE_BUILD;
        }
    return diagnostics;
}

static void add_findings(Report *report, Findings findings, Stage stage)
{
    vec_each (finding, &findings) {
        Finding *added = report_add(report, finding);
        if (added->severity != SEVERITY_NOTE)
            added->fails_at = stage;
    }
}

static void explain_stage(const Check *check, const Log *log, const char *log_dir, Stage stage)
{
    const Diagnostics diagnostics = diagnostics_at(check->arena, log, stage);
    const Evidence evidence = {check->context, check->engine, .certainty = CERTAINTY_LIKELY};
    add_findings(check->report, verdicts(&evidence, &diagnostics), stage);
    add_findings(check->report, explain_undefined(check, log, log_dir, &diagnostics, stage), stage);
}

static const char *coverage(Arena *arena, const Log *log)
{
    const char *size = log->size < 1000000 ? str_count(arena, log->size, "byte")
                                           : str_format(arena, "%zu MB", log->size / 1000000);
    if (!log->diagnostics.len)
        return str_format(arena, "Read %s of log, with no link or load failure in it.", size);
    return str_format(arena, "Read %s of log, with %s and %s.", size,
                      str_count(arena, log->diagnostics.len, "distinct complaint"),
                      str_count(arena, log->commands.len, "command"));
}

bool explain(const Check *check, const char *path, Error *error)
{
    Arena *arena = check->arena;
    Report *report = check->report;
    const char *name = path ? path : "standard input";
    Log log;
    if (!read_log(arena, path, &log, error))
        return false;
    for (Stage stage = STAGE_CONFIGURE; stage <= STAGE_CALL; stage++)
        explain_stage(check, &log, path ? path_dir(arena, path) : ".", stage);
    advise_on_components(report, &log);
    if (log.failure && !report_count(report, SEVERITY_ERROR))
        report_unchecked(report, name,
                         str_format(arena, "it shows a failure of another kind: %s", log.failure));
    if (log.has_overflowed)
        report_unchecked(report, name,
                         str_format(arena,
                                    "messages past the limit of %d of a kind, or %d MiB in all",
                                    MOST_DIAGNOSTICS_OF_A_KIND, DIAGNOSTIC_TEXT_LIMIT_MIB));
    report->coverage = coverage(arena, &log);
    return true;
}
