/* Writes stand-in objects for compile commands and for commands that compile and link. */
#include "symbols/stand_ins.h"

#include "base/path.h"
#include "command/edit.h"
#include "tracer/private_view.h"

#include <unistd.h>

/* Traces the first few units for each reason. A reason may be followed by a comma and its place. */
static void trace_refusal(const ExecContext *exec, const char *source, const char *refusal)
{
    enum { MAX_UNITS_PER_REASON = 3 };
    const char *reason = str_slice(exec->arena, refusal, strcspn(refusal, ","));
    if (context_may_trace(exec->context, reason, MAX_UNITS_PER_REASON))
        context_trace(exec->context, "%s needs the real compiler, because of %s",
                      path_from(exec->arena, exec->dir, source), refusal);
}

FrontEndResult front_end_ask(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             bool only_preprocesses)
{
    const WatchState watch = view_start_watching();
    const FrontEndResult result =
        front_end_check(front_end, exec, line,
                        &(FrontEndRequest){watch.generation, watch.is_race_free,
                                           .only_preprocesses = only_preprocesses});
    view_stop_watching();
    if (result.refusal)
        trace_refusal(exec, line->sources.at[0], result.refusal);
    return result;
}

FrontEndResult stand_in_make(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             Unit *unit, const char *path)
{
    FrontEndResult result = front_end_ask(front_end, exec, line, false);
    Error ignored; /* the compiler will hit the same error */
    result.stand_in.number = unit->number;
    unit->is_suspect = result.is_suspect;
    if (result.refusal)
        return result;
    unlink(path);
    if (!stand_in_write(path, &result.stand_in, &ignored))
        result.refusal = "an object that cannot be written";
    return result;
}

const char *stand_in_path(const FrontEnd *front_end, Arena *arena, const Unit *unit)
{
    return str_format(arena, "%s/unit-%zu.o", front_end_scratch_dir(front_end), unit->number);
}

/* Returns a command that compiles only SOURCE. It keeps -o, which names the dependency file. */
static CommandLine compile_of(const ExecContext *exec, const CommandLine *line,
                              const Argument *source)
{
    Arena *arena = exec->arena;
    Arguments arguments = arguments_for(arena, line, line->tool, strings_of(arena, "-c"));
    vec_each (argument, &line->arguments)
        if (argument->id == OPT_FILE
                ? argument == source
                : !(argument->traits & TRAIT_LINK_ONLY) && argument->tool != TOOL_LINKER)
            vec_push(arena, &arguments, *argument);
    const Strings argv = command_with(arena, line, &arguments);
    return command_parse(arena, &argv, exec->dir);
}

Arguments stand_ins_for_link(FrontEnd *front_end, const ExecContext *exec, const CommandLine *line,
                             const UnitList *units)
{
    Arena *arena = exec->arena;
    Arguments arguments = {0};
    Unit *const *unit = units->at;
    if (command_find(line, OPT_LANGUAGE) || !line->output)
        return arguments;
    vec_each (argument, &line->arguments) {
        if (!argument->is_source) {
            if (!(argument->traits & TRAIT_SIDE_OUTPUT))
                vec_push(arena, &arguments, *argument);
            continue;
        }
        const CommandLine compile = compile_of(exec, line, argument);
        const char *path = stand_in_path(front_end, arena, *unit);
        if (stand_in_make(front_end, exec, &compile, *unit++, path).refusal)
            return (Arguments){0};
        vec_push(arena, &arguments,
                 arguments_for(arena, line, line->tool, strings_of(arena, path)).at[0]);
    }
    return arguments;
}
