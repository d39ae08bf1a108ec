/*
 * The generated build.ninja or build.make files say exactly which targets exist and what each
 * compiles, so no CMake code has to be evaluated. The CMakeLists.txt files are searched only for
 * the commands that produced those targets.
 */
#include "project/cmake/targets.h"

#include "base/file.h"
#include "base/path.h"
#include "command/tool.h"
#include "project/dir.h"

#define NINJA_SECTION "\n# Object build statements for "

typedef VEC(CmakeTarget) CmakeTargets;

static const char *text_of(Arena *arena, const char *dir, const char *name)
{
    const char *text = dir_read_file(arena, dir, name);
    return text ? text : "";
}

/* Returns a map from the name of each target to its section of build.ninja. */
static Map ninja_sections(Arena *arena, const char *build_dir)
{
    const Strings per_config = file_glob_under(arena, build_dir, "CMakeFiles/impl-*.ninja");
    const char *text = text_of(arena, build_dir, per_config.len ? per_config.at[0] : "build.ninja");
    Map sections = {0};
    for (const char *at = strstr(text, NINJA_SECTION), *next; at; at = next) {
        next = strstr(at + 1, NINJA_SECTION);
        char *section = next ? str_slice(arena, at, (size_t)(next - at)) : str_copy(arena, at);
        const char *heading = str_slice(arena, section + 1, strcspn(section + 1, "\n"));
        map_put(arena, &sections, strrchr(heading, ' ') + 1,
                str_replace(arena, section, "$ ", " "));
    }
    return sections;
}

/*
 * Returns the CMakeLists.txt for BINARY_DIR. add_subdirectory() may give a directory another name
 * in the build tree, so this prefers the source directory that cmake_install.cmake records.
 */
static BuildFile *lists_of(Project *project, const char *binary_dir)
{
    Arena *arena = project->context->arena;
    const char *recorded = str_after(text_of(arena, binary_dir, "cmake_install.cmake"),
                                     "# Install script for directory: ");
    const char *dir =
        recorded ? path_real(arena, str_slice(arena, recorded, strcspn(recorded, "\n"))) : NULL;
    dir = dir ? dir : project_relative(project, binary_dir);
    return build_file_read(project, path_join(arena, dir, "CMakeLists.txt"));
}

static const CmakeTargets *targets_of(Project *project)
{
    if (project->cache)
        return project->cache;
    Arena *arena = project->context->arena;
    CmakeTargets *targets = project->cache = arena_new(arena, CmakeTargets);
    const Map sections = ninja_sections(arena, project->build_dir);
    const Strings dirs = str_split(
        arena, text_of(arena, project->build_dir, "CMakeFiles/TargetDirectories.txt"), "\n");
    vec_each (dir, &dirs) {
        CmakeTarget target = {path_stem(arena, *dir),
                              .binary_dir = path_dir(arena, path_dir(arena, *dir))};
        target.rules = sections.entries.len
                           ? map_get(&sections, target.name)
                           : str_replace(arena, text_of(arena, *dir, "build.make"), "\\ ", " ");
        if (target.rules && *target.rules)
            vec_push(arena, targets, target);
    }
    return targets;
}

/* Whether RULES contain a path that ends in END, on a line where MARK precedes it. */
static bool mentions(const char *rules, const char *end, const char *mark)
{
    for (const char *at = rules; (at = strstr(at, end)); at++) {
        const char *line = memrchr(rules, '\n', (size_t)(at - rules));
        if (line && strchr(" \"\n", at[strlen(end)]) && (*end == '/' || strchr(" /", at[-1])) &&
            memmem(line, (size_t)(at - line), mark, strlen(mark)))
            return true;
    }
    return false;
}

bool cmake_target_compiles(const Project *project, const CmakeTarget *target, const char *source)
{
    /* Match only the end of the path: CMake may have reached the tree through a symlink. */
    const char *path = path_join(project->context->arena, "/", source);
    return mentions(target->rules, path, ".o: ") || mentions(target->rules, path, ".obj: ");
}

bool cmake_target_is_archive(const CmakeTarget *target)
{
    return strstr(target->rules, " static library ") != NULL;
}

static bool has_file(const Project *project, const CmakeTarget *target, const char *path)
{
    Arena *arena = project->context->arena;
    if (strstr(path, "CMakeFiles/"))
        return strstr(path, str_format(arena, "CMakeFiles/%s.dir/", target->name)) != NULL;
    if (file_kind(path) == FILE_SOURCE)
        return cmake_target_compiles(project, target, path);
    const char *name = path_base(path);
    return mentions(target->rules, name, "Link") ||
           (strstr(name, ".so") && mentions(target->rules, name, "cmake_symlink_library")) ||
           (strstr(name, ".so") && mentions(target->rules, name, "\nbuild ") &&
            str_starts(name, str_format(arena, "lib%s.so", target->name)));
}

const CmakeTarget *cmake_target_for(Project *project, const char *path)
{
    path = path_without_member(project->context->arena, path);
    vec_each (target, targets_of(project)) {
        if (*path && has_file(project, target, path)) {
            target->lists = target->lists ? target->lists : lists_of(project, target->binary_dir);
            return target;
        }
    }
    return NULL;
}

/*
 * Returns TEXT with the variables replaced that project() or a simple set() defines before COMMAND.
 */
static const char *expanded(const CmakeCommand *command, const char *text)
{
    Arena *arena = command->file->arena;
    const CmakeCommands *all = command->file->syntax;
    while (command-- > all->at && strstr(text, "${")) {
        if (str_eq(command->name, "project"))
            text = str_replace(arena, text, "${PROJECT_NAME}", cmake_argument(command, 0));
        else if (str_eq(command->name, "set") && command->arguments.len == 2 &&
                 !strstr(cmake_argument(command, 1), "}${"))
            text = str_replace(arena, text, str_format(arena, "${%s}", cmake_argument(command, 0)),
                               cmake_argument(command, 1));
    }
    return text;
}

bool cmake_names_target(const CmakeTarget *target, const CmakeCommand *command, size_t index)
{
    return str_eq(expanded(command, cmake_argument(command, index)), target->name);
}

static bool may_define_a_target(const CmakeCommand *command)
{
    return name_matches(command->name, "*add_*") &&
           !name_matches(command->name, "add_subdirectory add_dependencies add_custom_* add_test "
                                        "add_*definitions add_*_options");
}

const CmakeCommand *cmake_definition(const CmakeTarget *target)
{
    vec_each (command, cmake_commands(target->lists))
        if (may_define_a_target(command) && cmake_names_target(target, command, 0))
            return command;
    return NULL;
}

static bool may_list_sources(const CmakeCommand *command)
{
    return may_define_a_target(command) || str_among(command->name, "set target_sources") ||
           (str_eq(command->name, "list") && str_eq(cmake_argument(command, 0), "APPEND"));
}

/*
 * Returns the source that LISTING's word names, relative to the top of the tree, or NULL. Sets the
 * prefix and base of LISTING.
 */
static const char *source_named(const Project *project, CmakeListing *listing)
{
    Arena *arena = project->context->arena;
    const char *text = listing->word->text;
    const char *rest = str_starts(text, "${") ? strstr(text, "}/") : NULL;
    rest = rest ? rest + strlen("}/") : text;
    if (file_kind(rest) != FILE_SOURCE || strpbrk(rest, "$;*"))
        return NULL;
    listing->prefix = str_slice(arena, text, (size_t)(rest - text));
    const Strings lists =
        build_files_above(project, path_dir(arena, listing->command->file->path), "CMakeLists.txt");
    vec_each (path, &lists) {
        listing->base = path_dir(arena, *path);
        const char *source = path_from(arena, listing->base, rest);
        if (path_is_file(path_join(arena, project->source_dir, source)))
            return source;
    }
    return NULL;
}

typedef VEC(CmakeListing) CmakeListings;

static CmakeListings sources_listed_in(Project *project, const Strings *lists)
{
    CmakeListings listed = {0};
    vec_each (path, lists) {
        vec_each (command, cmake_commands(build_file_read(project, *path))) {
            for (size_t i = 0; i < command->arguments.len && may_list_sources(command); i++) {
                CmakeListing listing = {command, .word = &command->arguments.at[i]};
                listing.source = source_named(project, &listing);
                if (listing.source)
                    vec_push(project->context->arena, &listed, listing);
            }
        }
    }
    return listed;
}

CmakeListing cmake_listing_of(Project *project, const char *source)
{
    const Strings lists =
        build_files_above(project, path_dir(project->context->arena, source), "CMakeLists.txt");
    const CmakeListings listed = sources_listed_in(project, &lists);
    vec_each (each, &listed)
        if (str_eq(each->source, source))
            return *each;
    return (CmakeListing){0};
}

/*
 * Whether COMMAND gives its sources to TARGET, directly or through a variable that DEFINITION uses.
 */
static bool gives_sources_to(const CmakeTarget *target, const CmakeCommand *definition,
                             const CmakeCommand *command)
{
    if (!str_among(command->name, "set list"))
        return cmake_names_target(target, command, 0);
    const char *variable = cmake_argument(command, str_eq(command->name, "list"));
    return definition &&
           cmake_find_argument(definition, str_format(command->file->arena, "${%s}", variable));
}

CmakeListing cmake_listing_for(Project *project, const CmakeTarget *target, const char *user,
                               const char *near)
{
    enum { UNCONDITIONAL = 1, SAME_KIND = 2, SAME_FOLDER = 4, IS_USER = 8, FEEDS_TARGET = 16 };
    Arena *arena = project->context->arena;
    const char *dir = path_dir(arena, near);
    Strings lists = build_files_above(project, dir, "CMakeLists.txt");
    strings_add_once(arena, &lists, target->lists->path);
    const CmakeListings listed = sources_listed_in(project, &lists);
    const CmakeCommand *definition = cmake_definition(target);
    CmakeListing best = {0};
    int best_rank = -1;
    vec_each (each, &listed) {
        const CmakeCommand *command = each->command;
        const int rank = FEEDS_TARGET * gives_sources_to(target, definition, command) +
                         IS_USER * (str_compare(each->source, user) == 0) +
                         SAME_FOLDER * str_eq(path_dir(arena, each->source), dir) +
                         SAME_KIND * str_eq(path_extension(each->source), path_extension(near)) +
                         UNCONDITIONAL * !command->block;
        const bool is_for_another = rank < FEEDS_TARGET &&
                                    str_among(command->name, "add_library add_executable") &&
                                    definition;
        if (rank >= best_rank && !is_for_another &&
            cmake_target_compiles(project, target, each->source)) {
            best = *each;
            best_rank = rank;
        }
    }
    return best;
}
