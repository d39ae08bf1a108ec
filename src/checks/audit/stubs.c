/*
 * Reports CUDA stub libraries that would be loaded at run time. The toolkit's stubs replace the
 * driver at link time only. If the loader finds one, it hides the real driver, and every call fails
 * with error 34.
 */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "base/shell.h"
#include "checks/audit/findings.h"
#include "diagnose/libraries.h"

static const char *const driver_files[] = {"libcuda.so.1", "libnvidia-ml.so.1"};

static bool is_stub_folder(const char *dir)
{
    return str_eq(path_base(dir), "stubs");
}

static bool is_named_as_cuda(const char *path)
{
    return name_matches(path_base(path), "libcu*.so* libnv*.so* libnpp*.so*");
}

/* Other projects also have directories called stubs, with working libraries in them. */
static bool holds_other_libraries_only(Arena *arena, const char *dir)
{
    const Strings files = file_glob_under(arena, dir, "*.so*");
    vec_each (file, &files)
        if (is_named_as_cuda(*file))
            return false;
    return files.len > 0;
}

static bool is_stub(const Audit *audit, const Module *module)
{
    return module->binary && library_is_stub(audit->arena, module->binary);
}

/* Returns whether MODULE, or the CUDA runtime that inherits its RPATH, may dlopen() DRIVER. */
static bool may_open(const Module *module, const char *driver)
{
    const Binary *binary = module->binary;
    vec_each (name, &binary->needed)
        if (str_starts(*name, "libcudart") && !binary->runpath)
            return true;
    return module_mentions(module, driver);
}

static const char *run_path_without(Arena *arena, const Module *module, const char *entry)
{
    const Binary *binary = module->binary;
    const Strings entries = run_path_split(arena, run_path_of(binary), ":");
    Strings kept = {0};
    vec_each (other, &entries)
        if (!str_eq(*other, entry))
            vec_push(arena, &kept, *other);
    const char *file = shell_quote(arena, module->shown);
    if (!kept.len)
        return str_format(arena, "patchelf --remove-rpath %s", file);
    return str_format(arena, "patchelf %s--set-rpath %s %s",
                      binary->runpath ? "" : "--force-rpath ",
                      shell_quote(arena, strings_join(arena, &kept, ":")), file);
}

/* STUB is the file that would be loaded, or NULL if the directory has none that would be. */
static void report_run_path(Audit *audit, const SearchDir *dir, const char *stub)
{
    Arena *arena = audit->arena;
    const Module *owner = loader_module(audit->loader, dir->owner);
    if (!map_add(arena, &audit->done, str_format(arena, "stubs %u %s", owner->id, dir->spelled)))
        return;
    const char *kind = dir->via == VIA_RPATH ? "RPATH" : "RUNPATH";
    const char *real = stub && !library_is_driver(stub) ? "library" : "driver";
    const char *advice = "give the stubs to the linker with -L, never with -rpath";
    if (!packed_member(audit, owner))
        advice = str_format(arena, "%s; or run: %s", advice,
                            run_path_without(arena, owner, dir->spelled));
    findings_add(
        audit, owner, path_normalize(arena, dir->path),
        (Finding){
            .severity = stub ? SEVERITY_ERROR : SEVERITY_WARNING,
            .cause = CAUSE_STUB_RUNPATH,
            .fails_at = STAGE_CALL,
            .message =
                stub ? str_format(arena, "it loads the stub of %s in place of the %s", stub, real)
                     : "it has a directory of link-time stubs on its run path",
            .why = str_format(arena, "its %s has %s; %s the real %s%s", kind, dir->spelled,
                              stub ? "the stub there hides" : "a libcuda.so.1 there would hide",
                              real, stub ? ", and every call fails" : ""),
            .fixes = manual_fixes(arena, advice)});
}

static bool is_shipped_as_driver(const Audit *audit, const Module *module,
                                 const InstalledName *entry)
{
    const char *name = path_base(entry->path);
    return library_is_driver(name) && str_ends(name, ".so.1") &&
           !is_stub_folder(path_dir(audit->arena, entry->path)) && is_stub(audit, module);
}

static void report_shipped(Audit *audit, const Module *module, const InstalledName *entry)
{
    Arena *arena = audit->arena;
    map_add(arena, &audit->done, str_format(arena, "shipped %u", module->id));
    findings_add(
        audit, module, entry->path,
        (Finding){
            .cause = CAUSE_STUB_RUNPATH,
            .fails_at = STAGE_CALL,
            .file = entry->shown,
            .message = "a link-time stub is shipped as the driver",
            .why = "wherever the loader finds it, it hides the real driver, and every call fails",
            .fixes =
                manual_fixes(arena, packed_member(audit, module)
                                        ? "leave it out of the package"
                                        : str_format(arena, "leave it out of the package: rm %s",
                                                     shell_quote(arena, entry->shown)))});
}

static void report_library_path(Audit *audit, const Module *user, const ImageMember *stub)
{
    Arena *arena = audit->arena;
    const char *dir = stub->found_in.spelled, *name = path_base(stub->path);
    if (is_allowed(audit, name))
        return;
    findings_add(
        audit, user, stub->module->path,
        (Finding){.cause = CAUSE_STUB_RUNPATH,
                  .fails_at = STAGE_CALL,
                  .message = str_format(
                      arena, "it loads the stub of %s, and every call to that fails", name),
                  .why = str_format(
                      arena, "LD_LIBRARY_PATH has %s, where the link-time stub has that name", dir),
                  .fixes = manual_fixes(
                      arena, str_format(arena, "remove %s from LD_LIBRARY_PATH", dir),
                      "if it is there for this build machine only, audit with --library-path=")});
}

/* Reports MEMBER if it is a stub. It is in USER's process, or will be once the driver is opened. */
static void check_loaded(Audit *audit, const Module *user, const ImageMember *member)
{
    Arena *arena = audit->arena;
    const Module *stub = member->module;
    const SearchDir *dir = &member->found_in;
    const bool is_in_stub_folder =
        is_stub_folder(path_dir(arena, member->path)) && is_named_as_cuda(member->path);
    if (!is_in_stub_folder && (!library_is_driver(member->path) || !is_stub(audit, stub) ||
                               map_has(&audit->done, str_format(arena, "shipped %u", stub->id))))
        return;
    if (dir->via == VIA_RPATH || dir->via == VIA_RUNPATH)
        report_run_path(audit, dir, path_base(member->path));
    else if (dir->via == VIA_ENVIRONMENT)
        report_library_path(audit, user, member);
    else
        findings_add(audit, stub, stub->path,
                     (Finding){.severity = SEVERITY_NOTE,
                               .cause = CAUSE_STUB_RUNPATH,
                               .message = "this machine has a stub in place of the driver",
                               .why = str_format(arena, "it is found through %s",
                                                 search_dir_source(arena, dir))});
}

/*
 * The CUDA runtime does not link the driver. It calls dlopen(), which uses the caller's run path.
 */
static void check_opened(Audit *audit, const Image *image, const ImageMember *opener)
{
    const char *driver = driver_files[0];
    const SearchDirs *rpath = opener->runpath ? NULL : opener->rpath;
    if (!opener->module->calls_dlopen ||
        !(rpath || opener->runpath || image->rules.environment.len) || image_find(image, driver))
        return;
    const FoundLibrary found =
        library_search(audit->loader->search, &(LibraryRequest){&image->rules, driver, rpath,
                                                                opener->runpath, .tried = NULL});
    Module *stub = found.file ? loader_module(audit->loader, found.file) : NULL;
    if (stub && is_stub(audit, stub) && module_mentions(opener->module, driver))
        check_loaded(audit, image->subject,
                     &(ImageMember){.module = stub, .path = found.path, .found_in = found.dir});
}

static void check_run_path(Audit *audit, const Image *alone)
{
    const Module *module = alone->subject;
    Arena *arena = audit->arena;
    const SearchDirs dirs =
        library_search_run_path(audit->loader->search, &alone->rules, module->file, alone->path);
    vec_each (dir, &dirs) {
        const char *real = root_find(audit->root, dir->path);
        if (!is_stub_folder(real ? real : path_normalize(arena, dir->path)) ||
            is_stub_folder(path_dir(arena, module->path)) ||
            (real && holds_other_libraries_only(arena, real)))
            continue;
        const char *stub = NULL;
        array_each (file, driver_files)
            if (!stub && root_find(audit->root, path_join(arena, dir->path, *file)) &&
                may_open(module, *file))
                stub = *file;
        report_run_path(audit, dir, stub);
    }
}

void stubs_check(Audit *audit, const HostedImages *hosted_images)
{
    for (size_t i = 0; i < audit->files.len; i++)
        vec_each (name, &audit->installed.at[i]->names)
            if (is_shipped_as_driver(audit, audit->files.at[i], name))
                report_shipped(audit, audit->files.at[i], name);
    vec_each (hosted, hosted_images) {
        const Image *image = hosted->bound.image;
        for (size_t i = image->first_own; i < image->members.len; i++) {
            const ImageMember *member = &image->members.at[i];
            if (member->module != image->subject)
                check_loaded(audit, image->subject, member);
            if (member->module->is_in_tree || str_starts(module_name(member->module), "libcudart"))
                check_opened(audit, image, member);
        }
    }
    vec_each (image, &audit->images)
        check_run_path(audit, *image);
}
