/*
 * Runs the output of the failed test through the same rules as any compile or link. If there is no
 * output, or no rule applies, the cause is the item that the test did not find. As a last resort,
 * it is the step's own error message.
 */
#include "diagnose/configure/fault_causes.h"

#include "base/shell.h"
#include "diagnose/configure/locate.h"
#include "diagnose/diagnose.h"
#include "diagnose/headers.h"
#include "diagnose/libraries.h"
#include "diagnose/messages/known_failures.h"

enum { MAX_QUOTATION_LENGTH = 300 };

const char *on_one_line(Arena *arena, const char *text)
{
    const char *output = strstr(text, "It fails with the following output");
    const Strings words =
        str_split(arena, output ? str_slice(arena, text, (size_t)(output - text)) : text, " \t\n");
    const char *line = strings_join(arena, &words, " ");
    const char *cut =
        strlen(line) > MAX_QUOTATION_LENGTH ? memrchr(line, ' ', MAX_QUOTATION_LENGTH) : NULL;
    return cut ? str_format(arena, "%.*s ...", (int)(cut - line), line)
               : str_slice(arena, line, strlen(line) - str_ends(line, "."));
}

/* Returns the first line of a tool's OUTPUT that looks like an error, or NULL. */
static const char *first_error_line(Arena *arena, const char *output)
{
    const Strings lines = str_split(arena, output, "\n");
    vec_each (line, &lines)
        if (name_matches(*line, "*rror:* *rror?#*:* *fatal* *cannot* *not?found*"))
            return on_one_line(arena, *line);
    return NULL;
}

static Diagnostics diagnostics_in(Arena *arena, const char *text, bool of_symptoms)
{
    const Diagnostics all = diagnostics_parse(arena, text ? text : "");
    Diagnostics diagnostics = {0};
    vec_each (diagnostic, &all)
        if (is_symptom(diagnostic) == of_symptoms)
            vec_push(arena, &diagnostics, *diagnostic);
    return diagnostics;
}

static Diagnostics diagnostics_of(Arena *arena, const ConfigureFault *fault, bool of_symptoms)
{
    Diagnostics diagnostics =
        diagnostics_in(arena, fault->test ? fault->test->output : NULL, of_symptoms);
    if (!diagnostics.len && !fault->dropped &&
        (!fault->test || !*fault->test->output || of_symptoms))
        diagnostics = diagnostics_in(arena, fault->log->error, of_symptoms);
    if (!diagnostics.len && fault->missing.kind == ABSENT_LIBRARY)
        vec_push(arena, &diagnostics,
                 (Diagnostic){DIAGNOSTIC_NO_LIBRARY, STAGE_BUILD, .subject = fault->missing.name});
    /* A finding should not point into a temporary test program. */
    vec_each (diagnostic, &diagnostics) {
        diagnostic->object = NULL;
        diagnostic->line = 0;
        if (diagnostic->file && !library_name_of_file(arena, diagnostic->file))
            diagnostic->file = NULL;
    }
    return diagnostics;
}

static Evidence evidence_for(const ConfigureStep *step, const ConfigureFault *fault,
                             const Diagnostics *diagnostics)
{
    Arena *arena = step->context->arena;
    const Toolkit *toolkit = step->source_dir && diagnostics->len ? step_toolkit(step) : NULL;
    Evidence evidence = {step->context,
                         step->engine,
                         .certainty = step->runs_nothing ? CERTAINTY_LIKELY : CERTAINTY_PROVED,
                         .fails_at = STAGE_CONFIGURE,
                         .is_predicted = !step->runs_nothing,
                         .toolkit = toolkit,
                         .cuda_release = toolkit ? release_name(arena, toolkit->release) : NULL};
    const Strings words = shell_split(arena, fault->test ? fault->test->command : "");
    vec_each (word, &words)
        if (name_matches(*word, "-l?*"))
            vec_push(arena, &evidence.linked, *word + strlen("-l"));
    if (diagnostics_find(diagnostics, DIAGNOSTIC_GPU_UNSUPPORTED))
        evidence.gpu_architectures = step_architectures(step);
    return evidence;
}

static FaultCause cause_of(const Diagnosis *diagnosis)
{
    const Diagnostic *diagnostic = diagnosis->diagnostic;
    FaultCause cause = {.finding = diagnosis->finding};
    if (!diagnostic || diagnosis->finding.cause == CAUSE_REMOVED_API)
        return cause;
    if (diagnostic->kind == DIAGNOSTIC_NO_LIBRARY) {
        cause.missing = missing_library_item(diagnostic->subject);
    } else if (diagnostic->kind == DIAGNOSTIC_NOT_FOUND_BY_CMAKE && diagnosis->library) {
        cause.missing = missing_library_item(diagnosis->library);
        cause.variable = strstr(diagnostic->subject, "::") ? NULL : diagnostic->subject;
    } else if (diagnostic->kind == DIAGNOSTIC_NO_NEEDED && diagnostic->stage != STAGE_BUILD) {
        cause.soname = diagnostic->subject;
    }
    return cause;
}

static FaultCauses causes_by_rules(const ConfigureStep *step, const ConfigureFault *fault,
                                   bool of_symptoms)
{
    Arena *arena = step->context->arena;
    const Diagnostics diagnostics = diagnostics_of(arena, fault, of_symptoms);
    const Evidence evidence = evidence_for(step, fault, &diagnostics);
    const UnresolvedSymbols undefs = unresolved_symbols_in(arena, &diagnostics);
    const Diagnoses lists[] = {diagnose_messages(&evidence, &diagnostics),
                               diagnose(&evidence, &undefs)};
    const bool is_about_file =
        !of_symptoms && fault->missing.kind && fault->missing.kind != ABSENT_LIBRARY;
    FaultCauses causes = {0};
    array_each (list, lists)
        vec_each (diagnosis, list) {
            const Cause kind = diagnosis->finding.cause;
            /* For a missing header or program, cause_from_missing_item() says more than the rules
             * do. */
            const bool is_vague = (kind == CAUSE_SEARCH_PATH || kind == CAUSE_NOT_INSTALLED ||
                                   kind == CAUSE_COMPILE_ERROR) &&
                                  is_about_file && !cause_of(diagnosis).missing.kind;
            if (diagnosis->finding.severity == SEVERITY_ERROR && !is_vague)
                vec_push(arena, &causes, cause_of(diagnosis));
        }
    return causes;
}

static const char *how_to_supply(const ConfigureStep *step, const MissingItem *missing)
{
    Arena *arena = step->context->arena;
    const Feature *feature = missing->feature;
    if (missing->kind == ABSENT_PROGRAM && feature)
        return step->kind == CONFIGURE_CMAKE
                   ? "install the toolkit, and give -DCMAKE_CUDA_COMPILER=DIR/bin/nvcc or put that directory on PATH"
                   : "install the toolkit or load its module, and put the directory of nvcc on PATH";
    if (missing->kind == ABSENT_PROGRAM)
        return str_format(arena, "install %s, or put its directory on PATH", missing->name);
    const HeaderPackage *package =
        missing->kind == ABSENT_HEADER && !feature ? package_of_header(missing->name) : NULL;
    const char *what = feature   ? feature->title
                       : package ? package->title
                       : missing->kind == ABSENT_PACKAGE
                           ? missing->name
                           : str_format(arena, "the package with %s", missing->name);
    return str_format(arena, "install %s with its development files, or give %s its directory",
                      what, configure_title(step->kind));
}

/* CMake also prints "Could NOT find" for a package that it found but cannot use. */
static bool is_found_in_part(const ConfigureFault *fault)
{
    const ConfigureLog *log = fault->log;
    const size_t count = log->tests_before_error;
    return fault->missing.kind == ABSENT_PACKAGE && !fault->dropped && log->error &&
           (strstr(log->error, "(found version") ||
            (count && strstr(log->tests.at[count - 1].question, "_WORKS")));
}

/* Rewords FINDING if the item that the test did not find may be present but unusable. */
static void reword_if_present(const ConfigureStep *step, const ConfigureFault *fault,
                              Finding *finding)
{
    Arena *arena = step->context->arena;
    /* CMake's check_language prints the same for a broken compiler as for a missing one. */
    const bool may_fail = !step->source_dir && fault->test && !*fault->test->output &&
                          str_starts(fault->test->question, "Looking for a CUDA compiler");
    if (is_found_in_part(fault)) {
        finding->message = str_format(arena, "it finds %s, but cannot use it", fault->missing.name);
        finding->why =
            "a part of the installation that it finds is missing, or does not work with this compiler";
        fixes_add_manual(
            arena, &finding->fixes,
            "if that is not the one that you meant, take its directory or conda environment off PATH, and remove CMakeCache.txt");
    } else if (may_fail) {
        finding->message = "it finds no nvcc that works";
        finding->why = "nvcc is not on PATH, or it rejects the host compiler";
        fixes_add_manual(
            arena, &finding->fixes,
            "if nvcc is there, remove CMakeCache.txt and give it an older host compiler with -DCMAKE_CUDA_HOST_COMPILER=g++-N");
    }
}

static FaultCause cause_from_missing_item(const ConfigureStep *step, const ConfigureFault *fault)
{
    Arena *arena = step->context->arena;
    const MissingItem *missing = &fault->missing;
    const bool is_here = step->source_dir && locate_missing_item(step, missing).file;
    const bool names_package = missing->feature && missing->kind == ABSENT_HEADER;
    FaultCause cause = {.missing = *missing};
    cause.finding = (Finding){
        .cause = is_here ? CAUSE_SEARCH_PATH : CAUSE_NOT_INSTALLED,
        .message = names_package ? str_format(arena, "%s of %s is not found", missing->name,
                                              missing->feature->title)
                                 : str_format(arena, "%s is not found", missing->name),
        .why = is_here             ? "it is installed, but not where the test looked"
               : !step->source_dir ? "it is not installed, or not where the test looked"
               : is_part_of_toolkit(missing) && step_toolkit(step)
                   ? str_format(arena, "the toolkit in %s lacks it", step_toolkit(step)->root)
                   : "it is not in any standard directory either"};
    if (!is_here)
        fixes_add_manual(arena, &cause.finding.fixes, how_to_supply(step, missing));
    reword_if_present(step, fault, &cause.finding);
    return cause;
}

const Feature *refused_feature(Arena *arena, const ConfigureFault *fault)
{
    const char *said =
        str_format(arena, "%s %s", fault->dropped || !fault->log->error ? "" : fault->log->error,
                   fault->test ? fault->test->warnings : "");
    return mentions_wrong_version(said) ? feature_mentioned(arena, said) : NULL;
}

static FaultCause cause_from_error_text(const ConfigureStep *step, const ConfigureFault *fault)
{
    Arena *arena = step->context->arena;
    const char *error = fault->dropped || !fault->log->error ? "" : fault->log->error;
    const char *line = fault->test ? first_error_line(arena, fault->test->output) : NULL;
    const Feature *feature = refused_feature(arena, fault);
    if (feature)
        return (FaultCause){
            .finding = {
                .cause = CAUSE_VERSION_MISMATCH,
                .message = str_format(arena, "it rejects this release of %s", feature->title),
                .fixes = manual_fixes(
                    arena,
                    str_format(arena,
                               "install a release of %s that it accepts, and give its directory",
                               feature->title))}};
    if (failed_download_in(arena, error))
        return (FaultCause){
            .finding = {
                .cause = CAUSE_STEP_FAILED,
                .message = "it needs the network",
                .root_cause = "network",
                .why = "it downloads a part of the project, and that has failed",
                .fixes = manual_fixes(
                    arena,
                    "configure where the network can be reached, or give it a local copy of that part")}};
    return (FaultCause){.finding = {.cause = CAUSE_STEP_FAILED,
                                    .message = *error        ? on_one_line(arena, error)
                                               : fault->test ? "a test fails"
                                                             : NULL,
                                    .why = line}};
}

FaultCauses causes_of_fault(const ConfigureStep *step, const ConfigureFault *fault)
{
    Arena *arena = step->context->arena;
    const bool is_offline = fault->log->error && failed_download_in(arena, fault->log->error);
    FaultCauses causes = is_offline ? (FaultCauses){0} : causes_by_rules(step, fault, false);
    /* A known symptom is less informative than a missing file, but more than a package name. */
    if (!causes.len && !is_offline && !refused_feature(arena, fault) &&
        (!fault->missing.kind ||
         (fault->missing.kind == ABSENT_PACKAGE && !fault->missing.feature)))
        causes = causes_by_rules(step, fault, true);
    if (!causes.len)
        vec_push(arena, &causes,
                 fault->missing.kind && !is_offline ? cause_from_missing_item(step, fault)
                                                    : cause_from_error_text(step, fault));
    return causes;
}
