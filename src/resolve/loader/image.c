#include "resolve/loader/image.h"

#include "base/path.h"

Module *image_find(const Image *image, const char *name)
{
    Module *module = image->host ? image_find(image->host, name) : NULL;
    return module ? module : map_get(&image->by_name, name);
}

Module *image_dependency(const Loader *loader, const Image *image, const char *name)
{
    name = library_search_expand(loader->search, &image->rules, name, image->path);
    return name ? image_find(image, name) : NULL;
}

const ImageMember *image_member(const Image *image, const Module *module)
{
    vec_each (member, &image->members)
        if (member->module == module)
            return member;
    return NULL;
}

bool image_has(const Image *image, const Module *module)
{
    return image_member(image, module) != NULL;
}

Module *image_program(const Image *image)
{
    return image->host ? image_program(image->host) : image->subject;
}

/* Descriptions for reports */

const char *search_dir_source(Arena *arena, const SearchDir *dir)
{
    static const char *const sources[] = {
        [VIA_RPATH] = "RPATH",     [VIA_ENVIRONMENT] = "LD_LIBRARY_PATH",
        [VIA_RUNPATH] = "RUNPATH", [VIA_CONFIGURATION] = "ld.so.conf",
        [VIA_CACHE] = "the cache", [VIA_DEFAULT] = "default",
        [VIA_NAME] = "DT_NEEDED",  [VIA_PYTHON] = "an earlier import"};
    return dir->owner
               ? str_format(arena, "%s of %s%s", sources[dir->via], path_base(dir->owner->shown),
                            dir->is_relative ? ", from the current directory" : "")
               : sources[dir->via];
}

static const char *describe_place(Root *root, const TriedPlace *place)
{
    Arena *arena = root->arena;
    const char *real = root_find(root, place->path);
    const char *path = root_shown(root, real ? real : path_normalize(arena, place->path));
    const char *source = search_dir_source(arena, &place->dir);
    switch (place->kind) {
    case PLACE_SEARCHED:
        return str_format(arena, "searched %s (%s)", path, source);
    case PLACE_NAMED:
        return str_format(arena, "tried %s (it is named by its path)",
                          root_shown(root, place->path));
    case PLACE_REFUSED:
        return str_format(arena, "skipped %s (%s, unsafe for a set-id program)", path, source);
    case PLACE_DANGLING_SYMLINK:
        return str_format(arena, "skipped %s (a dangling symlink)", path);
    case PLACE_HIDDEN:
        return str_format(arena, "skipped %s (a clean machine would not have it)", path);
    case PLACE_FOREIGN_FILE:
        break;
    }
    return str_format(arena, "skipped %s (%s)", place->file->shown,
                      machine_name(arena, place->file->binary->machine));
}

Strings tried_places_describe(Root *root, const TriedPlaces *tried)
{
    Strings lines = {0};
    vec_each (place, tried)
        strings_add_once(root->arena, &lines, describe_place(root, place));
    return lines;
}

/* Loading */

typedef struct {
    Loader *loader;
    Image *image;
} ImageLoad;

static void add_alias(const ImageLoad *load, const char *name, Module *module)
{
    if (name && !image_find(load->image, name))
        map_put(load->loader->arena, &load->image->by_name, name, module);
}

/* Returns whether BINARY has a RUNPATH with glibc's meaning: not inherited, and disabling RPATH. */
static bool has_own_runpath(const Loader *loader, const Binary *binary)
{
    return binary->runpath && !loader->is_musl;
}

static void add_member(const ImageLoad *load, ImageMember member)
{
    Arena *arena = load->loader->arena;
    const Module *module = member.module;
    if (run_path_of(module->binary)) {
        SearchDirs *own = arena_new(arena, SearchDirs);
        *own = library_search_run_path(load->loader->search, &load->image->rules, module->file,
                                       member.path);
        const bool is_own = has_own_runpath(load->loader, module->binary);
        for (size_t i = 0; !is_own && member.rpath && i < member.rpath->len; i++)
            vec_push(arena, own, member.rpath->at[i]);
        *(is_own ? &member.runpath : &member.rpath) = own;
    }
    vec_push(arena, &load->image->members, member);
    /* The loader expands DT_NEEDED but not the soname, so a soname with a token never matches. */
    if (module->binary->soname && !strchr(module->binary->soname, '$'))
        add_alias(load, module->binary->soname, member.module);
    load->image->calls_dlopen |= module->calls_dlopen;
}

typedef struct {
    const ImageLoad *load;
    const Module *needer;
    const char *name;
} WantedLibrary;

static bool is_visible(const void *data, const LibraryCandidate *candidate)
{
    const WantedLibrary *wanted = data;
    const Loader *loader = wanted->load->loader;
    return loader->is_visible(loader->data, wanted->load->image, wanted->needer, wanted->name,
                              candidate);
}

static FoundLibrary search(const ImageLoad *load, const ImageMember *needer, const char *name,
                           TriedPlaces *tried)
{
    const Loader *loader = load->loader;
    const Binary *binary = needer->module->binary;
    const FoundLibrary found = library_search(
        loader->search, &(LibraryRequest){&load->image->rules, name,
                                          has_own_runpath(loader, binary) ? NULL : needer->rpath,
                                          needer->runpath, binary->ignores_default_dirs, tried,
                                          loader->is_visible ? is_visible : NULL,
                                          &(WantedLibrary){load, needer->module, name}});
    return loader->redirect
               ? loader->redirect(loader->data, load->image, needer->module, name, &found)
               : found;
}

/* For --verbose: prints a search, unless another file has made the same one. */
static void trace(const ImageLoad *load, const ImageMember *needer, const char *name)
{
    const Loader *loader = load->loader;
    TriedPlaces tried = {0};
    const BinaryFile *file = search(load, needer, name, &tried).file;
    const Strings places = tried_places_describe(loader->search->root, &tried);
    const char *result =
        str_format(loader->arena, "%s: %s", name, file ? file->shown : "not found");
    const char *route = strings_join(loader->arena, &places, "; ");
    if (!context_may_trace(loader->context, str_format(loader->arena, "%s %s", result, route), 1))
        return;
    context_trace(loader->context, "%s needs %s", needer->module->shown, result);
    if (places.len)
        context_trace(loader->context, "  %s", route);
}

static bool can_load(const Image *image, const Module *module)
{
    return module && module->binary && module->binary->kind == BINARY_SHARED &&
           !(image->host && module->binary->refuses_dlopen && !image_has(image, module));
}

/*
 * Records a missing library. NAME is SPELLED with its tokens expanded, or NULL if that failed. The
 * search is repeated to record the places tried, which the first search omits for speed.
 */
static void add_missing(const ImageLoad *load, const ImageMember *needer, const char *spelled,
                        const char *name)
{
    MissingLibrary missing = {
        .name = spelled, .needer = needer->module, .needer_path = needer->path};
    const FoundLibrary found =
        name ? search(load, needer, name, &missing.tried) : (FoundLibrary){0};
    if (found.file || found.foreign)
        missing.rejected = loader_module(load->loader, found.file ? found.file : found.foreign);
    if (!name && load->image->rules.is_secure)
        missing.kind = MISSING_TOKEN;
    else if (!found.file)
        missing.kind = found.foreign ? MISSING_FOREIGN : MISSING_ABSENT;
    else if (!found.file->binary)
        missing.kind = MISSING_UNREADABLE;
    else
        missing.kind =
            found.file->binary->kind == BINARY_SHARED ? MISSING_NO_DLOPEN : MISSING_UNUSABLE;
    vec_push(load->loader->arena, &load->image->missing, missing);
}

/* Finds a dependency and adds it to the image if it is new. Returns NULL if it cannot be loaded. */
static Module *load_dependency(const ImageLoad *load, const ImageMember *needer,
                               DynamicDependency dependency)
{
    Loader *loader = load->loader;
    Image *image = load->image;
    const char *name =
        library_search_expand(loader->search, &image->rules, dependency.name, needer->path);
    Module *module = name ? image_find(image, name) : NULL;
    if (module)
        return module;
    if (name && loader->context->verbose)
        trace(load, needer, name);
    const FoundLibrary found = name ? search(load, needer, name, NULL) : (FoundLibrary){0};
    module = found.file ? loader_module(loader, found.file) : NULL;
    if (!can_load(image, module)) {
        if (dependency.kind != DEPENDENCY_AUXILIARY || !name || (module && module->problem))
            add_missing(load, needer, dependency.name, name);
        return NULL;
    }
    add_alias(load, name, module);
    if (*dependency.name == '/') /* in a sysroot, NAME differs from the path in DT_NEEDED */
        add_alias(load, strchr(dependency.name, '$') ? NULL : dependency.name, module);
    if (!image_has(image, module))
        add_member(load, (ImageMember){module, found.path, found.dir, .rpath = needer->rpath});
    return module;
}

static void move_before(Image *image, const Module *filtee, const Module *filter)
{
    ImageMember *members = image->members.at;
    const size_t from = (size_t)(image_member(image, filtee) - members);
    const size_t to = (size_t)(image_member(image, filter) - members);
    if (from <= to)
        return;
    const ImageMember moved = members[from];
    memmove(members + to + 1, members + to, (from - to) * sizeof moved);
    members[to] = moved;
}

/* The member list is the work queue. A filtee moves before its filter, so it is processed next. */
static void load_dependencies(const ImageLoad *load)
{
    Image *image = load->image;
    for (size_t i = image->first_own; i < image->members.len;) {
        const ImageMember needer = image->members.at[i];
        if (needer.has_dependencies_loaded) {
            i++;
            continue;
        }
        image->members.at[i].has_dependencies_loaded = true;
        vec_each (dependency, &needer.module->binary->dependencies) {
            const Module *module = load_dependency(load, &needer, *dependency);
            if (module && dependency->kind != DEPENDENCY_NEEDED)
                move_before(image, module, needer.module);
        }
    }
}

Image *image_load(Loader *loader, Module *subject, const char *path)
{
    const Binary *binary = subject->binary;
    const char *program = subject->is_runnable ? subject->path : NULL;
    const char *interpreter =
        program && binary->interpreter && *binary->interpreter == '/' ? binary->interpreter : NULL;
    SystemLoader *system = library_search_loader(loader->search, binary->machine, interpreter);
    Image *image = arena_new(loader->arena, Image);
    *image =
        (Image){.subject = subject,
                .path = program ? program : path,
                .rules = library_search_rules(loader->search, system, program, subject->is_set_id)};
    const ImageLoad load = {loader, image};
    add_member(&load, (ImageMember){.module = subject, .path = image->path});
    const ImageMember first = image->members.at[0];
    image->program_rpath = program ? first.rpath : NULL;
    if (interpreter)
        load_dependency(&load, &first, (DynamicDependency){interpreter, DEPENDENCY_NEEDED});
    load_dependencies(&load);
    return image;
}

/* The plugin inherits only the program's RPATH, not that of the library that calls dlopen(). */
Image *image_open(Loader *loader, const Image *host, Module *plugin, const char *path)
{
    Image *image = arena_new(loader->arena, Image);
    *image = (Image){
        plugin, path, host, host->rules, host->program_rpath, .first_own = host->members.len};
    vec_reserve(loader->arena, &image->members, host->members.len + 1);
    vec_each (member, &host->members)
        vec_push(loader->arena, &image->members, *member);
    const ImageLoad load = {loader, image};
    if (!can_load(image, plugin) && plugin->binary->refuses_dlopen)
        vec_push(loader->arena, &image->missing,
                 (MissingLibrary){MISSING_NO_DLOPEN, path_base(path), plugin, path, plugin, {0}});
    if (!image_has(host, plugin))
        add_member(&load,
                   (ImageMember){.module = plugin, .path = path, .rpath = host->program_rpath});
    load_dependencies(&load);
    return image;
}
