/* Sorts the commands of a recipe into the compiles, links and symlinks of a plan. */
#include "project/plan.h"

#include "base/path.h"
#include "base/shell.h"

/* These may have a compiler's command line for their arguments, and never run it. */
#define NO_LAUNCHERS "echo printf test [ : true mv cp rm sed cat touch mkdir sort grep for case"

typedef struct {
    Arena *arena;
    Plan *plan;
    const char *dir, *target;
    RecipeCommand words;
    CommandLine line; /* of those words, one for one; it lives no longer than the step */
} RecipeStep;

static const char *absolute(const RecipeStep *step, const char *path)
{
    return path_normalize(step->arena, path_join(step->arena, step->dir, path));
}

/* Automake writes `test -f 'x.c' || echo 'SRCDIR/'`x.c for a file that may be in either place. */
static const char *source_path(const RecipeStep *step, const char *word)
{
    const char *echo = str_starts(word, "`test -f ") ? strstr(word, "|| echo '") : NULL;
    const char *name = echo ? strstr(echo, "'`") : NULL;
    if (!name || name < echo + strlen("|| echo '"))
        return absolute(step, word);
    const char *srcdir = echo + strlen("|| echo '"), *here = absolute(step, name + 2);
    const char *there =
        absolute(step, str_format(step->arena, "%.*s%s", (int)(name - srcdir), srcdir, name + 2));
    return !path_is_file(here) && path_is_file(there) ? there : here;
}

static bool shapes_object(const CommandLine *line, const Argument *argument)
{
    if (argument->id == OPT_FILE)
        return !argument->is_source && file_kind(argument->value) == FILE_OTHER;
    return argument->tool != TOOL_LIBTOOL && argument->id != OPT_OUTPUT &&
           argument->id != OPT_OUTPUT_DIR && argument->id != OPT_COMPILE &&
           argument->id != OPT_ARCHIVE && !(argument->traits & TRAIT_SIDE_OUTPUT) &&
           !(line->action != ACTION_COMPILE && argument->traits & TRAIT_LINK_ONLY);
}

/* The driver and the flags that shape an object, as the shell is given them. */
static Strings compile_command(const RecipeStep *step)
{
    const CommandLine *line = &step->line;
    const bool is_unwrapped = line->libtool && line->tool != TOOL_NVCC;
    Strings command = {0};
    vec_reserve(step->arena, &command, step->words.len - line->driver_at);
    vec_push(step->arena, &command, step->words.at[line->driver_at].raw);
    size_t next = 0;
    vec_each (argument, &line->arguments) {
        if (!shapes_object(line, argument))
            continue;
        for (next = next > argument->first_word ? next : argument->first_word;
             next < argument->end_word; next++) {
            const char *word = step->words.at[next].raw;
            if (is_unwrapped && str_starts(word, "-Wc,"))
                vec_push(step->arena, &command,
                         str_replace(step->arena, word + strlen("-Wc,"), ",", " "));
            else if (!(is_unwrapped && str_eq(word, "-Xcompiler")))
                vec_push(step->arena, &command, word);
        }
    }
    return command;
}

static Compile *add_compile(const RecipeStep *step, const char *source)
{
    Compile *compile = arena_new(step->arena, Compile);
    *compile = (Compile){.dir = step->dir,
                         .source = source_path(step, source),
                         .command = compile_command(step),
                         /* A script that stands in for Libtool adds the flag too. */
                         .is_pic = step->line.libtool || str_ends(step->target, ".lo"),
                         .is_nvcc = step->line.tool == TOOL_NVCC,
                         .number = step->plan->compiles.len};
    vec_push(step->arena, &step->plan->compiles, compile);
    return compile;
}

static const char *object_path(const RecipeStep *step, const char *source)
{
    const CommandLine *line = &step->line;
    if (line->sources.len > 1)
        return absolute(step, str_format(step->arena, "%s.o", path_stem(step->arena, source)));
    /* A script may rename the output. */
    return file_kind(step->target) == FILE_OBJECT
               ? step->target
               : absolute(step, command_output(step->arena, line));
}

static void add_compiles(const RecipeStep *step)
{
    vec_each (source, &step->line.sources) {
        const char *object = object_path(step, *source);
        /* Both branches of an "if" are printed, and a precompiled header is no object. */
        if (map_has(&step->plan->compile_of, object) || name_matches(object, "*.gch *.pch"))
            continue;
        map_put(step->arena, &step->plan->compile_of, object, add_compile(step, *source));
        plan_add_output(step->arena, step->plan, object);
    }
}

/* ar may be run more than once on an archive, each time with further members. */
static void add_members(const RecipeStep *step, Link *archive)
{
    vec_move(step->arena, &archive->command);
    vec_each (argument, &step->line.arguments) {
        if (argument->id != OPT_FILE)
            continue;
        RecipeWord member = step->words.at[argument->first_word];
        if (!str_eq(step->dir, archive->dir))
            member.raw = member.text = absolute(step, member.text);
        vec_push(step->arena, &archive->command, member);
    }
}

static Link *link_create(const RecipeStep *step, const char *output)
{
    const CommandLine *line = &step->line;
    const size_t rest = step->words.len - line->driver_at;
    Link *link = arena_new(step->arena, Link);
    *link = (Link){.dir = step->dir,
                   .output = output,
                   .libtool = line->libtool ? absolute(step, line->libtool) : NULL,
                   .launcher = {step->words.at, line->driver_at, line->driver_at},
                   .command = {step->words.at + line->driver_at, rest, rest},
                   .is_archiver = line->action == ACTION_ARCHIVE,
                   .step = step->plan->step_count};
    return link;
}

static void add_link(const RecipeStep *step, const char *output)
{
    const CommandLine *line = &step->line;
    Link *link = map_get(&step->plan->link_of, output);
    if (link) {
        if (link->is_archiver && line->tool == TOOL_ARCHIVER &&
            (link->step == step->plan->step_count || !str_eq(step->target, output)))
            add_members(step, link);
        return;
    }
    link = link_create(step, output);
    map_put(step->arena, &step->plan->link_of, output, link);
    vec_each (source, &line->sources)
        if (line->tool != TOOL_ARCHIVER)
            vec_push(step->arena, &link->own_compiles, add_compile(step, *source));
    vec_push(step->arena, &step->plan->links, link);
    plan_add_output(step->arena, step->plan, output);
}

/* What a partial link makes is one more object, and a script's -o may be anything. */
static bool is_linked_file(const CommandLine *line, const char *output)
{
    if (line->tool || line->libtool)
        return file_kind(output) != FILE_OBJECT;
    return file_kind(output) == FILE_LIBRARY || !*path_extension(output);
}

/* The words of the command, with those of its response files in their place. */
static RecipeCommand expanded_words(const RecipeStep *step)
{
    RecipeCommand words = {0};
    for (size_t i = 0; i < step->line.words.len; i++) {
        RecipeWord word = step->words.at[command_origin(&step->line, i)];
        if (!str_eq(word.text, step->line.words.at[i])) {
            const char *text = str_copy(step->arena, step->line.words.at[i]);
            word = (RecipeWord){shell_quote(step->arena, text), text, false};
        }
        vec_push(step->arena, &words, word);
    }
    return words;
}

static void add_command(RecipeStep *step)
{
    Arena *scratch = arena_create();
    Strings argv = {0};
    vec_reserve(scratch, &argv, step->words.len);
    vec_each (word, &step->words)
        vec_push(scratch, &argv, word->text);
    step->line = command_parse(scratch, &argv, step->dir);
    if (step->line.response_files.len)
        step->words = expanded_words(step);
    const Action action = step->line.action;
    const char *output = command_output(scratch, &step->line);
    if (action == ACTION_COMPILE)
        add_compiles(step);
    else if (action == ACTION_DEVICE_LINK && output)
        vec_push(step->arena, &step->plan->device_links, link_create(step, absolute(step, output)));
    else if ((action == ACTION_LINK || action == ACTION_ARCHIVE) && output &&
             is_linked_file(&step->line, output))
        add_link(step, absolute(step, output));
    arena_destroy(scratch);
}

static void add_symlink(const RecipeStep *step, const char *path, const char *target)
{
    if (str_eq(path, target))
        return;
    map_put(step->arena, &step->plan->symlinks, path, str_copy(step->arena, target));
    plan_add_output(step->arena, step->plan, path);
}

/* ln -s TARGET NAME */
static void add_named_symlink(const RecipeStep *step)
{
    Arena *arena = step->arena;
    const RecipeWord *name = vec_last(&step->words), *target = name - 1;
    const char *path = absolute(step, name->text);
    add_symlink(step, path,
                path_normalize(arena, path_join(arena, path_dir(arena, path), target->text)));
}

/* cmake -E VERB ARGUMENT... */
static void add_cmake_command(RecipeStep *step)
{
    const RecipeWord *verb = &step->words.at[2];
    if (str_eq(verb->text, "create_symlink"))
        add_named_symlink(step);
    else if (str_starts(verb->text, "cmake_symlink_")) /* the real file, then its other names */
        for (const RecipeWord *name = verb + 2; name <= vec_last(&step->words); name++)
            add_symlink(step, absolute(step, name->text), absolute(step, verb[1].text));
    else if (str_among(verb->text, "env time __run_co_compile")) {
        size_t start = 3;
        for (size_t i = start; i < step->words.len; i++)
            if (str_eq(step->words.at[i].text, "--"))
                start = i + 1;
        step->words.at += start;
        step->words.cap = step->words.len -= start;
        if (step->words.len)
            add_command(step);
    }
}

static bool is_compiled_or_linked(const Plan *plan, const char *path)
{
    return map_has(&plan->compile_of, path) || map_has(&plan->link_of, path);
}

void plan_add_recipe_line(Arena *arena, Plan *plan, Goal *goal, const char *line)
{
    const RecipeCommands commands = recipe_commands(arena, line);
    const char *dir = goal->dir;
    vec_each (words, &commands) {
        RecipeStep step = {arena, plan, dir, goal->path, .words = *words};
        const char *program = words->at[0].text;
        if (str_eq(program, "cd") && words->len == 2)
            dir = absolute(&step, words->at[1].text);
        else if (str_eq(program, "ln") && words->len > 2)
            add_named_symlink(&step);
        else if (words->len > 4 && str_eq(path_base(program), "cmake") &&
                 str_eq(words->at[1].text, "-E"))
            add_cmake_command(&step);
        else if (words->len > 2 && !str_among(program, NO_LAUNCHERS))
            add_command(&step);
    }
    if (is_compiled_or_linked(plan, goal->path))
        return;
    buffer_add_text(arena, &goal->recipe, line);
    buffer_add_text(arena, &goal->recipe, "\n");
    buffer_text(arena, &goal->recipe);
    if (!map_has(&plan->goals, goal->path))
        map_put(arena, &plan->goals, goal->path, goal);
    plan_add_output(arena, plan, goal->path);
}
