/*
 * Finds the tree's main architecture, and reports the files that are built for another. Such a file
 * is a mistake if it lies among the main architecture's files. A directory of them is deliberate,
 * as for 32-bit libraries or a cross compiler's target.
 */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "diagnose/libraries.h"
#include "package/processor.h"

typedef struct {
    size_t count;
    size_t hosts; /* how many are programs or libraries, rather than plugins */
    const Module *first;
    bool has_system;  /* the system has a C library for this architecture */
    bool is_declared; /* the package of one of the files declares this architecture */
} FileCount;

typedef struct {
    Audit *audit;
    Map machines;        /* from a machine's name to its FileCount */
    Map folders;         /* from a machine's name and a directory to a FileCount */
    Map skipped;         /* the paths of the files that a library search skipped */
    Map native_packages; /* the paths of the packages with a file for their declared machine */
    const FileCount *main;
} MachineCounts;

static FileCount *count_of_machine(MachineCounts *counts, const Module *module)
{
    Arena *arena = counts->audit->arena;
    return map_obtain(arena, &counts->machines, machine_name(arena, module->binary->machine),
                      FileCount);
}

/* Returns the count of the files with SAMPLE's architecture in MODULE's directory. */
static FileCount *count_in_folder(MachineCounts *counts, const Module *module, const Module *sample)
{
    Arena *arena = counts->audit->arena;
    const char *key = str_format(arena, "%s %s", machine_name(arena, sample->binary->machine),
                                 path_dir(arena, module->path));
    return map_obtain(arena, &counts->folders, key, FileCount);
}

static const Processor *declared_processor(const Audit *audit, const Module *module)
{
    const Package *package = declaring_package(audit, module);
    return package ? processor_named(package->distribution.architecture) : NULL;
}

static bool lacks_libc(const Image *image)
{
    vec_each (missing, &image->missing)
        if (name_matches(path_base(missing->name), "libc.so* libc.musl* ld-*.so* ld.so* ld64.so*"))
            return true;
    return false;
}

/* Returns whether A is a better main architecture. Any number of plugins must match their hosts. */
static bool outweighs(const FileCount *a, const FileCount *b)
{
    if (a->is_declared != b->is_declared)
        return a->is_declared;
    if (!a->hosts != !b->hosts)
        return a->hosts > 0;
    return a->count != b->count ? a->count > b->count : a->has_system && !b->has_system;
}

static void count_machines(MachineCounts *counts, const Images *images)
{
    Audit *audit = counts->audit;
    vec_each (image, images) {
        const Module *module = (*image)->subject;
        FileCount *files = count_of_machine(counts, module);
        if (!files->count++) {
            files->first = module;
            files->has_system = loader_find_in_system(audit->loader, module, "libc.so.6") != NULL;
        }
        files->hosts += module->is_runnable || module_is_library(audit->arena, module);
        count_in_folder(counts, module, module)->count++;
        const Processor *declared = declared_processor(audit, module);
        if (declared && machine_equal(declared->machine, module->binary->machine)) {
            files->is_declared = true;
            map_add(audit->arena, &counts->native_packages, declaring_package(audit, module)->path);
        }
    }
    vec_each (entry, &counts->machines.entries) {
        const FileCount *files = entry->value;
        if (!counts->main || outweighs(files, counts->main))
            counts->main = files;
    }
    vec_each (image, images)
        if (count_of_machine(counts, (*image)->subject) == counts->main)
            vec_each (missing, &(*image)->missing)
                if (missing->kind == MISSING_FOREIGN && !is_absent_driver(missing))
                    map_add(audit->arena, &counts->skipped, missing->rejected->path);
}

static bool is_in_main_folder(const Audit *audit, const Module *module)
{
    const char *dir = path_dir(audit->arena, module->path);
    return str_eq(path_base(dir), "bin") &&
           strings_contain(&audit->prefixes, path_dir(audit->arena, dir));
}

static bool names_a_processor(const char *path)
{
    return name_matches(path_base(path), "*32[._-]* *32 *64[._-]* *64 *64le* *86[._-]* *86 arm* "
                                         "*[._-]arm* *s390* *ppc* *mips*");
}

/* Returns whether MODULE is a plugin, as in lib/app, with no host of its own architecture. */
static bool is_orphan(MachineCounts *counts, const Module *module)
{
    Arena *arena = counts->audit->arena;
    return counts->main->hosts && !count_of_machine(counts, module)->hosts &&
           module->binary->needed.len && module_is_below_library_folder(arena, module) &&
           !names_a_processor(path_dir(arena, module->path));
}

/* Returns whether the main architecture has the same soname, in which case the loader uses that. */
static bool has_native_variant(MachineCounts *counts, const Module *module)
{
    const Modules *same_name = map_get(&counts->audit->by_name, module_name(module));
    for (size_t i = 0; module->binary->soname && i < same_name->len; i++)
        if (count_of_machine(counts, same_name->at[i]) == counts->main)
            return true;
    return false;
}

static bool is_misplaced(MachineCounts *counts, const Image *image)
{
    Arena *arena = counts->audit->arena;
    const Module *module = image->subject;
    if (module_component(arena, module))
        return true;
    /* It may be a helper for 32-bit programs, or one of a set with a file for each architecture. */
    if ((module->is_runnable && count_of_machine(counts, module)->has_system) ||
        names_a_processor(module->path) || has_native_variant(counts, module))
        return false;
    return is_in_main_folder(counts->audit, module) || is_orphan(counts, module) ||
           count_in_folder(counts, module, counts->main->first)->count >=
               count_in_folder(counts, module, module)->count;
}

/*
 * Returns whether MODULE is not for the architecture that its package declares. Debian ships 32-bit
 * libraries, cross compilers' libraries and firmware in packages for the host's architecture, so
 * those directories are exempt.
 */
static bool contradicts_package(const MachineCounts *counts, const Module *module)
{
    const Processor *declared = declared_processor(counts->audit, module);
    if (!declared || machine_equal(declared->machine, module->binary->machine))
        return false;
    const InstalledMember *packed = packed_member(counts->audit, module);
    const bool is_extension = python_is_extension(module->binary);
    if (map_has(&counts->native_packages, packed->package->path))
        return is_extension && !python_has_matching_variant(counts->audit, module);
    return is_extension || packed->package->distribution.format == PACKAGE_WHEEL ||
           (!path_has_folder(packed->member->name,
                             "share firmware lib32 libx32 32 sysroot *-cross") &&
            !name_matches(packed->member->name, "usr/[!l]*-*-*/* [!lu]*-linux-*/*"));
}

static void report_wrong_machine(const MachineCounts *counts, const Module *module,
                                 const Processor *declared)
{
    Arena *arena = counts->audit->arena;
    const char *own = machine_name(arena, module->binary->machine);
    const char *main =
        machine_name(arena, declared ? declared->machine : counts->main->first->binary->machine);
    findings_add(
        counts->audit, module, own,
        (Finding){
            .cause = CAUSE_WRONG_ARCHITECTURE,
            .fails_at = STAGE_LOAD,
            .message = will_not_load(arena, module),
            .why = str_format(arena, "it is built for %s, and the %s for %s", own,
                              declared ? "package is" : "tree", main),
            .fixes = manual_fixes(
                arena,
                str_format(arena, "rebuild it in a clean tree with the compiler for %s", main))});
}

static void report_no_libc(MachineCounts *counts, const Module *module)
{
    Audit *audit = counts->audit;
    const char *machine = machine_name(audit->arena, module->binary->machine);
    const char *why = str_format(
        audit->arena, "it is built for %s, whose C library is not here; name a --sysroot", machine);
    if (count_of_machine(counts, module) == counts->main)
        findings_add_unchecked(audit, module, why);
    else
        findings_add(audit, module, machine,
                     (Finding){.severity = SEVERITY_NOTE,
                               .cause = CAUSE_WRONG_ARCHITECTURE,
                               .message = "a file for another architecture was skipped",
                               .why = why});
}

static void warn_of_extension_in_pure_wheel(Audit *audit, const Module *module)
{
    const Package *package = declaring_package(audit, module);
    if (!package || package->distribution.format != PACKAGE_WHEEL ||
        package->distribution.architecture || !python_is_extension(module->binary))
        return;
    Arena *arena = audit->arena;
    findings_add(
        audit, module, package->path,
        (Finding){SEVERITY_WARNING, CAUSE_WRONG_ARCHITECTURE, .fails_at = STAGE_LOAD,
                  .message = str_format(arena, "%s loads only on %s", title_of(arena, module),
                                        machine_name(arena, module->binary->machine)),
                  .why = "the wheel is tagged for any platform, so pip installs it on all",
                  .fixes = manual_fixes(arena, "build it as a platform wheel")});
}

Images processors_check(Audit *audit, const Images *images)
{
    MachineCounts counts = {.audit = audit};
    count_machines(&counts, images);
    Images loadable = {0};
    vec_each (image, images) {
        const Module *module = (*image)->subject;
        const FileCount *files = count_of_machine(&counts, module);
        const bool is_main = files == counts.main;
        if (!is_main && map_has(&counts.skipped, module->path))
            continue; /* the finding goes to the file that needs this one */
        warn_of_extension_in_pure_wheel(audit, module);
        if (contradicts_package(&counts, module))
            report_wrong_machine(&counts, module, declared_processor(audit, module));
        else if (!is_main && is_misplaced(&counts, *image))
            report_wrong_machine(&counts, module, NULL);
        else if (!files->has_system && lacks_libc(*image) && !(is_main && *audit->root->sysroot))
            report_no_libc(&counts, module);
        else
            vec_push(audit->arena, &loadable, *image);
    }
    return loadable;
}
