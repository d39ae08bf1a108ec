/*
 * A file is checked where it will be used: a library in the processes of the tree that load it, a
 * plugin in its host, and only what nothing loads on its own.
 */
#include "checks/audit/findings.h"

#include "base/path.h"
#include "binary/fatbin.h"

static bool parse_gpus(Arena *arena, const Strings *names, Gpus *gpus, Error *error)
{
    vec_each (name, names) {
        GpuArch arch;
        if (!gpu_arch_parse(*name, &arch))
            return fail(error, "--gpu-arch takes names such as sm_90, not '%s'", *name);
        bool is_new = true;
        vec_each (sm, gpus)
            is_new = is_new && *sm != arch.sm;
        if (is_new)
            vec_push(arena, gpus, arch.sm);
    }
    return true;
}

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

/* Every program, and each library or plugin that is in no other's image. */
static Images pick_subjects(const Audit *audit, const Images *images)
{
    Arena *arena = audit->arena;
    Images sorted = {0}, subjects = {0};
    vec_each (image, images)
        vec_push(arena, &sorted, *image);
    vec_sort(&sorted, largest_first);
    bool *is_loaded = arena_array(arena, bool, audit->loader->modules.len);
    vec_each (image, &sorted)
        if (!is_loaded[(*image)->subject->id])
            vec_each (member, &(*image)->members)
                is_loaded[member->module->id] |= member->module != (*image)->subject;
    vec_each (image, images)
        if (!is_loaded[(*image)->subject->id])
            vec_push(arena, &subjects, *image);
    return subjects;
}

static void check_images(Audit *audit, const Images *images, const Images *named_hosts)
{
    const Images subjects = pick_subjects(audit, images);
    runtimes_expect(audit);
    const Placements placements = hosts_try(audit, &subjects, images, named_hosts);
    runtimes_check(audit, &placements, images);
    vec_each (placement, &placements)
        libraries_check(audit, placement);
    versions_check(audit, &placements);
    symbols_check(audit, &placements);
    stubs_check(audit, &placements, images);
}

static const char *coverage(const Audit *audit, const Images *images, size_t with_device_code)
{
    Arena *arena = audit->arena;
    size_t programs = 0, others = 0;
    vec_each (image, images)
        if (image == images->at || image[-1]->subject != (*image)->subject)
            ++*((*image)->subject->is_runnable ? &programs : &others);
    Strings kinds = {0};
    if (programs)
        vec_push(arena, &kinds, str_count(arena, programs, "program"));
    if (others)
        vec_push(arena, &kinds, str_count(arena, others, "shared object"));
    Strings clauses = strings_of(arena, kinds.len ? str_format(arena, "Followed the loading of %s",
                                                               strings_join(arena, &kinds, " and "))
                                                  : "Found no program or shared object to load");
    if (audit->options->gpus.len)
        vec_push(arena, &clauses,
                 str_format(arena, "checked the device code of %s for %s",
                            str_count(arena, with_device_code, "file"),
                            strings_join(arena, &audit->options->gpus, ", ")));
    if (audit->excused.entries.len)
        vec_push(arena, &clauses,
                 str_format(arena, "excused %s by the allow list",
                            str_count(arena, audit->excused.entries.len, "name")));
    return str_format(arena, "%s.", strings_join(arena, &clauses, "; "));
}

/* What the search or the binding could not read, once it came to need it. */
static void report_unreadable(Audit *audit)
{
    vec_each (cache, &audit->loader->search->damaged_caches.entries)
        report_unchecked(audit->check->report, cache->key, cache->value);
    vec_each (module, &audit->loader->modules)
        if ((*module)->binary && (*module)->problem)
            findings_add_unchecked(audit, *module, (*module)->problem);
}

bool audit_run(const Check *check, const AuditOptions *options, Error *error)
{
    Audit audit = {.check = check, .arena = check->arena, .options = options};
    Gpus gpus = {0};
    Images named_hosts = {0};
    if (!parse_gpus(audit.arena, &options->gpus, &gpus, error) ||
        !findings_read_allow_list(&audit, error) || !tree_gather(&audit, error) ||
        !load_named_hosts(&audit, &named_hosts, error))
        return false;
    audit.binder = binder_create(audit.loader, check->engine);
    const Images all = tree_load_each(&audit);
    const Images images = processors_check(&audit, &all);
    check_images(&audit, &images, &named_hosts);
    const size_t with_device_code = gpus.len ? device_code_check(&audit, &gpus) : 0;
    report_unreadable(&audit);
    findings_close(&audit);
    check->report->coverage = coverage(&audit, &images, with_device_code);
    return true;
}
