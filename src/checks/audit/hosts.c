/*
 * Finds the host of each plugin. A plugin gets symbols and libraries from the process that opens
 * it, so it must be checked in that process, but no file records which process that is.
 *
 * 1. The file is bound alone. A program needs no host, nor does a library without faults.
 * 2. host_candidates.c ranks the hosts in host_pool.c by location, and by how many of the unbound
 *    symbols they define.
 * 3. The plugin is opened in each eligible candidate in turn, and host_match.c rates the evidence
 *    that this candidate is the real host.
 * 4. If the plugin does not load in any of them, the search is repeated with hosts from outside the
 *    tree, and for a Python extension with an interpreter of any version.
 *
 * To avoid false alarms, any candidate in which the plugin loads clears it, but faults are reported
 * only in a candidate for which there is evidence.
 */
#include "checks/audit/stages.h"

#include "base/path.h"
#include "checks/audit/host_match.h"
#include "checks/audit/python.h"
#include "checks/audit/python_preload.h"
#include "checks/audit/search_filter.h"

enum { MAX_TRIED = 16 };

static bool may_supply_a_library(const HostSearch *search, const Image *host)
{
    vec_each (missing, &search->alone.image->missing)
        if (!is_absent_driver(missing) && (image_find(host, missing->name) || host->program_rpath))
            return true;
    return false;
}

/* Such a host would hide a dependency that the subject's package fails to declare. */
static bool brings_undeclared_library(const HostSearch *search, const Image *host)
{
    Audit *audit = search->pool->audit;
    const Image *alone = search->alone.image;
    for (size_t i = 0; audit->installation && i < alone->missing.len; i++) {
        const MissingLibrary *missing = &alone->missing.at[i];
        const ImageMember *library = image_member(host, image_find(host, missing->name));
        if (library &&
            !search_filter_accepts(
                audit, alone, missing->needer, missing->name,
                &(LibraryCandidate){library->path, library->module->path, library->found_in.via}))
            return true;
    }
    return false;
}

static bool has_own_mca_core(const HostSearch *search)
{
    const Hosts *in_prefix = candidates_of_prefix(search);
    for (size_t i = 0; in_prefix && i < in_prefix->len; i++)
        if (in_prefix->at[i]->image->subject->is_in_tree && has_mca_core(in_prefix->at[i]->image))
            return true;
    return false;
}

/* Returns whether CANDIDATE could be the subject's host at all. */
static bool is_eligible(const HostSearch *search, const HostCandidate *candidate)
{
    const Image *host = candidate->host->image;
    const Module *subject = search->subject;
    if (host->subject == subject ||
        !machine_equal(host->subject->binary->machine, subject->binary->machine))
        return false;
    if (!candidate->host->is_named && brings_undeclared_library(search, host))
        return false;
    if (search->needs_python)
        return candidate->has_python;
    if (search->pool->named.len)
        return candidate->host->is_named;
    /* A library may call back into a file that needs it, and cannot be linked with that file. */
    if (image_has(host, subject) && !search->is_plugin)
        return candidate->own_votes ||
               (host->subject->is_runnable && count_missing_libraries(search->alone.image));
    if (search->is_mca && has_mca_core(host))
        return candidate->prefix_length || !has_own_mca_core(search);
    if (!(host->calls_dlopen || image_has(host, subject)) ||
        (!host->subject->is_runnable && !candidate->prefix_length))
        return false;
    /* An underlinked library is faulty even if some program happens to load what it lacks. */
    if (!search->is_plugin && !count_missing_libraries(search->alone.image))
        return candidate->own_votes || (is_program_of_prefix(search, candidate, 1) &&
                                        !strstr(module_name(subject), ".so."));
    return candidate->votes || is_host_by_location(search, candidate) ||
           (candidate->prefix_length && may_supply_a_library(search, host));
}

static size_t count_faults(const BoundImage *bound)
{
    return count_missing_libraries(bound->image) + bound->versions.len + bound->unbound.len +
           bound->misbound.len;
}

static BoundImage bind_image(Audit *audit, const Image *image)
{
    BoundImage bound = binder_bind(audit->binder, image);
    remove_driver_symbols(audit->arena, &bound);
    return bound;
}

/*
 * Ignores Python's API, because a guessed interpreter may be another version with fewer functions.
 */
static void drop_python_api(ModuleSymbols *unbound)
{
    size_t kept = 0;
    vec_each (reference, unbound)
        if (!is_python_api(reference->symbol->name))
            unbound->at[kept++] = *reference;
    unbound->len = kept;
}

static bool is_defined_by_user_of(Binder *binder, const Module *library,
                                  const ModuleSymbol *reference)
{
    const ModuleSymbols *definitions = binder_definitions(binder, reference->symbol->name);
    vec_each (definition, definitions)
        if (definition->module->is_runnable && definition->module->is_in_tree &&
            module_needs(definition->module, library))
            return true;
    return false;
}

/* A host library is not the whole process: ignores the symbols that its programs export. */
static void drop_program_exports(Binder *binder, const Module *library, ModuleSymbols *unbound)
{
    size_t kept = 0;
    vec_each (reference, unbound)
        if (!is_defined_by_user_of(binder, library, reference))
            unbound->at[kept++] = *reference;
    unbound->len = kept;
}

static HostedImage try_host(const HostSearch *search, const HostCandidate *candidate)
{
    Audit *audit = search->pool->audit;
    const Host *host = candidate->host;
    const Image *process = search->needs_python
                               ? python_import_frameworks(audit, host->image, search->alone.image)
                               : host->image;
    HostedImage hosted = {
        bind_image(audit,
                   image_open(audit->loader, process, search->subject, search->alone.image->path)),
        search->needs_python ? HOST_PYTHON : HOST_KNOWN,
        !host->is_named && !candidate->prefix_length && !host->image->subject->is_in_tree, NULL};
    if (search->takes_any_python || (search->needs_python && hosted.is_host_guessed &&
                                     !python_version_in(search->subject->path)))
        drop_python_api(&hosted.bound.unbound);
    if (!host->image->subject->is_runnable && !host->is_named)
        drop_program_exports(audit->binder, host->image->subject, &hosted.bound.unbound);
    return hosted;
}

/*
 * Returns the first candidate's process that has no faults, or else the one with the fewest among
 * those with evidence. The result has no image if there is neither.
 */
static HostedImage try_candidates(HostSearch *search)
{
    HostedImage best = {0};
    size_t tried = 0, best_prefix_length = 0;
    candidates_gather(search);
    vec_each (candidate, &search->candidates) {
        /* A host in another prefix does not make up for the faults in the plugin's own prefix. */
        if (tried == MAX_TRIED ||
            (best.bound.image && candidate->prefix_length < best_prefix_length))
            break;
        if (!is_eligible(search, candidate))
            continue;
        tried++;
        HostedImage hosted = try_host(search, candidate);
        const size_t faults = count_faults(&hosted.bound);
        const HostMatch match = host_match_of(search, candidate, &hosted.bound);
        hosted.is_host_guessed |= match == HOST_MATCH_LIKELY;
        if (!faults && (match || count_faults(&search->alone))) {
            host_match_note_folder(search, candidate);
            return hosted;
        }
        if (match && (!best.bound.image || faults < count_faults(&best.bound))) {
            best = hosted;
            best_prefix_length = candidate->prefix_length;
        }
    }
    return best;
}

/* A profiler defines MPI_X in terms of PMPI_X, and is preloaded or linked before an MPI library. */
static bool is_mpi_profiler(const BoundImage *alone)
{
    vec_each (reference, &alone->unbound)
        if (str_starts(reference->symbol->name, "PMPI_"))
            return module_exports_namespace(alone->image->subject, "MPI_");
    return false;
}

/* Any name of the file counts, since lua/5.4/lpeg.so may be a symlink to a library. */
static bool is_named_as_plugin(const Audit *audit, const Module *module)
{
    const InstalledFile *file = map_get(&audit->tree.by_real_path, module->path);
    for (size_t i = 0; file && i < file->names.len; i++) {
        const char *name = path_base(file->names.at[i].path);
        if (str_ends(name, ".so") && !str_starts(name, "lib"))
            return true;
    }
    return false;
}

static HostSearch open_search(HostPool *pool, const Image *image)
{
    Arena *arena = pool->audit->arena;
    HostSearch search = {.pool = pool,
                         .arena = arena,
                         .subject = image->subject,
                         .alone = bind_image(pool->audit, image)};
    search.is_mca = module_component(arena, image->subject) || is_mpi_profiler(&search.alone);
    search.is_plugin =
        search.is_mca || !module_is_library(arena, image->subject) ||
        module_is_below_library_folder(arena, image->subject) ||
        is_named_as_plugin(pool->audit, image->subject) ||
        (search.alone.unbound.len && binary_supplies_main(image->subject->binary)) ||
        str_starts(module_name(image->subject), "libthread_db."); /* it calls into its debugger */
    search.is_extension = search.needs_python = python_opens(pool->audit, image);
    vec_each (reference, &search.alone.unbound)
        search.needs_python = search.needs_python || is_python_api(reference->symbol->name);
    return search;
}

/* Even a plugin with no faults of its own may conflict with a library that its host has loaded. */
static bool needs_host(const HostSearch *search)
{
    if (search->subject->is_runnable)
        return false;
    if (count_faults(&search->alone))
        return true;
    const Hosts *in_prefix = search->is_plugin ? candidates_of_prefix(search) : NULL;
    return search->is_mca || (search->is_plugin && search->pool->named.len) ||
           (in_prefix && in_prefix->len <= MAX_TRIED);
}

static bool is_settled(const HostedImage *hosted)
{
    return hosted->bound.image && !count_faults(&hosted->bound);
}

static void look_outside(HostSearch *search)
{
    search->has_looked_outside = true;
    host_pool_scan_around(search->pool, search->subject);
    if (search->needs_python)
        host_pool_scan_for_python(search->pool);
    if (search->is_mca)
        host_pool_scan_for_mca(search->pool, search->subject);
}

static bool is_call_back(Binder *binder, const ModuleSymbol *reference)
{
    const ModuleSymbols *definitions = binder_definitions(binder, reference->symbol->name);
    vec_each (definition, definitions)
        if (!definition->module->is_runnable && module_needs(definition->module, reference->module))
            return true;
    return false;
}

/*
 * Ignores the symbols of the subject's dependencies that are defined by libraries which need those
 * dependencies. The subject is not the whole process, which may load such a library.
 */
static BoundImage without_call_backs(const HostSearch *search)
{
    BoundImage bound = search->alone;
    bound.unbound = (ModuleSymbols){0};
    vec_each (reference, &search->alone.unbound)
        if (reference->module == search->subject ||
            !is_call_back(search->pool->audit->binder, reference))
            vec_push(search->arena, &bound.unbound, *reference);
    return bound;
}

static HostedImage without_host(const HostSearch *search)
{
    const bool may_have_one =
        !search->subject->is_runnable && (search->is_plugin || search->needs_python);
    if (search->is_extension && !search->alone.unbound.len)
        return (HostedImage){search->alone, HOST_PYTHON, false, NULL};
    return (HostedImage){search->subject->is_runnable ? search->alone : without_call_backs(search),
                         may_have_one ? HOST_UNKNOWN : HOST_NONE, false, NULL};
}

static bool lies_beside_or_below(const Module *module, const Module *other)
{
    return strncmp(module->location, other->location,
                   (size_t)(path_base(other->location) - other->location)) == 0;
}

/*
 * Returns another plugin that defines NAME, or NULL. It must be in the subject's directory or in
 * one above or below it, except that Python code may open any file in the tree.
 */
static Module *sibling_with(const HostSearch *search, const char *name)
{
    Arena *arena = search->arena;
    const Module *subject = search->subject;
    const ModuleSymbols *definitions = binder_definitions(search->pool->audit->binder, name);
    vec_each (definition, definitions) {
        Module *other = definition->module;
        const bool may_be_open = search->needs_python ? other->is_in_tree
                                                      : !module_is_library(arena, other) &&
                                                            (lies_beside_or_below(subject, other) ||
                                                             lies_beside_or_below(other, subject));
        if (may_be_open && !other->is_runnable &&
            machine_equal(other->binary->machine, subject->binary->machine))
            return other;
    }
    return NULL;
}

/*
 * Reopens the plugin after the sibling plugins that define its unbound symbols. Many hosts open
 * plugins with RTLD_GLOBAL so that one can use another, and no file records the order.
 */
static void open_siblings(const HostSearch *search, HostedImage *hosted)
{
    Audit *audit = search->pool->audit;
    const Image *host = hosted->bound.image->host;
    vec_each (reference, &hosted->bound.unbound) {
        Module *sibling = sibling_with(search, reference->symbol->name);
        if (sibling && sibling != search->subject && !image_has(host, sibling)) {
            host = image_open(audit->loader, host, sibling, sibling->path);
            hosted->sibling = hosted->sibling ? hosted->sibling : sibling;
        }
    }
    if (hosted->sibling)
        hosted->bound = bind_image(
            audit, image_open(audit->loader, host, search->subject, search->alone.image->path));
}

/* With no interpreter at all, assumes what every interpreter provides: Python's API and libm. */
static HostedImage without_python(const HostSearch *search)
{
    Audit *audit = search->pool->audit;
    const Module *libm = loader_find_in_system(audit->loader, search->subject, "libm.so.6");
    if (!libm || !search->is_extension || python_shares_symbols(audit, search->alone.image))
        return (HostedImage){0};
    HostedImage hosted = {search->alone, HOST_PYTHON, false, NULL};
    hosted.bound.unbound = (ModuleSymbols){0};
    vec_each (reference, &search->alone.unbound)
        if (!is_python_api(reference->symbol->name) &&
            !binary_symbol(libm->binary, reference->symbol->name))
            vec_push(audit->arena, &hosted.bound.unbound, *reference);
    return hosted;
}

/*
 * An interpreter of another version cannot verify the use of Python's API, but shows other faults.
 */
static HostedImage try_any_python(HostSearch *search)
{
    search->takes_any_python = true;
    HostedImage hosted = try_candidates(search);
    hosted.is_host_guessed = true;
    if (!hosted.bound.image)
        hosted = without_python(search);
    return is_settled(&hosted) ? (HostedImage){0} : hosted;
}

static HostedImage choose_host(HostPool *pool, const Image *image)
{
    HostSearch search = open_search(pool, image);
    if (!needs_host(&search))
        return without_host(&search);
    HostedImage hosted = try_candidates(&search);
    if (!is_settled(&hosted) && count_faults(&search.alone)) {
        look_outside(&search);
        hosted = try_candidates(&search);
    }
    if (!hosted.bound.image && search.needs_python)
        hosted = try_any_python(&search);
    if (!hosted.bound.image)
        return without_host(&search);
    if (hosted.bound.unbound.len && hosted.bound.image->host &&
        (search.needs_python ? python_loading(pool->audit, image->subject) == PYTHON_OPENS_GLOBALLY
                             : search.is_plugin && !search.is_mca))
        open_siblings(&search, &hosted);
    return hosted;
}

HostedImages hosts_choose(Audit *audit, const Images *subjects, const Images *named)
{
    HostPool pool = {.audit = audit};
    host_pool_fill(&pool, named);
    vec_each (image, &audit->images)
        binder_expect(audit->binder, *image);
    binder_expect_name(audit->binder, PYTHON_MARK);
    HostedImages hosted_images = {0};
    vec_each (image, subjects) {
        vec_push(audit->arena, &hosted_images, choose_host(&pool, *image));
        context_progress(audit->check->context, "binding symbols", hosted_images.len,
                         subjects->len);
    }
    /*
     * Retry the plugins without a host, since a later plugin may have identified their directory's.
     */
    vec_each (hosted, &hosted_images) {
        const Image *alone = hosted->bound.image;
        if (hosted->host == HOST_UNKNOWN &&
            map_has(&pool.by_folder, path_dir(audit->arena, alone->subject->location)))
            *hosted = choose_host(&pool, alone);
    }
    return hosted_images;
}
