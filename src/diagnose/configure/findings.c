/*
 * Explains why a configure step stopped or dropped a feature, and how to change its command line.
 * The input is the log or the output of Autoconf, CMake, Meson or a hand-written script.
 *
 *   1. reader.c parses the text into a ConfigureLog: the tests, the results and the error.
 *   2. faults.c picks the test that mattered, and missing_item.c finds what it was looking for.
 *   3. fault_causes.c diagnoses that test's output with the rules for any compile or link.
 *   4. locate.c looks for the missing file on this machine.
 *   5. remedies.c and build_remedies.c propose remedies, which are changes to the command line.
 *      settings.c spells them for each build system.
 *   6. This file orders the remedies, and completes the findings.
 *
 * Only steps 1 and 5 depend much on the build system, so one diagnosis serves all of them. Remedies
 * are candidates: nothing in this directory runs configure to try them.
 */
#include "diagnose/configure/findings.h"

#include "base/path.h"
#include "base/shell.h"
#include "diagnose/configure/fault_causes.h"
#include "diagnose/configure/named_folders.h"
#include "diagnose/configure/remedies.h"
#include "diagnose/configure/settings.h"
#include "diagnose/configure_args.h"
#include "diagnose/libraries.h"

enum { MAX_REMEDIES = 4 };

/*
 * Returns whether the step also tests for other libraries of the toolkit. An option that names one
 * library directory would then lose the libraries in the other one: lib64 or its stubs.
 */
static bool needs_siblings(Arena *arena, const ConfigureFault *fault, const MissingItem *missing)
{
    if (!is_part_of_toolkit(missing) || missing->kind != ABSENT_LIBRARY)
        return false;
    vec_each (test, &fault->log->tests) {
        const MissingItem sought = missing_item_in_sentence(arena, test->question);
        if (sought.kind == ABSENT_LIBRARY && sought.feature == missing->feature &&
            !str_eq(sought.name, missing->name))
            return true;
    }
    return false;
}

static void name_other_toolkits(const ConfigureStep *step, FaultCause *cause)
{
    Arena *arena = step->context->arena;
    const Toolkits toolkits = toolkits_find_with(step->context, step_toolkit(step), NULL);
    vec_each (toolkit, &toolkits)
        if (locate_in_toolkit(arena, toolkit, &cause->missing).file)
            fixes_add(arena, &cause->finding.fixes,
                      (Fix){FIX_USE_TOOLKIT, true, .value = release_name(arena, toolkit->release),
                            .path = toolkit->root});
}

static Fixes remedies_by_location(const ConfigureStep *step, const ConfigureFault *fault,
                                  FaultCause *cause)
{
    Arena *arena = step->context->arena;
    const MissingItem *missing = &cause->missing;
    const LocatedFile location = locate_missing_item(step, missing);
    Fixes remedies = {0};
    if (!location.file) {
        if (!step->runs_nothing && is_part_of_toolkit(missing))
            name_other_toolkits(step, cause);
        return remedies;
    }
    if (step->source_dir && !cause->finding.details.len) {
        vec_push(arena, &cause->finding.details,
                 str_format(arena, "this machine has %s", location.file));
        if (cause->finding.cause == CAUSE_NOT_INSTALLED) {
            cause->finding.cause = CAUSE_SEARCH_PATH;
            cause->finding.why = "it is installed, but not where the test looked";
        }
    }
    /* Without the linker's output, the driver's library may be the one that the test lacked. */
    const MissingItem driver = missing_library_item("cuda");
    const LocatedFile stub = missing->kind == ABSENT_LIBRARY && is_part_of_toolkit(missing) &&
                                     fault->test && !*fault->test->output
                                 ? locate_missing_item(step, &driver)
                                 : location;
    if (stub.file && !str_eq(stub.dir, location.dir) && step->kind == CONFIGURE_AUTOCONF)
        remedies_add(step, &remedies,
                     settings_adding_flags(step, FLAGS_LINKER,
                                           str_format(arena, "-L%s -L%s", location.dir, stub.dir)));
    if (cause->variable)
        remedies_add(
            step, &remedies,
            strings_of(arena, str_format(arena, "-D%s=%s", cause->variable, location.file)));
    remedies_add_all(
        step, &remedies,
        remedies_for_missing_item(step, missing, &location, needs_siblings(arena, fault, missing)));
    if (remedies.len && missing->kind == ABSENT_LIBRARY)
        cause->finding.fixes = (Fixes){0}; /* the rules' fixes are for a link line */
    return remedies;
}

/* The loader matches a preloaded library by its soname, whatever its file is called. */
static void add_stub_remedy(const ConfigureStep *step, FaultCause *cause, Fixes *remedies)
{
    Arena *arena = step->context->arena;
    const char *name = library_name_of_file(arena, cause->soname);
    if (!name || !library_is_driver(cause->soname))
        return;
    const MissingItem missing = missing_library_item(name);
    const LocatedFile stub = locate_missing_item(step, &missing);
    const Strings words =
        strings_of(arena, str_format(arena, "LD_PRELOAD=%s",
                                     stub.file ? stub.file : "DIR/lib64/stubs/libcuda.so"));
    fixes_add(
        arena, stub.file ? remedies : &cause->finding.fixes,
        (Fix){
            stub.file ? FIX_CONFIGURE_WITH : FIX_MANUAL, .words = words,
            .text = str_format(
                arena,
                "configure again with %s, so that its test programs load the toolkit's stub as %s",
                shell_join(arena, &words), cause->soname)});
}

/* Puts the changes to the configure line before the other fixes of CAUSE. */
static void add_remedies(const ConfigureStep *step, const ConfigureFault *fault, FaultCause *cause)
{
    Arena *arena = step->context->arena;
    Finding *finding = &cause->finding;
    Fixes remedies = cause->missing.kind ? remedies_by_location(step, fault, cause) : (Fixes){0};
    if (cause->soname)
        add_stub_remedy(step, cause, &remedies);
    remedies_add_all(step, &remedies, remedies_for_finding(step, finding));
    const Feature *feature =
        cause->missing.feature ? cause->missing.feature : refused_feature(arena, fault);
    if (feature)
        remedies_add_all(step, &remedies, remedies_by_bundled_copy(step, feature));
    if (fault->dropped && !fault->test)
        remedies_add_all(step, &remedies, remedies_that_enable(step, fault->dropped));
    else if (!fault->dropped && fault->log->error)
        remedies_add_all(step, &remedies, remedies_in_message(step, fault->log->error));
    remedies.len = remedies.len < MAX_REMEDIES ? remedies.len : MAX_REMEDIES;
    for (size_t i = 1; i < remedies.len; i++) {
        remedies.at[i].is_alternative = true;
        remedies.at[i].text =
            str_format(arena, "or with %s", shell_join(arena, &remedies.at[i].words));
    }
    Fix *first = remedies.len && finding->fixes.len ? finding->fixes.at : NULL;
    if (first && first->kind == FIX_MANUAL && !str_starts(first->text, "or") &&
        !str_starts(first->text, "if "))
        first->text = str_format(arena, "or %s", first->text);
    vec_each (fix, &finding->fixes)
        fixes_add(arena, &remedies, *fix);
    if (!remedies.len)
        fixes_add_manual(
            arena, &remedies,
            fault->dropped
                ? str_format(
                      arena,
                      "see what %s needs for %s in its help, or remove %s from the configure line",
                      configure_title(step->kind), fault->dropped->title,
                      shell_quote(arena, fault->request))
                : "supply what the message asks for, and configure again");
    finding->fixes = remedies;
}

static void add_evidence(const ConfigureStep *step, const ConfigureFault *fault, Finding *finding)
{
    Arena *arena = step->context->arena;
    const ConfigureTest *test = fault->test;
    const char *title = configure_title(step->kind), *error = fault->log->error;
    const BadFolders folders = step->source_dir && fault->missing.feature
                                   ? bad_folders_in(arena, &step->arguments, step->source_dir)
                                   : (BadFolders){0};
    vec_each (folder, &folders)
        if (folder->feature == fault->missing.feature)
            finding->why = folder->problem;
    if (test && *test->question)
        vec_push(arena, &finding->details,
                 str_format(arena, "the test: %s%s%s", on_one_line(arena, test->question),
                            *test->answer ? "... " : "", on_one_line(arena, test->answer)));
    if (test && *test->warnings)
        vec_push(arena, &finding->details,
                 str_format(arena, "%s warns: %s", title, on_one_line(arena, test->warnings)));
    if (error && !fault->dropped && str_compare(finding->message, on_one_line(arena, error)) != 0)
        vec_push(arena, &finding->details,
                 str_format(arena, "%s says: %s", title, on_one_line(arena, error)));
    if (fault->evidence && finding->message)
        vec_push(arena, &finding->details, fault->evidence);
    if (test && !fault->log->has_test_output && !step->source_dir &&
        step->kind == CONFIGURE_AUTOCONF)
        vec_push(arena, &finding->details, "config.log has that test's own messages");
}

static void set_headline(const ConfigureStep *step, const ConfigureFault *fault, Finding *finding)
{
    Arena *arena = step->context->arena;
    const char *title = configure_title(step->kind);
    if (!fault->dropped) {
        finding->message =
            str_format(arena, "%s%s: %s", fault->log->error ? "" : "a test of ",
                       str_format(arena, fault->log->error ? "%s stops" : "%s fails", title),
                       finding->message);
        return;
    }
    finding->why = !finding->message ? fault->evidence
                   : finding->why    ? str_format(arena, "%s: %s", finding->message, finding->why)
                                     : finding->message;
    finding->cause = CAUSE_FEATURE_DROPPED;
    finding->message = str_format(arena, "%s was asked for, and %s goes on without it",
                                  fault->dropped->title, title);
    finding->when = str_format(arena, "in spite of %s", shell_quote(arena, fault->request));
}

/*
 * Returns WHOLE with only the options that can affect the package that wrote LOG. The option of a
 * bundled package has no effect on the top package, or on another bundled one.
 */
static ConfigureStep step_for_log(const ConfigureStep *whole, const ConfigureLog *log)
{
    Arena *arena = whole->context->arena;
    ConfigureStep step = *whole;
    if (!whole->source_dir || !log->path)
        return step;
    const char *place = path_join(arena, whole->source_dir, log->path);
    step.options = (ConfigureOptions){0};
    vec_each (option, &whole->options)
        if (path_within(place, option->package))
            vec_push(arena, &step.options, *option);
    return step;
}

Findings configure_findings(const ConfigureStep *step, const ConfigureFault *fault)
{
    const ConfigureStep own = step_for_log(step, fault->log);
    step = &own;
    Arena *arena = step->context->arena;
    const FaultCauses causes = causes_of_fault(step, fault);
    Findings findings = {0};
    vec_each (cause, &causes) {
        Finding *finding = &cause->finding;
        add_remedies(step, fault, cause);
        add_evidence(step, fault, finding);
        set_headline(step, fault, finding);
        finding->certainty = step->runs_nothing ? CERTAINTY_LIKELY : CERTAINTY_PROVED;
        finding->fails_at = STAGE_CONFIGURE;
        finding->file = fault->log->error_file ? fault->log->error_file : fault->log->path;
        finding->line = fault->log->error_line;
        vec_push(arena, &findings, *finding);
        if (fault->dropped)
            break;
    }
    return findings;
}

/*
 * Scripts paste the flags unreviewed and unquoted. So a flag must not contain a space, disable
 * anything, or override the user's choice.
 */
static bool is_safe_for_scripts(const ConfigureStep *step, const Fix *fix)
{
    vec_each (word, &fix->words)
        if (overrides_choice(step->context->arena, &step->arguments, *word) || strchr(*word, ' ') ||
            name_matches(*word, "--disable-* --without-*") ||
            !configure_takes_argument(step->kind, *word))
            return false;
    return fix->kind == FIX_CONFIGURE_WITH;
}

void advice_add_remedy(const ConfigureStep *step, const Finding *finding, ConfigureAdvice *advice)
{
    Arena *arena = step->context->arena;
    const Fix *fix = finding->fixes.at;
    if (!is_safe_for_scripts(step, fix))
        return;
    vec_each (word, &fix->words)
        strings_add_once(arena, &advice->flags, *word);
    map_add(arena, &advice->fixed_files, finding->file ? finding->file : "");
}
