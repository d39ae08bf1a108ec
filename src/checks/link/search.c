/* Collects the library directories once, and reads the libraries in them only on demand. */
#include "checks/link/search.h"

#include "base/path.h"
#include "binary/ldscript.h"
#include "diagnose/link_evidence.h"
#include "resolve/ld_conf.h"
#include "resolve/run_path.h"
#include "system/toolkit.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

/*
 * Larger archives take too long to read in a general search. The well-known ones are found by name.
 */
enum { MAX_SEARCHED_ARCHIVE_SIZE = 64 << 20 };
enum { MAX_SCRIPT_SIZE = 1 << 20 };

/*
 * Sanitizer runtimes, libsupc++ and MinGW's umbrella libraries repeat the symbols of the library
 * that is really meant.
 */
#define DUPLICATING_LIBRARIES "lib*san.* libsupc++.a libmincore*.a libonecore*.a libwindowsapp*.a"

static void add_dirs(LinkSearch *search, Map *seen, Strings *list, Strings dirs)
{
    const Check *check = search->check;
    vec_each (dir, &dirs) {
        const char *real = path_real(check->arena, *dir);
        if (!real || !path_is_dir(real) || !map_add(check->arena, seen, real))
            continue;
        context_trace(check->context, "search: %s", *dir);
        vec_push(check->arena, list, strstr(*dir, "/../") ? real : *dir);
    }
}

/*
 * Returns the directories near DIR in which a prefix keeps its stubs and its libraries for other
 * targets.
 */
static Strings sibling_dirs(Arena *arena, const char *dir)
{
    static const char *const siblings[] = {"stubs",
                                           "../lib64",
                                           "../lib",
                                           "../targets/*/lib",
                                           "../targets/*/lib/stubs",
                                           "../../*-linux/lib"};
    Strings dirs = {0};
    for (size_t i = 0; i < COUNT_OF(siblings) && !strpbrk(dir, "*?[\\"); i++) {
        const Strings found = file_glob(arena, path_join(arena, dir, siblings[i]));
        strings_append(arena, &dirs, &found);
    }
    return dirs;
}

static Strings dirs_of_variable(Arena *arena, const char *name)
{
    const char *value = getenv(name);
    return str_split(arena, value ? value : "", ":");
}

/*
 * Adds the directories that the command names, and those in the run paths of its shared libraries.
 */
static void add_named_dirs(LinkSearch *search, Map *seen, const CommandLine *line,
                           const LinkInputs *inputs)
{
    Arena *arena = search->check->arena;
    Strings *list = &search->installed_dirs;
    add_dirs(search, seen, list, command_values(arena, line, OPT_LIBRARY_DIR));
    add_dirs(search, seen, list, inputs->job->link_paths);
    add_dirs(search, seen, list, inputs->job->run_paths);
    vec_each (binary, &inputs->binaries) {
        if ((*binary)->kind != BINARY_SHARED)
            continue;
        const PathTokens tokens =
            run_path_linker_tokens(path_dir(arena, (*binary)->path), (*binary)->machine);
        add_dirs(search, seen, list, run_path_dirs(arena, run_path_of(*binary), &tokens));
    }
    vec_each (argument, &line->arguments)
        if (argument->id == OPT_LIBRARY_DIR || argument_is_include_dir(argument))
            add_dirs(search, seen, list, sibling_dirs(arena, argument->value));
}

static void find_library_dirs(LinkSearch *search, const CommandLine *line, const LinkInputs *inputs,
                              Strings more_dirs)
{
    const Context *context = search->check->context;
    Arena *arena = context->arena;
    Map seen = {0};
    Strings *list = &search->installed_dirs;
    add_named_dirs(search, &seen, line, inputs);
    add_dirs(search, &seen, list, more_dirs);
    const Toolkits toolkits = toolkits_find(context, NULL);
    vec_each (toolkit, &toolkits) {
        add_dirs(search, &seen, list, toolkit_all_library_dirs(arena, toolkit));
        add_dirs(search, &seen, list,
                 file_glob(arena, path_join(arena, toolkit->root, "targets/*/lib")));
        add_dirs(search, &seen, list,
                 file_glob(arena, path_join(arena, toolkit->root, "targets/*/lib/stubs")));
    }
    const Strings wrappers = mpi_wrappers(arena);
    vec_each (wrapper, &wrappers) {
        Mpi mpi;
        if (!mpi_query(context, *wrapper, (Strings){0}, &mpi))
            continue;
        vec_push(arena, &search->mpis, mpi);
        add_dirs(search, &seen, list, mpi.library_dirs);
    }
    add_dirs(search, &seen, &search->system_dirs, inputs->job->search_dirs);
    add_dirs(search, &seen, &search->system_dirs, dirs_of_variable(arena, "LD_LIBRARY_PATH"));
    add_dirs(search, &seen, &search->system_dirs, ld_conf_dirs(root_of_this_machine(arena)));
}

LinkSearch *search_create_for_compile(const Check *check, Project *project)
{
    LinkSearch *search = arena_new(check->arena, LinkSearch);
    *search = (LinkSearch){.check = check,
                           .project = project ? project : project_around(check->context, ".")};
    return search;
}

LinkSearch *search_create(const InputReader *reader, const CommandLine *line,
                          const LinkInputs *inputs, Project *project, Strings more_dirs)
{
    const Check *check = reader->check;
    const Strings roots = project ? project_roots(project) : (Strings){0};
    const Strings files = command_values(check->arena, line, OPT_FILE);
    LinkSearch *search = search_create_for_compile(check, project);
    search->files = project_files(check->context, &files, project ? &roots : NULL);
    search->cache = reader->cache;
    find_library_dirs(search, line, inputs, more_dirs);
    return search;
}

const Binary *search_binary(const LinkSearch *search, const char *path)
{
    Arena *arena = search->check->arena;
    const Binary *binary = binary_cache_open(search->cache, path)->binary;
    if (!binary || binary->kind != BINARY_OTHER || binary->bytes.size > MAX_SCRIPT_SIZE ||
        !binary->bytes.size)
        return binary;
    const LinkerScript script = ldscript_parse(
        arena, str_slice(arena, (const char *)binary->bytes.data, binary->bytes.size));
    if (!script.inputs.len)
        return binary;
    const char *first = path_join(arena, path_dir(arena, path), script.inputs.at[0].name);
    return binary_cache_open(search->cache, first)->binary;
}

static void add_binary(LinkSearch *search, const char *path, Binaries *binaries)
{
    const Binary *binary = search_binary(search, path);
    if (binary && binary->kind != BINARY_OTHER && binary->kind != BINARY_PROGRAM)
        vec_push(search->check->arena, binaries, binary);
}

/* Orders libraries as the linker prefers them: libx.so, then libx.so.1, then libx.a. */
static int by_preference(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    const int order = str_ends(left, ".a") - str_ends(right, ".a");
    return order ? order : strcmp(left, right);
}

static Strings files_matching(Arena *arena, const Strings *dirs, const char *patterns)
{
    Strings all = {0};
    vec_each (dir, dirs) {
        Strings files = {0};
        DIR *stream = opendir(*dir);
        for (const struct dirent *entry; stream && (entry = readdir(stream));)
            if (name_matches(entry->d_name, patterns))
                vec_push(arena, &files, path_join(arena, *dir, entry->d_name));
        if (stream)
            closedir(stream);
        vec_sort(&files, by_preference);
        strings_append(arena, &all, &files);
    }
    return all;
}

Binaries search_libraries_matching(LinkSearch *search, const char *patterns)
{
    Arena *arena = search->check->arena;
    Strings files = files_matching(arena, &search->installed_dirs, patterns);
    vec_each (path, &search->files.libraries)
        if (name_matches(path_base(*path), patterns))
            vec_push(arena, &files, *path);
    const Strings system = files_matching(arena, &search->system_dirs, patterns);
    strings_append(arena, &files, &system);
    Binaries binaries = {0};
    vec_each (path, &files)
        add_binary(search, *path, &binaries);
    return binaries;
}

Binaries search_libraries_named(LinkSearch *search, const char *name)
{
    return search_libraries_matching(search, library_file_patterns(search->check->arena, name));
}

static void add_searchable(LinkSearch *search, const Strings *files, Binaries *binaries)
{
    struct stat status;
    vec_each (path, files)
        if (!str_ends(*path, ".a") ||
            (stat(*path, &status) == 0 && status.st_size <= MAX_SEARCHED_ARCHIVE_SIZE))
            add_binary(search, *path, binaries);
}

Binaries search_project_binaries(LinkSearch *search)
{
    Binaries binaries = {0};
    add_searchable(search, &search->files.libraries, &binaries);
    add_searchable(search, &search->files.objects, &binaries);
    return binaries;
}

Binaries search_installed_binaries(LinkSearch *search, bool is_static)
{
    Arena *arena = search->check->arena;
    Strings dirs = strings_from(arena, search->installed_dirs.at, search->installed_dirs.len),
            files = {0};
    strings_append(arena, &dirs, &search->system_dirs);
    const Strings all = files_matching(arena, &dirs, is_static ? "lib*.a" : "lib*.so lib*.a *.lib");
    vec_each (path, &all) {
        /* Skip an archive that has a shared library beside it, with the same symbols. */
        const bool has_twin =
            !is_static && str_ends(*path, ".a") &&
            path_is_file(str_format(arena, "%.*sso", (int)strlen(*path) - 1, *path));
        if (!has_twin && !name_matches(path_base(*path), DUPLICATING_LIBRARIES))
            vec_push(arena, &files, *path);
    }
    Binaries binaries = {0};
    add_searchable(search, &files, &binaries);
    return binaries;
}
