/*
 * The audit says which names the loader will miss. The link that made the file knows more: which
 * source or library near it has them, and which line of the build files should say so.
 */
#include "checks/wrap/loading.h"

#include "base/path.h"
#include "base/walk.h"
#include "checks/audit/audit.h"
#include "diagnose/libraries.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_ENTRIES_WALKED = 50000, DEEPEST_WITHOUT_PROJECT = 2, MOST_LINKS_ANALYZED = 32 };

typedef struct {
    const Check *check;
    const Map *products;
    const Project *project;
    size_t analyses;
} ProductAudit;

static void add_library_dirs(Arena *arena, Map *dirs, const BuildStep *step)
{
    vec_each (argument, &step->line.arguments) {
        const bool is_library =
            argument->id == OPT_FILE && file_kind(argument->value) == FILE_LIBRARY;
        if (!is_library && argument->id != OPT_LIBRARY_DIR && argument->id != OPT_RPATH_LINK)
            continue;
        const char *path = path_join(arena, step->dir, argument->value);
        map_add(arena, dirs, path_normalize(arena, is_library ? path_dir(arena, path) : path));
    }
}

/* How a library is found once it is installed is no affair of the build's: the link's will do. */
static const char *library_path(const ProductAudit *audit)
{
    Arena *arena = audit->check->arena;
    Map dirs = {0};
    vec_each (entry, &audit->products->entries)
        if (file_kind(entry->key) == FILE_LIBRARY)
            map_add(arena, &dirs, path_dir(arena, entry->key));
    vec_each (entry, &audit->products->entries)
        add_library_dirs(arena, &dirs, ((const Product *)entry->value)->step);
    Strings list = {0};
    vec_each (entry, &dirs.entries)
        if (!str_ends(entry->key, "/stubs") && path_is_dir(entry->key))
            vec_push(arena, &list, entry->key);
    const char *own = getenv("LD_LIBRARY_PATH");
    if (own && *own)
        vec_push(arena, &list, own);
    return strings_join(arena, &list, ":");
}

static const Report *run_audit(const ProductAudit *audit, const Strings *paths)
{
    Check check = *audit->check;
    check.report = report_create(check.arena);
    Error error;
    if (!audit_run(&check, &(AuditOptions){*paths, .library_path = library_path(audit)}, &error))
        report_unchecked(check.report, paths->at[0], str_copy(check.arena, error.text));
    return check.report;
}

typedef struct {
    const ProductAudit *audit;
    Strings *paths;
    size_t entries;
    bool is_project;
} NeighbourSearch;

static WalkStep add_neighbour(const WalkEntry *entry, void *data)
{
    NeighbourSearch *search = data;
    if (++search->entries > MOST_ENTRIES_WALKED)
        return WALK_STOP;
    if (entry->kind == WALK_DIR) {
        const bool is_aside = name_matches(entry->name, ".* CMakeFiles meson-private") &&
                              !str_eq(entry->name, ".libs");
        return is_aside || (!search->is_project && entry->depth >= DEEPEST_WITHOUT_PROJECT)
                   ? WALK_SKIP_DIR
                   : WALK_ON;
    }
    if (entry->kind == WALK_FILE && !map_has(search->audit->products, entry->path) &&
        access(entry->path, X_OK) == 0 && file_is_loadable(entry->path))
        vec_push(search->audit->check->arena, search->paths, entry->path);
    return WALK_ON;
}

/* A plugin's host may be from an earlier run of the build. */
static void add_neighbours(const ProductAudit *audit, Strings *paths)
{
    const Product *first = audit->products->entries.at[0].value;
    const Project *project = project_around(audit->check->context, first->step->dir);
    walk_tree(audit->check->arena, project ? project->build_dir : first->step->dir, add_neighbour,
              &(NeighbourSearch){audit, paths, .is_project = project});
}

/* From each product that FINDING is about, to the Strings that it lacks. */
static Map names_by_product(const ProductAudit *audit, const Finding *finding)
{
    Arena *arena = audit->check->arena;
    Map names = {0};
    const References *const lists[] = {&finding->references, &finding->repeats};
    array_each (list, lists) {
        vec_each (reference, *list) {
            const char *file = reference->file ? reference->file : finding->file;
            if (!file || !map_has(audit->products, file))
                continue;
            Strings *own = map_obtain(arena, &names, file, Strings);
            vec_push(arena, own, reference->name);
        }
    }
    return names;
}

/*
 * A host that is not in view may well have any library. It will not have the project's own code,
 * unless that code stands in for the host in a test.
 */
static bool holds_for_any_host(const Finding *finding)
{
    if (finding->cause == CAUSE_MISSING_LIBRARY || finding->cause == CAUSE_MISSING_RUNTIME)
        return cuda_library_of_symbol(finding->references.at[0].name);
    if (finding->cause == CAUSE_MISSING_OBJECT)
        return finding->fixes.len && finding->fixes.at[0].path &&
               !name_matches(finding->fixes.at[0].path, "*test* *mock* *stub* *fake*");
    return finding->cause == CAUSE_C_LINKAGE || finding->cause == CAUSE_MISSING_DEVICE_LINK;
}

/* Reports what the link of PRODUCT says of NAMES, and adds those to EXPLAINED. */
static void ask_link(ProductAudit *audit, const Product *product, const Strings *names,
                     bool is_host_known, Map *explained)
{
    const Check *check = audit->check;
    if (!path_is_dir(product->step->dir) || audit->analyses++ >= MOST_LINKS_ANALYZED)
        return;
    const LinkAnalysis analysis = step_analyze(check, product->step, names);
    vec_each (finding, &analysis.findings) {
        if (!finding->references.len || finding->cause == CAUSE_UNDEFINED_SYMBOL ||
            !(is_host_known || holds_for_any_host(finding)))
            continue;
        report_add(check->report, finding);
        vec_each (reference, &finding->references)
            map_add(check->arena, explained, reference->name);
        audit->project = audit->project ? audit->project : analysis.project;
    }
}

static void report_finding(ProductAudit *audit, Finding finding)
{
    const Map names = names_by_product(audit, &finding);
    const Product *own = finding.file ? map_get(audit->products, finding.file) : NULL;
    Map explained = {0};
    vec_each (entry, &names.entries)
        if (finding.severity == SEVERITY_ERROR || finding.cause == CAUSE_UNDEFINED_SYMBOL)
            ask_link(audit, map_get(audit->products, entry->key), entry->value,
                     finding.severity == SEVERITY_ERROR, &explained);
    bool is_needed = own && !names.entries.len;
    vec_each (entry, &names.entries)
        vec_each (name, (const Strings *)entry->value)
            is_needed |= !map_has(&explained, *name);
    vec_each (file, &finding.other_files)
        is_needed |= !names.entries.len && map_has(audit->products, *file);
    if (own && own->is_copy)
        finding.file = own->step->output;
    if (is_needed)
        report_add(audit->check->report, &finding);
}

const Project *audit_products(const Check *check, const Map *products)
{
    ProductAudit audit = {check, .products = products};
    Strings paths = {0};
    vec_each (entry, &products->entries)
        vec_push(check->arena, &paths, entry->key);
    if (!paths.len)
        return NULL;
    const Report *alone = run_audit(&audit, &paths);
    vec_each (item, &alone->unchecked)
        report_unchecked(check->report, item->what, item->why);
    if (alone->findings.len)
        add_neighbours(&audit, &paths);
    const Report *report = paths.len > products->entries.len ? run_audit(&audit, &paths) : alone;
    vec_each (finding, &report->findings)
        report_finding(&audit, **finding);
    return audit.project;
}
