/*
 * The Linker's cache of input files, the search for indirectly needed libraries, and the interning
 * of symbol names. Each distinct name gets a number, which indexes the symbol table.
 */
#include "resolve/linker/state.h"

#include "base/path.h"
#include "resolve/ld_conf.h"
#include "resolve/run_path.h"

#include <stdlib.h>

Linker *linker_create(const Context *context, Engine *engine, BinaryCache *cache)
{
    Arena *arena = context->arena;
    Linker *linker = arena_new(arena, Linker);
    *linker = (Linker){arena, engine, cache, .drivers = {.context = context},
                       .conf_dirs = ld_conf_dirs(root_of_this_machine(arena))};
    return linker;
}

static void set_binary(Linker *linker, LinkFile *file, const Binary *binary)
{
    file->binary = binary;
    file->failure = binary->opaque;
    file->name_numbers = NULL;
    file->members = (LinkFiles){0};
    vec_push(linker->arena, &linker->unnumbered, file);
    vec_each (each, &binary->members) {
        LinkFile *member = arena_new(linker->arena, LinkFile);
        *member = (LinkFile){.path = each->path, .binary = each, .failure = each->opaque};
        vec_push(linker->arena, &file->members, member);
        vec_push(linker->arena, &linker->unnumbered, member);
    }
}

LinkFile *linker_file(Linker *linker, const char *path)
{
    const MapEntry *known = map_find(&linker->files, path, strlen(path));
    if (known)
        return known->value;
    path = str_copy(linker->arena, path);
    LinkFile *file = path_is_file(path) ? arena_new(linker->arena, LinkFile) : NULL;
    map_put(linker->arena, &linker->files, path, file);
    if (!file)
        return NULL;
    const BinaryFile *read = binary_cache_open(linker->cache, path);
    *file = (LinkFile){.path = path, .failure = read->problem};
    if (read->binary)
        set_binary(linker, file, read->binary);
    return file;
}

void linker_provide(Linker *linker, const char *path, const Binary *binary)
{
    LinkFile *file = map_obtain(linker->arena, &linker->files, path, LinkFile);
    file->path = path;
    file->is_provided = true;
    set_binary(linker, file, binary);
}

/* Compilers spell their directories with many "..", which may cross symlinks. */
const char *linker_path(Linker *linker, const char *dir, const char *name)
{
    Arena *arena = linker->arena;
    const char *path = path_join(arena, dir, name);
    if (*name != '/' || !strstr(name, "/../"))
        return path_normalize(arena, path);
    MapEntry *parent = map_entry(arena, &linker->real_dirs, path_dir(arena, path));
    if (!parent->value)
        parent->value = path_real(arena, parent->key);
    return path_normalize(arena,
                          parent->value ? path_join(arena, parent->value, path_base(path)) : path);
}

const char *linker_text_of(Linker *linker, LinkFile *file)
{
    Error ignored; /* the real linker reports an unreadable file */
    if (!file->text && file->binary)
        file->text = file_read_text(linker->arena, file->binary->path, &ignored);
    return file->text;
}

const char *linker_read_text(Linker *linker, const char *dir, const char *name)
{
    LinkFile *file = linker_file(linker, linker_path(linker, dir, name));
    return file ? linker_text_of(linker, file) : NULL;
}

bool link_file_is_compatible(const LinkFile *file, Machine machine)
{
    return !file->binary || file->binary->machine.format == FORMAT_NONE ||
           machine.format == FORMAT_NONE || machine_equal(file->binary->machine, machine);
}

/*
 * Returns the interned names, followed by the non-local symbol names of the files that have not
 * been numbered yet. Those files are added to FILES.
 */
static Names all_names(Linker *linker, Arena *scratch, LinkFiles *files)
{
    size_t count = linker->names.len;
    vec_each (each, &linker->unnumbered) {
        LinkFile *file = *each;
        if (file->name_numbers)
            continue;
        file->name_numbers = arena_array(linker->arena, uint32_t, file->binary->symbols.len);
        count += file->binary->symbols.len;
        vec_push(scratch, files, file);
    }
    Names names = {0};
    vec_reserve(scratch, &names, count);
    vec_each (name, &linker->names)
        names.at[names.len++] = *name;
    vec_each (file, files)
        vec_each (symbol, &(*file)->binary->symbols)
            if (symbol->binding != BINDING_LOCAL)
                names.at[names.len++] = name_of(symbol->name, 0);
    return names;
}

void linker_number_names(Linker *linker)
{
    if (!linker->unnumbered.len)
        return;
    Arena *scratch = arena_create();
    LinkFiles files = {0};
    const size_t known = linker->names.len;
    const Names all = all_names(linker, scratch, &files);
    const Names fresh = {all.at + known, all.len - known, 0};
    uint32_t *first = engine_match(linker->engine, scratch, &fresh, &all, NULL);
    size_t next = 0;
    vec_each (file, &files) {
        for (size_t i = 0; i < (*file)->binary->symbols.len; i++) {
            if ((*file)->binary->symbols.at[i].binding == BINDING_LOCAL)
                continue;
            if (first[next] == known + next) {
                first[next] = (uint32_t)linker->names.len;
                vec_push(linker->arena, &linker->names, fresh.at[next]);
                vec_push(linker->arena, &linker->states, (NameState){0});
            } else if (first[next] >= known) {
                first[next] = first[first[next] - known];
            }
            (*file)->name_numbers[i] = first[next++];
        }
    }
    linker->unnumbered.len = 0;
    arena_destroy(scratch);
}

typedef struct {
    const char *path, *via;
} NeededDir;

typedef VEC(NeededDir) NeededDirs;

static void add_dirs(Arena *arena, NeededDirs *dirs, const LinkJob *job, const char *origin,
                     NeededDir list)
{
    const PathTokens tokens = run_path_linker_tokens(origin, job->machine);
    const Strings named = run_path_dirs(arena, list.path, &tokens);
    vec_each (dir, &named)
        vec_push(arena, dirs,
                 (NeededDir){path_normalize(arena, path_join(arena, job->dir, *dir)), list.via});
}

/* Returns the directories that GNU ld searches for a library that USER needs, in order. */
static NeededDirs needed_dirs(const Linker *linker, Arena *arena, const LinkJob *job,
                              const LinkFile *user)
{
    const char *origin = user ? path_dir(arena, user->path) : NULL;
    NeededDirs dirs = {0};
    vec_each (dir, &job->link_paths)
        add_dirs(arena, &dirs, job, origin, (NeededDir){*dir, "-rpath-link"});
    vec_each (dir, &job->run_paths)
        add_dirs(arena, &dirs, job, origin, (NeededDir){*dir, "-rpath"});
    if (!job->link_paths.len && !job->run_paths.len)
        add_dirs(arena, &dirs, job, origin, (NeededDir){getenv("LD_RUN_PATH"), "LD_RUN_PATH"});
    add_dirs(arena, &dirs, job, origin, (NeededDir){getenv("LD_LIBRARY_PATH"), "LD_LIBRARY_PATH"});
    if (user && user->binary)
        add_dirs(arena, &dirs, job, origin, (NeededDir){run_path_of(user->binary), "its run path"});
    const Strings *const system[] = {&linker->conf_dirs, &job->default_dirs};
    array_each (list, system)
        vec_each (dir, *list)
            vec_push(arena, &dirs, (NeededDir){*dir, "the system's directories"});
    return dirs;
}

NeededLibrary linker_find_needed(Linker *linker, Arena *arena, const LinkJob *job,
                                 const LinkFile *user, const char *soname)
{
    NeededDir by_path = {job->dir, "the path that it names"};
    const NeededDirs dirs =
        strchr(soname, '/') ? (NeededDirs){&by_path, 1, 0} : needed_dirs(linker, arena, job, user);
    vec_each (dir, &dirs) {
        LinkFile *file =
            linker_file(linker, path_normalize(arena, path_join(arena, dir->path, soname)));
        if (file && link_file_is_compatible(file, job->machine) &&
            (!file->binary || file->binary->kind == BINARY_SHARED))
            return (NeededLibrary){file, dir->via};
    }
    return (NeededLibrary){0};
}
