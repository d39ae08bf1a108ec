#include "checks/audit/python_preload.h"

#include "base/path.h"
#include "checks/audit/findings.h"
#include "checks/audit/python.h"
#include "checks/audit/search_filter.h"

/* Returns the library at PATH, or NULL if there is none that SUBJECT could load. */
static Module *library_at(const Audit *audit, const Module *subject, const char *path)
{
    const char *real = root_find(audit->root, path);
    Module *module = real ? loader_open(audit->loader, real) : NULL;
    return module && module_is_loadable(module) &&
                   machine_equal(module->binary->machine, subject->binary->machine)
               ? module
               : NULL;
}

static Module *framework_library(const Audit *audit, const Module *subject, const char *site,
                                 const PythonFramework *framework, const char *name)
{
    return library_at(audit, subject,
                      str_format(audit->arena, "%s/%s/%s", site, framework->dir, name));
}

/*
 * Finds the library NAME in SITE. A framework's and NVIDIA's are found even if they are not
 * audited.
 */
static const Module *copy_in_site(const Audit *audit, const Module *subject, const char *site,
                                  const char *name)
{
    Arena *arena = audit->arena;
    const PythonFramework *framework = python_framework_of(name);
    framework = framework ? framework : python_framework_used(subject);
    const Module *copy =
        framework ? framework_library(audit, subject, site, framework, name) : NULL;
    const Modules *same_name = map_get(&audit->by_name, name);
    for (size_t i = 0; !copy && same_name && i < same_name->len; i++)
        if (path_within(same_name->at[i]->location, site))
            copy = library_at(audit, subject, same_name->at[i]->path);
    const Strings dirs = copy ? (Strings){0} : file_glob_under(arena, site, "nvidia/*/lib");
    for (size_t i = 0; !copy && i < dirs.len; i++)
        copy = library_at(audit, subject, path_join(arena, dirs.at[i], name));
    return copy;
}

static bool loads_by_run_path(const Audit *audit, const Image *image, const Module *user,
                              const Module *copy)
{
    if (!module_is_loadable(user) || !strings_contain(&user->binary->needed, module_name(copy)) ||
        !module_is_extension(user))
        return false;
    const SearchDirs dirs =
        library_search_run_path(audit->loader->search, &image->rules, user->file, user->path);
    vec_each (dir, &dirs)
        if (library_at(audit, user, path_join(audit->arena, dir->path, module_name(copy))) == copy)
            return true;
    return false;
}

static bool is_loaded_by_an_extension(Audit *audit, const Image *image, const Module *copy)
{
    const char *key = str_format(audit->arena, "loaded %s", copy->path);
    const bool is_known = map_has(&audit->done, key);
    bool *is_loaded = map_obtain(audit->arena, &audit->done, key, bool);
    for (size_t i = 0; !is_known && !*is_loaded && i < audit->files.len; i++)
        *is_loaded = loads_by_run_path(audit, image, audit->files.at[i], copy);
    return *is_loaded;
}

static bool share_top_folder(const char *site, const Module *a, const Module *b)
{
    const char *inside = path_within(a->location, site), *other = path_within(b->location, site);
    return other && strncmp(inside, other, strcspn(inside, "./")) == 0;
}

/* Returns whether an import loads COPY deliberately, so that it wins over the system's library. */
static bool is_chosen(Audit *audit, const Module *subject, const char *site, const Module *copy)
{
    const PythonFramework *framework = python_framework_used(subject);
    const char *inside = path_within(copy->location, site);
    return python_framework_of(module_name(copy)) || python_loading(audit, subject) ||
           (framework && inside &&
            (path_within(inside, framework->dir) || path_within(inside, "nvidia")));
}

/*
 * Returns whether something may have loaded COPY already. For a plain library we cannot see what
 * opens it, so any copy from another project is assumed to be loaded.
 */
static bool may_be_loaded(Audit *audit, const Image *image, const char *site, const Module *copy)
{
    return python_loading(audit, copy) || is_loaded_by_an_extension(audit, image, copy) ||
           (!module_is_extension(image->subject) && !share_top_folder(site, image->subject, copy));
}

FoundLibrary python_preload(Audit *audit, const Image *image, const char *name,
                            const FoundLibrary *found)
{
    const Module *subject = image->subject;
    if (subject->is_runnable ||
        (found->file && (!strstr(subject->location, "-packages/") ||
                         found->dir.via <= VIA_RUNPATH || library_is_runtime(name))))
        return *found;
    const char *site = strchr(name, '/') ? NULL : python_site(audit, subject);
    const Module *copy = site ? copy_in_site(audit, subject, site, name) : NULL;
    return copy && search_filter_accepts_module(audit, image, subject, copy) &&
                   (is_chosen(audit, subject, site, copy) ||
                    (!found->file && may_be_loaded(audit, image, site, copy)))
               ? (FoundLibrary){.file = copy->file, .path = copy->path, .dir.via = VIA_PYTHON}
               : *found;
}

void python_note_preloading(Audit *audit, const Image *image)
{
    Arena *arena = audit->arena;
    for (size_t i = image->first_own; i < image->members.len; i++) {
        const Module *library = image->members.at[i].module;
        if (image->members.at[i].found_in.via != VIA_PYTHON)
            continue;
        const char *dir = path_dir(arena, library->shown);
        findings_add(
            audit, image->subject, dir,
            (Finding){
                .severity = SEVERITY_NOTE,
                .cause = CAUSE_SEARCH_PATH,
                .message = "it relies on an earlier import for its libraries",
                .why = str_format(
                    arena,
                    "it has no run path to %s, so it was checked against the libraries in that directory",
                    dir)});
    }
}

const Image *python_import_frameworks(Audit *audit, const Image *interpreter, const Image *alone)
{
    const Module *subject = alone->subject;
    const PythonFramework *framework = python_framework_used(subject);
    const char *site = framework && framework->global ? python_site(audit, subject) : NULL;
    Module *global =
        site ? framework_library(audit, subject, site, framework, framework->global) : NULL;
    return global && search_filter_accepts_module(audit, alone, subject, global)
               ? image_open(audit->loader, interpreter, global, global->path)
               : interpreter;
}
