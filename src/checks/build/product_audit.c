/* Runs the audit on a build's products, and drops the findings that only matter once installed. */
#include "checks/build/product_audit.h"

#include "base/path.h"
#include "base/walk.h"
#include "checks/audit/audit.h"
#include "checks/audit/roles.h"
#include "diagnose/diagnose.h"
#include "project/files.h"
#include "project/project.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_ENTRIES_WALKED = 50000, MAX_DEPTH_WITHOUT_PROJECT = 2 };

static void add_library_dir(Arena *arena, Map *dirs, const char *dir)
{
    if (!map_has(dirs, dir) && !str_ends(dir, "/stubs") && path_is_dir(dir))
        map_add(arena, dirs, dir);
}

static Strings keys_of(Arena *arena, const Map *map)
{
    Strings keys = {0};
    vec_each (entry, &map->entries)
        vec_push(arena, &keys, entry->key);
    return keys;
}

static LinkPlaces places_of(Arena *arena, const BuildStep *link)
{
    Map dirs = {0};
    vec_each (argument, &link->line.arguments) {
        const bool is_library = argument->id == OPT_FILE &&
                                file_kind(argument->value) == FILE_LIBRARY &&
                                !str_ends(argument->value, ".a");
        if (!is_library && argument->id != OPT_LIBRARY_DIR && argument->id != OPT_RPATH_LINK)
            continue;
        const char *path = path_join(arena, link->dir, argument->value);
        add_library_dir(arena, &dirs,
                        path_normalize(arena, is_library ? path_dir(arena, path) : path));
    }
    return (LinkPlaces){link->dir, keys_of(arena, &dirs)};
}

/*
 * Lets the loader search every directory that a link searched. How libraries are found after
 * installation is outside the scope of this audit.
 */
static void set_library_path(Arena *arena, const Map *products, AuditOptions *options)
{
    Map dirs = {0};
    vec_each (entry, &products->entries)
        if (file_kind(entry->key) == FILE_LIBRARY)
            add_library_dir(arena, &dirs, path_dir(arena, entry->key));
    vec_each (entry, &products->entries) {
        const Product *product = entry->value;
        if (!product->step)
            continue;
        LinkPlaces *places = map_obtain(arena, &options->link_places, entry->key, LinkPlaces);
        *places = places_of(arena, product->step);
        vec_each (dir, &places->library_dirs)
            map_add(arena, &dirs, *dir);
    }
    Strings list = keys_of(arena, &dirs);
    const char *own = getenv("LD_LIBRARY_PATH");
    if (own && *own)
        vec_push(arena, &list, own);
    options->library_path = strings_join(arena, &list, ":");
}

static Report *run_audit(Check check, const Map *products, const Strings *paths)
{
    AuditOptions options = {.paths = *paths};
    set_library_path(check.arena, products, &options);
    Error error;
    check.report = report_create(check.arena);
    if (!audit_run(&check, &options, &error))
        report_unchecked(check.report, paths->at[0], str_copy(check.arena, error.text));
    return check.report;
}

typedef struct {
    Arena *arena;
    const Map *products;
    Strings *paths;
    size_t entries;
    bool is_project;
} NeighbourSearch;

static WalkStep add_neighbour(const WalkEntry *entry, void *data)
{
    NeighbourSearch *search = data;
    if (++search->entries > MAX_ENTRIES_WALKED)
        return WALK_STOP;
    if (entry->kind == WALK_DIR) {
        const bool is_skipped = name_matches(entry->name, ".* CMakeFiles meson-private") &&
                                !str_eq(entry->name, ".libs");
        return is_skipped || (!search->is_project && entry->depth >= MAX_DEPTH_WITHOUT_PROJECT)
                   ? WALK_SKIP_DIR
                   : WALK_ON;
    }
    if (entry->kind == WALK_FILE && !map_has(search->products, entry->path) &&
        access(entry->path, X_OK) == 0 && file_is_loadable(entry->path))
        vec_push(search->arena, search->paths, entry->path);
    return WALK_ON;
}

/* Adds the other binaries in the build directory, since a plugin's host may predate this build. */
static void add_neighbours(const Check *check, const Map *products, Strings *paths)
{
    const Product *first = products->entries.at[0].value;
    const char *dir = first->step ? first->step->dir : path_dir(check->arena, first->target);
    const Project *project = project_around(check->context, dir);
    walk_tree(check->arena, project ? project->build_dir : dir, add_neighbour,
              &(NeighbourSearch){check->arena, products, paths, .is_project = project});
}

static bool is_plugin(const Binary *binary)
{
    return binary->kind == BINARY_SHARED && !str_starts(path_base(binary->path), "lib");
}

static void add_exports(Arena *arena, Map *names, const Binary *binary)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_export(symbol))
            map_add(arena, names, symbol->name);
}

/* Returns the symbols exported by the programs and libraries among PATHS, but not by plugins. */
static Map exports_of_hosts(Arena *arena, const Strings *paths)
{
    Map names = {0};
    vec_each (path, paths) {
        Error ignored; /* the audit has reported it */
        const Binary *binary = binary_read(arena, *path, &ignored);
        if (binary && !is_plugin(binary))
            add_exports(arena, &names, binary);
    }
    return names;
}

static void drop_references(References *references, const Map *names)
{
    size_t kept = 0;
    vec_each (reference, references)
        if (!map_has(names, reference->name))
            references->at[kept++] = *reference;
    references->len = kept;
}

static bool supplies_main(Arena *arena, const char *path)
{
    Error ignored; /* the audit has reported it */
    const Binary *binary = path ? binary_read(arena, path, &ignored) : NULL;
    return binary && binary_supplies_main(binary);
}

/*
 * Drops notes about the undefined symbols of a plugin with an unknown host, if any program or
 * library of the build exports them. Also drops notes about search paths, which matter only after
 * installation.
 */
static void drop_irrelevant_notes(Report *report, const Strings *paths)
{
    Map exports = {0};
    size_t kept = 0;
    vec_each (each, &report->findings) {
        Finding *finding = *each;
        const bool is_note = finding->severity == SEVERITY_NOTE;
        const bool lacks_host =
            is_note && finding->cause == CAUSE_UNDEFINED_SYMBOL && finding->references.len;
        if (lacks_host) {
            exports = exports.entries.len ? exports : exports_of_hosts(report->arena, paths);
            drop_references(&finding->references, &exports);
            drop_references(&finding->repeats, &exports);
        }
        if (lacks_host ? finding->references.len && !supplies_main(report->arena, finding->file)
                       : !is_note || finding->cause != CAUSE_SEARCH_PATH)
            report->findings.at[kept++] = finding;
    }
    report->findings.len = kept;
}

ProductAudit audit_products(const Check *check, const Map *products)
{
    Strings paths = keys_of(check->arena, products);
    if (!paths.len)
        return (ProductAudit){products, .report = report_create(check->arena)};
    Report *report = run_audit(*check, products, &paths);
    ProductAudit audit = {products, .report = report};
    bool needs_hosts = false;
    vec_each (finding, &report->findings) {
        needs_hosts |= (*finding)->severity != SEVERITY_NOTE || (*finding)->references.len;
        if ((*finding)->file && (*finding)->cause == CAUSE_LIBRARY_NOT_FOUND)
            map_add(check->arena, &audit.lacking_libraries, (*finding)->file);
    }
    if (needs_hosts)
        add_neighbours(check, products, &paths);
    if (paths.len > products->entries.len)
        report->findings = run_audit(*check, products, &paths)->findings;
    drop_irrelevant_notes(report, &paths);
    return audit;
}

static Binaries read_products(Arena *arena, const Map *products)
{
    Binaries binaries = {0};
    vec_each (entry, &products->entries) {
        Error ignored; /* the audit has reported it */
        const Binary *binary = binary_read(arena, entry->key, &ignored);
        if (binary)
            vec_push(arena, &binaries, binary);
    }
    return binaries;
}

/* Returns the sonames that the programs in BINARIES load, directly or through its libraries. */
static Map loaded_by_programs(Arena *arena, const Binaries *binaries)
{
    Map sonames = {0};
    for (size_t before = SIZE_MAX; before != sonames.entries.len;) {
        before = sonames.entries.len;
        vec_each (binary, binaries)
            if ((*binary)->kind == BINARY_PROGRAM ||
                ((*binary)->soname && map_has(&sonames, (*binary)->soname)))
                vec_each (soname, &(*binary)->needed)
                    map_add(arena, &sonames, *soname);
    }
    return sonames;
}

void audit_let_plugins_share(ProductAudit *audit)
{
    Report *report = audit->report;
    Arena *arena = report->arena;
    const Binaries binaries = read_products(arena, audit->products);
    const Map at_start = loaded_by_programs(arena, &binaries);
    Map opened_later = {0}, names = {0};
    vec_each (each, &binaries) {
        const Binary *binary = *each;
        if (binary->kind != BINARY_SHARED)
            continue;
        add_exports(arena, &names, binary);
        if (!binary->soname || !map_has(&at_start, binary->soname))
            map_add(arena, &opened_later, binary->path);
    }
    Strings sharing = {0};
    size_t kept = 0;
    vec_each (each, &report->findings) {
        Finding *finding = *each;
        const bool may_share =
            finding->references.len && finding->file && map_has(&opened_later, finding->file);
        if (may_share) {
            drop_references(&finding->references, &names);
            drop_references(&finding->repeats, &names);
        }
        if (may_share && !finding->references.len)
            strings_add_once(arena, &sharing, finding->file);
        else
            report->findings.at[kept++] = finding;
    }
    report->findings.len = kept;
    if (sharing.len)
        report_add(
            report,
            &(Finding){
                SEVERITY_NOTE, CAUSE_UNDEFINED_SYMBOL, .file = sharing.at[0],
                .other_files = strings_from(arena, sharing.at + 1, sharing.len - 1),
                .message =
                    "it imports symbols from another plugin or library, which it does not link",
                .why =
                    "that works only if its host opens that plugin first, and with RTLD_GLOBAL"});
}

Map products_at_fault(Arena *arena, const ProductAudit *audit, const Finding *finding)
{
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
    if (names.entries.len)
        return names;
    if (finding->file && map_has(audit->products, finding->file))
        map_obtain(arena, &names, finding->file, Strings);
    vec_each (file, &finding->other_files)
        if (map_has(audit->products, *file))
            map_obtain(arena, &names, *file, Strings);
    return names;
}
