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
} Tally;

typedef struct {
    Audit *audit;
    Map machines; /* from a machine's name to its Tally */
    Map folders;  /* from a machine's name and a folder to a Tally */
    Map skipped;  /* the paths of the files that a search has passed over */
    const Tally *main;
} Census;

static Tally *machine_tally(Census *census, const Module *module)
{
    Arena *arena = census->audit->arena;
    return map_obtain(arena, &census->machines, machine_name(arena, module->binary->machine),
                      Tally);
}

/* Of the files like SAMPLE in the folder of MODULE. */
static Tally *folder_tally(Census *census, const Module *module, const Module *sample)
{
    Arena *arena = census->audit->arena;
    const char *key = str_format(arena, "%s %s", machine_name(arena, sample->binary->machine),
                                 path_dir(arena, module->path));
    return map_obtain(arena, &census->folders, key, Tally);
}

static bool lacks_libc(const Image *image)
{
    vec_each (gap, &image->gaps)
        if (name_matches(path_base(gap->name), "libc.so* libc.musl* ld-*.so* ld.so* ld64.so*"))
            return true;
    return false;
}

/* However many plugins there are, they must suit what opens them. */
static bool outweighs(const Tally *a, const Tally *b)
{
    if (!a->hosts != !b->hosts)
        return a->hosts > 0;
    return a->count != b->count ? a->count > b->count : a->has_system && !b->has_system;
}

static void take_census(Census *census, const Images *images)
{
    Audit *audit = census->audit;
    vec_each (image, images) {
        const Module *module = (*image)->subject;
        Tally *tally = machine_tally(census, module);
        if (!tally->count++) {
            tally->first = module;
            tally->has_system = search_system(&audit->search, module, "libc.so.6") != NULL;
        }
        tally->hosts += module->is_runnable || module_is_library(audit->arena, module);
        folder_tally(census, module, module)->count++;
    }
    vec_each (entry, &census->machines.entries) {
        const Tally *tally = entry->value;
        if (!census->main || outweighs(tally, census->main))
            census->main = tally;
    }
    vec_each (image, images)
        if (machine_tally(census, (*image)->subject) == census->main)
            vec_each (gap, &(*image)->gaps)
                if (gap->kind == GAP_FOREIGN)
                    map_add(audit->arena, &census->skipped, gap->culprit->path);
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
static bool is_orphan(Census *census, const Module *module)
{
    Arena *arena = census->audit->arena;
    return census->main->hosts && !machine_tally(census, module)->hosts &&
           module->binary->needed.len && module_is_below_library_folder(arena, module) &&
           !names_a_processor(path_dir(arena, module->path));
}

/* The loader passes over it, and takes the other. */
static bool has_native_twin(Census *census, const Module *module)
{
    const Modules *namesakes = map_get(&census->audit->by_name, module_name(module));
    for (size_t i = 0; module->binary->soname && i < namesakes->len; i++)
        if (machine_tally(census, namesakes->at[i]) == census->main)
            return true;
    return false;
}

static bool is_stray(Census *census, const Image *image)
{
    Arena *arena = census->audit->arena;
    const Module *module = image->subject;
    if (module_component(arena, module))
        return true;
    /* A helper for 32-bit programs, or one file for each processor. */
    if ((module->is_runnable && machine_tally(census, module)->has_system) ||
        names_a_processor(module->path) || has_native_twin(census, module))
        return false;
    return is_in_main_folder(census->audit, module) || is_orphan(census, module) ||
           folder_tally(census, module, census->main->first)->count >=
               folder_tally(census, module, module)->count;
}

static void report_stray(const Census *census, const Module *module)
{
    Arena *arena = census->audit->arena;
    const char *own = machine_name(arena, module->binary->machine);
    const char *main = machine_name(arena, census->main->first->binary->machine);
    findings_add(
        census->audit, module, own,
        (Finding){
            .cause = CAUSE_WRONG_ARCHITECTURE,
            .fails_at = STAGE_LOAD,
            .message = will_not_load(arena, module),
            .why = str_format(arena, "it is built for %s, and the tree for %s", own, main),
            .fixes = fixes_in_words(
                arena, str_format(arena, "rebuild it from clean with the compiler for %s", main))});
}

static void report_out_of_reach(Census *census, const Module *module)
{
    Audit *audit = census->audit;
    const char *machine = machine_name(audit->arena, module->binary->machine);
    const char *why = str_format(
        audit->arena, "it is built for %s, whose C library is not here; name a --sysroot", machine);
    if (machine_tally(census, module) == census->main)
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
    Census census = {.audit = audit};
    take_census(&census, images);
    Images loadable = {0};
    vec_each (image, images) {
        const Module *module = (*image)->subject;
        const Tally *tally = machine_tally(&census, module);
        const bool is_main = tally == census.main;
        if (!is_main && map_has(&census.skipped, module->path))
            continue; /* the file that needs it gets the finding */
        if (!is_main && is_stray(&census, *image))
            report_stray(&census, module);
        else if (!tally->has_system && lacks_libc(*image) && !(is_main && *audit->root.sysroot))
            report_out_of_reach(&census, module);
        else
            vec_push(audit->arena, &loadable, *image);
    }
    return loadable;
}
