/* Gathers the remedies for a fault of the configure step itself, and puts them in order. */
#include "base/shell.h"
#include "diagnose/configure/fault_causes.h"
#include "diagnose/configure/remedies.h"
#include "diagnose/configure/settings.h"
#include "diagnose/libraries.h"

enum { MOST_REMEDIES = 4 };

/*
 * Returns whether the step also tests for other libraries of the toolkit. An option that names one
 * library directory would then lose the libraries in the other one: lib64 or its stubs.
 */
static bool needs_siblings(Arena *arena, const ConfigureFault *fault, const Absence *absence)
{
    if (!is_part_of_toolkit(absence) || absence->kind != ABSENT_LIBRARY)
        return false;
    vec_each (test, &fault->log->tests) {
        const Absence sought = absence_in_sentence(arena, test->question);
        if (sought.kind == ABSENT_LIBRARY && sought.feature == absence->feature &&
            !str_eq(sought.name, absence->name))
            return true;
    }
    return false;
}

static void name_other_toolkits(const ConfigureStep *step, FaultCause *cause)
{
    Arena *arena = step->context->arena;
    const Toolkits toolkits = toolkits_find_with(step->context, step_toolkit(step), NULL);
    vec_each (toolkit, &toolkits)
        if (locate_in_toolkit(arena, toolkit, &cause->absence).file)
            fixes_add(arena, &cause->finding.fixes,
                      (Fix){FIX_USE_TOOLKIT, true, .value = release_name(arena, toolkit->release),
                            .path = toolkit->root});
}

static Fixes remedies_by_location(const ConfigureStep *step, const ConfigureFault *fault,
                                  FaultCause *cause)
{
    Arena *arena = step->context->arena;
    const Absence *absence = &cause->absence;
    const Location location = locate_absent(step, absence);
    Fixes remedies = {0};
    if (!location.file) {
        if (!step->runs_nothing && is_part_of_toolkit(absence))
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
    const Absence driver = absence_of_library("cuda");
    const Location stub = absence->kind == ABSENT_LIBRARY && is_part_of_toolkit(absence) &&
                                  fault->test && !*fault->test->output
                              ? locate_absent(step, &driver)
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
        remedies_for_absence(step, absence, &location, needs_siblings(arena, fault, absence)));
    if (remedies.len && absence->kind == ABSENT_LIBRARY)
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
    const Absence absence = absence_of_library(name);
    const Location stub = locate_absent(step, &absence);
    const Strings words =
        strings_of(arena, str_format(arena, "LD_PRELOAD=%s",
                                     stub.file ? stub.file : "DIR/lib64/stubs/libcuda.so"));
    fixes_add(
        arena, stub.file ? remedies : &cause->finding.fixes,
        (Fix){
            stub.file ? FIX_CONFIGURE_WITH : FIX_IN_WORDS, .words = words,
            .text = str_format(
                arena,
                "configure again with %s, so that its test programs load the toolkit's stub as %s",
                shell_join(arena, &words), cause->soname)});
}

void add_remedies(const ConfigureStep *step, const ConfigureFault *fault, FaultCause *cause)
{
    Arena *arena = step->context->arena;
    Finding *finding = &cause->finding;
    Fixes remedies = cause->absence.kind ? remedies_by_location(step, fault, cause) : (Fixes){0};
    if (cause->soname)
        add_stub_remedy(step, cause, &remedies);
    remedies_add_all(step, &remedies, remedies_for_finding(step, finding));
    const Feature *feature =
        cause->absence.feature ? cause->absence.feature : refused_feature(arena, fault);
    if (feature)
        remedies_add_all(step, &remedies, remedies_by_bundled_copy(step, feature));
    if (fault->dropped && !fault->test)
        remedies_add_all(step, &remedies, remedies_that_enable(step, fault->dropped));
    else if (!fault->dropped && fault->log->error)
        remedies_add_all(step, &remedies, remedies_in_message(step, fault->log->error));
    remedies.len = remedies.len < MOST_REMEDIES ? remedies.len : MOST_REMEDIES;
    for (size_t i = 1; i < remedies.len; i++) {
        remedies.at[i].is_alternative = true;
        remedies.at[i].text =
            str_format(arena, "or with %s", shell_join(arena, &remedies.at[i].words));
    }
    vec_each (fix, &finding->fixes)
        fixes_add(arena, &remedies, *fix);
    if (!remedies.len)
        fixes_add_words(
            arena, &remedies,
            fault->dropped
                ? str_format(arena, "see what %s needs for %s in its help, or take %s off the line",
                             configure_title(step->kind), fault->dropped->title,
                             shell_quote(arena, fault->request))
                : "supply what the message asks for, and configure again");
    finding->fixes = remedies;
}
