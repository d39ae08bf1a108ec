/* Opens a tree, identifies its project, and works out its configure and make arguments. */
#include "checks/predict/tree.h"

#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "diagnose/configure_args.h"
#include "project/configure_line.h"

#define CONFIGURE_OPTIONS                                                                           \
    "--with* --enable-* --disable-* --prefix* --exec-prefix* --[a-z]*[a-z]dir=* --host* --build=* " \
    "--target* --program-* --cache-file* --config-cache -D?*"

/* These files only refine the advice, so an unreadable one is treated as empty. */
static const char *optional_text(Arena *arena, const char *path)
{
    Error ignored;
    const char *text = file_read_text(arena, path, &ignored);
    return text ? text : "";
}

static const char *package_name(Arena *arena, const char *configure_ac)
{
    const char *init =
        str_starts(configure_ac, "AC_INIT(") ? configure_ac : strstr(configure_ac, "\nAC_INIT(");
    const char *name = init ? strchr(init, '(') + 1 : "";
    name += strspn(name, "[ \t\n");
    return str_trim(arena, str_slice(arena, name, strcspn(name, "],)")));
}

static bool offers_no_build_list(Arena *arena, const char *dir)
{
    static const char *const patterns[] = {"configure.ac", "*.m4", "config/*mca*.m4", "m4/*.m4",
                                           "configure"};
    array_each (pattern, patterns) {
        const Strings files = file_glob_under(arena, dir, *pattern);
        vec_each (file, &files) {
            /* Our own ax_*.m4 macros mention the option without providing it. */
            const char *text =
                str_starts(path_base(*file), "ax_") ? "" : optional_text(arena, *file);
            if (strstr(text, "[mca-no-build]") || strstr(text, "(mca-no-build") ||
                strstr(text, "$enable_mca_no_build"))
                return true;
        }
    }
    return false;
}

static const KnownProject *identify_project(Arena *arena, const char *dir)
{
    const char *configure_ac = optional_text(arena, path_join(arena, dir, "configure.ac"));
    const KnownProject *project = known_project_named(package_name(arena, configure_ac));
    return !project && offers_no_build_list(arena, dir) ? project_mca() : project;
}

/*
 * Reads the file of Open MPI's --with-platform. It is shell code that configure runs after parsing
 * its arguments, so its settings override them.
 */
static bool read_platform_file(Arena *arena, Tree *tree, Error *error)
{
    const char *name = configure_option(arena, &tree->advice.configure_args, "--with-platform");
    if (!name || str_among(name, "yes no") || !known_project_is_mca(tree->advice.project))
        return true;
    const char *const dirs[] = {path_join(arena, tree->source_dir, "contrib/platform"),
                                tree->build_dir ? tree->build_dir : ".", tree->source_dir};
    const char *path = NULL;
    array_each (dir, dirs)
        if (!path && path_is_file(path_join(arena, *dir, name)))
            path = path_normalize(arena, path_join(arena, *dir, name));
    const char *text = file_read_text(arena, path ? path : name, error);
    if (!text)
        return fail(error, "the platform file %s: %s", name, error->text);
    const Strings lines = str_split(arena, text, "\n");
    vec_each (line, &lines) {
        const Strings words = shell_split(arena, *line);
        const char *setting =
            words.len ? words.at[str_eq(words.at[0], "export") && words.len > 1] : "";
        const char *list = str_after(setting, "enable_mca_no_build=");
        if (!list && name_matches(setting, "with_*=* enable_*=*"))
            vec_push(arena, &tree->advice.configure_args, str_format(arena, "--%s", setting));
        if (list) {
            tree->advice.platform_file = tree_relative(tree, path ? path : name);
            tree->advice.platform_list = list;
        }
    }
    return true;
}

/* Returns true if PROJECT was configured with ARGUMENT or an equivalent of it. */
static bool was_configured_with(Arena *arena, const Project *project, const char *argument)
{
    const char *name = configure_option_name(arena, argument);
    const char *value = configure_option(arena, &(Strings){&argument, 1, 1}, name);
    const char *own = str_starts(name, "-D")
                          ? project_setting(project, name + strlen("-D"))
                          : configure_option(arena, &project->configure_args, name);
    return strings_contain(&project->configure_args, argument) ||
           (own && (str_eq(own, value) || (setting_is_on(own) && setting_is_on(value)) ||
                    (setting_is_off(own) && setting_is_off(value))));
}

/*
 * Before configure, all ARGUMENTS are for configure. Afterwards they are for make or ninja, except
 * for configure options, which must match the existing configuration.
 */
static bool sort_arguments(Arena *arena, Tree *tree, const Strings *arguments, Error *error)
{
    Project *project = tree->project;
    const Strings words = strings_contain(arguments, "-D")
                              ? configure_arguments_joined(arena, arguments)
                              : *arguments;
    if (!project->build_dir) {
        strings_append(arena, &tree->advice.configure_args, arguments);
        return true;
    }
    vec_each (word, &words) {
        if (!name_matches(*word, CONFIGURE_OPTIONS) &&
            !strings_contain(&project->configure_args, *word))
            vec_push(arena, &project->build_args, *word);
        else if (!was_configured_with(arena, project, *word))
            return fail(
                error,
                "this tree was not configured with %s; to try a new configure line, add --configure",
                shell_quote(arena, *word));
    }
    return true;
}

bool tree_open(const Context *context, const char *dir, const Strings *configure_args, Tree *tree,
               Error *error)
{
    Arena *arena = context->arena;
    Project *project = project_open(context, dir, error);
    if (!project)
        return false;
    *tree = (Tree){project, project->source_dir, project->build_dir,
                   .options = arena_new(arena, ConfigureOptions)};
    strings_append(arena, &tree->advice.configure_args, &project->configure_args);
    if (!sort_arguments(arena, tree, configure_args, error))
        return false;
    tree->advice.project = identify_project(arena, project->source_dir);
    tree->advice.default_list =
        known_project_default_list(arena, tree->advice.project, project->source_dir);
    return read_platform_file(arena, tree, error);
}

const char *tree_relative(const Tree *tree, const char *path)
{
    return project_relative(tree->project, path);
}

const char *tree_part_of(const Tree *tree, const char *path)
{
    const char *relative = tree_relative(tree, path);
    return tree->advice.project && *relative != '/'
               ? known_project_part_of(tree->project->context->arena, tree->advice.project,
                                       relative)
               : NULL;
}

Provider tree_provider(const Tree *tree, const char *source, const char *listed_in)
{
    Project *project = tree->project;
    Arena *arena = project->context->arena;
    const char *path = project_relative(project, source), *part = tree_part_of(tree, source);
    if (part && advice_excludes(arena, &tree->advice, part))
        return (Provider){PROVIDER_EXCLUDED_SOURCE, path, part};
    const char *file =
        listed_in ? project_relative(project, listed_in) : project_target_of(project, source).file;
    return file ? (Provider){PROVIDER_DISABLED_SOURCE, path, file}
                : (Provider){PROVIDER_UNLISTED_SOURCE, path, project_build_file(project)};
}
