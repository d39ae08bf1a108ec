#include "checks/predict/steps.h"

#include "base/path.h"
#include "base/shell.h"
#include "binary/lafile.h"

#define INHERITED_FLAGS "-pthread -pthreads -fopenmp -openmp -mthreads"

/* Only a shell can tell what `pkg-config --libs x` comes to. */
static Strings values_of(const LinkGraph *graph, const Link *link, const RecipeWord *word)
{
    Arena *arena = graph->context->arena;
    const Process shell = build_shell(graph->build, arena, "the shell", link->dir,
                                      str_format(arena, "printf '%%s\\n' %s", word->raw));
    Outcome outcome;
    Error ignored; /* the link then has a word that only the real linker can answer for */
    return process_run(graph->context, arena, &shell, &outcome, &ignored)
               ? str_split(arena, outcome.out, "\n")
               : strings_of(arena, word->text);
}

static void add_words(const LinkGraph *graph, const Link *link, const RecipeCommand *command,
                      Strings *words)
{
    Arena *arena = graph->context->arena;
    vec_each (word, command) {
        if (word->has_substitution && !name_matches(word->text, "-D* -I*")) {
            const Strings values = values_of(graph, link, word);
            strings_append(arena, words, &values);
        } else {
            vec_push(arena, words, word->text);
        }
    }
}

static CommandLine parse_link(const LinkGraph *graph, const Link *link)
{
    Arena *arena = graph->context->arena;
    Strings words = {0};
    add_words(graph, link, &link->launcher, &words);
    add_words(graph, link, &link->command, &words);
    if (!words.len)
        vec_push(arena, &words, link->command.at[0].text);
    return command_parse(arena, &words, link->dir);
}

static LinkFile *provide(const LinkGraph *graph, LinkStep *step, const char *path, BinaryKind kind)
{
    Binary *binary = arena_new(graph->context->arena, Binary);
    *binary = (Binary){.path = path, .kind = kind};
    LinkFile *file = linker_provide(graph->linker, path, binary);
    file->owner = step;
    return file;
}

static void add_target(LinkGraph *graph, LinkStep *step, const char *path)
{
    const bool is_shared = step->options.kind == LINK_SHARED;
    const bool is_plugin =
        is_shared && (step->options.libtool.is_module || !str_starts(path_base(path), "lib"));
    step->target = arena_new(graph->context->arena, LinkTarget);
    *step->target = (LinkTarget){
        .step = step,
        .kind = is_plugin   ? TARGET_PLUGIN
                : is_shared ? TARGET_LIBRARY
                            : TARGET_PROGRAM,
        .number = (uint32_t)graph->targets.len,
        .output = provide(graph, step, path, is_shared ? BINARY_SHARED : BINARY_PROGRAM)};
    vec_push(graph->context->arena, &graph->targets, step->target);
}

static bool libtool_has(const LinkGraph *graph, const Link *link, const char *setting)
{
    return !link->libtool ||
           !str_eq(linker_libtool_setting(graph->linker, link->libtool, setting), "no");
}

static void add_libtool_outputs(LinkGraph *graph, LinkStep *step)
{
    Arena *arena = graph->context->arena;
    const Link *link = step->link;
    const LibtoolOptions *options = &step->options.libtool;
    const char *stem = str_format(arena, "%s/.libs/%s", path_dir(arena, link->output),
                                  path_stem(arena, link->output));
    const bool is_shared = options->install_dir && !options->is_static &&
                           !step->options.is_static &&
                           libtool_has(graph, link, "build_libtool_libs");
    step->description = provide(graph, step, link->output, BINARY_OTHER);
    if (is_shared)
        add_target(graph, step, str_format(arena, "%s.so", stem));
    if (!is_shared || (!options->is_shared && libtool_has(graph, link, "build_old_libs")))
        step->archive = provide(graph, step, str_format(arena, "%s.a", stem), BINARY_ARCHIVE);
}

LinkStep *step_create(LinkGraph *graph, const Link *link)
{
    Arena *arena = graph->context->arena;
    LinkStep *step = arena_new(arena, LinkStep);
    *step = (LinkStep){.link = link, .line = parse_link(graph, link)};
    step->options = link_options_of(arena, &step->line);
    if (link->is_archiver || str_ends(link->output, ".a"))
        step->archive = provide(graph, step, link->output, BINARY_ARCHIVE);
    else if (str_ends(link->output, ".la"))
        add_libtool_outputs(graph, step);
    else
        add_target(graph, step, link->output);
    return step;
}

static const char *absolute(const LinkGraph *graph, const LinkStep *step, const char *name)
{
    Arena *arena = graph->context->arena;
    return path_normalize(arena, path_join(arena, step->link->dir, name));
}

/* A recipe of the tree's own may write a .lo file, and name any number of objects in it. */
static void add_described_objects(LinkGraph *graph, LinkStep *step, LinkFile *file,
                                  LinkFiles *members)
{
    Arena *arena = graph->context->arena;
    const char *text = linker_text_of(graph->linker, file);
    const char *objects = libtool_setting(arena, text ? text : "", "pic_object");
    if (text && str_eq(objects, "none"))
        objects = libtool_setting(arena, text, "non_pic_object");
    const Strings names = str_split(arena, objects, " ");
    vec_each (name, &names) {
        const char *path =
            path_normalize(arena, path_join(arena, path_dir(arena, file->path), *name));
        LinkFile *object = linker_file(graph->linker, path);
        if (object && object->binary)
            vec_push(arena, members, object);
        else
            vec_push(arena, &step->missing_members, path);
    }
}

/* A convenience library dissolves into the library that names it. */
static void add_file(LinkGraph *graph, LinkStep *step, const char *path, LinkFiles *members)
{
    Arena *arena = graph->context->arena;
    /* ar takes a file of any name, and rules of their own call objects x.os or x.pic. */
    const bool is_object = file_kind(path) == FILE_OBJECT ||
                           (step->line.tool == TOOL_ARCHIVER && file_kind(path) == FILE_OTHER);
    LinkFile *file = is_object || str_ends(path, ".la") ? linker_file(graph->linker, path) : NULL;
    LinkStep *inner = file ? step_of_file(file) : NULL;
    if (inner && inner->description && !inner->options.libtool.install_dir) {
        step_fill(graph, inner);
        vec_each (member, &inner->archive->members)
            vec_push(arena, members, *member);
        vec_each (word, &inner->dependencies)
            vec_push(arena, &step->dependencies, *word);
        strings_append(arena, &step->missing_members, &inner->missing_members);
    } else if (file && !file->is_provided && str_ends(path, ".lo")) {
        add_described_objects(graph, step, file, members);
    } else if (is_object && file && file->binary) {
        vec_push(arena, members, file);
    } else if (is_object || file_kind(path) == FILE_LIBRARY) {
        /* Whoever links the archive then lacks the object, and has it made. */
        vec_push(arena, is_object ? &step->missing_members : &step->dependencies,
                 inner ? file->path : path);
        if (inner && libtool_has(graph, step->link, "link_all_deplibs")) {
            step_fill(graph, inner);
            strings_append(arena, &step->dependencies, &inner->dependencies);
        }
    }
}

static void add_argument(LinkGraph *graph, LinkStep *step, const Argument *argument,
                         LinkFiles *members)
{
    Arena *arena = graph->context->arena;
    if (!argument->value || argument->tool == TOOL_LINKER)
        return;
    if (argument->id == OPT_FILE &&
        !str_eq(absolute(graph, step, argument->value), step->link->output))
        add_file(graph, step, absolute(graph, step, argument->value), members);
    else if (argument->id == OPT_LIBRARY)
        vec_push(arena, &step->dependencies, str_format(arena, "-l%s", argument->value));
    else if (argument->id == OPT_LIBRARY_DIR || argument->id == OPT_RPATH)
        vec_push(arena, &step->dependencies,
                 str_format(arena, "%s%s", argument->id == OPT_RPATH ? "-R" : "-L",
                            absolute(graph, step, argument->value)));
}

/* Libtool keeps the last of each, and so nested libraries do not multiply them. */
static Strings without_repeats(Arena *arena, const Strings *words)
{
    Map last = {0};
    for (size_t i = 0; i < words->len; i++)
        if (!str_starts(words->at[i], "-L") || !map_has(&last, words->at[i]))
            map_put(arena, &last, words->at[i], (void *)&words->at[i]);
    Strings kept = {0};
    for (size_t i = 0; i < words->len; i++)
        if (map_get(&last, words->at[i]) == &words->at[i])
            vec_push(arena, &kept, words->at[i]);
    return kept;
}

/* The real Libtool can read it too, and does so by running it. */
static const char *description_text(Arena *arena, const LinkStep *step)
{
    const char *shared = step->target ? path_base(step->target->output->path) : "";
    const char *dir = step->options.libtool.install_dir;
    Strings inherited = {0};
    vec_each (word, &step->line.words)
        if (**word == '-' && str_among(*word, INHERITED_FLAGS))
            strings_add_once(arena, &inherited, *word);
    const char *const settings[][2] = {
        {"dlname", shared},
        {"library_names", shared},
        {"old_library", step->archive ? path_base(step->archive->path) : ""},
        {"inherited_linker_flags", strings_join(arena, &inherited, " ")},
        {"dependency_libs", shell_join(arena, &step->dependencies)},
        {"installed", "no"},
        {"shouldnotlink", "no"},
        {"libdir", dir ? dir : ""}};
    Buffer text = {0};
    buffer_add_text(arena, &text, "# Generated by libtool\n");
    array_each (setting, settings)
        buffer_add_text(
            arena, &text,
            str_format(arena, "%s=%s\n", (*setting)[0], shell_quote(arena, (*setting)[1])));
    return buffer_text(arena, &text);
}

void step_fill(LinkGraph *graph, LinkStep *step)
{
    Arena *arena = graph->context->arena;
    if (step->is_filled)
        return;
    step->is_filled = true;
    step->dependencies = step->missing_members = (Strings){0};
    LinkFiles members = {0};
    vec_each (argument, &step->line.arguments)
        add_argument(graph, step, argument, &members);
    vec_each (member, &members) {
        PlannedObject *object = object_of_file(*member);
        if (object && !object->link)
            object->link = step->link;
    }
    step->dependencies = without_repeats(arena, &step->dependencies);
    if (step->archive)
        step->archive->members = members;
    if (step->description)
        step->description->text = description_text(arena, step);
}
