/*
 * By default C units go to the front end and the others get a reduced compile. --quick compiles
 * only a sample of the units that the front end cannot check, and preprocesses the rest.
 */
#include "checks/predict/configured/levels.h"

#include "base/path.h"
#include "source/preprocessor/macro.h"

/* A tree up to this total cost compiles in seconds. A C unit costs 1. */
enum { SMALL_TREE_COST = 40, CXX_COST = 3, CUDA_COST = 6 };

static unsigned cost_of(const char *source)
{
    const Language language = source_language(source);
    return language == LANGUAGE_CUDA ? CUDA_COST : language == LANGUAGE_CXX ? CXX_COST : 1;
}

static bool is_small(const Prediction *prediction)
{
    size_t cost = 0;
    vec_each (source, &prediction->sources->all)
        if ((*source)->is_compilable && selection_has(&prediction->selection, (*source)->path))
            cost += cost_of((*source)->path);
    return cost <= SMALL_TREE_COST;
}

LevelPolicy *level_policy_create(const Prediction *prediction, Depth depth, bool is_first_pass)
{
    LevelPolicy *policy = arena_new(prediction->arena, LevelPolicy);
    *policy = (LevelPolicy){depth, is_first_pass, prediction, PTHREAD_MUTEX_INITIALIZER,
                            .is_tree_small = depth == DEPTH_QUICK && is_small(prediction)};
    return policy;
}

/* Returns a key for the flags of LINE, without those that usually differ from unit to unit. */
static const char *flags_key(const Prediction *prediction, const Unit *unit,
                             const CommandLine *line)
{
    Arena *arena = prediction->arena;
    Strings words = strings_of(arena, command_driver(line), path_extension(unit->source));
    vec_each (argument, &line->arguments) {
        const bool is_own_dir = argument_is_include_dir(argument) &&
                                *tree_relative(prediction->tree, argument->value) != '/';
        if (!is_own_dir && !(argument->traits & TRAIT_SIDE_OUTPUT) && argument->id != OPT_DEFINE &&
            argument->id != OPT_FILE && argument->id != OPT_OUTPUT && argument->id != OPT_PIC)
            vec_push(arena, &words, argument_text(arena, argument));
    }
    return strings_join(arena, &words, " ");
}

/* Finds the toolkit that an -I option of LINE points into, or else the first one installed. */
static bool find_toolkit(const Context *context, const CommandLine *line, Toolkit *toolkit)
{
    Strings dirs = {0};
    vec_each (argument, &line->arguments)
        if (argument_is_include_dir(argument))
            vec_push(context->arena, &dirs, argument->value);
    Error ignored; /* the compiler will report it */
    vec_each (dir, &dirs)
        if (**dir == '/' && path_is_file(path_join(context->arena, *dir, "cuda.h")) &&
            toolkit_containing(context, str_copy(context->arena, *dir), toolkit, &ignored))
            return true;
    const Toolkits toolkits = toolkits_find(context, NULL);
    if (toolkits.len)
        *toolkit = toolkits.at[0];
    return toolkits.len;
}

/* Returns true if UNIT misuses the toolkit's API at a place that no chosen unit covers yet. */
static bool has_new_api_fault(LevelPolicy *policy, const Unit *unit, const CommandLine *line)
{
    const Prediction *prediction = policy->prediction;
    Arena *arena = prediction->arena;
    Source *source = map_get(&prediction->sources->by_path, unit->source);
    Toolkit *toolkit = arena_new(arena, Toolkit);
    if (!policy->has_sought_toolkit && sources_include_cuda(prediction->sources) &&
        find_toolkit(prediction->check->context, line, toolkit) && toolkit->release)
        policy->api_reader =
            unit_reader_create(prediction, (ReaderSettings){true, .toolkit = toolkit});
    policy->has_sought_toolkit = true;
    if (!source || !policy->api_reader)
        return false;
    Buffer definitions = {0};
    const Strings macros = command_values(arena, line, OPT_DEFINE);
    vec_each (macro, &macros)
        buffer_add_text(arena, &definitions, macro_definition_line(arena, *macro));
    UnitSummary summary = {0};
    unit_reader_read(policy->api_reader, source, &(Strings){0}, buffer_text(arena, &definitions),
                     &summary);
    bool has_new = false;
    vec_each (fault, &summary.api_faults)
        has_new |=
            map_add(arena, &policy->covered,
                    str_format(arena, "%s %s:%u", fault->name, fault->source->path, fault->line));
    return has_new;
}

static bool has_undefined_name(LevelPolicy *policy, const Unit *unit)
{
    if (!policy->analysis && !policy->is_tree_small)
        policy->analysis = source_analysis_run(policy->prediction, NULL);
    for (size_t i = 0; policy->analysis && i < policy->analysis->undefined.uses.len; i++)
        if (str_eq(policy->analysis->undefined.uses.at[i].unit->source->path, unit->source))
            return true;
    return false;
}

/*
 * Chooses every unit of a small tree. In a large tree, it chooses one unit for each set of flags,
 * and the units that seem to have an error.
 */
static bool is_worth_compiling(LevelPolicy *policy, const Unit *unit, const CommandLine *line)
{
    Arena *arena = policy->prediction->arena;
    if (map_has(&policy->chosen, unit->target))
        return true;
    policy->spent += cost_of(unit->source);
    bool is_chosen = policy->is_tree_small && policy->spent <= SMALL_TREE_COST;
    is_chosen |= map_add(arena, &policy->covered, flags_key(policy->prediction, unit, line));
    is_chosen |= unit->is_suspect && ++policy->suspects <= SMALL_TREE_COST;
    is_chosen =
        has_undefined_name(policy, unit) || is_chosen || has_new_api_fault(policy, unit, line);
    return is_chosen && map_add(arena, &policy->chosen, unit->target);
}

CompileLevel level_policy_choose(LevelPolicy *policy, const Unit *unit, const CommandLine *line,
                                 bool may_parse)
{
    if (!selection_has(&policy->prediction->selection, unit->source))
        return LEVEL_PLACEHOLDER;
    if (policy->depth == DEPTH_ALL)
        return LEVEL_ORIGINAL;
    if (may_parse && source_language(unit->source) == LANGUAGE_C)
        return LEVEL_STAND_IN;
    if (policy->is_first_pass)
        return cost_of(unit->source) > 1 ? LEVEL_PREPROCESS : LEVEL_REDUCED;
    if (policy->depth == DEPTH_USUAL)
        return LEVEL_REDUCED;
    pthread_mutex_lock(&policy->lock);
    const bool is_chosen = is_worth_compiling(policy, unit, line);
    pthread_mutex_unlock(&policy->lock);
    return is_chosen ? LEVEL_REDUCED : LEVEL_PREPROCESS;
}
