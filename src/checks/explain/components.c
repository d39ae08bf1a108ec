#include "checks/explain/components.h"

#include "base/path.h"
#include "base/shell.h"

#include "diagnose/libraries.h"
#include "diagnose/mca.h"

/* Other components link against the first of these, and no job starts without the rest. */
static const char indispensable[] =
    "common-* btl-self coll-basic coll-self pml-ob1 bml-r2 dl-* if-* installdirs-* pmix-* timer-*";

const char *component_named_in(Arena *arena, const char *source)
{
    const char *file = file_name_in_log(source);
    return name_matches(file, "*.c *.h *.o")
               ? mca_component_of_symbol(arena,
                                         str_format(arena, "mca_%s_c", path_stem(arena, file)))
               : NULL;
}

void name_components(Arena *arena, UnresolvedSymbols *undefs)
{
    vec_each (undef, undefs) {
        if (undef->component || !name_matches(undef->name, "mca_* ompi_* opal_* orte_*") ||
            library_of_symbol(undef->name))
            continue;
        undef->component = undef->file ? component_named_in(arena, undef->file) : NULL;
        if (!undef->component)
            undef->component = mca_component_of_symbol(arena, undef->name);
    }
}

static bool can_be_left_out(Arena *arena, const Log *log, const Finding *finding)
{
    const char *component = finding->component;
    return component && finding->severity == SEVERITY_ERROR &&
           (log->no_build_is_advice || !advice_excludes(arena, &log->configuration, component)) &&
           !name_matches(component, indispensable) && !mca_is_essential(arena, component);
}

const char *how_to_run_without(Arena *arena, const Log *log, const Finding *finding)
{
    if (finding->fails_at < STAGE_LOAD || !can_be_left_out(arena, log, finding))
        return NULL;
    const char *component = finding->component;
    const int framework = (int)strcspn(component, "-");
    const bool is_of_pmix = finding->file && strstr(finding->file, "/pmix/");
    return str_format(arena, "or run without it: %s%.*s%s%s",
                      is_of_pmix ? "export PMIX_MCA_" : "mpirun --mca ", framework, component,
                      is_of_pmix ? "=" : " ",
                      shell_quote(arena, str_format(arena, "^%s", component + framework + 1)));
}

void advise_on_components(Report *report, const Log *log)
{
    Advice advice = log->configuration;
    vec_each (finding, &report->findings)
        if (can_be_left_out(report->arena, log, *finding))
            vec_push(report->arena, &advice.parts, (*finding)->component);
    advise(report, &advice);
}
