#include "checks/explain/components.h"

#include "base/path.h"
#include "diagnose/advice.h"
#include "diagnose/libraries.h"
#include "diagnose/mca.h"

/* Other components link against the first of these, and no job starts without the rest. */
static const char indispensable[] =
    "common-* btl-self coll-basic coll-self pml-ob1 bml-r2 dl-* if-* installdirs-* pmix-* timer-*";

void name_components(Arena *arena, UnresolvedSymbols *undefs)
{
    vec_each (undef, undefs) {
        if (undef->component || !name_matches(undef->name, "mca_* ompi_* opal_* orte_*") ||
            library_of_symbol(undef->name))
            continue;
        const char *file = undef->file ? logged_base(undef->file) : "";
        if (name_matches(file, "*.c *.h *.o")) /* a component's sources are named after it */
            undef->component = mca_component_of_symbol(
                arena, str_format(arena, "mca_%s_c", path_stem(arena, file)));
        if (!undef->component)
            undef->component = mca_component_of_symbol(arena, undef->name);
    }
}

static bool lacks_its_own_symbols(Arena *arena, const Finding *finding)
{
    vec_each (reference, &finding->references)
        if (str_compare(mca_component_of_symbol(arena, reference->name), finding->component) != 0)
            return false;
    return finding->cause == CAUSE_UNDEFINED_SYMBOL;
}

static void add_fixes(Arena *arena, Finding *finding, bool is_dispensable)
{
    const char *component = finding->component, *dash = strchr(component, '-');
    const char *framework = str_slice(arena, component, (size_t)(dash - component));
    if (lacks_its_own_symbols(arena, finding)) {
        finding->why =
            "the component's own code is missing: a source is not built, or an #if leaves it out";
        finding->fixes = fixes_in_words(
            arena, str_format(arena,
                              "look for the definition in mca/%s/%s, and add its source to the "
                              "Makefile.am there; or use a later release",
                              framework, dash + 1));
    }
    if (!is_dispensable || finding->fails_at < STAGE_LOAD)
        return;
    const bool is_of_pmix = finding->file && strstr(finding->file, "/pmix/");
    fixes_add_words(arena, &finding->fixes,
                    str_format(arena, "or run without it: %s%s%s'^%s'",
                               is_of_pmix ? "export PMIX_MCA_" : "mpirun --mca ", framework,
                               is_of_pmix ? "=" : " ", dash + 1));
}

void advise_on_components(Report *report, const Log *log)
{
    Arena *arena = report->arena;
    Advice advice = {.project = project_mca()};
    if (log->no_build)
        advice.configure_args =
            strings_of(arena, str_format(arena, "--enable-mca-no-build=%s", log->no_build));
    vec_each (entry, &report->findings) {
        Finding *finding = *entry;
        if (!finding->component || finding->severity != SEVERITY_ERROR)
            continue;
        if (!log->no_build_is_advice && advice_excludes(arena, &advice, finding->component)) {
            finding->why = "--enable-mca-no-build leaves it out, and something still refers to it";
            finding->fixes = fixes_in_words(
                arena, "take it off that list, or remove what an earlier build left of it");
            continue;
        }
        const bool is_dispensable = !name_matches(finding->component, indispensable) &&
                                    !mca_is_essential(arena, finding->component);
        add_fixes(arena, finding, is_dispensable);
        if (is_dispensable)
            vec_push(arena, &advice.parts, finding->component);
    }
    advise(report, &advice);
}
