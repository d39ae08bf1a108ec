#include "checks/audit/search.h"

#include "base/file.h"
#include "base/path.h"
#include "resolve/ld_cache.h"
#include "system/search_path.h"

#include <ctype.h>
#include <elf.h>
#include <sys/stat.h>

/* What differs between distributions is built into their loaders, so we go by their folders. */
typedef struct {
    Strings lib_names; /* what $LIB may stand for */
    const char *platform;
    SearchDirs uncached, defaults;
} SystemDirs;

static const struct Port {
    uint16_t processor;
    uint8_t bits;
    const char *platform, *triplets;
} ports[] = {
    {EM_X86_64, 64, "x86_64", "x86_64-linux-gnu"},
    {EM_386, 32, "i686", "i386-linux-gnu"},
    {EM_AARCH64, 64, "aarch64", "aarch64-linux-gnu"},
    {EM_ARM, 32, "v7l", "arm-linux-gnueabihf arm-linux-gnueabi"},
    {EM_PPC64, 64, "power9", "powerpc64le-linux-gnu powerpc64-linux-gnu"},
    {EM_PPC, 32, "powerpc", "powerpc-linux-gnu"},
    {EM_S390, 64, "z900", "s390x-linux-gnu"},
    {EM_RISCV, 64, "riscv64", "riscv64-linux-gnu"},
};

static bool has_dir(const Search *search, const char *installed)
{
    return root_find(search->root, root_place(search->root, installed)) != NULL;
}

static void add_system_dir(const Search *search, SearchDirs *dirs, Via via, const char *path)
{
    vec_push(search->arena, dirs, (SearchDir){.path = path, .via = via});
}

static void name_system_dirs(const Search *search, Machine machine, SystemDirs *system)
{
    Arena *arena = search->arena;
    array_each (port, ports) {
        if (port->processor != machine.processor || port->bits != machine.bits)
            continue;
        system->platform = port->platform;
        const Strings triplets = str_split(arena, port->triplets, " ");
        vec_each (triplet, &triplets)
            if (has_dir(search, path_join(arena, "/lib", *triplet)) ||
                has_dir(search, path_join(arena, "/usr/lib", *triplet)))
                vec_push(arena, &system->lib_names, path_join(arena, "lib", *triplet));
    }
    if (!system->lib_names.len || machine.bits == 32)
        vec_push(arena, &system->lib_names, machine.bits == 32 ? "lib32" : "lib64");
    vec_push(arena, &system->lib_names, "lib");
}

/* ldconfig runs when a package is installed, so what it would add counts as found. */
static void add_uncached(const Search *search, const char *installed, SystemDirs *system)
{
    const char *path = root_place(search->root, installed);
    if (!search->has_cache || (search->root->destdir && path_is_dir(path)))
        add_system_dir(search, &system->uncached, VIA_CONFIGURATION, path);
}

static const SystemDirs *system_dirs(Search *search, Machine machine)
{
    Arena *arena = search->arena;
    SystemDirs *system =
        map_obtain(arena, &search->system_dirs, machine_name(arena, machine), SystemDirs);
    if (system->lib_names.len)
        return system;
    name_system_dirs(search, machine, system);
    vec_each (dir, &search->configured)
        add_uncached(search, *dir, system);
    vec_each (name, &system->lib_names) {
        const char *dirs[] = {path_join(arena, "/", *name), path_join(arena, "/usr", *name)};
        array_each (dir, dirs) {
            add_system_dir(search, &system->defaults, VIA_DEFAULT, root_place(search->root, *dir));
            if (search->has_cache)
                add_uncached(search, *dir, system);
        }
    }
    return system;
}

/* Replaces $NAME and ${NAME}. */
static const char *substitute(Arena *arena, const char *text, const char *name, const char *value)
{
    Buffer result = {0};
    while (*text) {
        const bool is_braced = str_starts(text, "${");
        const char *end = *text == '$' ? str_after(text + 1 + is_braced, name) : NULL;
        if (end && (is_braced ? *end++ == '}' : !isalnum((unsigned char)*end) && *end != '_')) {
            buffer_add_text(arena, &result, value);
            text = end;
        } else {
            buffer_add(arena, &result, text++, 1);
        }
    }
    return buffer_text(arena, &result);
}

static void add_entry(Search *search, SearchDir dir, const char *origin, SearchDirs *dirs)
{
    Arena *arena = search->arena;
    if (search->root->is_destdir_named && path_within(dir.spelled, search->root->destdir))
        return; /* the staging folder will be gone */
    const SystemDirs *system = system_dirs(search, dir.owner->binary->machine);
    const char *entry = *dir.spelled == '/' ? root_place(search->root, dir.spelled) : dir.spelled;
    if (system->platform)
        entry = substitute(arena, entry, "PLATFORM", system->platform);
    const char *previous = NULL;
    vec_each (lib, &system->lib_names) {
        const char *path =
            substitute(arena, substitute(arena, entry, "LIB", *lib), "ORIGIN", origin);
        dir.is_relative = *path != '/';
        dir.path = path_join(arena, search->current_dir, path);
        if (str_compare(previous, path) == 0)
            break;
        vec_push(arena, dirs, dir);
        previous = path;
    }
}

SearchDirs search_run_path(Search *search, const Module *owner, const char *origin)
{
    const Binary *binary = owner->binary;
    const char *list = binary->runpath ? binary->runpath : binary->rpath;
    SearchDirs dirs = {0};
    SearchDir dir = {.via = binary->runpath ? VIA_RUNPATH : VIA_RPATH, .owner = owner};
    char *rest = list && *list ? str_copy(search->arena, list) : NULL;
    while ((dir.spelled = strsep(&rest, ":")))
        add_entry(search, dir, origin, &dirs);
    return dirs;
}

static bool read_cache(Search *search, Error *error)
{
    const char *path =
        root_find(search->root, root_place_in_system(search->root, "/etc/ld.so.cache"));
    Bytes bytes;
    search->has_cache = path && file_map(search->arena, path, &bytes, error) &&
                        ld_cache_parse(search->arena, bytes, &search->cache, error);
    return search->has_cache || !path;
}

static void read_configuration(Search *search)
{
    Arena *arena = search->arena;
    const Root *root = search->root;
    search->configured = configured_library_dirs(arena, root->sysroot);
    if (!root->destdir)
        return;
    /* A package adds its folders by dropping a file there. */
    const Strings files = file_glob_under(arena, root->destdir, "etc/ld.so.conf.d/*.conf");
    vec_each (file, &files) {
        Error ignored; /* as ldconfig does */
        const char *text = file_read_text(arena, *file, &ignored);
        const Strings lines = str_split(arena, text ? text : "", "\n");
        vec_each (line, &lines)
            if (**line == '/')
                strings_add_once(arena, &search->configured, str_trim(arena, *line));
    }
}

bool search_open(Search *search, Root *root, Catalogue *catalogue, const char *library_path,
                 Error *error)
{
    Arena *arena = root->arena;
    const char *current_dir = path_real(arena, ".");
    *search = (Search){arena, root, catalogue, .current_dir = current_dir ? current_dir : "/"};
    char *rest = *library_path ? str_copy(arena, library_path) : NULL;
    for (const char *dir; (dir = strsep(&rest, ":;"));)
        add_system_dir(search, &search->environment, VIA_ENVIRONMENT,
                       *dir == '/' ? root_place(root, dir)
                                   : path_join(arena, search->current_dir, dir));
    read_configuration(search);
    return read_cache(search, error);
}

const char *search_dir_source(Arena *arena, const SearchDir *dir)
{
    static const char *const sources[] = {
        [VIA_RPATH] = "RPATH",     [VIA_ENVIRONMENT] = "LD_LIBRARY_PATH",
        [VIA_RUNPATH] = "RUNPATH", [VIA_CONFIGURATION] = "ld.so.conf",
        [VIA_CACHE] = "the cache", [VIA_DEFAULT] = "default",
        [VIA_NAME] = "DT_NEEDED"};
    return dir->owner
               ? str_format(arena, "%s of %s%s", sources[dir->via], path_base(dir->owner->shown),
                            dir->is_relative ? ", from the current folder" : "")
               : sources[dir->via];
}

/* One search under way. Each try_ function returns whether the search has ended. */
typedef struct {
    Search *search;
    const Request *request;
    Found found;
} Attempt;

static void leave_trail(const Attempt *attempt, const char *verb, const char *place,
                        const char *remark)
{
    Arena *arena = attempt->search->arena;
    if (attempt->request->trail)
        strings_add_once(arena, attempt->request->trail,
                         str_format(arena, "%s %s (%s)", verb, place, remark));
}

static bool try_file(Attempt *attempt, const SearchDir *dir, const char *path)
{
    Search *search = attempt->search;
    const char *real = root_find(search->root, path);
    if (!real) {
        struct stat status;
        if (attempt->request->trail && lstat(path, &status) == 0)
            leave_trail(attempt, "skipped", path_normalize(search->arena, path),
                        "a symlink that leads nowhere");
        return false;
    }
    Module *module = catalogue_get(search->catalogue, real);
    if (module->binary && module->binary->machine.format == FORMAT_ELF &&
        !machine_equal(module->binary->machine, attempt->request->needer->binary->machine)) {
        leave_trail(attempt, "skipped", module->shown,
                    machine_name(search->arena, module->binary->machine));
        if (!attempt->found.skipped)
            attempt->found.skipped = module;
        return false;
    }
    attempt->found = (Found){module, path, *dir, attempt->found.skipped};
    return true;
}

/* Which of these a processor takes is not known here; a recent one takes the first. */
static const Strings *variants_of(Search *search, const char *dir)
{
    static const char *const levels[] = {"x86-64-v4", "x86-64-v3", "x86-64-v2", "power10", "power9",
                                         "z16",       "z15",       "z14",       "z13"};
    Arena *arena = search->arena;
    Strings *variants = map_obtain(arena, &search->variants, dir, Strings);
    if (variants->len)
        return variants;
    array_each (level, levels) {
        const char *variant = str_format(arena, "%s/glibc-hwcaps/%s", dir, *level);
        if (root_find(search->root, variant))
            vec_push(arena, variants, variant);
    }
    vec_push(arena, variants, dir);
    return variants;
}

static const char *describe_dir(const Search *search, const SearchDir *dir)
{
    const char *real = root_find(search->root, dir->path);
    return real ? real : path_normalize(search->arena, dir->path);
}

static bool try_dirs(Attempt *attempt, const SearchDirs *dirs)
{
    Search *search = attempt->search;
    vec_each (dir, dirs) {
        if (attempt->request->trail)
            leave_trail(attempt, "searched", describe_dir(search, dir),
                        search_dir_source(search->arena, dir));
        const Strings *variants = variants_of(search, dir->path);
        vec_each (variant, variants)
            if (try_file(attempt, dir, path_join(search->arena, *variant, attempt->request->name)))
                return true;
    }
    return false;
}

static bool is_among(const SearchDirs *dirs, const char *path)
{
    vec_each (dir, dirs)
        if (path_within(path, dir->path))
            return true;
    return false;
}

static bool try_cache(Attempt *attempt, const SearchDirs *shunned)
{
    const Search *search = attempt->search;
    if (search->has_cache)
        leave_trail(attempt, "searched", root_place_in_system(search->root, "/etc/ld.so.cache"),
                    "the cache");
    const Strings *paths = map_get(&search->cache, attempt->request->name);
    for (size_t i = 0; paths && i < paths->len; i++) {
        const char *path = root_place(search->root, paths->at[i]);
        if (!is_among(shunned, path) && try_file(attempt, &(SearchDir){.via = VIA_CACHE}, path))
            return true;
    }
    return false;
}

static bool try_system(Attempt *attempt)
{
    const Binary *needer = attempt->request->needer->binary;
    const SystemDirs *system = system_dirs(attempt->search, needer->machine);
    if (needer->shuns_default_dirs)
        return try_cache(attempt, &system->defaults);
    return try_dirs(attempt, &system->uncached) || try_cache(attempt, &(SearchDirs){0}) ||
           try_dirs(attempt, &system->defaults);
}

/* A name with a slash is not searched for. */
static void try_path(Attempt *attempt)
{
    const Request *request = attempt->request;
    SearchDirs places = {0};
    add_entry(attempt->search,
              (SearchDir){.spelled = request->name, .via = VIA_NAME, .owner = request->needer},
              request->origin, &places);
    vec_each (place, &places) {
        leave_trail(attempt, "tried", place->path, "it is named by its path");

        if (try_file(attempt, place, place->path))
            return;
    }
}

Found search_library(Search *search, const Request *request)
{
    Attempt attempt = {search, request, {0}};
    if (strchr(request->name, '/'))
        try_path(&attempt);
    else if (!try_dirs(&attempt, request->rpath) && !try_dirs(&attempt, &search->environment) &&
             !try_dirs(&attempt, request->runpath))
        try_system(&attempt);
    return attempt.found;
}

Module *search_system(Search *search, const Module *needer, const char *name)
{
    const SearchDirs none = {0};
    Module *module =
        search_library(search, &(Request){name, needer, "/", &none, &none, NULL}).module;
    return module && module_is_loadable(module) ? module : NULL;
}
