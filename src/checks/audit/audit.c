/*
 * The driver of audit. The input is the files, directories and packages that the user named.
 * Packages that cannot be installed together make several trees, and each tree goes through these
 * steps:
 *
 * 1. tree.c collects the binaries, and loads each of them alone in the loader's model. For a
 *    package, search_filter.c hides the libraries that its clean machine would lack.
 * 2. processors.c reports and removes the files for the wrong architecture.
 * 3. pick_subjects() drops the libraries that another file of the tree loads.
 * 4. hosts.c finds the host of each plugin, and binds the symbols of every process.
 * 5. runtimes.c, missing_libraries.c, missing_versions.c, missing_symbols.c and stubs.c report the
 *    faults of those processes.
 * 6. platform.c checks each package against its tags, and device_code.c each file against the
 *    target GPUs.
 *
 * findings.c applies the allow list, and merges the findings with the same cause.
 *
 * A file may rely on the libraries and symbols of the process that loads it, so checking it alone
 * would give false alarms. That is why a library is checked in the processes that load it, a plugin
 * in its host, and a file is checked alone only if nothing loads it.
 */
#include "checks/audit/audit.h"

#include "base/path.h"
#include "checks/audit/dependencies.h"
#include "checks/audit/findings.h"
#include "checks/audit/stages.h"

static bool load_named_hosts(Audit *audit, Images *hosts, Error *error)
{
    vec_each (name, &audit->options->host_programs) {
        const char *on_path = path_is_file(*name) ? NULL : path_find_program(audit->arena, *name);
        const char *real = installed_locate(audit->root, on_path ? on_path : *name, error);
        if (!real)
            return false;
        Module *host = loader_open(audit->loader, real);
        if (!module_is_loadable(host))
            return fail(
                error, "--host-program %s: %s", *name,
                host->problem
                    ? host->problem
                    : "is not a program or a shared library; for a script, name what it runs");
        vec_push(audit->arena, hosts, image_load(audit->loader, host, real));
    }
    return true;
}

static int largest_first(const void *left, const void *right)
{
    const Image *a = *(Image *const *)left, *b = *(Image *const *)right;
    if (a->subject->is_runnable != b->subject->is_runnable)
        return a->subject->is_runnable ? -1 : 1;
    if (a->members.len != b->members.len)
        return a->members.len > b->members.len ? -1 : 1;
    return a->subject->id > b->subject->id ? 1 : -1;
}

/*
 * Returns the images to check: every program, and each library or plugin that is in no other file's
 * image. A package can be installed without the packages that depend on it, so only the images of
 * its own files count for its libraries.
 */
static Images pick_subjects(const Audit *audit)
{
    Arena *arena = audit->arena;
    Images sorted = {0}, subjects = {0};
    vec_each (image, &audit->images)
        vec_push(arena, &sorted, *image);
    vec_sort(&sorted, largest_first);
    bool *is_loaded = arena_array(arena, bool, audit->loader->modules.len);
    vec_each (image, &sorted)
        if (!is_loaded[(*image)->subject->id])
            vec_each (member, &(*image)->members)
                is_loaded[member->module->id] |= member->module != (*image)->subject &&
                                                 declaring_package(audit, member->module) ==
                                                     declaring_package(audit, (*image)->subject);
    vec_each (image, &audit->images)
        if (!is_loaded[(*image)->subject->id])
            vec_push(arena, &subjects, *image);
    return subjects;
}

static void check_images(Audit *audit, const Images *named_hosts)
{
    const Images subjects = pick_subjects(audit);
    runtimes_expect(audit);
    const HostedImages hosted_images = hosts_choose(audit, &subjects, named_hosts);
    runtimes_check(audit, &hosted_images);
    vec_each (hosted, &hosted_images)
        libraries_check(audit, hosted);
    versions_check(audit, &hosted_images);
    symbols_check(audit, &hosted_images);
    stubs_check(audit, &hosted_images);
    platform_check(audit);
    dependencies_close(audit);
}

static void count_files(const Audit *audit)
{
    AuditRun *run = audit->run;
    vec_each (image, &audit->images) {
        const Module *subject = (*image)->subject;
        if ((image == audit->images.at || image[-1]->subject != subject) &&
            !is_audited_already(audit, subject))
            ++*(subject->is_runnable ? &run->programs : &run->shared_objects);
    }
    run->trees++;
    run->packages += audit->installation ? audit->installation->new_count : 0;
}

static const char *coverage(const Audit *audit)
{
    Arena *arena = audit->arena;
    const AuditRun *run = audit->run;
    Strings kinds = {0};
    if (run->programs)
        vec_push(arena, &kinds, str_count(arena, run->programs, "program"));
    if (run->shared_objects)
        vec_push(arena, &kinds, str_count(arena, run->shared_objects, "shared object"));
    Strings clauses =
        strings_of(arena, kinds.len ? str_format(arena, "Checked the libraries and symbols of %s",
                                                 strings_join(arena, &kinds, " and "))
                                    : "Found no program or shared object to load");
    if (run->packages)
        vec_push(arena, &clauses,
                 str_format(arena, "opened %s", str_count(arena, run->packages, "package")));
    const json_t *with_device_code = json_object_get(audit->check->report->extra, "device_code");
    if (run->gpus.sms.len)
        vec_push(arena, &clauses,
                 str_format(arena, "checked the device code of %s for %s",
                            str_count(arena, json_array_size(with_device_code), "file"),
                            gpus_name(arena, &run->gpus, ", ")));
    if (run->allowed_names.entries.len)
        vec_push(arena, &clauses,
                 str_format(arena, "accepted %s because of the allow list",
                            str_count(arena, run->allowed_names.entries.len, "name")));
    return str_format(arena, "%s.", strings_join(arena, &clauses, "; "));
}

/* Reports the loader caches and the relocations that turned out to be unreadable. */
static void report_unreadable(Audit *audit)
{
    vec_each (cache, &audit->loader->search->damaged_caches.entries)
        report_unchecked(audit->check->report, cache->key, cache->value);
    vec_each (module, &audit->loader->modules)
        if ((*module)->binary && (*module)->problem)
            findings_add_unchecked(audit, *module, (*module)->problem);
}

static bool check_tree(Audit *audit, Error *error)
{
    Images named_hosts = {0};
    tree_finish(audit);
    if (!load_named_hosts(audit, &named_hosts, error))
        return false;
    audit->binder = binder_create(audit->loader, audit->check->engine);
    const Images all = tree_load_each(audit);
    audit->images = processors_check(audit, &all);
    check_images(audit, &named_hosts);
    gpus_detect(audit);
    device_code_check(audit);
    report_unreadable(audit);
    findings_close_tree(audit);
    count_files(audit);
    return true;
}

/*
 * Reports the packages that are not for Linux. They are a note if something else was audited, as in
 * a directory of downloads for all systems, and otherwise they are unchecked.
 */
static void report_foreign(const Audit *audit, const Packages *packages)
{
    const AuditRun *run = audit->run;
    vec_each (package, packages) {
        const char *why =
            str_format(audit->arena, "it is for %s, and only packages for Linux are audited",
                       (*package)->distribution.architecture);
        if (run->packages || run->programs || run->shared_objects)
            report_add(audit->check->report,
                       &(Finding){SEVERITY_NOTE, CAUSE_WRONG_ARCHITECTURE,
                                  .file = (*package)->shown,
                                  .message = "a package for another operating system was skipped",
                                  .why = why});
        else
            report_unchecked(audit->check->report, (*package)->shown, why);
    }
}

bool audit_run(const Check *check, const AuditOptions *options, Error *error)
{
    AuditRun run = {.cache = binary_cache_create(check->context),
                    .environments.arena = check->arena};
    const Audit blank = {.check = check, .arena = check->arena, .options = options, .run = &run};
    Audit audit = blank;
    Installations installations = {0};
    Packages foreign = {0};
    if (!gpus_choose(&audit, error) || !findings_read_allow_list(&audit, error) ||
        !tree_add_paths(&audit, error) ||
        !installations_plan(&audit.tree, &installations, &foreign, error))
        return false;
    run.records = (PackageRecords){check->context, .sysroot = audit.root->sysroot};
    vec_each (installation, &installations) {
        if (!tree_takes_packages(&audit)) {
            if (!check_tree(&audit, error))
                return false;
            audit = blank;
        }
        if (!tree_add_installation(&audit, installation, error))
            return false;
    }
    if (!check_tree(&audit, error))
        return false;
    report_foreign(&audit, &foreign);
    platform_report_needs(&audit);
    findings_close(&audit);
    check->report->coverage = coverage(&audit);
    return true;
}
