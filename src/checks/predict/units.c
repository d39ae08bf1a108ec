#include "checks/predict/units.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/shell.h"
#include "checks/predict/gencode.h"

#include <ctype.h>

#define LTO_FLAGS "-flto -flto=*"

enum { MOST_TIMEOUTS = 3 };

typedef struct {
    Units *units;
    UnitList list;
    const char *dir;
    atomic_size_t finished;
} CompileBatch;

/*
 * MPI's profiling layer has make link "pinit.c" to "DIR/init.c", by the hundred. The recipe names
 * the folder, which saves running it for the text's sake.
 */
static const char *symlinked_source(const Units *units, const Unit *unit)
{
    Arena *arena = units->sources->arena;
    const Goal *goal = map_get(&units->build->plan->goals, unit->compile->source);
    const char *word = goal ? strstr(goal->recipe.at, "ln -s ") : NULL;
    if (!word)
        return NULL;
    word += strlen("ln -s ");
    const char *target = path_join(arena, goal->dir, str_slice(arena, word, strcspn(word, " \t")));
    const char *dir =
        mirror_original(units->build->mirror, path_normalize(arena, path_dir(arena, target)));
    const char *name = *path_base(target) == '$' ? path_base(unit->path) + 1 : path_base(target);
    const char *path = path_join(arena, dir, name);
    return map_has(&units->sources->by_path, path) ? path : NULL;
}

static const char *text_path(const Units *units, const Unit *unit)
{
    if (!path_is_file(unit->compile->source))
        return symlinked_source(units, unit);
    const bool is_generated =
        !map_has(&units->sources->by_path, unit->path) && !path_is_file(unit->path);
    return is_generated ? unit->compile->source : unit->path;
}

static void read_text(Units *units, Unit *unit)
{
    Arena *arena = units->sources->arena;
    const char *path = unit->source ? NULL : text_path(units, unit);
    if (!path)
        return;
    unit->source = sources_obtain(units->sources, path);
    UnitList *same = map_obtain(arena, &units->by_source, unit->source->path, UnitList);
    vec_push(arena, same, unit);
}

static const Goal *generator_of(const PlannedBuild *build, const Unit *unit)
{
    const Goal *goal = build_pending_goal(build, unit->compile->source);
    return goal || map_has(&build->attempts, unit->compile->source)
               ? goal
               : build_goal_naming(build, path_base(unit->path));
}

/* The driver may overrule the file's name: g++ takes x.c for C++. */
static Language language_of(Arena *arena, const Compile *compile)
{
    const Language named = source_language(compile->source);
    if (named != LANGUAGE_C && named != LANGUAGE_CXX)
        return named;
    if (compile->is_nvcc)
        return strings_contain(&compile->command, "cu") ? LANGUAGE_CUDA : named;
    const Strings driver = shell_split(arena, compile->command.at[0]);
    return driver.len && driver_language(driver.at[0]) == LANGUAGE_CXX ? LANGUAGE_CXX : named;
}

Units *units_create(PlannedBuild *build, Sources *sources)
{
    Arena *arena = sources->arena;
    Units *units = arena_new(arena, Units);
    *units = (Units){.build = build, .sources = sources};
    vec_each (compile, &build->plan->compiles) {
        Unit *unit = arena_new(arena, Unit);
        *unit =
            (Unit){.compile = *compile, .path = mirror_original(build->mirror, (*compile)->source)};
        unit->language = language_of(arena, *compile);
        read_text(units, unit);
        if (!unit->source && !generator_of(build, unit))
            unit->failure = build_why_missing(build, unit->compile->source);
        vec_push(arena, &units->all, unit);
    }
    return units;
}

UnitList units_of_source(const Units *units, const Source *source)
{
    const UnitList *list = map_get(&units->by_source, source->path);
    return list ? *list : (UnitList){0};
}

UnitList units_reaching(const Units *units, Source *source)
{
    if (!source->includers.len)
        return units_of_source(units, source);
    UnitList reaching = {0};
    const SourceList includers = sources_including(units->sources, source);
    vec_each (includer, &includers) {
        const UnitList own = units_of_source(units, *includer);
        vec_each (unit, &own)
            vec_push(units->sources->arena, &reaching, *unit);
    }
    return reaching;
}

unsigned unit_cost(const Unit *unit)
{
    return unit->language == LANGUAGE_CUDA ? 6 : unit->language == LANGUAGE_CXX ? 3 : 1;
}

bool unit_has_flag(const Unit *unit, const char *patterns)
{
    vec_each (word, &unit->compile->command)
        if (!str_starts(*word, "-I") && name_matches(*word, patterns))
            return true;
    return false;
}

bool unit_is_separable(const Unit *unit)
{
    return unit_has_flag(
        unit,
        "-rdc -rdc=true -dc --device-c --relocatable-device-code --relocatable-device-code=true");
}

static bool has_quick_form(const Unit *unit)
{
    if (!unit->compile->is_nvcc)
        return unit_has_flag(unit, "-O -O[!0]*");
    return gencode_count(&unit->compile->command) > (unit_is_separable(unit) ? 1 : 0);
}

bool unit_request(Unit *unit, Effort effort)
{
    if (effort == EFFORT_PLANNED && !(unit->object && unit_has_flag(unit, LTO_FLAGS)))
        effort = EFFORT_EXACT;
    if (effort == EFFORT_QUICK && !has_quick_form(unit))
        effort = EFFORT_EXACT;
    if (unit->failure || effort <= unit->done)
        return false;
    if (effort > unit->wanted)
        unit->wanted = effort;
    return true;
}

void units_generate(Units *units, const UnitList *list)
{
    Goals goals = {0};
    vec_each (unit, list) {
        const Goal *goal =
            path_is_file((*unit)->compile->source) ? NULL : generator_of(units->build, *unit);
        if (goal)
            vec_push(units->sources->arena, &goals, goal);
    }
    build_generate(units->build, &goals);
    vec_each (unit, list) {
        read_text(units, *unit);
        if (!path_is_file((*unit)->compile->source) && !(*unit)->failure)
            (*unit)->failure = build_why_missing(units->build, (*unit)->compile->source);
    }
}

/* A shell runs it, as under make: the flags may hold `pkg-config ...` and the like. */
static const char *command_line(Arena *arena, const Unit *unit, const char *object)
{
    const Compile *compile = unit->compile;
    const bool is_quick = unit->wanted == EFFORT_QUICK;
    Strings words = {0};
    vec_each (word, &compile->command) {
        /* Debugging data changes no symbol, and link-time optimisation hides them all. */
        if (!compile->is_nvcc && **word == '-' && !str_starts(*word, "-I") &&
            (name_matches(*word, "-g -g[0-3] -ggdb* -gdwarf*") ||
             (unit->wanted < EFFORT_PLANNED && name_matches(*word, LTO_FLAGS)) ||
             (is_quick && name_matches(*word, "-O*"))))
            continue;
        vec_push(arena, &words, *word);
    }
    if (is_quick && compile->is_nvcc)
        words = gencode_keep_first(arena, &words, unit_is_separable(unit));
    const char *source = path_within(compile->source, compile->dir);
    return str_format(arena, "%s%s%s -c %s -o %s", strings_join(arena, &words, " "),
                      !compile->is_pic   ? ""
                      : compile->is_nvcc ? " -Xcompiler -fPIC"
                                         : " -fPIC -DPIC",
                      is_quick && !compile->is_nvcc ? " -O0 -pipe" : "",
                      shell_quote(arena, source ? source : compile->source),
                      shell_quote(arena, object));
}

/* A compiler that never finishes would cost a whole time limit for each unit of the tree. */
static bool run_compiler(Units *units, Arena *arena, const Process *process, Outcome *outcome,
                         Error *error)
{
    if (!units->compiled && units->timed_out >= MOST_TIMEOUTS)
        return fail(error, "it was not tried, since the compiler hangs");
    const bool has_run = process_run(units->build->context, arena, process, outcome, error);
    units->compiled += has_run;
    units->timed_out += outcome->has_timed_out;
    return has_run;
}

static void compile_one(void *data, size_t index)
{
    CompileBatch *batch = data;
    Unit *unit = batch->list.at[index];
    const Context *context = batch->units->build->context;
    Arena *arena = arena_create();
    const char *object =
        str_format(context->arena, "%s/%zu-%d.o", batch->dir, unit->compile->number, unit->wanted);
    const Process process = build_shell(batch->units->build, arena, "the compiler",
                                        unit->compile->dir, command_line(arena, unit, object));
    Error error;
    Outcome outcome = {0};
    const Binary *binary = NULL;
    const bool has_run = run_compiler(batch->units, arena, &process, &outcome, &error);
    if (has_run && outcome.status == 0)
        binary = unit->wanted == EFFORT_PLANNED ? unit->object
                                                : binary_read(context->arena, object, &error);
    else if (has_run)
        error_set(&error, "it does not compile: %s", outcome_reason(arena, &outcome));
    if (binary && (binary->opaque || binary->kind != BINARY_OBJECT)) {
        error_set(&error, "%s",
                  binary->opaque ? binary->opaque : "its object is of no known format");
        binary = NULL;
    }
    context_trace(context, "compiled %s%s", unit->path, binary ? "" : ", in vain");
    unit->batch = batch->units->batch_count;
    unit->object = binary;
    unit->object_file = object;
    unit->failure = binary ? NULL : mirror_reword(batch->units->build->mirror, error.text);
    const bool is_refused = has_run && outcome.status && !outcome.signal;
    unit->messages = is_refused ? str_copy(context->arena, outcome.err) : NULL;
    arena_destroy(arena);
    context_progress(context, "compiling", atomic_fetch_add(&batch->finished, 1), batch->list.len);
}

static Strings words_of_messages(Arena *arena, const char *messages)
{
    return str_split(arena, messages, " \t\n/:'\"`<>");
}

/* Every compiler words a missing file differently, but all of them name it. */
static bool find_missing_files(const PlannedBuild *build, const char *messages, Goals *goals)
{
    Arena *arena = build->context->arena;
    const Strings words = words_of_messages(arena, messages);
    const size_t before = goals->len;
    vec_each (entry, &build->plan->goals.entries)
        if (*path_extension(entry->key) && strings_contain(&words, path_base(entry->key)) &&
            build_pending_goal(build, entry->key))
            vec_push(arena, goals, entry->value);
    const bool lacks_file =
        name_matches(messages, "*No?such?file* *file?not?found* *[Cc]an*t?open*");
    for (size_t i = 0; lacks_file && goals->len == before && i < words.len; i++) {
        const Goal *goal = is_c_family(words.at[i]) && !is_compilable(words.at[i])
                               ? build_goal_naming(build, words.at[i])
                               : NULL;
        if (goal)
            vec_push(arena, goals, goal);
    }
    return goals->len > before;
}

static bool has_fortran_phrase(const Unit *unit, const char *phrase)
{
    const char *text = unit->source && !is_c_family(unit->path) ? unit->source->text : "";
    for (const char *at = text; (at = strcasestr(at, phrase)); at++)
        if (isspace((unsigned char)at[strlen(phrase)]))
            return true;
    return false;
}

/* Compiling a Fortran module writes the .mod file that its users' messages ask for. */
static bool request_modules(const Units *units, const Unit *user, const char *messages)
{
    Arena *arena = units->sources->arena;
    const Strings words = words_of_messages(arena, messages);
    bool may_help = false;
    vec_each (word, &words) {
        if (!str_ends(*word, ".mod"))
            continue;
        const char *phrase = str_format(arena, "module %s", path_stem(arena, *word));
        /* Only earlier ones, as in make, so that no two wait for each other. */
        for (size_t i = 0; i < user->compile->number; i++) {
            Unit *earlier = units->all.at[i];
            if (earlier->source ? has_fortran_phrase(earlier, phrase)
                                : earlier->language == LANGUAGE_FORTRAN)
                may_help |= unit_request(earlier, EFFORT_QUICK) || earlier->batch == user->batch;
        }
    }
    return may_help;
}

/* Records each result. A unit stays wanted if another try can end differently. */
static void review(const Units *units, const CompileBatch *batch)
{
    Goals goals = {0};
    for (size_t i = 0; i < batch->list.len; i++) {
        Unit *unit = batch->list.at[i];
        const char *messages = unit->messages ? unit->messages : "";
        if (unit->failure && (find_missing_files(units->build, messages, &goals) ||
                              request_modules(units, unit, messages))) {
            unit->failure = NULL;
        } else if (unit->failure && *messages && unit->wanted == EFFORT_QUICK) {
            unit->failure = NULL; /* some code compiles only when it is optimised */
            unit->wanted = EFFORT_EXACT;
        } else {
            unit->done = unit->wanted;
        }
    }
    build_generate(units->build, &goals);
}

static UnitList outstanding(const Units *units)
{
    UnitList list = {0};
    vec_each (unit, &units->all)
        if ((*unit)->wanted > (*unit)->done && !(*unit)->failure)
            vec_push(units->sources->arena, &list, *unit);
    return list;
}

void units_compile(Units *units)
{
    const Context *context = units->build->context;
    for (UnitList list; (list = outstanding(units)).len;) {
        Error error;
        const char *dir = mirror_scratch(units->build->mirror, "objects", &error);
        units_generate(units, &list);
        CompileBatch batch = {units, outstanding(units), dir, 0};
        if (!dir) {
            vec_each (unit, &batch.list)
                (*unit)->failure = str_copy(context->arena, error.text);
            return;
        }
        units->batch_count++;
        pool_run(context->jobs, batch.list.len, compile_one, &batch);
        context_progress(context, "", 1, 1);
        review(units, &batch);
    }
}
