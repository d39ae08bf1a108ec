/*
 * Searches all build files of a tree for the text of a flag. Many files may have it, so the
 * candidates are ranked: first by how well a list of architectures matches the command, then
 * hand-written files before those that Autotools generated, and then by closeness to the source.
 * Only a trial build shows which candidate is right.
 */
#include "project/flag_search.h"

#include "base/path.h"
#include "base/walk.h"
#include "project/architecture_list.h"
#include "project/cmake/syntax.h"
#include "project/dir.h"
#include "project/flag_edits.h"

#define CMAKE_FILES "CMakeLists.txt *.cmake"
#define BUILD_FILES                                                                                \
    CMAKE_FILES " [Mm]akefile* GNUmakefile [Mm]ake.* *.mk *.mak *.am configure configure.ac "      \
                "configure.in *.m4 meson.build"

typedef VEC(Extent) Extents;

typedef struct {
    Fix fix;
    bool is_generated;
    size_t weight; /* how many of the command's architectures it lists */
    size_t shared; /* the length of its directory, if that contains the failed source */
} Candidate;

static bool has_beside(Arena *arena, const char *path, const char *names)
{
    return dir_has_file(arena, path_dir(arena, path), names);
}

/*
 * Whether a configure step has written the file at PATH, so that a patch of the sources cannot
 * change it.
 */
static bool is_configured(const Project *project, const char *path)
{
    Arena *arena = project->context->arena;
    return path_is_file(str_format(arena, "%s.in", path)) || strstr(path, "/CMakeFiles/") ||
           (name_matches(path_base(path), "Makefile *.cmake") &&
            has_beside(arena, path, "cmake_install.cmake")) ||
           (project->build_dir && !path_within(project->source_dir, project->build_dir) &&
            path_within(path, project->build_dir));
}

/* Whether Autotools generated the file at PATH from another file in the source tree. */
static bool is_generated(Arena *arena, const char *path)
{
    const char *name = path_base(path);
    return str_eq(name, "aclocal.m4") ||
           (str_eq(name, "Makefile.in") && has_beside(arena, path, "Makefile.am")) ||
           (str_eq(name, "configure") && has_beside(arena, path, "configure.ac configure.in"));
}

/*
 * Splits FILE into statements: commands for CMake, and lines with their continuations for any other
 * file.
 */
static Extents statements_of(BuildFile *file)
{
    Extents statements = {0};
    if (name_matches(path_base(file->path), CMAKE_FILES)) {
        vec_each (command, cmake_commands(file))
            vec_push(file->arena, &statements, command->extent);
        return statements;
    }
    for (size_t start = 0, end = 0; file->text[end];) {
        end += strcspn(file->text + end, "\n");
        const size_t last = end - (end > start && file->text[end - 1] == '\r');
        const bool goes_on = last > start && file->text[last - 1] == '\\' && file->text[end];
        if (!goes_on && last > start)
            vec_push(file->arena, &statements, (Extent){start, last});
        end += file->text[end] == '\n';
        start = goes_on ? start : end;
    }
    return statements;
}

/*
 * Returns FIX with its edits in FILE. A file may have lists of architectures for several toolkits,
 * so only the lists that match best are edited.
 */
static Candidate candidate_in(BuildFile *file, const Fix *fix)
{
    const Extents statements = statements_of(file);
    const bool is_architecture = fix_replaces_architecture(fix);
    Candidate candidate = {.fix = *fix};
    candidate.fix.edits = (TextEdits){0};
    size_t *weights = arena_array(file->arena, size_t, statements.len);
    for (size_t i = 0; is_architecture && i < statements.len; i++) {
        Fix trial = candidate.fix;
        edit_flags(&trial, file, statements.at[i]);
        weights[i] = trial.edits.len ? architectures_in_common(fix, file, statements.at[i]) : 0;
        candidate.weight = weights[i] > candidate.weight ? weights[i] : candidate.weight;
    }
    for (size_t i = 0; i < statements.len; i++)
        if (weights[i] == candidate.weight)
            (fix_edits_flags(fix) ? edit_flags : edit_word)(&candidate.fix, file, statements.at[i]);
    return candidate;
}

static int by_likelihood(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->is_generated != b->is_generated)
        return a->is_generated ? 1 : -1;
    if (a->shared != b->shared)
        return a->shared > b->shared ? -1 : 1;
    const char *first = a->fix.target.file, *second = b->fix.target.file;
    return strlen(first) != strlen(second) ? (strlen(first) < strlen(second) ? -1 : 1)
                                           : strcmp(first, second);
}

/*
 * Returns a rank that grows with the length of PATH's directory if USER is below that, and
 * otherwise 0.
 */
static size_t shared_folder(Arena *arena, const char *path, const char *user)
{
    const char *dir = path_dir(arena, path);
    return str_eq(dir, ".") ? 1 : user && path_within(user, dir) ? strlen(dir) + 1 : 0;
}

Fixes project_search_for_flag(Project *project, const char *user, const Fix *fix)
{
    Arena *arena = project->context->arena;
    Fixes fixes = {0};
    if (!fix_edits_flags(fix) && (fix->kind != FIX_REPLACE_INPUT || !fix->words.len))
        return fixes;
    const Strings paths = walk_find(arena, project->source_dir, BUILD_FILES);
    VEC(Candidate) candidates = {0};
    vec_each (path, &paths) {
        if (is_configured(project, *path))
            continue;
        BuildFile *file = build_file_read(project, *path);
        Candidate candidate = candidate_in(file, fix);
        candidate.is_generated = is_generated(arena, *path);
        candidate.shared = shared_folder(arena, file->path, user);
        if (candidate.fix.edits.len)
            vec_push(arena, &candidates, candidate);
    }
    vec_sort(&candidates, by_likelihood);
    vec_each (candidate, &candidates)
        vec_push(arena, &fixes, candidate->fix);
    return fixes;
}
