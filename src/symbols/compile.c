/*
 * Gets an object for a translation unit as cheaply as possible. This is where predict saves most of
 * its time, since the links of a build need only the symbol tables of their objects.
 *
 * The input is a compile command and a CompileLevel (units.h). These sources are tried in order:
 *
 * 1. The cache (cache.c), which holds real objects from earlier runs.
 * 2. The built-in C front end (front_end.c). If it finds the unit valid, stand_ins.c writes a
 *    stand-in: an object with the unit's symbols and no code.
 * 3. An empty placeholder object, if the level says that the unit is not to be compiled.
 * 4. The real compiler, with a reduced command that lacks debug information, optimization and extra
 *    GPU architectures (reduce.c). If the files that it read turn out to depend on one of these
 *    (sensitivity.c), the compile is repeated without that reduction.
 *
 * Each Unit records how its object was made, so that predict can recompile the units whose cheap
 * objects may have changed the result of the build. A compile that fails here is never reported:
 * the original command runs instead and prints the real error.
 */
#include "symbols/compile.h"

#include "base/file.h"
#include "base/path.h"
#include "binary/stand_in.h"
#include "command/edit.h"
#include "symbols/stand_ins.h"

#include <sys/param.h>
#include <unistd.h>

/* A cache trait, in addition to the REDUCED_* flags: the unit tests a macro such as __PIC__. */
enum { TESTS_FOR_PIC = 1 << 8 };
/* A reduction is abandoned once more than a third of the compiles that use it are repeated. */
enum { MIN_WASTED_TRIES = 3, TRIES_FOR_EACH_WASTED = 3 };
/* A failed compile runs twice, so after several failures only the original commands are run. */
enum { MAX_FAILURES_IN_A_ROW = 3 };

/* The state of one call of unit_compile(). */
typedef struct {
    UnitCompiler *compiler;
    const ExecContext *exec;
    CommandLine line;
    const char *source, *object;
    UnitList units;
    unsigned traits;
    Error *error;
} UnitJob;

static bool is_understood(const CommandLine *line)
{
    const Argument *forced = command_find(line, OPT_LANGUAGE);
    vec_each (source, &line->sources)
        if (source_language(*source) == LANGUAGE_NONE ||
            source_language(*source) == LANGUAGE_ASSEMBLY)
            return false;
    return line->sources.len && (line->tool == TOOL_COMPILER || line->tool == TOOL_NVCC) &&
           !line->libtool && !line->is_incomplete && !line->has_unknown_launcher &&
           !line->environment.len &&
           !(forced && forced->value && str_ends(forced->value, "-header"));
}

bool is_single_compile(const CommandLine *line)
{
    const bool makes_code =
        line->action == ACTION_COMPILE || (line->output && command_find(line, OPT_DEVICE_IMAGE));
    return makes_code && line->sources.len == 1 && is_understood(line);
}

bool is_batch_compile(const CommandLine *line)
{
    return line->action == ACTION_COMPILE && line->sources.len > 1 && !line->output &&
           is_understood(line);
}

bool is_compile_and_link(const CommandLine *line)
{
    return line->action == ACTION_LINK && is_understood(line) &&
           !command_find(line, OPT_RELOCATABLE);
}

/* Strips ccache and sccache, which keep their own objects or use a server outside the view. */
static Strings without_compiler_cache(Strings argv)
{
    while (argv.len > 1 && str_among(path_base(argv.at[0]), "ccache sccache"))
        argv = (Strings){argv.at + 1, argv.len - 1, 0};
    return argv;
}

static ShortcutResult run(const UnitJob *job, const Arguments *arguments)
{
    Outcome outcome;
    const Strings argv = command_with(job->exec->arena, &job->line, arguments);
    return !exec_run(job->exec, argv, &outcome, job->error) ? SHORTCUT_TIMED_OUT
           : outcome.status                                 ? SHORTCUT_FAILED
                                                            : SHORTCUT_DONE;
}

static unsigned sensitivity_of(const UnitJob *job, Strings paths)
{
    return files_sensitivity(&job->compiler->sensitivities, job->exec->arena, &job->compiler->roots,
                             job->source, &paths);
}

static void count_try(ReductionTries *tries, unsigned reduction, unsigned wasted)
{
    tries->all += reduction != 0;
    tries->wasted += (reduction & wasted) != 0;
}

static bool is_not_worthwhile(const ReductionTries *tries)
{
    const unsigned wasted = tries->wasted;
    return wasted >= MIN_WASTED_TRIES && wasted * TRIES_FOR_EACH_WASTED > tries->all;
}

/*
 * Runs the compiler with the ALLOWED reductions and stores its outputs in the cache ENTRY. Repeats
 * the compile if the files that it read are sensitive to a reduction that was made.
 */
static ShortcutResult compile_and_store(UnitJob *job, unsigned allowed, const char *entry)
{
    UnitCompiler *compiler = job->compiler;
    Arena *arena = job->exec->arena;
    const ReducedCommand command =
        reduce_command(&compiler->probes, job->exec, &job->line, allowed);
    FileAccesses accesses;
    view_start_recording();
    const ShortcutResult result = run(job, &command.arguments);
    const bool is_stable = view_stop_recording(arena, &accesses);
    const Strings inputs = view_input_paths(arena, &accesses.inputs);
    const unsigned sensitivity = result != SHORTCUT_DONE ? 0
                                 : is_stable             ? sensitivity_of(job, inputs)
                                                         : REDUCED_SYMBOLS | REDUCED_TO_PIC;
    const unsigned wasted = result == SHORTCUT_DONE ? sensitivity : command.reductions;
    count_try(&compiler->without_optimization, REDUCED_OPTIMIZATION & command.reductions, wasted);
    count_try(&compiler->for_one_architecture, REDUCED_ARCHITECTURES & command.reductions, wasted);
    if (sensitivity & command.reductions)
        return compile_and_store(job, allowed & ~sensitivity, entry);
    job->traits = command.reductions | (sensitivity & REDUCED_TO_PIC ? TESTS_FOR_PIC : 0);
    if (result == SHORTCUT_DONE && is_stable && path_is_file(job->object))
        cache_store(compiler->cache, arena, entry, &accesses, job->traits);
    return result;
}

/*
 * Returns true if LINE compiles and links in one step and a reduction could hide a link error. Such
 * a command leaves no objects, so we could not detect that one file used another's unoptimized
 * inline function, or that dead code made up for a wrong order of libraries.
 */
static bool may_hide_fault(const CommandLine *line)
{
    size_t files = 0, libraries = 0;
    bool has_cxx = false;
    vec_each (argument, &line->arguments) {
        files += argument->id == OPT_FILE;
        libraries += argument_is_library(argument);
    }
    vec_each (source, &line->sources)
        has_cxx |= source_language(*source) != LANGUAGE_C;
    return line->action == ACTION_LINK &&
           (command_find(line, OPT_SHARED) || (has_cxx && files > 1) || libraries > 1);
}

static unsigned allowed_reductions(const UnitJob *job, CompileLevel level)
{
    UnitCompiler *compiler = job->compiler;
    const Strings source = strings_of(job->exec->arena, job->source);
    const unsigned useful =
        (is_not_worthwhile(&compiler->without_optimization) ? 0 : REDUCED_OPTIMIZATION) |
        (is_not_worthwhile(&compiler->for_one_architecture) ? 0 : REDUCED_ARCHITECTURES);
    return level == LEVEL_EXACT || may_hide_fault(&job->line)
               ? REDUCED_DEBUG
               : REDUCED_DEBUG | (useful & ~sensitivity_of(job, source));
}

/*
 * Preprocesses the unit, with the front end if possible. A Fortran unit gets -fsyntax-only instead,
 * because other units need the module files that this writes.
 */
static ShortcutResult check_directives(const UnitJob *job)
{
    Arena *arena = job->exec->arena;
    const CommandLine *line = &job->line;
    FrontEnd *front_end = job->compiler->front_end;
    if (line->tool != TOOL_NVCC && !front_end_ask(front_end, job->exec, line, true).refusal)
        return SHORTCUT_DONE;
    const ReducedCommand reduced =
        reduce_command(&job->compiler->probes, job->exec, line, REDUCED_ARCHITECTURES);
    Arguments arguments = arguments_for(arena, line, line->tool,
                                        source_language(job->source) == LANGUAGE_FORTRAN
                                            ? strings_of(arena, "-fsyntax-only")
                                            : strings_of(arena, "-E", "-o", "/dev/null"));
    vec_each (argument, &reduced.arguments)
        if (!(argument->traits & TRAIT_SIDE_OUTPUT) && argument->id != OPT_OUTPUT &&
            argument->id != OPT_COMPILE && argument->id != OPT_DEVICE_COMPILE &&
            argument->id != OPT_STOP_EARLY && argument->id != OPT_DEVICE_IMAGE)
            vec_push(arena, &arguments, *argument);
    const Strings argv = command_with(arena, line, &arguments);
    const CommandLine preprocessing = command_parse(arena, &argv, job->exec->dir);
    return line->tool == TOOL_NVCC &&
                   !front_end_ask(front_end, job->exec, &preprocessing, true).refusal
               ? SHORTCUT_DONE
               : run(job, &arguments);
}

/* Writes an empty object, and an empty dependency file for the recipe to rename or read. */
static bool write_placeholder(const UnitJob *job)
{
    Arena *arena = job->exec->arena;
    vec_each (argument, &job->line.arguments)
        if (argument->id == OPT_DEPENDENCY_FILE &&
            !file_write(path_join(arena, job->exec->dir, argument->value), "", job->error))
            return false;
    unlink(job->object);
    return empty_object_write(job->object, job->error);
}

static ShortcutResult leave_unchecked(const UnitJob *job, CompileLevel level)
{
    const ShortcutResult result =
        level == LEVEL_PREPROCESS || source_language(job->source) == LANGUAGE_FORTRAN
            ? check_directives(job)
            : SHORTCUT_DONE;
    return result == SHORTCUT_DONE && !write_placeholder(job) ? SHORTCUT_FAILED : result;
}

static bool has_relocatable_device_code(const CommandLine *line)
{
    const Argument *exec = command_find(line, OPT_RELOCATABLE_DEVICE_CODE);
    return command_find(line, OPT_DEVICE_COMPILE) ||
           (exec && str_compare(exec->value, "true") == 0);
}

/*
 * Returns the highest level that any unit of the job needs. A command that also links never gets a
 * placeholder, since the program needs all of its units.
 */
static CompileLevel level_for(const UnitJob *job, bool may_parse)
{
    const UnitCompiler *compiler = job->compiler;
    CompileLevel level = job->line.action != ACTION_LINK ? LEVEL_PLACEHOLDER
                         : may_parse                     ? LEVEL_STAND_IN
                                                         : LEVEL_REDUCED;
    vec_each (unit, &job->units) {
        const CompileLevel chosen = compiler->choose_level(compiler->data, *unit, &job->line,
                                                           may_parse && !(*unit)->min_level);
        level = MAX(level, MAX((*unit)->min_level, chosen));
    }
    return level;
}

static ShortcutResult use_stand_ins(UnitJob *job)
{
    FrontEnd *front_end = job->compiler->front_end;
    job->traits = REDUCED_TO_STAND_IN;
    if (job->line.action == ACTION_LINK) {
        const Arguments link = stand_ins_for_link(front_end, job->exec, &job->line, &job->units);
        return link.len ? run(job, &link) : SHORTCUT_DECLINED;
    }
    const FrontEndResult result =
        stand_in_make(front_end, job->exec, &job->line, job->units.at[0], job->object);
    job->traits |= result.mentions_pic ? TESTS_FOR_PIC : 0;
    return result.refusal ? SHORTCUT_DECLINED : SHORTCUT_DONE;
}

/* A cached object is preferred to a stand-in, since the build may need to run its code. */
static ShortcutResult make_object(UnitJob *job, Unit *made)
{
    Arena *arena = job->exec->arena;
    const char *entry = cache_entry_path(job->compiler->cache, job->exec, &job->line);
    if (cache_restore(arena, entry, made->level == LEVEL_EXACT ? REDUCED_SYMBOLS : 0,
                      &job->traits)) {
        made->origin = ORIGIN_CACHE;
        made->level = MAX(made->level, LEVEL_REDUCED);
        return SHORTCUT_DONE;
    }
    made->origin = ORIGIN_FRONT_END;
    const ShortcutResult result =
        made->level == LEVEL_STAND_IN ? use_stand_ins(job) : SHORTCUT_DECLINED;
    if (result != SHORTCUT_DECLINED)
        return result;
    job->traits = 0;
    made->level = made->level == LEVEL_STAND_IN ? level_for(job, false) : made->level;
    made->origin = made->level < LEVEL_REDUCED ? ORIGIN_NONE : ORIGIN_COMPILER;
    if (made->origin == ORIGIN_NONE)
        return leave_unchecked(job, made->level);
    if (job->units.at[0]->has_failed ||
        job->compiler->units->failures_in_a_row >= MAX_FAILURES_IN_A_ROW)
        return SHORTCUT_FAILED;
    return compile_and_store(job, allowed_reductions(job, made->level), entry);
}

CompileResult unit_compile(UnitCompiler *compiler, const ExecContext *exec, Strings argv,
                           const char *target, Error *error)
{
    Arena *arena = exec->arena;
    CompileResult outcome = {.result = SHORTCUT_DECLINED};
    argv = without_compiler_cache(argv);
    UnitJob job = {compiler, exec, command_parse(arena, &argv, exec->dir), .error = error};
    const bool is_program = target && is_compile_and_link(&job.line);
    if (!is_program && !is_single_compile(&job.line))
        return outcome;
    job.source = path_from(arena, exec->dir, job.line.sources.at[0]);
    job.object = path_join(arena, exec->dir, command_output(arena, &job.line));
    if (str_starts(job.object, "/dev/") && !str_starts(job.object, "/dev/shm/"))
        return outcome;
    vec_each (source, &job.line.sources)
        vec_push(arena, &job.units,
                 units_obtain(compiler->units, target ? target : path_normalize(arena, job.object),
                              path_from(arena, exec->dir, *source)));
    if (!job.units.len)
        return outcome;
    outcome.unit = job.units.at[0];
    Unit made = {.object = is_program ? NULL : job.object,
                 .level = level_for(&job, !compiler->makes_no_stand_ins)};
    outcome.result = made.level == LEVEL_ORIGINAL ? SHORTCUT_FAILED : make_object(&job, &made);
    if (outcome.result != SHORTCUT_DONE)
        return outcome;
    made.reductions = job.traits & ~(unsigned)TESTS_FOR_PIC;
    if (!is_program && has_relocatable_device_code(&job.line))
        made.architectures = architecture_options(arena, &job.line);
    vec_each (unit, &job.units)
        units_record(compiler->units, *unit, &made);
    outcome.may_be_copied = made.level < LEVEL_EXACT && !(job.traits & TESTS_FOR_PIC);
    return outcome;
}

ShortcutResult units_compile_each(UnitCompiler *compiler, const ExecContext *exec,
                                  const CommandLine *line, Error *error)
{
    ShortcutResult result = SHORTCUT_DONE;
    vec_each (source, &line->arguments) {
        if (!source->is_source || result != SHORTCUT_DONE)
            continue;
        Arguments arguments = {0};
        vec_each (argument, &line->arguments)
            if (!argument->is_source || argument == source)
                vec_push(exec->arena, &arguments, *argument);
        const Strings argv = command_with(exec->arena, line, &arguments);
        result = unit_compile(compiler, exec, argv, NULL, error).result;
    }
    return result;
}
