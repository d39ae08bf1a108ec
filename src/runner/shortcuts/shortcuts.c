/*
 * Chooses the shortcut for a command that a build has started in a private view:
 *
 * - A compile goes to symbols/compile.c.
 * - A link whose units have placeholders or reduced device code goes to link.c.
 * - A Libtool compile or convenience library goes to libtool_compile.c or libtool_archive.c.
 * - A shell that runs Automake's compile recipe is parsed by automake_recipe.c, and the command in
 *   the recipe then takes one of the shortcuts above.
 *
 * The last two matter because, once compiles are cheap, the shell scripts around them take much of
 * the time. A shortcut declines anything that it does not fully support, and the original command
 * then runs.
 */
#include "runner/shortcuts/shortcuts.h"

#include "base/path.h"
#include "runner/programs.h"
#include "runner/shortcuts/automake_recipe.h"
#include "runner/shortcuts/libtool_archive.h"
#include "runner/shortcuts/libtool_compile.h"
#include "tracer/tracee.h"

#include <stdio.h>

Shortcuts *shortcuts_create(const Context *context, UnitCompiler *compiler)
{
    Arena *arena = context->arena;
    Shortcuts *shortcuts = arena_new(arena, Shortcuts);
    *shortcuts = (Shortcuts){
        context, compiler, MEMO_INITIALIZER(arena), {compiler, .lock = PTHREAD_MUTEX_INITIALIZER}};
    return shortcuts;
}

static bool is_libtool(const Strings *argv)
{
    return argv->len > 2 && program_is_shell(argv->at[0]) &&
           tool_named(argv->at[1]) == TOOL_LIBTOOL;
}

static bool is_shell_line(const Strings *argv)
{
    return argv->len == 3 && program_is_shell(argv->at[0]) && str_eq(argv->at[1], "-c");
}

bool shortcuts_may_apply(Shortcuts *shortcuts, const HeldCommand *command)
{
    const Strings *argv = &command->argv;
    if (command->step)
        return step_links(command->step) ? link_needs_shortcut(&shortcuts->links, command->step) ||
                                               is_compile_and_link(&command->step->line)
                                         : is_single_compile(&command->step->line) ||
                                               is_batch_compile(&command->step->line);
    return is_libtool(argv) || (is_shell_line(argv) && may_be_automake_recipe(argv->at[2]));
}

static void trace_first_use(const ExecContext *exec, const char *shortcut, const char *detail)
{
    const char *name = str_format(exec->arena, "%s%s", shortcut, detail);
    if (context_may_trace(exec->context, name, 1))
        context_trace(exec->context, "shortcut: %s, first in %s", name, exec->dir);
}

static ShortcutResult run_libtool(Shortcuts *shortcuts, const ExecContext *exec,
                                  const Strings *argv, Error *error)
{
    LibtoolCall call;
    if (!libtool_call_read(&shortcuts->libtool_scripts, exec, argv, &call))
        return SHORTCUT_DECLINED;
    trace_first_use(exec, "libtool --mode=", call.mode);
    return str_eq(call.mode, "compile") ? libtool_compile(shortcuts->compiler, exec, &call, error)
           : str_eq(call.mode, "link") && libtool_make_convenience_library(exec, &call)
               ? SHORTCUT_DONE
               : SHORTCUT_DECLINED;
}

/* Returns false for a wrapper script, which must run so that we see the compiler that it starts. */
static bool is_real_compiler(const ExecContext *exec, const Strings *argv)
{
    return tool_named(argv->at[0]) == TOOL_NVCC || !exec_is_script(exec, argv->at[0]);
}

static ShortcutResult run_recipe(Shortcuts *shortcuts, const ExecContext *exec, const char *text,
                                 Error *error)
{
    Arena *arena = exec->arena;
    AutomakeRecipe recipe;
    if (!automake_recipe_read(arena, text, exec->dir, &recipe))
        return SHORTCUT_DECLINED;
    const ShortcutResult result =
        is_libtool(&recipe.command) ? run_libtool(shortcuts, exec, &recipe.command, error)
        : is_real_compiler(exec, &recipe.command)
            ? unit_compile(shortcuts->compiler, exec, recipe.command, NULL, error).result
            : SHORTCUT_DECLINED;
    if (result != SHORTCUT_DONE)
        return result;
    trace_first_use(exec, "Automake's recipe", "");
    return !recipe.new_dependencies || rename(path_join(arena, exec->dir, recipe.new_dependencies),
                                              path_join(arena, exec->dir, recipe.dependencies)) == 0
               ? SHORTCUT_DONE
               : SHORTCUT_FAILED;
}

ShortcutResult shortcuts_run(Shortcuts *shortcuts, const HeldCommand *command, Error *error)
{
    const BuildStep *step = command->step;
    const ExecContext exec = {shortcuts->context, command->arena, command->dir,
                              step ? step->environment
                                   : proc_strings(command->arena, command->pid, "environ")};
    if (step && step_links(step) && link_needs_shortcut(&shortcuts->links, step))
        return link_shortcut_run(&shortcuts->links, &exec, step, error);
    if (step && is_batch_compile(&step->line))
        return units_compile_each(shortcuts->compiler, &exec, &step->line, error);
    if (step)
        return unit_compile(shortcuts->compiler, &exec, step->argv, step->target, error).result;
    return is_libtool(&command->argv) ? run_libtool(shortcuts, &exec, &command->argv, error)
                                      : run_recipe(shortcuts, &exec, command->argv.at[2], error);
}
