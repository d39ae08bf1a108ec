/* Runs a link with changed options, and records the symbols that it leaves undefined. */
#include "runner/shortcuts/link.h"

#include "command/edit.h"

/*
 * Returns true if STEP is a device link with the same architecture options as a unit that was
 * reduced to one architecture. Sets has_other_architectures if no such unit matches its options.
 */
static bool takes_reduced_device_code(LinkShortcut *links, const BuildStep *step)
{
    Units *units = links->compiler->units;
    if (step->line.tool != TOOL_NVCC)
        return false;
    const char *own = architecture_options(step->arena, &step->line);
    bool has_any = false, has_same = false;
    pthread_mutex_lock(&units->lock);
    vec_each (unit, &units->all) {
        if (!(*unit)->is_current || !(*unit)->architectures ||
            !((*unit)->reductions & REDUCED_ARCHITECTURES))
            continue;
        has_any = true;
        has_same |= str_eq((*unit)->architectures, own);
    }
    pthread_mutex_unlock(&units->lock);
    pthread_mutex_lock(&links->lock);
    links->has_other_architectures |= has_any && !has_same && *own;
    pthread_mutex_unlock(&links->lock);
    return has_same && !step->line.sources.len;
}

bool link_needs_shortcut(LinkShortcut *links, const BuildStep *step)
{
    return !step->line.is_incomplete && !step->line.has_unknown_launcher &&
           (takes_reduced_device_code(links, step) ||
            units_have_placeholder(links->compiler->units));
}

/* Linkers quote the name differently, but all of them print it at the end of the line. */
static void note_undefined_names(LinkShortcut *links, Arena *arena, const char *messages)
{
    static const char *const leads[] = {"undefined reference to ", "undefined symbol: "};
    Arena *lasting = links->compiler->units->arena;
    const Strings lines = str_split(arena, messages, "\n");
    pthread_mutex_lock(&links->lock);
    vec_each (line, &lines) {
        array_each (lead, leads) {
            const char *name = strstr(*line, *lead);
            name = name ? name + strlen(*lead) + strspn(name + strlen(*lead), "`'") : NULL;
            if (name)
                map_add(lasting, &links->undefined_names,
                        str_slice(lasting, name, strcspn(name, "'@")));
        }
    }
    pthread_mutex_unlock(&links->lock);
}

ShortcutResult link_shortcut_run(LinkShortcut *links, const ExecContext *exec,
                                 const BuildStep *step, Error *error)
{
    Arena *arena = exec->arena;
    const CommandLine *line = &step->line;
    Arguments arguments = line->arguments;
    if (takes_reduced_device_code(links, step))
        arguments =
            reduce_command(&links->compiler->probes, exec, line, REDUCED_ARCHITECTURES).arguments;
    const bool is_lenient =
        line->action == ACTION_LINK && units_have_placeholder(links->compiler->units);
    if (is_lenient) {
        const Arguments lenient = arguments_for(
            arena, line, TOOL_LINKER,
            strings_of(arena, "--warn-unresolved-symbols", "--no-fatal-warnings", "--no-demangle"));
        vec_move(arena, &arguments);
        vec_each (argument, &lenient)
            vec_push(arena, &arguments, *argument);
    }
    Outcome outcome;
    if (!exec_run(exec, command_with(arena, line, &arguments), &outcome, error))
        return SHORTCUT_TIMED_OUT;
    if (is_lenient && outcome.err)
        note_undefined_names(links, arena, outcome.err);
    return outcome.status ? SHORTCUT_FAILED : SHORTCUT_DONE;
}
