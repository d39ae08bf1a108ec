#include "checks/predict/units.h"

#include "base/path.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/shell.h"
#include "diagnose/libraries.h"

#include <ctype.h>

enum { MOST_TIMEOUTS = 3 };

typedef struct {
    Units *units;
    UnitList list;
    const char **messages; /* all that each failed compiler said */
    const char *dir;
    atomic_size_t finished;
} Batch;

static void read_text(Units *units, Unit *unit)
{
    Arena *arena = units->sources->arena;
    if (unit->source || !path_is_file(unit->compile->source))
        return;
    const bool is_generated =
        !map_has(&units->sources->by_path, unit->path) && !path_is_file(unit->path);
    unit->source =
        sources_obtain(units->sources, is_generated ? unit->compile->source : unit->path);
    UnitList *same = map_obtain(arena, &units->by_source, unit->source->path, UnitList);
    vec_push(arena, same, unit);
}

static const Goal *generator_of(const Make *make, const Unit *unit)
{
    const Goal *goal = make_pending_goal(make, unit->compile->source);
    return goal || map_has(&make->attempts, unit->compile->source)
               ? goal
               : build_goal_naming(make, path_base(unit->path));
}

Units *units_create(Make *make, Sources *sources)
{
    Arena *arena = sources->arena;
    Units *units = arena_new(arena, Units);
    *units = (Units){.make = make, .sources = sources};
    vec_each (compile, &make->plan->compiles) {
        Unit *unit = arena_new(arena, Unit);
        *unit =
            (Unit){.compile = *compile, .path = mirror_original(make->mirror, (*compile)->source)};
        read_text(units, unit);
        if (!unit->source && !generator_of(make, unit))
            unit->failure = make_excuse(make, unit->compile->source);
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

bool unit_has_flag(const Unit *unit, const char *patterns)
{
    vec_each (word, &unit->compile->command)
        if (!str_starts(*word, "-I") && name_matches(*word, patterns))
            return true;
    return false;
}

bool unit_request(Unit *unit, Effort effort)
{
    if (unit->failure || effort <= unit->done)
        return false;
    if (effort > unit->wanted)
        unit->wanted = unit->compile->is_nvcc ? EFFORT_EXACT : effort;
    return true;
}

void units_generate(Units *units, const UnitList *list)
{
    Goals goals = {0};
    vec_each (unit, list) {
        const Goal *goal = (*unit)->source ? NULL : generator_of(units->make, *unit);
        if (goal)
            vec_push(units->sources->arena, &goals, goal);
    }
    make_generate(units->make, &goals);
    vec_each (unit, list) {
        read_text(units, *unit);
        if (!(*unit)->source && !(*unit)->failure)
            (*unit)->failure = make_excuse(units->make, (*unit)->compile->source);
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
            (name_matches(*word, "-g -g[0-3] -ggdb* -gdwarf* -flto -flto=*") ||
             (is_quick && name_matches(*word, "-O*"))))
            continue;
        vec_push(arena, &words, *word);
    }
    const char *source = path_within(compile->source, compile->dir);
    return str_format(
        arena, "%s%s%s -c %s -o %s", strings_join(arena, &words, " "),
        compile->is_pic && !compile->is_nvcc ? " -fPIC -DPIC" : "", is_quick ? " -O0 -w -pipe" : "",
        shell_quote(arena, source ? source : compile->source), shell_quote(arena, object));
}

/* A compiler that never finishes would cost a whole time limit for each unit of the tree. */
static bool run_compiler(Units *units, Arena *arena, const Process *process, Outcome *outcome,
                         Error *error)
{
    if (!units->compiled && units->timed_out >= MOST_TIMEOUTS)
        return fail(error, "it was not tried, since the compiler hangs");
    const bool has_run = process_run(units->make->context, arena, process, outcome, error);
    units->compiled += has_run;
    units->timed_out += outcome->has_timed_out;
    return has_run;
}

static void compile_one(void *data, size_t index)
{
    Batch *batch = data;
    Unit *unit = batch->list.at[index];
    const Context *context = batch->units->make->context;
    Arena *arena = arena_create();
    const char *object =
        str_format(context->arena, "%s/%zu-%d.o", batch->dir, unit->compile->number, unit->wanted);
    const Process process = build_shell(batch->units->make, arena, "the compiler",
                                        unit->compile->dir, command_line(arena, unit, object));
    Error error;
    Outcome outcome = {0};
    const Binary *binary = NULL;
    const bool has_run = run_compiler(batch->units, arena, &process, &outcome, &error);
    if (has_run && outcome.status == 0)
        binary = binary_read(context->arena, object, &error);
    else if (has_run)
        error_set(&error, "it does not compile: %s", outcome_reason(arena, &outcome));
    if (binary && (binary->opaque || binary->kind != BINARY_OBJECT)) {
        error_set(&error, "%s",
                  binary->opaque ? binary->opaque : "its object is of no known format");
        binary = NULL;
    }
    unit->batch = batch->units->batch_count;
    unit->object = binary;
    unit->failure = binary ? NULL : mirror_reword(batch->units->make->mirror, error.text);
    batch->messages[index] = str_copy(context->arena, has_run && !binary ? outcome.err : "");
    arena_destroy(arena);
    context_progress(context, "compiling", atomic_fetch_add(&batch->finished, 1), batch->list.len);
}

static Strings words_of_messages(Arena *arena, const char *messages)
{
    return str_split(arena, messages, " \t\n/:'\"`<>");
}

/* Every compiler words a missing file differently, but all of them name it. */
static bool find_missing_files(const Make *make, const char *messages, Goals *goals)
{
    Arena *arena = make->context->arena;
    const Strings words = words_of_messages(arena, messages);
    const size_t before = goals->len;
    vec_each (entry, &make->plan->goals.entries)
        if (*path_extension(entry->key) && strings_contain(&words, path_base(entry->key)) &&
            make_pending_goal(make, entry->key))
            vec_push(arena, goals, entry->value);
    const bool lacks_file =
        name_matches(messages, "*No?such?file* *file?not?found* *[Cc]an*t?open*");
    for (size_t i = 0; lacks_file && goals->len == before && i < words.len; i++) {
        const Goal *goal = is_c_family(words.at[i]) && !is_compilable(words.at[i])
                               ? build_goal_naming(make, words.at[i])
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
            if (has_fortran_phrase(earlier, phrase))
                may_help |= unit_request(earlier, EFFORT_QUICK) || earlier->batch == user->batch;
        }
    }
    return may_help;
}

/* Records each result. A unit stays wanted if another try can end differently. */
static void review(const Units *units, const Batch *batch)
{
    Goals goals = {0};
    for (size_t i = 0; i < batch->list.len; i++) {
        Unit *unit = batch->list.at[i];
        const char *messages = batch->messages[i];
        if (unit->failure && (find_missing_files(units->make, messages, &goals) ||
                              request_modules(units, unit, messages))) {
            unit->failure = NULL;
        } else if (unit->failure && *messages && unit->wanted == EFFORT_QUICK) {
            unit->failure = NULL; /* some code compiles only when it is optimised */
            unit->wanted = EFFORT_EXACT;
        } else {
            unit->done = unit->wanted;
        }
    }
    make_generate(units->make, &goals);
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
    const Context *context = units->make->context;
    for (UnitList list; (list = outstanding(units)).len;) {
        Error error;
        const char *dir = context_scratch(context, "objects", &error);
        units_generate(units, &list);
        Batch batch = {units, outstanding(units),
                       arena_array(context->arena, const char *, list.len), dir, 0};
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
