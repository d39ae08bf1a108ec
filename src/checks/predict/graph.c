#include "checks/predict/graph.h"

#include "base/path.h"
#include "binary/lafile.h"
#include "binary/ldscript.h"

enum { DEEPEST_NESTING = 64 };

/* One link of the plan, and its image if it has one. */
typedef struct {
    const Link *link;
    LinkLine line;
    Image *image;
} Node;

typedef struct {
    LinkLine line;
    const char *failure;
    Machine machine;
} Driver;

typedef struct {
    Arena *arena;
    Graph *graph;
    const Plan *plan;
    const Mirror *mirror;
    Map nodes, drivers, scripts;
} Builder;

/* The work on one image. */
typedef struct {
    Builder *builder;
    Image *image;
    const Driver *driver;
    Map visited;
    bool is_at_driver; /* past the inputs that the tree names */
} Filler;

/* How an input is reached. */
typedef struct {
    const Link *link;
    bool is_lazy;
    int depth;
} Route;

static const char *libtool_says(Builder *builder, const Link *link, const char *name)
{
    const char *key = str_format(builder->arena, "%s %s", name, link->libtool);
    MapEntry *entry = map_entry(builder->arena, &builder->scripts, key);
    if (!entry->value) {
        Arena *scratch = arena_create();
        Error ignored;
        const char *script = file_read_text(scratch, link->libtool, &ignored);
        entry->value =
            str_copy(builder->arena, libtool_setting(scratch, script ? script : "", name));
        arena_destroy(scratch);
    }
    return entry->value;
}

static bool is_dissolved(Builder *builder, const Node *node)
{
    if (!str_ends(node->link->output, ".la"))
        return node->link->is_archiver || str_ends(node->link->output, ".a");
    return !node->line.install_dir || node->line.is_static ||
           (node->link->libtool &&
            str_eq(libtool_says(builder, node->link, "build_libtool_libs"), "no"));
}

static void add_node(Builder *builder, const Link *link)
{
    Node *node = map_obtain(builder->arena, &builder->nodes, link->output, Node);
    *node = (Node){link, link_line_of(builder->graph->context, link), NULL};
    if (is_dissolved(builder, node))
        return;
    const bool is_shared = node->line.is_shared || str_ends(link->output, ".la");
    const bool is_plugin =
        node->line.is_module || (is_shared && !str_starts(path_base(link->output), "lib"));
    node->image = arena_new(builder->arena, Image);
    *node->image =
        (Image){.link = link,
                .line = node->line,
                .filter = export_filter_of(builder->arena, &node->line),
                .kind = is_plugin   ? IMAGE_PLUGIN
                        : is_shared ? IMAGE_LIBRARY
                                    : IMAGE_PROGRAM,
                .number = (uint32_t)builder->graph->images.len,
                .links_indirect = link->libtool &&
                                  !str_eq(libtool_says(builder, link, "link_all_deplibs"), "no")};
    node->image->line.dirs = strings_from(builder->arena, node->line.dirs.at, node->line.dirs.len);
    node->image->line.run_paths =
        strings_from(builder->arena, node->line.run_paths.at, node->line.run_paths.len);
    vec_push(builder->arena, &builder->graph->images, node->image);
}

static const Driver *driver_of(Builder *builder, const Image *image)
{
    const char *key = strings_join(builder->arena, &image->line.driver, " ");
    Driver *driver = map_get(&builder->drivers, key);
    if (driver)
        return driver;
    driver = map_obtain(builder->arena, &builder->drivers, key, Driver);
    Error error;
    if (!link_line_of_driver(builder->graph->context, &image->line.driver, image->link->dir,
                             &driver->line, &error))
        driver->failure = str_copy(builder->arena, error.text);
    vec_each (input, &driver->line.inputs) {
        const Library *start =
            input->path ? outside_library(builder->graph->outside, input->path) : NULL;
        if (start && start->binary && start->binary->kind == BINARY_OBJECT)
            driver->machine = start->binary->machine;
    }
    return driver;
}

/* The link that makes PATH, under whichever of its names; or NULL. */
static const Node *node_at(const Builder *builder, const char *path)
{
    Arena *arena = builder->arena;
    const Node *node = map_get(&builder->nodes, path);
    const char *target = node ? NULL : map_get(&builder->plan->symlinks, path);
    if (target)
        node = map_get(&builder->nodes, target);
    const char *hidden = node ? NULL : strstr(path, "/.libs/");
    if (hidden)
        node = map_get(&builder->nodes, str_format(arena, "%.*s/%s.la", (int)(hidden - path), path,
                                                   path_stem(arena, path)));
    return node;
}

static void add_line(Filler *filler, const LinkLine *line, Route route);
static void add_path(Filler *filler, const char *path, bool is_whole, Route route);

static void add_member(const Filler *filler, const Compile *compile, Route route)
{
    Graph *graph = filler->builder->graph;
    vec_push(filler->builder->arena, &filler->image->members,
             (Member){graph->units->all.at[compile->number], route.link, route.is_lazy});
    vec_push(filler->builder->arena, &graph->images_of_unit[compile->number], filler->image);
}

static void add_planned(Filler *filler, const Node *node, bool is_whole, Route route)
{
    Image *image = filler->image;
    if (node->image && node->image != image) {
        vec_push(filler->builder->arena, &image->direct, node->image);
        return;
    }
    /* Libtool puts all of a convenience library into a shared one, and only what is needed into a
     * program. */
    const bool is_convenience = str_ends(node->link->output, ".la") && !node->line.install_dir;
    if (!node->image && !is_whole && !(is_convenience && image->kind != IMAGE_PROGRAM))
        route.is_lazy = true;
    route.link = node->link;
    vec_each (compile, &node->link->own_compiles)
        add_member(filler, *compile, route);
    add_line(filler, &node->line, route);
}

/* A .la file or a linker script stands for other inputs. */
static void add_stand_in(Filler *filler, const char *path, Route route)
{
    Arena *arena = filler->builder->arena;
    Error ignored;
    const char *text = file_read_text(arena, path, &ignored);
    const Strings words = !text                   ? (Strings){0}
                          : str_ends(path, ".la") ? lafile_inputs(arena, path, text)
                                                  : ldscript_inputs(arena, text);
    Strings inputs = {0};
    if (str_ends(path, ".la")) /* Libtool gives the users of such a library a run path to it */
        vec_push(arena, &inputs, str_format(arena, "-R%s", path_dir(arena, path)));
    vec_each (word, &words) /* a script's bare name is looked for like a library */
        vec_push(arena, &inputs,
                 strpbrk(*word, "/") || **word == '-' ? *word : str_format(arena, "-l:%s", *word));
    LinkLine line = {0};
    link_line_add(arena, &line, path_dir(arena, path), &inputs);
    add_line(filler, &line, route);
}

static const Library *add_outside(Filler *filler, const char *path, Route route)
{
    const Library *library = outside_library(filler->builder->graph->outside, path);
    if (library->binary && library->binary->kind == BINARY_OTHER)
        add_stand_in(filler, path, route);
    else
        libraries_add_once(filler->builder->arena, &filler->image->libraries, library);
    return library;
}

static void add_path(Filler *filler, const char *path, bool is_whole, Route route)
{
    Builder *builder = filler->builder;
    const Node *node = node_at(builder, path);
    const Compile *compile = map_get(&builder->plan->compile_of, path);
    const char *original = mirror_original(builder->mirror, path);
    if (route.depth++ > DEEPEST_NESTING ||
        !map_add(builder->arena, &filler->visited, node ? node->link->output : path))
        return;
    if (node)
        add_planned(filler, node, is_whole, route);
    else if (compile)
        add_member(filler, compile, route);
    else if (!make_pending_goal(builder->graph->units->make, path) && path_is_file(original))
        add_outside(filler, original, route);
    else
        vec_push(builder->arena, &filler->image->unknown, path);
}

static Strings file_names(Arena *arena, const Image *image, const LinkInput *input)
{
    if (*input->name == ':')
        return strings_of(arena, input->name + 1);
    Strings names = {0};
    if (image->link->libtool)
        vec_push(arena, &names, str_format(arena, "lib%s.la", input->name));
    if (!input->is_static)
        vec_push(arena, &names, str_format(arena, "lib%s.so", input->name));
    vec_push(arena, &names, str_format(arena, "lib%s.a", input->name));
    return names;
}

/* True if the search ends at PATH. */
static bool try_candidate(Filler *filler, Request *request, const char *path, bool is_whole,
                          Route route)
{
    Builder *builder = filler->builder;
    if (node_at(builder, path) || map_has(&builder->plan->goals, path)) {
        add_path(filler, path, is_whole, route);
        request->name = NULL;
        return true;
    }
    path = mirror_original(builder->mirror, path);
    if (!path_is_file(path))
        return false;
    const Library *library = outside_library(builder->graph->outside, path);
    const Machine machine = library->binary ? library->binary->machine : (Machine){0};
    if (machine.format && filler->image->machine.format &&
        !machine_equal(machine, filler->image->machine)) {
        request->skipped = library;
        return false;
    }
    request->library = library;
    if (map_add(builder->arena, &filler->visited, path))
        add_outside(filler, path, route);
    return true;
}

static void add_named(Filler *filler, const LinkInput *input, Route route)
{
    Arena *arena = filler->builder->arena;
    Image *image = filler->image;
    if (!map_add(arena, &filler->visited, str_format(arena, "-l%s", input->name)))
        return;
    Request request = {input->name,
                       route.link,
                       NULL,
                       NULL,
                       strings_from(arena, image->line.dirs.at, image->line.dirs.len),
                       filler->is_at_driver};
    strings_append(arena, &request.dirs, &filler->driver->line.dirs);
    strings_append(arena, &request.dirs, &filler->builder->graph->outside->linker_dirs);
    const Strings names = file_names(arena, image, input);
    bool is_found = false;
    for (size_t i = 0; i < request.dirs.len * names.len && !is_found; i++)
        is_found =
            try_candidate(filler, &request,
                          path_join(arena, request.dirs.at[i / names.len], names.at[i % names.len]),
                          input->is_whole, route);
    if (request.name)
        vec_push(arena, &image->requests, request);
}

static void add_line(Filler *filler, const LinkLine *line, Route route)
{
    Arena *arena = filler->builder->arena;
    if (!filler->is_at_driver) {
        vec_each (dir, &line->dirs)
            strings_add_once(arena, &filler->image->line.dirs, *dir);
        vec_each (dir, &line->run_paths)
            strings_add_once(arena, &filler->image->line.run_paths, *dir);
    }
    vec_each (input, &line->inputs) {
        if (input->name)
            add_named(filler, input, route);
        else
            add_path(filler, input->path, input->is_whole, route);
    }
}

Graph *graph_build(Units *units)
{
    const Context *context = units->make->context;
    Arena *arena = context->arena;
    Graph *graph = arena_new(arena, Graph);
    *graph = (Graph){
        context, units, outside_create(context), {0}, arena_array(arena, Images, units->all.len)};
    Builder builder = {
        .arena = arena, .graph = graph, .plan = units->make->plan, .mirror = units->make->mirror};
    vec_each (link, &builder.plan->links)
        add_node(&builder, *link);
    vec_each (each, &graph->images) {
        Image *image = *each;
        Filler filler = {&builder, image, .driver = driver_of(&builder, image)};
        image->failure = filler.driver->failure;
        image->machine = filler.driver->machine;
        add_path(&filler, image->link->output, false, (Route){image->link, false, 0});
        filler.is_at_driver = true;
        add_line(&filler, &filler.driver->line, (Route){image->link, false, 0});
    }
    return graph;
}

bool graph_make_unknown_inputs(Graph *graph, Image *image)
{
    Arena *arena = graph->context->arena;
    Goals goals = {0};
    vec_each (path, &image->unknown) {
        const Goal *goal = make_pending_goal(graph->units->make, *path);
        if (goal)
            vec_push(arena, &goals, goal);
    }
    make_generate(graph->units->make, &goals);
    const Strings tried = image->unknown;
    image->unknown = (Strings){0};
    vec_each (path, &tried) {
        if (path_is_file(*path))
            libraries_add_once(arena, &image->libraries, outside_library(graph->outside, *path));
        else
            vec_push(arena, &image->unknown, *path);
    }
    return image->unknown.len < tried.len;
}

bool images_contain(const Images *images, const Image *image)
{
    vec_each (each, images)
        if (*each == image)
            return true;
    return false;
}

Images image_closure(Arena *arena, Image *image)
{
    Images closure = {0};
    vec_push(arena, &closure, image);
    for (size_t i = 0; i < closure.len; i++)
        vec_each (direct, &closure.at[i]->direct)
            if (!images_contain(&closure, *direct))
                vec_push(arena, &closure, *direct);
    return closure;
}

const char *image_name(Arena *arena, const Image *image)
{
    const char *output = image->link->output;
    return str_ends(output, ".la") ? str_format(arena, "%s.so", path_stem(arena, output))
                                   : path_base(output);
}
