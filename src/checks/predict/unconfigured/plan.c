/* Resolves Automake's targets to their sources and libraries, and reads the units. */
#include "checks/predict/unconfigured/plan.h"

#include "base/path.h"
#include "base/pool.h"
#include "checks/predict/unconfigured/requested_macros.h"
#include "diagnose/configure_args.h"
#include "project/automake/makefile.h"

#define TEST_DIRS "test tests testsuite testing example examples benchmarks contrib doc docs"

typedef struct {
    BuildPlan *plan;
    Arena *arena;
    Sources *sources;
    Map by_path, by_file_name; /* the targets */
    Map files;                 /* sources in languages that we do not read, without extension */
    unsigned char *cases;      /* by source number: the Conditions.cases in which it is built */
    Strings suffixes;          /* of C, CUDA and C++ sources */
} PlanReader;

/* Returns the base name without substitutions or extension: "libfoo" for lib@PREFIX@foo.la. */
static const char *fixed_file_name(Arena *arena, const char *path)
{
    Buffer name = {0};
    for (const char *at = path_base(path); *at && at < path_extension(path); at++) {
        const char *end = *at == '@' ? strchr(at + 1, '@') : *at == '$' ? strpbrk(at, ")}") : NULL;
        if (end)
            at = end;
        else
            buffer_add(arena, &name, at, 1);
    }
    return buffer_text(arena, &name);
}

static bool is_excluded(const BuildPlan *plan, const char *path)
{
    const Prediction *prediction = plan->prediction;
    const char *part = tree_part_of(prediction->tree, path);
    return part && advice_excludes(prediction->arena, &prediction->tree->advice, part);
}

static PlannedUnit *unit_of(PlanReader *reader, Source *source)
{
    PlannedUnit **unit = &reader->plan->unit_of[source->number];
    if (!*unit) {
        *unit = arena_new(reader->arena, PlannedUnit);
        **unit = (PlannedUnit){source, .is_conditional = true, .is_optional = true};
        vec_push(reader->arena, &reader->plan->units, *unit);
    }
    return *unit;
}

static void add_unit(PlanReader *reader, PlannedTarget *target, Source *source,
                     Conditions conditions)
{
    const BuildPlan *plan = reader->plan;
    if ((!plan->has_cuda && conditions.guard == GUARD_CUDA) || is_excluded(plan, source->path))
        return;
    PlannedUnit *unit = unit_of(reader, source);
    if (!unit->targets.len || *vec_last(&unit->targets) != target) {
        vec_push(reader->arena, &unit->targets, target);
        vec_push(reader->arena, &target->units, unit);
    }
    if (conditions.guard != GUARD_NO_CUDA || !plan->has_cuda)
        reader->cases[source->number] |= (unsigned char)conditions.cases;
    if (reader->cases[source->number] == CASE_BOTH && (plan->has_cuda || !source->is_cuda_only))
        unit->is_surely_built = true;
    unit->is_conditional &=
        conditions.guard == GUARD_CUDA || target->is_chosen || target->may_be_skipped;
    unit->is_optional &=
        target->automake->is_optional ||
        (!target->automake->is_installed &&
         path_has_folder(tree_relative(plan->prediction->tree, source->path), TEST_DIRS));
}

static SourceList sources_named(const PlanReader *reader, const char *name)
{
    const Strings *paths = map_get(&reader->sources->by_name, name);
    SourceList sources = {0};
    for (size_t i = 0; paths && i < paths->len; i++)
        vec_push(reader->arena, &sources, map_get(&reader->sources->by_path, paths->at[i]));
    return sources;
}

/* Returns the sources that PATH may be made from. For example, x.lo may come from x.c or x.cu. */
static SourceList sources_behind(const PlanReader *reader, const char *path)
{
    Arena *arena = reader->arena;
    SourceList found = {0};
    Source *exact = map_get(&reader->sources->by_path, path);
    if (exact)
        vec_push(arena, &found, exact);
    for (size_t i = 0; !found.len && i < reader->suffixes.len; i++) {
        const char *other = str_format(arena, "%.*s%s", (int)(path_extension(path) - path), path,
                                       reader->suffixes.at[i]);
        if (*path != '/')
            found = sources_named(reader, other);
        if ((exact = map_get(&reader->sources->by_path, other)))
            vec_push(arena, &found, exact);
    }
    return found;
}

/* Also handles TARGET-x.o, Automake's name for the object of x.c in a target with its own flags. */
static SourceList sources_behind_object(const PlanReader *reader, const char *path)
{
    SourceList found = sources_behind(reader, path);
    const char *base = path_base(path);
    for (const char *dash = base; !found.len && !is_compilable(path) && (dash = strchr(dash, '-'));)
        found = sources_behind(
            reader, str_format(reader->arena, "%.*s%s", (int)(base - path), path, ++dash));
    return found;
}

static void add_sources(PlanReader *reader, PlannedTarget *target, Conditions conditions)
{
    const Automake *automake = reader->plan->prediction->automake;
    const AutomakeTarget *declared = target->automake;
    vec_each (input, &declared->sources) {
        SourceList sources = sources_behind_object(reader, input->path);
        Conditions its = conditions_within(conditions, input->conditions);
        const size_t stem = (size_t)(path_extension(input->path) - input->path);
        if (!sources.len && !map_find(&reader->files, input->path, stem)) {
            /* Make may create it as a symlink to a file of the same name elsewhere. */
            sources = sources_named(reader, path_base(input->path));
            target->has_generated_source |= !sources.len;
            its.cases = 0;
        }
        vec_each (source, &sources)
            add_unit(reader, target, *source,
                     sources.len > 1 ? (Conditions){its.guard, 0, NULL} : its);
    }
    const bool is_incomplete = map_has(&automake->incomplete_dirs, declared->dir);
    target->has_generated_source |= is_incomplete;
    for (size_t i = 0;
         (declared->has_unknown_sources || is_incomplete) && i < reader->sources->all.len; i++) {
        Source *source = reader->sources->all.at[i];
        if (source->is_compilable && path_within(source->path, declared->dir) &&
            !automake_listing(automake, source->path))
            add_unit(reader, target, source, (Conditions){GUARD_OTHER, 0, NULL});
    }
}

/* The autogen scripts of Open MPI, PMIx and PRRTE skip a component that has one of these files. */
static bool is_ignored(Arena *arena, const char *dir)
{
    static const char *const marks[] = {".ompi_ignore", ".opal_ignore", ".pmix_ignore",
                                        ".prte_ignore"};
    array_each (mark, marks)
        if (path_is_file(path_join(arena, dir, *mark)))
            return true;
    return false;
}

/* Configure always builds an MCA framework, and a component that has no configure.m4. */
static bool is_always_chosen(const BuildPlan *plan, const char *dir)
{
    Arena *arena = plan->prediction->arena;
    const Tree *tree = plan->prediction->tree;
    if (!tree->advice.project || !known_project_is_mca(tree->advice.project))
        return false;
    if (!tree_part_of(tree, path_join(arena, dir, "Makefile.am")))
        return str_ends(path_dir(arena, dir), "/mca") || path_is_dir(path_join(arena, dir, "mca"));
    return !tree_part_of(tree, path_join(arena, path_dir(arena, dir), "Makefile.am")) &&
           !path_is_file(path_join(arena, dir, "configure.m4"));
}

static void add_target(PlanReader *reader, const AutomakeTarget *declared)
{
    BuildPlan *plan = reader->plan;
    Conditions conditions;
    const char *chosen;
    const Descent descent =
        automake_descent(plan->prediction->automake, declared->dir, &conditions, &chosen);
    const bool is_chosen = descent == DESCENT_BY_CONFIGURE;
    if (descent == DESCENT_NEVER || (is_chosen && is_ignored(reader->arena, chosen)))
        return;
    PlannedTarget *target = arena_new(reader->arena, PlannedTarget);
    *target =
        (PlannedTarget){declared, (uint32_t)plan->targets.len,
                        .is_linked_by_configure = is_chosen && declared->kind == TARGET_ARCHIVE,
                        .is_chosen = is_chosen && str_eq(chosen, declared->dir),
                        .may_be_skipped = is_chosen && !is_always_chosen(plan, chosen)};
    vec_push(reader->arena, &plan->targets, target);
    map_put(reader->arena, &reader->by_path, declared->path, target);
    if (*path_extension(declared->path)) {
        PlannedTargets *same_name =
            map_obtain(reader->arena, &reader->by_file_name,
                       fixed_file_name(reader->arena, declared->path), PlannedTargets);
        vec_push(reader->arena, same_name, target);
    }
    vec_each (flag, &declared->flags)
        target->has_open_link |= makefile_is_unexpanded(*flag);
    add_sources(reader, target, conditions_within(conditions, declared->conditions));
}

static void add_library(Arena *arena, PlannedTarget *target, PlannedTarget *library)
{
    if (library == target)
        return;
    vec_push(arena, &target->libraries, library);
    vec_push(arena, &library->dependents, target);
    const bool is_test = target->automake->kind == TARGET_PROGRAM && target->automake->is_optional;
    library->is_linked_by_configure &= library->is_chosen || is_test;
}

static void add_libraries_of(const PlanReader *reader, PlannedTarget *target, const char *dir)
{
    vec_each (library, &reader->plan->targets)
        if (str_eq((*library)->automake->dir, dir) && (*library)->automake->kind != TARGET_PROGRAM)
            add_library(reader->arena, target, *library);
}

static void add_libraries(const PlanReader *reader, PlannedTarget *target)
{
    vec_each (input, &target->automake->libraries) {
        PlannedTarget *exact = map_get(&reader->by_path, input->path);
        const PlannedTargets *libraries =
            exact ? &(PlannedTargets){&exact, 1, 1}
                  : map_get(&reader->by_file_name, fixed_file_name(reader->arena, input->path));
        if (libraries) {
            vec_each (library, libraries)
                add_library(reader->arena, target, *library);
        } else if (makefile_is_unexpanded(input->path)) {
            target->has_open_link = true;
            if (!*path_extension(input->path)) /* as in src/@LIBRARY@: configure picks one */
                add_libraries_of(reader, target, path_dir(reader->arena, input->path));
        } else if (*input->path == '/' && !sources_behind_object(reader, input->path).len) {
            target->has_unknown_library = true;
        }
    }
    if (target->automake->has_own_rule)
        add_libraries_of(reader, target, target->automake->dir);
}

/* Returns true if the nearest directory above PATH that make enters has no Makefile.am. */
static bool is_built_by_other_makefile(const PlanReader *reader, const char *path)
{
    const Map *subdirs = &reader->plan->prediction->automake->subdirs;
    for (size_t length = strlen(path); length; length--)
        if (path[length] == '/' && map_find(subdirs, path, length))
            return !strings_contain(
                &reader->sources->makefiles,
                str_format(reader->arena, "%.*s/Makefile.am", (int)length, path));
    return false;
}

/*
 * Adds the sources that belong to no target: those named only by a custom rule or an unrelated
 * variable, and those built by a hand-written Makefile.
 */
static void add_loose_units(PlanReader *reader)
{
    const BuildPlan *plan = reader->plan;
    vec_each (source, &reader->sources->all) {
        if (!(*source)->is_compilable || plan->unit_of[(*source)->number])
            continue;
        const Listing *listing = automake_listing(plan->prediction->automake, (*source)->path);
        if ((listing ? !listing->target : is_built_by_other_makefile(reader, (*source)->path)) &&
            !is_excluded(plan, (*source)->path))
            unit_of(reader, *source);
    }
}

bool plan_has_cuda(const Prediction *prediction)
{
    const Strings *args = &prediction->tree->advice.configure_args;
    return str_compare(configure_option(prediction->arena, args, "--with-cuda"), "no") != 0 &&
           str_compare(configure_option(prediction->arena, args, "--enable-cuda"), "no") != 0;
}

typedef struct {
    const BuildPlan *plan;
    UnitReader *reader;
} UnitsToRead;

/* Reads a unit once for each distinct set of -D options among its targets. */
static void read_unit(void *data, size_t number)
{
    const UnitsToRead *all = data;
    PlannedUnit *unit = all->plan->units.at[number];
    if (!unit->targets.len)
        unit_reader_read(all->reader, unit->source, &(Strings){0}, "", &unit->summary);
    vec_each (target, &unit->targets) {
        const AutomakeTarget *declared = (*target)->automake;
        PlannedTarget **earlier = unit->targets.at;
        while (!str_eq((*earlier)->automake->definitions, declared->definitions))
            earlier++;
        if (earlier == target)
            unit_reader_read(all->reader, unit->source, &declared->include_dirs,
                             declared->definitions, &unit->summary);
    }
}

BuildPlan plan_read(const Prediction *prediction, const Toolkit *toolkit)
{
    Arena *arena = prediction->arena;
    Sources *sources = prediction->sources;
    BuildPlan plan = {prediction, plan_has_cuda(prediction),
                      .unit_of = arena_array(arena, PlannedUnit *, sources->all.len)};
    PlanReader reader = {&plan, arena, sources,
                         .cases = arena_array(arena, unsigned char, sources->all.len),
                         .suffixes = c_source_suffixes(arena)};
    vec_each (path, &sources->others)
        if (is_compilable(*path) || is_generator_input(*path))
            map_add(arena, &reader.files,
                    str_slice(arena, *path, (size_t)(path_extension(*path) - *path)));
    vec_each (declared, &prediction->automake->targets)
        add_target(&reader, *declared);
    vec_each (target, &plan.targets)
        add_libraries(&reader, *target);
    add_loose_units(&reader);
    UnitReader *text = unit_reader_create(
        prediction, (ReaderSettings){plan.has_cuda, requested_macros(prediction), toolkit});
    pool_run(prediction->check->context->jobs, plan.units.len, read_unit,
             &(UnitsToRead){&plan, text});
    plan.unparsed = unit_reader_finish(text);
    return plan;
}

bool plan_builds(const BuildPlan *plan, const Source *source)
{
    Sources *sources = plan->prediction->sources;
    const SourceList readers = sources_including(sources, sources->all.at[source->number]);
    vec_each (reader, &readers)
        if (plan->unit_of[(*reader)->number])
            return true;
    return false;
}
