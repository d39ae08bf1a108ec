/*
 * Attributes messages to components by their paths and symbol names, and advises how to leave the
 * broken ones out.
 */
#include "checks/explain/components.h"

#include "base/path.h"
#include "base/shell.h"

#include "diagnose/libraries.h"
#include "diagnose/mca.h"

/*
 * Components that cannot be left out. Others link against common-*, and no job starts without the
 * rest.
 */
static const char indispensable[] =
    "common-* btl-self coll-basic coll-self pml-ob1 bml-r2 dl-* if-* installdirs-* pmix-* timer-*";

/*
 * File name prefixes that identify a component. Other frameworks' names, such as pmix and event,
 * also start the names of files outside any component.
 */
static const char distinctive_frameworks[] =
    "btl_* bml_* pml_* mtl_* coll_* osc_* mpool_* rcache_* smsc_* fbtl_* fcoll_* sharedfp_* plm_* ras_* "
    "odls_* oob_* ess_* psec_* gds_* spml_* scoll_* sshmem_* common_cuda* accelerator_cuda*";

/* Returns the component that SOURCE is named after, or NULL. */
static const char *component_named_in(Arena *arena, const char *source)
{
    const char *file = file_name_in_log(source);
    return name_matches(file, "*.c *.h *.o") && name_matches(file, distinctive_frameworks)
               ? mca_component_of_symbol(arena,
                                         str_format(arena, "mca_%s_c", path_stem(arena, file)))
               : NULL;
}

/*
 * Returns the directory of make's last "Entering directory" in TEXT. Returns NULL if there is none,
 * or if a "Leaving directory" follows it.
 */
static const char *folder_entered(Arena *arena, Span text)
{
    enum { FARTHEST = 64 << 10 };
    static const char words[] = "ing directory ";
    const char *last = NULL;
    text.start = span_length(text) > FARTHEST ? text.end - FARTHEST : text.start;
    for (const char *at = text.start; (at = span_find((Span){at, text.end}, words)); at++)
        last = at;
    const Span dir =
        last && last > text.start && last[-1] == 'r' ? word_at(last + strlen(words)) : (Span){0};
    return dir.start ? str_slice(arena, dir.start, span_length(dir)) : NULL;
}

const char *component_of_source(Arena *arena, Log *log, const char *source, Span before)
{
    enum { MAX_PLACED = 64 };
    const char *dir = log->diagnostics.len < MAX_PLACED ? folder_entered(arena, before) : NULL;
    const char *path = dir ? path_from(arena, dir, source) : source, *within;
    const char *component = mca_component_of_file(arena, path);
    if (!component && !dir && !strchr(source, '/')) /* other projects use such file names too */
        component = component_named_in(arena, source);
    const KnownProject *project = component ? NULL : known_project_in_path(arena, path, &within);
    if (project && (component = known_project_part_of(arena, project, within)))
        log->configuration.project = project;
    return component;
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
    if (finding->fails_at < STAGE_LOAD || !known_project_is_mca(log->configuration.project) ||
        !can_be_left_out(arena, log, finding))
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
    ConfigureAdvice advice = log->configuration;
    vec_each (finding, &report->findings)
        if (can_be_left_out(report->arena, log, *finding))
            vec_push(report->arena, &advice.parts, (*finding)->component);
    advise(report, &advice);
}
