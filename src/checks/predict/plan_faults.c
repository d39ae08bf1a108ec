#include "checks/predict/plan_faults.h"

#include "base/path.h"
#include "command/driver.h"
#include "resolve/linker/search.h"
#include "system/search_path.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const Check *check;
    PlannedBuild *build;
    DriverCache drivers;
    Map reported; /* paths in the mirror */
} PlanCheck;

static const char *shown(const PlanCheck *self, const char *path)
{
    return project_relative(self->build->project, mirror_original(self->build->mirror, path));
}

static bool user_has(const PlanCheck *self, const char *path)
{
    return access(mirror_original(self->build->mirror, path), F_OK) == 0;
}

/* OUTPUT is made from INPUT, and before it. A file that an earlier build left hides that. */
static void report_order(PlanCheck *self, const char *output, const char *input)
{
    Arena *arena = self->check->arena;
    if (!map_add(arena, &self->reported, input))
        return;
    const bool is_hidden = user_has(self, input);
    Fix fix = {FIX_BUILD_FIRST, .path = shown(self, input), .target.name = path_base(output)};
    project_place_fix(self->build->project, NULL, shown(self, output), &fix);
    Finding finding = {is_hidden ? SEVERITY_WARNING : SEVERITY_ERROR,
                       CAUSE_BUILD_ORDER,
                       CERTAINTY_PROVED,
                       STAGE_BUILD,
                       .file = fix.target.file ? fix.target.file : shown(self, output),
                       .line = fix.target.line,
                       .message = str_format(arena, "%s is built before %s, which it needs",
                                             shown(self, output), fix.path),
                       .why = is_hidden
                                  ? "it works only while the file of an earlier build is there"
                                  : "nothing tells the build to make that file first",
                       .when = str_format(arena, "making %s", path_base(output))};
    fixes_add(arena, &finding.fixes, fix);
    report_add(self->check->report, &finding);
}

/* Whether the linker has another library of that name to take, such as an installed one. */
static bool is_found_elsewhere(PlanCheck *self, const Link *link, const CommandLine *line,
                               const char *name)
{
    Arena *arena = self->check->arena;
    LinkOptions options;
    Error ignored; /* the folders of the command itself are known even so */
    driver_link_options(&self->drivers, line, link->dir, &options, &ignored);
    Strings dirs = {0};
    vec_each (dir, &options.library_dirs)
        if (!path_within(path_join(arena, link->dir, *dir), self->build->mirror->prefix))
            vec_push(arena, &dirs, *dir);
    return library_find(arena, &dirs, name, false) != NULL;
}

/* The library of the tree that -lNAME means, if none of that name is made before LINK; or NULL. */
static const char *late_library(const PlanCheck *self, Arena *arena, const Link *link,
                                const Strings *dirs, const char *name)
{
    static const char *const extensions[] = {"la", "so", "a"};
    const char *late = NULL;
    vec_each (dir, dirs) {
        array_each (extension, extensions) {
            const char *file = str_format(arena, "%s/lib%s.%s", *dir, name, *extension);
            const char *path = path_normalize(arena, path_join(arena, link->dir, file));
            const size_t step = plan_step_of(self->build->plan, path);
            if (step && step < link->step)
                return NULL;
            if (step > link->step && !late)
                late = str_copy(self->check->arena, path);
        }
    }
    return late;
}

static void check_inputs(PlanCheck *self, const Link *link)
{
    Arena *arena = arena_create();
    const CommandLine line = link_command_line(arena, link);
    const Strings dirs = command_values(arena, &line, OPT_LIBRARY_DIR);
    vec_each (argument, &line.arguments) {
        if (!argument_is_input(argument))
            continue;
        const char *late = NULL;
        if (argument->id == OPT_FILE) {
            const char *path = path_normalize(arena, path_join(arena, link->dir, argument->value));
            if (plan_step_of(self->build->plan, path) > link->step)
                late = str_copy(self->check->arena, path);
        } else if ((late = late_library(self, arena, link, &dirs, argument->value)) &&
                   is_found_elsewhere(self, link, &line, argument->value)) {
            late = NULL;
        }
        if (late)
            report_order(self, link->output, late);
    }
    arena_destroy(arena);
}

/* Why make finds no rules in DIR, or NULL if it has a makefile. */
static const char *makefile_defect(const PlanCheck *self, const char *dir)
{
    Arena *arena = self->check->arena;
    const char *original = mirror_original(self->build->mirror, dir);
    const char *path = path_join(arena, original, "Makefile");
    struct stat status;
    if (path_is_file(path_join(arena, original, "GNUmakefile")) ||
        path_is_file(path_join(arena, original, "makefile")))
        return NULL;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return strerror(errno);
    return status.st_size ? NULL : "it is empty";
}

/* Libtool keeps the real files of x.la and x.lo in .libs. */
static bool is_made_in_passing(const PlanCheck *self, const Goal *goal)
{
    if (file_kind(goal->path) < FILE_OBJECT)
        return build_goal_naming(self->build, path_base(goal->path)) ||
               build_provide(self->build, goal->path, goal->step);
    return strstr(goal->path, "/.libs/") || build_provide(self->build, goal->path, goal->step);
}

static void check_without_rule(PlanCheck *self, const Goal *goal)
{
    Arena *arena = self->check->arena;
    Report *report = self->check->report;
    const size_t step = plan_step_of(self->build->plan, goal->path);
    const char *defect = self->build->rules ? NULL : makefile_defect(self, goal->dir);
    if (defect) {
        if (map_add(arena, &self->reported, goal->dir))
            report_unchecked(report, shown(self, path_join(arena, goal->dir, "Makefile")),
                             str_format(arena, "make will stop here: %s", defect));
    } else if (step > goal->step) {
        report_order(self, goal->dir, goal->path);
    } else if (!step && !user_has(self, goal->path) && !is_made_in_passing(self, goal) &&
               map_add(arena, &self->reported, goal->path)) {
        report_unchecked(report, shown(self, goal->path),
                         build_why_missing(self->build, goal->path));
    }
}

static void report_stale_files(const Check *check, const PlannedBuild *build)
{
    Arena *arena = check->arena;
    const char *changed =
        build->changed_file ? project_relative(build->project, build->changed_file) : NULL;
    const char *what =
        changed ? str_format(arena, "the build files are stale, since %s has changed", changed)
                : "the build files had to be copied";
    if (build->why_stale) {
        report_unchecked(check->report, "the build's plan",
                         str_format(arena, "%s, and %s; run: %s", what, build->why_stale,
                                    build->update_command));
    } else if (changed) {
        vec_push(arena, &check->report->facts,
                 (Fact){"plan",
                        str_format(arena, "%s; they were generated anew in a copy, as `%s` would",
                                   what, build->update_command)});
    }
}

void check_plan(const Check *check, PlannedBuild *build)
{
    PlanCheck self = {check, build, .drivers = {.context = check->context}};
    Report *report = check->report;
    const size_t unchecked_before = report->unchecked.len;
    report_stale_files(check, build);
    vec_each (part, &build->mirror->uncopied)
        report_unchecked(report, project_relative(build->project, part->path), part->why);
    if (build->failure)
        report_unchecked(report, "the build's plan", build->failure);
    vec_each (link, &build->plan->links)
        check_inputs(&self, *link);
    vec_each (goal, &build->plan->without_rule)
        check_without_rule(&self, *goal);
    if (!build->plan->links.len && report->unchecked.len == unchecked_before)
        report_unchecked(report, "the build's plan",
                         "it has no link that cuda-probe can recognise");
}
