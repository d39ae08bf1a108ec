/*
 * Reports the load errors of a build's products.
 *
 * The audit only says which symbols the dynamic loader will not find. Analyzing the link that
 * produced the file gives a better finding: the source or library that defines the symbols, and the
 * line of the build files to change.
 */
#include "checks/build/loading.h"

#include "base/path.h"
#include "checks/build/step_analysis.h"
#include "diagnose/libraries.h"

enum { MAX_LINKS_ANALYZED = 32 };

typedef struct {
    Reporter *reporter;
    const ProductAudit *audit;
    size_t analyses;
    Map unlinked; /* the symbols already reported for a failed link */
    bool has_build_failed;
} LoadReport;

/*
 * Returns true if FINDING about a plugin is valid whichever program loads the plugin. An unknown
 * host may provide any outside library. It will not provide the project's own code, unless that
 * code is a test's mock of the host.
 */
static bool holds_for_any_host(const LoadReport *self, const Finding *finding)
{
    const Reporter *reporter = self->reporter;
    /* The host itself may have failed to build, so only an unlisted source is surely missing. */
    if (self->has_build_failed && !(finding->certainty == CERTAINTY_PROVED && finding->fixes.len &&
                                    finding->fixes.at[0].kind == FIX_ADD_SOURCE))
        return false;
    /* A component's host is in the same tree, so it is known. */
    if (reporter->tree && (finding->component || finding->cause == CAUSE_HIDDEN_SYMBOL))
        return true;
    if (finding->cause == CAUSE_MISSING_LIBRARY || finding->cause == CAUSE_MISSING_RUNTIME)
        return cuda_library_of_symbol(finding->references.at[0].name);
    if (finding->cause == CAUSE_MISSING_OBJECT)
        return finding->fixes.len && finding->fixes.at[0].path &&
               !name_matches(reporter_path(reporter, finding->fixes.at[0].path),
                             "*test* *mock* *stub* *fake*");
    return finding->cause == CAUSE_C_LINKAGE || finding->cause == CAUSE_MISSING_DEVICE_LINK;
}

/* Analyzes the link of PRODUCT for the undefined NAMES, and adds those it reports to EXPLAINED. */
static void diagnose_link(LoadReport *self, const Product *product, const Finding *fault,
                          const Strings *names, Map *explained)
{
    Reporter *reporter = self->reporter;
    const Check *check = reporter->check;
    const bool is_host_known = fault->severity == SEVERITY_ERROR;
    const BuildStep *step = product->step;
    if (!step || !path_is_dir(step->dir) || self->analyses++ >= MAX_LINKS_ANALYZED)
        return;
    const LinkAnalysis analysis =
        step_analyze(check, step,
                     (LinkRequest){.messages = "",
                                   .unresolved = names,
                                   .fails_at = fault->fails_at ? fault->fails_at : STAGE_LOAD,
                                   .hooks = reporter->hooks});
    vec_each (finding, &analysis.findings) {
        /* Without a cause, the analysis adds only a source location, and that requires a tree. */
        if (!finding->references.len ||
            (finding->cause == CAUSE_UNDEFINED_SYMBOL && !reporter->tree) ||
            !(is_host_known || holds_for_any_host(self, finding)))
            continue;
        reporter_adjust_paths(reporter, step->dir, report_add(check->report, finding));
        vec_each (reference, &finding->references)
            map_add(check->arena, explained, reference->name);
        reporter->project = reporter->project ? reporter->project : analysis.project;
    }
}

static void drop_names(Strings *names, const Map *dropped)
{
    size_t kept = 0;
    vec_each (name, names)
        if (!map_has(dropped, *name))
            names->at[kept++] = *name;
    names->len = kept;
}

/*
 * Returns true if FINDING is about an outside library that a product loads, and that itself needs a
 * missing library.
 */
static bool is_about_dependency(const ProductAudit *audit, const Finding *finding)
{
    return finding->severity == SEVERITY_ERROR && finding->cause == CAUSE_LIBRARY_NOT_FOUND &&
           finding->file && map_has(&audit->lacking_libraries, finding->file);
}

static void report_fault(LoadReport *self, Finding fault)
{
    const Check *check = self->reporter->check;
    const Map *products = self->audit->products;
    const Map names = products_at_fault(check->arena, self->audit, &fault);
    Map explained = {0};
    bool is_needed = !names.entries.len && is_about_dependency(self->audit, &fault);
    vec_each (entry, &names.entries) {
        Strings *own = entry->value;
        is_needed |= !own->len;
        drop_names(own, &self->unlinked);
        if (own->len && (fault.severity == SEVERITY_ERROR || fault.cause == CAUSE_UNDEFINED_SYMBOL))
            diagnose_link(self, map_get(products, entry->key), &fault, own, &explained);
        vec_each (name, own)
            is_needed |= !map_has(&explained, *name);
    }
    const Product *product = fault.file ? map_get(products, fault.file) : NULL;
    if (product && product->is_copy)
        fault.file = product->step->output;
    if (is_needed)
        reporter_adjust_paths(self->reporter, "/", report_add(check->report, &fault));
}

void report_products(Reporter *reporter, const ProductAudit *audit)
{
    LoadReport self = {reporter, audit,
                       .has_build_failed = report_count(reporter->check->report, SEVERITY_ERROR)};
    vec_each (finding, &reporter->check->report->findings)
        for (size_t i = 0; (*finding)->severity == SEVERITY_ERROR && i < (*finding)->references.len;
             i++)
            map_add(reporter->check->arena, &self.unlinked, (*finding)->references.at[i].name);
    vec_each (item, &audit->report->unchecked)
        report_unchecked(reporter->check->report, item->what, item->why);
    vec_each (finding, &audit->report->findings)
        report_fault(&self, **finding);
}
