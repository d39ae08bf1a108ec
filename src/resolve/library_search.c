#include "resolve/library_search.h"

#include "base/path.h"
#include "resolve/ld_cache.h"
#include "resolve/ld_conf.h"

#include <sys/stat.h>

const BinaryFile *library_in_dirs(BinaryCache *cache, Arena *arena, const Strings *dirs,
                                  const char *name, Machine machine)
{
    const Strings places = *name == '/' ? strings_of(arena, "/") : *dirs;
    vec_each (dir, &places) {
        const char *path = path_join(arena, *dir, name);
        const BinaryFile *file = path_is_file(path) ? binary_cache_open(cache, path) : NULL;
        if (file && (!file->binary || (file->binary->kind == BINARY_SHARED &&
                                       machine_equal(file->binary->machine, machine))))
            return file;
    }
    return NULL;
}

/* The system's loader */

LibrarySearch *library_search_open(BinaryCache *files, Root *root, const char *library_path)
{
    LibrarySearch *search = arena_new(root->arena, LibrarySearch);
    *search = (LibrarySearch){.arena = root->arena,
                              .files = files,
                              .root = root,
                              .library_path = run_path_split(root->arena, library_path, ":;"),
                              .configured = ld_conf_dirs(root)};
    return search;
}

static const Map *read_cache(LibrarySearch *search, const char *installed)
{
    Arena *arena = search->arena;
    const char *path = root_find(search->root, root_place_in_system(search->root, installed));
    if (!path || map_has(&search->damaged_caches, path))
        return NULL;
    if (map_has(&search->caches, path))
        return map_get(&search->caches, path);
    Map *cache = map_obtain(arena, &search->caches, path, Map);
    Bytes bytes;
    Error error;
    if (file_map(arena, path, &bytes, &error) && ld_cache_parse(arena, bytes, cache, &error))
        return cache;
    map_put(arena, &search->damaged_caches, path, str_copy(arena, error.text));
    return NULL;
}

/*
 * Adds the DESTDIR's copies of the INSTALLED directories to the search. ldconfig runs when a
 * package is installed, so a library there will be in the cache by the time it is needed.
 */
static void add_staged(const LibrarySearch *search, const Strings *installed, SystemLoader *loader)
{
    vec_each (dir, installed) {
        const char *path = root_place(search->root, *dir);
        if (search->root->destdir && (!loader->cache || path_is_dir(path)))
            vec_push(search->arena, &loader->staged,
                     (SearchDir){.path = path, .via = VIA_CONFIGURATION});
    }
}

/*
 * Returns the local path for a default directory or a cache entry. If the DESTDIR is meant for
 * another kind of system, this machine's directories and cache do not apply inside it.
 */
static const char *place_for_system_search(const LibrarySearch *search, const char *installed)
{
    return (search->layout ? root_place_in_system : root_place)(search->root, installed);
}

SystemLoader *library_search_loader(LibrarySearch *search, Machine machine, const char *interpreter)
{
    Arena *arena = search->arena;
    const char *key = str_format(arena, "%u %u %d %s", machine.arch, machine.bits,
                                 machine.is_big_endian, interpreter ? interpreter : "");
    SystemLoader *loader = map_obtain(arena, &search->loaders, key, SystemLoader);
    if (loader->defaults.len)
        return loader;
    loader->machine = machine;
    loader->glibc = glibc_describe(search->files, search->root, machine, interpreter);
    loader->cache = read_cache(search, loader->glibc.cache);
    if (search->layout) {
        const Strings configured = ld_conf_staged_dirs(search->root);
        const Strings usual = glibc_usual_dirs(arena, machine, search->layout == LAYOUT_DEBIAN);
        add_staged(search, &configured, loader);
        add_staged(search, &usual, loader);
    } else {
        add_staged(search, &search->configured, loader);
        add_staged(search, &loader->glibc.default_dirs, loader);
    }
    vec_each (dir, &loader->glibc.default_dirs)
        vec_push(arena, &loader->defaults,
                 (SearchDir){.path = place_for_system_search(search, *dir), .via = VIA_DEFAULT});
    return loader;
}

static bool is_below_default_dir(const SystemLoader *loader, const char *installed)
{
    vec_each (dir, &loader->glibc.default_dirs)
        if (path_within(installed, *dir))
            return true;
    return false;
}

/* Run paths and their tokens */

/*
 * Expands ENTRY, from the file at PATH, to a local path. A relative entry stays relative. Returns
 * NULL if a token has no value.
 */
static const char *expand(const LibrarySearch *search, const SearchRules *rules, const char *entry,
                          const char *path)
{
    const Glibc *glibc = &rules->loader->glibc;
    const PathTokens tokens = {path ? path_dir(search->arena, path) : NULL, glibc->lib,
                               glibc->platform};
    const char *expanded = run_path_expand(search->arena, entry, &tokens);
    return expanded && *entry == '/' ? root_place(search->root, expanded) : expanded;
}

/*
 * Returns whether a set-id program's loader ignores DIR. It accepts $ORIGIN only at the start of an
 * entry, and in the program's own run path only if the result is under a default directory.
 */
static bool is_refused(const LibrarySearch *search, const SearchRules *rules, const SearchDir *dir,
                       const char *path)
{
    const size_t origins = rules->is_secure ? run_path_count_token(dir->spelled, "ORIGIN") : 0;
    if (!origins)
        return false;
    if (origins > 1 || !name_matches(dir->spelled, "$ORIGIN $ORIGIN/* ${ORIGIN} ${ORIGIN}/*"))
        return true;
    const char *installed = path_normalize(search->arena, root_installed(search->root, dir->path));
    return str_compare(path, rules->program) == 0 &&
           !is_below_default_dir(rules->loader, installed);
}

static void add_entry(const LibrarySearch *search, const SearchRules *rules, SearchDir dir,
                      const char *path, SearchDirs *dirs)
{
    const Root *root = search->root;
    const char *expanded = expand(search, rules, dir.spelled, path);
    if (!expanded || (dir.owner && root->is_destdir_named &&
                      path_within(dir.spelled, root->destdir))) /* gone after installation */
        return;
    dir.is_relative = *expanded != '/';
    dir.path = path_join(search->arena, root->current_dir, expanded);
    dir.is_refused =
        dir.via == VIA_ENVIRONMENT ? rules->is_secure : is_refused(search, rules, &dir, path);
    vec_push(search->arena, dirs, dir);
}

SearchRules library_search_rules(LibrarySearch *search, SystemLoader *loader, const char *program,
                                 bool is_secure)
{
    SearchRules rules = {.loader = loader, .is_secure = is_secure, .program = program};
    vec_each (entry, &search->library_path)
        add_entry(search, &rules, (SearchDir){.spelled = *entry, .via = VIA_ENVIRONMENT}, program,
                  &rules.environment);
    return rules;
}

SearchDirs library_search_run_path(const LibrarySearch *search, const SearchRules *rules,
                                   const BinaryFile *owner, const char *path)
{
    const Strings entries = run_path_split(search->arena, run_path_of(owner->binary), ":");
    const Via via = owner->binary->runpath ? VIA_RUNPATH : VIA_RPATH;
    SearchDirs dirs = {0};
    vec_each (entry, &entries)
        add_entry(search, rules, (SearchDir){.spelled = *entry, .via = via, .owner = owner}, path,
                  &dirs);
    return dirs;
}

const char *library_search_expand(const LibrarySearch *search, const SearchRules *rules,
                                  const char *name, const char *path)
{
    if (!strpbrk(name, "$/"))
        return name;
    const bool has_token = run_path_count_token(name, "ORIGIN") ||
                           run_path_count_token(name, "LIB") ||
                           run_path_count_token(name, "PLATFORM");
    if ((has_token && rules->is_secure) ||
        (search->root->is_destdir_named && path_within(name, search->root->destdir)))
        return NULL;
    return expand(search, rules, name, path);
}

/* One search. Each try_ function returns true if the search has ended. */

typedef struct {
    LibrarySearch *search;
    const LibraryRequest *request;
    FoundLibrary found;
} SearchState;

static void record_tried(const SearchState *state, TriedPlace place)
{
    if (state->request->tried)
        vec_push(state->search->arena, state->request->tried, place);
}

/* The loader skips a file for another architecture. Any other file ends the search. */
static bool try_file(SearchState *state, const SearchDir *dir, const char *path)
{
    const char *real = root_find(state->search->root, path);
    if (!real) {
        struct stat status;
        if (state->request->tried && lstat(path, &status) == 0)
            record_tried(state, (TriedPlace){PLACE_DANGLING_SYMLINK, path, *dir, NULL});
        return false;
    }
    const LibraryRequest *request = state->request;
    if (request->is_visible &&
        !request->is_visible(request->data, &(LibraryCandidate){path, real, dir->via})) {
        record_tried(state, (TriedPlace){PLACE_HIDDEN, path, *dir, NULL});
        return false;
    }
    const BinaryFile *file = binary_cache_open(state->search->files, real);
    const Binary *binary = file->binary;
    if (binary && binary->kind != BINARY_ARCHIVE && binary->machine.format == FORMAT_ELF &&
        !machine_equal(binary->machine, state->request->rules->loader->machine)) {
        record_tried(state, (TriedPlace){PLACE_FOREIGN_FILE, path, *dir, file});
        if (!state->found.foreign)
            state->found.foreign = file;
        return false;
    }
    state->found = (FoundLibrary){file, path, *dir, state->found.foreign};
    return true;
}

static void add_existing(Root *root, const char *dir, const Strings *names, Strings *subdirs)
{
    for (size_t i = 0; i < names->len && root_find(root, dir); i++) {
        const char *subdir = path_join(root->arena, dir, names->at[i]);
        if (root_find(root, subdir))
            vec_push(root->arena, subdirs, subdir);
    }
}

/*
 * Returns the hwcaps subdirectories of DIR that exist, followed by DIR. The CPU that will run the
 * program is unknown, so we assume that it supports every level.
 */
static const Strings *subdirs_of(const LibrarySearch *search, SystemLoader *loader, const char *dir)
{
    Arena *arena = search->arena;
    Strings *subdirs = map_obtain(arena, &loader->subdirs, dir, Strings);
    if (!subdirs->len) {
        add_existing(search->root, path_join(arena, dir, "glibc-hwcaps"), &loader->glibc.hwcaps,
                     subdirs);
        add_existing(search->root, dir, &loader->glibc.legacy_subdirs, subdirs);
        vec_push(arena, subdirs, dir);
    }
    return subdirs;
}

static bool try_dirs(SearchState *state, const SearchDirs *dirs)
{
    const LibraryRequest *request = state->request;
    for (size_t i = 0; dirs && i < dirs->len; i++) {
        const SearchDir *dir = &dirs->at[i];
        record_tried(state, (TriedPlace){dir->is_refused ? PLACE_REFUSED : PLACE_SEARCHED,
                                         dir->path, *dir, NULL});
        if (dir->is_refused)
            continue;
        const Strings *subdirs = subdirs_of(state->search, request->rules->loader, dir->path);
        vec_each (subdir, subdirs)
            if (try_file(state, dir, path_join(state->search->arena, *subdir, request->name)))
                return true;
    }
    return false;
}

static bool try_cache(SearchState *state)
{
    const Root *root = state->search->root;
    const SystemLoader *loader = state->request->rules->loader;
    const SearchDir dir = {.via = VIA_CACHE};
    if (!loader->cache)
        return false;
    record_tried(state, (TriedPlace){PLACE_SEARCHED,
                                     root_place_in_system(root, loader->glibc.cache), dir, NULL});
    const Strings *paths = map_get(loader->cache, state->request->name);
    for (size_t i = 0; paths && i < paths->len; i++)
        if (!(state->request->skips_default_dirs && is_below_default_dir(loader, paths->at[i])) &&
            try_file(state, &dir, place_for_system_search(state->search, paths->at[i])))
            return true;
    return false;
}

static bool try_system(SearchState *state)
{
    const SystemLoader *loader = state->request->rules->loader;
    if (state->request->skips_default_dirs)
        return try_cache(state);
    return try_dirs(state, &loader->staged) || try_cache(state) ||
           try_dirs(state, &loader->defaults);
}

static void try_path(SearchState *state)
{
    const char *name = state->request->name;
    const char *path = path_join(state->search->arena, state->search->root->current_dir, name);
    const SearchDir dir = {path, name, VIA_NAME, .is_relative = *name != '/'};
    record_tried(state, (TriedPlace){PLACE_NAMED, path, dir, NULL});
    try_file(state, &dir, path);
}

FoundLibrary library_search(LibrarySearch *search, const LibraryRequest *request)
{
    SearchState state = {search, request, {0}};
    if (strchr(request->name, '/'))
        try_path(&state);
    else if (!try_dirs(&state, request->rpath) && !try_dirs(&state, &request->rules->environment) &&
             !try_dirs(&state, request->runpath))
        try_system(&state);
    return state.found;
}

const BinaryFile *library_search_system(LibrarySearch *search, Machine machine, const char *name)
{
    const SearchRules rules =
        library_search_rules(search, library_search_loader(search, machine, NULL), NULL, false);
    const BinaryFile *file =
        library_search(search, &(LibraryRequest){.rules = &rules, .name = name}).file;
    return file && file->binary && file->binary->kind == BINARY_SHARED ? file : NULL;
}
