/* Looks in each --with-NAME=DIR for the headers and libraries of that feature. */
#include "diagnose/configure/named_folders.h"

#include "base/path.h"
#include "diagnose/configure/locate.h"
#include "diagnose/configure_args.h"

/* Returns NULL if PREFIX has any of the headers or libraries in LIST, else the first one's name. */
static const char *missing_part(Arena *arena, const char *prefix, MissingItemKind kind,
                                const char *list)
{
    const Strings names = str_split(arena, list, " ");
    vec_each (name, &names)
        if (locate_under(arena, prefix, &(MissingItem){kind, *name, NULL}).file)
            return NULL;
    return kind == ABSENT_HEADER ? names.at[0] : str_format(arena, "lib%s.so", names.at[0]);
}

/* ROLE is the end of the option's name, such as "libdir" or "include"; or "" for a prefix. */
static const char *problem_with(Arena *arena, const Strings *arguments, const BadFolder *folder,
                                const char *role, const char *path)
{
    const Feature *feature = folder->feature;
    const bool has_own_libdir =
        configure_option(arena, arguments, str_format(arena, "--with-%s-libdir", folder->name)) ||
        configure_option(arena, arguments, str_format(arena, "--with-%s-lib", folder->name));
    const bool has_own_include =
        configure_option(arena, arguments, str_format(arena, "--with-%s-include", folder->name));
    if (!path_is_dir(path))
        return path_is_file(path) ? NULL : "does not exist";
    if (!feature)
        return NULL;
    /* Projects that load CUDA at run time need only its headers. */
    const bool needs_header = *role ? *role == 'i' : !has_own_include;
    const bool needs_library = *role ? *role == 'l' : !has_own_libdir && !feature_is_cuda(feature);
    const char *missing =
        needs_header ? missing_part(arena, path, ABSENT_HEADER, feature->headers) : NULL;
    if (!missing && needs_library)
        missing = missing_part(arena, path, ABSENT_LIBRARY, feature->libraries);
    return missing ? str_format(arena, "has no %s", missing) : NULL;
}

BadFolders bad_folders_in(Arena *arena, const Strings *arguments, const char *dir)
{
    BadFolders folders = {0};
    vec_each (argument, arguments) {
        const char *option = configure_option_name(arena, *argument);
        const char *name = str_after(option, "--with-"), *equals = strchr(*argument, '=');
        if (!name || !equals || !name_matches(equals + 1, "/* ./* ../*") ||
            strpbrk(equals, ":,$") ||
            str_compare(configure_option(arena, arguments, option), equals + 1) != 0)
            continue;
        const char *dash = strrchr(name, '-');
        const bool has_role = dash && str_among(dash + 1, "lib libdir include incdir includedir");
        BadFolder folder = {
            *argument, .name = has_role ? str_slice(arena, name, (size_t)(dash - name)) : name};
        folder.feature = feature_named(folder.name);
        const char *problem = problem_with(arena, arguments, &folder, has_role ? dash + 1 : "",
                                           path_from(arena, dir, equals + 1));
        if (problem) {
            folder.problem = str_format(arena, "%s %s", equals + 1, problem);
            vec_push(arena, &folders, folder);
        }
    }
    return folders;
}
