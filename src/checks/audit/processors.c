/*
 * Files for another processor than the rest of the tree. One that lies among the others is a
 * mistake; a folder of them is a choice, as for a 32-bit library or a cross compiler's target.
 */
#include "checks/audit/findings.h"

#include "base/path.h"
#include "diagnose/libraries.h"

typedef struct {
    size_t count;
    size_t hosts; /* its programs and libraries, as against plugins */
    const Module *first;
    bool has_system; /* there is a C library for it */
} FileCount;

typedef struct {
    Audit *audit;
    Map machines; /* from a machine's name to its FileCount */
    Map folders;  /* from a machine's name and a folder to a FileCount */
    Map skipped;  /* the paths of the files that a search has passed over */
    const FileCount *main;
} MachineCounts;

static FileCount *count_of_machine(MachineCounts *counts, const Module *module)
{
    Arena *arena = counts->audit->arena;
    return map_obtain(arena, &counts->machines, machine_name(arena, module->binary->machine),
                      FileCount);
}

/* Of the files like SAMPLE in the folder of MODULE. */
static FileCount *count_in_folder(MachineCounts *counts, const Module *module, const Module *sample)
{
    Arena *arena = counts->audit->arena;
    const char *key = str_format(arena, "%s %s", machine_name(arena, sample->binary->machine),
                                 path_dir(arena, module->path));
    return map_obtain(arena, &counts->folders, key, FileCount);
}

static bool lacks_libc(const Image *image)
{
    vec_each (missing, &image->missing)
        if (name_matches(path_base(missing->name), "libc.so* libc.musl* ld-*.so* ld.so* ld64.so*"))
            return true;
    return false;
}

/* However many plugins there are, they must suit what opens them. */
static bool outweighs(const FileCount *a, const FileCount *b)
{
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
                    map_add(audit->arena, &counts->skipped, missing->culprit->path);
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

/* A plugin in a folder such as lib/app, with nothing of its own kind to open it. */
static bool is_orphan(MachineCounts *counts, const Module *module)
{
    Arena *arena = counts->audit->arena;
    return counts->main->hosts && !count_of_machine(counts, module)->hosts &&
           module->binary->needed.len && module_is_below_library_folder(arena, module) &&
           !names_a_processor(path_dir(arena, module->path));
}

/* The loader passes over it, and takes the other. */
static bool has_native_twin(MachineCounts *counts, const Module *module)
{
    const Modules *namesakes = map_get(&counts->audit->by_name, module_name(module));
    for (size_t i = 0; module->binary->soname && i < namesakes->len; i++)
        if (count_of_machine(counts, namesakes->at[i]) == counts->main)
            return true;
    return false;
}

static bool is_stray(MachineCounts *counts, const Image *image)
{
    Arena *arena = counts->audit->arena;
    const Module *module = image->subject;
    if (module_component(arena, module))
        return true;
    /* A helper for 32-bit programs, or one file for each processor. */
    if ((module->is_runnable && count_of_machine(counts, module)->has_system) ||
        names_a_processor(module->path) || has_native_twin(counts, module))
        return false;
    return is_in_main_folder(counts->audit, module) || is_orphan(counts, module) ||
           count_in_folder(counts, module, counts->main->first)->count >=
               count_in_folder(counts, module, module)->count;
}

static void report_stray(const MachineCounts *counts, const Module *module)
{
    Arena *arena = counts->audit->arena;
    const char *own = machine_name(arena, module->binary->machine);
    const char *main = machine_name(arena, counts->main->first->binary->machine);
    findings_add(
        counts->audit, module, own,
        (Finding){
            .cause = CAUSE_WRONG_ARCHITECTURE,
            .fails_at = STAGE_LOAD,
            .message = will_not_load(arena, module),
            .why = str_format(arena, "it is built for %s, and the tree for %s", own, main),
            .fixes = fixes_in_words(
                arena, str_format(arena, "rebuild it from clean with the compiler for %s", main))});
}

static void report_out_of_reach(MachineCounts *counts, const Module *module)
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
                               .message = "a file for another processor is left aside",
                               .why = why});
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
            continue; /* the file that needs it gets the finding */
        if (!is_main && is_stray(&counts, *image))
            report_stray(&counts, module);
        else if (!files->has_system && lacks_libc(*image) && !(is_main && *audit->root->sysroot))
            report_out_of_reach(&counts, module);
        else
            vec_push(audit->arena, &loadable, *image);
    }
    return loadable;
}
