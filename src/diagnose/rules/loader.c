/*
 * Rules for the faults that the model of the dynamic loader finds: missing libraries, missing
 * versions and incompatible variables.
 */
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/rules/load_fault.h"
#include "diagnose/rules/tables.h"

#include <inttypes.h>

static Root *root_of(const LoadFault *load)
{
    return load->loader->search->root;
}

static const char *needer_name(const LoadFault *load)
{
    return path_base(load->library->needer->shown);
}

/* A file inside a package has no path that a suggested command could use. */
static bool is_packed(const LoadFault *load, const Module *module)
{
    return root_is_unpacked(root_of(load), module->path);
}

/* Returns the missing library if DIR has a loadable copy of it, and NULL otherwise. */
static const Module *library_in(Arena *arena, const LoadFault *load, const char *dir)
{
    const MissingLibrary *missing = load->library;
    const char *real = root_find(root_of(load), path_join(arena, dir, path_base(missing->name)));
    const Module *module = real ? loader_open(load->loader, real) : NULL;
    return module && module_is_loadable(module) &&
                   machine_equal(module->binary->machine, missing->needer->binary->machine)
               ? module
               : NULL;
}

static const char *absolute_entry(const LoadFault *load, const char *dir)
{
    return root_installed(root_of(load), root_find(root_of(load), dir));
}

/* Returns the run path entry for the real directory DIR, relative to $ORIGIN where possible. */
static const char *entry_for(Arena *arena, const LoadFault *load, const char *dir)
{
    Root *root = root_of(load);
    const char *from = root_find(root, path_dir(arena, load->library->needer_path));
    if (load->image->rules.is_secure || !from)
        return absolute_entry(load, dir);
    const char *entry = "$ORIGIN", *to = root_installed(root, dir);
    for (from = root_installed(root, from); !path_within(to, from); from = path_dir(arena, from))
        entry = path_join(arena, entry, "..");
    const char *rest = path_within(to, from);
    return str_eq(rest, ".") ? entry : path_join(arena, entry, rest);
}

/* By default patchelf turns an RPATH into a RUNPATH, which breaks libraries that inherit it. */
static const char *add_rpath_command(Arena *arena, const LoadFault *load, const char *entry)
{
    const Module *needer = load->library->needer;
    const bool keeps_rpath = !needer->binary->runpath &&
                             (needer->binary->rpath || image_member(load->image, needer)->rpath);
    return str_format(arena, "patchelf %s--add-rpath %s %s", keeps_rpath ? "--force-rpath " : "",
                      shell_quote(arena, entry), shell_quote(arena, needer->shown));
}

static Fix fix_by_run_path(Arena *arena, const LoadFault *load, const char *entry)
{
    const char *flag = str_format(arena, "-Wl,-rpath,%s", entry);
    const char *text = str_format(arena, "link it with %s", shell_quote(arena, flag));
    if (!is_packed(load, load->library->needer))
        text = str_format(arena, "%s, or run: %s", text, add_rpath_command(arena, load, entry));
    return (Fix){FIX_ADD_RUN_PATH, .path = entry, .words = strings_of(arena, flag),
                 .target.name = needer_name(load), .text = text};
}

static Conclusion for_another_machine(Arena *arena, const MissingLibrary *missing)
{
    const char *wanted = machine_name(arena, missing->needer->binary->machine);
    return (Conclusion){
        CAUSE_WRONG_ARCHITECTURE,
        .why = str_format(arena, "it needs %s for %s, and %s is built for %s", missing->name,
                          wanted, missing->rejected->shown,
                          machine_name(arena, missing->rejected->binary->machine)),
        .fix.text = str_format(arena, "install or rebuild %s for %s", missing->name, wanted)};
}

static Conclusion no_shared_library(Arena *arena, const LoadFault *load)
{
    const Module *rejected = load->library->rejected;
    const Binary *binary = rejected->binary;
    const bool is_damaged =
        binary->kind == BINARY_OTHER && !binary->machine.format &&
        (!binary->bytes.size || memchr(binary->bytes.data, 0, binary->bytes.size));
    return (Conclusion){
        is_damaged ? CAUSE_DAMAGED_FILE : CAUSE_LIBRARY_NOT_FOUND,
        .why = str_format(arena, "the search for %s ends at %s, which is %s", load->library->name,
                          rejected->shown,
                          rejected->is_runnable ? "a program"
                          : !binary->bytes.size ? "empty"
                                                : "no shared library"),
        .fix.text =
            is_damaged
                ? str_format(arena, "install %s again", rejected->shown)
                : str_format(
                      arena,
                      "put the shared library there, or relink %s so that it names that library's soname",
                      needer_name(load))};
}

/* The search ended at a file or a name that the loader rejects. */
static Conclusion rule_library_rejected_by_loader(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const MissingLibrary *missing = load->library;
    switch (missing->kind) {
    case MISSING_FOREIGN:
        return for_another_machine(arena, missing);
    case MISSING_UNUSABLE:
        return no_shared_library(arena, load);
    case MISSING_NO_DLOPEN:
        return (Conclusion){
            CAUSE_BAD_FLAG,
            .why = str_format(arena, "%s is linked with -z nodlopen, so dlopen refuses it",
                              missing->rejected->shown),
            .fix.text = str_format(arena, "relink %s without -z nodlopen, or link the host with it",
                                   path_base(missing->rejected->shown))};
    case MISSING_TOKEN:
        return (Conclusion){
            CAUSE_LIBRARY_NOT_FOUND,
            .why = str_format(arena, "it names %s, and %s is set-id, which forbids the token",
                              missing->name, image_program(load->image)->shown),
            .fix.text = str_format(
                arena, "give the library a plain soname, and relink %s with an absolute run path",
                needer_name(load))};
    default:
        return NO_CONCLUSION;
    }
}

static Conclusion rule_folder_ignored_for_set_id(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    vec_each (place, &load->library->tried)
        if (place->kind == PLACE_REFUSED && library_in(arena, load, place->path))
            return (Conclusion){
                CAUSE_LIBRARY_NOT_FOUND,
                .why = str_format(arena,
                                  "it needs %s, and as %s is set-id, the loader ignores %s in %s",
                                  fault->subject, image_program(load->image)->shown,
                                  place->dir.spelled, search_dir_source(arena, &place->dir)),
                .fix = fix_by_run_path(arena, load, absolute_entry(load, place->path))};
    return NO_CONCLUSION;
}

/* If a library has no soname, the linker records the path that it was given. */
static Conclusion rule_library_needed_by_path(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const Module *copy = load->copy, *needer = load->library->needer;
    const char *needed = fault->subject, *name = shell_quote(arena, path_base(needed));
    if (!copy)
        return NO_CONCLUSION;
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        .why = str_format(arena, "it names the path %s, and the library is installed as %s", needed,
                          copy->shown),
        .fix.text = str_format(arena, "link the library with -Wl,-soname,%s, and relink %s", name,
                               needer_name(load)),
        .other_fix.text =
            is_packed(load, needer)
                ? NULL
                : str_format(
                      arena, "or run: patchelf --replace-needed %s %s %s && %s",
                      shell_quote(arena, needed), name, shell_quote(arena, needer->shown),
                      add_rpath_command(arena, load,
                                        entry_for(arena, load, path_dir(arena, copy->path))))};
}

/* $ORIGIN is the directory of the path that was opened, and not that of a symlink's target. */
static Conclusion rule_origin_of_symlink(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const Module *needer = load->library->needer;
    const char *opened_in = root_find(root_of(load), path_dir(arena, load->library->needer_path));
    if (strchr(fault->subject, '/') || str_compare(opened_in, path_dir(arena, needer->path)) == 0)
        return NO_CONCLUSION;
    const SearchDirs dirs = library_search_run_path(load->loader->search, &load->image->rules,
                                                    needer->file, needer->path);
    vec_each (dir, &dirs)
        if (library_in(arena, load, dir->path))
            return (Conclusion){
                CAUSE_LIBRARY_NOT_FOUND,
                .why = str_format(
                    arena,
                    "it needs %s, and it is opened through a symlink, whose directory is its $ORIGIN",
                    fault->subject),
                .fix = fix_by_run_path(arena, load, absolute_entry(load, dir->path))};
    return NO_CONCLUSION;
}

/* ldconfig caches a library under its soname, and only if that starts with "lib" or "ld-". */
static Conclusion rule_stale_ldconfig_cache(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const char *sysroot = root_of(load)->sysroot;
    if (strchr(fault->subject, '/') || load->library->needer->binary->ignores_default_dirs ||
        (root_of(load)->is_destdir_ours && !*sysroot))
        return NO_CONCLUSION;
    vec_each (dir, &load->loader->search->configured) {
        const Module *library = library_in(arena, load, root_place(root_of(load), *dir));
        if (library && str_eq(module_name(library), fault->subject))
            return (Conclusion){
                CAUSE_LIBRARY_NOT_FOUND,
                .why = str_format(
                    arena,
                    "it needs %s, which is in %s; ld.so.conf lists that directory, but the loader reads only the cache",
                    fault->subject, *dir),
                .fix.text =
                    *sysroot ? str_format(arena, "run ldconfig -r %s", shell_quote(arena, sysroot))
                             : "run ldconfig"};
    }
    return NO_CONCLUSION;
}

/* Returns a sentence on why the program's own run path does not help, or NULL. */
static const char *run_path_of_program(Arena *arena, const LoadFault *load)
{
    const Module *program = image_program(load->image), *needer = load->library->needer;
    const char *name = path_base(program->shown);
    if (program != needer && program->binary->runpath)
        return str_format(arena, "the RUNPATH of %s applies only to the direct dependencies of %s",
                          name, name);
    if (program != needer && program->binary->rpath && needer->binary->runpath)
        return str_format(arena, "it has a RUNPATH, so the RPATH of %s does not count", name);
    return NULL;
}

static Conclusion rule_library_not_on_search_path(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const Module *copy = load->copy;
    if (!copy)
        return NO_CONCLUSION;
    const char *name = fault->subject, *dir = path_dir(arena, copy->path);
    const char *link = path_join(arena, dir, name);
    if (root_find(root_of(load), link))
        return (Conclusion){
            CAUSE_LIBRARY_NOT_FOUND,
            .why = str_format(arena, "it needs %s, which is in %s, where the loader does not look",
                              name, path_dir(arena, copy->shown)),
            run_path_of_program(arena, load),
            .fix = fix_by_run_path(arena, load, entry_for(arena, load, dir))};
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND,
        .why = str_format(arena, "it needs %s, and the tree has that library only as %s", name,
                          copy->shown),
        run_path_of_program(arena, load),
        .fix.text = is_packed(load, copy) ? str_format(arena, "pack it under the name %s too", name)
                                          : str_format(arena, "ln -sfn %s %s",
                                                       shell_quote(arena, path_base(copy->path)),
                                                       shell_quote(arena, link))};
}

static Conclusion rule_library_not_installed(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const char *name = fault->subject, *stem = library_name_of_file(arena, name);
    const ApiChange *change = library_change(stem);
    const char *better =
        change ? str_format(arena, "lib%s was removed in %s: %s", stem, change->release,
                            change->advice ? change->advice : "build without it")
        : fault->load->other_release
            ? str_format(arena, "rebuild it against %s, which is the release that is installed",
                         fault->load->other_release)
            : NULL;
    const Fix install = {
        FIX_INSTALL, .name = name,
        .text = str_format(
            arena,
            "install %s where the loader looks; if another package provides it, pass --allow %s",
            name, shell_quote(arena, name))};
    return (Conclusion){
        CAUSE_LIBRARY_NOT_FOUND, .why = str_format(arena, "it needs %s, which is not found", name),
        .fix = better ? (Fix){.text = better} : install, .other_fix = better ? install : (Fix){0}};
}

static Conclusion rule_missing_symbol_version(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const LoadFault *load = fault->load;
    const MissingVersion *missing = load->version;
    const char *name = missing->provider ? module_name(missing->provider) : missing->need->library;
    if (!missing->provider)
        return (Conclusion){
            CAUSE_VERSION_MISMATCH,
            .why = str_format(
                arena,
                "it needs versions from %s, and no loaded file has that name, which fails an assertion in the loader",
                name),
            .fix.text =
                str_format(arena, "link the library with -Wl,-soname,%s, and relink %s with it",
                           shell_quote(arena, path_base(name)), path_base(missing->needer->shown))};
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena, "it was built against another %s: the one in use lacks %s %s",
                          name, load->lacks->len == 1 ? "version" : "versions",
                          strings_join(arena, load->lacks, ", ")),
        load->how_loaded,
        .fix.text = str_format(
            arena, "put the %s that it was built against first, or rebuild it against this one",
            name)};
}

static Conclusion rule_tls_mismatch_at_load(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Misbinding *misbinding = fault->load->misbinding;
    const Module *definer = misbinding->definition.module;
    const bool is_thread_local = misbinding->definition.symbol->is_thread_local;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(
            arena,
            "it was compiled for %s variable, and that of %s is %sthread-local: the loader binds the two anyway",
            is_thread_local ? "an ordinary" : "a thread-local", definer->shown,
            is_thread_local ? "" : "not "),
        .fix.text = str_format(arena, "recompile %s with the headers of this %s",
                               path_base(fault->file), module_name(definer)),
        .symbol = fault->subject};
}

/* After a copy relocation the library uses the program's copy too, and overruns its end. */
static Conclusion rule_copy_relocation_too_small(const RuleContext *context, const Fault *fault)
{
    Arena *arena = context->arena;
    const Misbinding *misbinding = fault->load->misbinding;
    const Module *definer = misbinding->definition.module;
    return (Conclusion){
        CAUSE_VERSION_MISMATCH,
        .why = str_format(arena,
                          "it has room for a copy of %" PRIu64
                          " bytes, and the variable in %s has %" PRIu64,
                          misbinding->reference.symbol->size, definer->shown,
                          misbinding->definition.symbol->size),
        .fix.text =
            str_format(arena, "rebuild %s against this %s, or use the one that it was built with",
                       path_base(fault->file), module_name(definer)),
        .symbol = fault->subject};
}

static const Rule rules[] = {
    RULE(NO_NEEDED, rule_library_rejected_by_loader, REFERENCE, WITH_LOADER),
    RULE(NO_NEEDED, rule_folder_ignored_for_set_id, BUILD, WITH_LOADER),
    RULE_FOR(NO_NEEDED, "*/*", rule_library_needed_by_path, LINKED_FILE, WITH_LOADER),
    RULE(NO_NEEDED, rule_origin_of_symlink, LINKED_FILE, WITH_LOADER),
    RULE_FOR(NO_NEEDED, "lib*.so* ld-*.so*", rule_stale_ldconfig_cache, OTHER_FILE, WITH_LOADER),
    RULE(NO_NEEDED, rule_library_not_on_search_path, SAME_NAME, WITH_LOADER),
    RULE(NO_NEEDED, rule_library_not_installed, DEFAULT, WITH_LOADER),
    RULE(NO_VERSION, rule_missing_symbol_version, DEFAULT, WITH_LOADER),
    RULE(THREAD_LOCAL, rule_tls_mismatch_at_load, DEFAULT, WITH_LOADER),
    RULE(COPY_TOO_SMALL, rule_copy_relocation_too_small, DEFAULT, WITH_LOADER),
};

const RuleTable loader_rules = RULE_TABLE(rules);
