#include "checks/predict/scope.h"

static void add_image(Arena *arena, Scope *scope, Image *image, bool with_libraries)
{
    if (!images_contain(&scope->images, image))
        vec_push(arena, &scope->images, image);
    for (size_t i = 0; with_libraries && i < image->libraries.len; i++)
        libraries_add_once(arena, &scope->libraries, image->libraries.at[i]);
}

static void add_closure(Arena *arena, Scope *scope, Image *image)
{
    const Images closure = image_closure(arena, image);
    vec_each (each, &closure)
        add_image(arena, scope, *each, true);
}

static void add_needed_libraries(const Graph *graph, Scope *scope)
{
    Arena *arena = graph->context->arena;
    Strings dirs = {0};
    vec_each (image, &scope->images) {
        vec_each (dir, &(*image)->line.run_paths)
            strings_add_once(arena, &dirs, mirror_original(graph->units->make->mirror, *dir));
    }
    outside_add_needed(graph->outside, &scope->libraries, &dirs);
}

static Scope *new_scope(Arena *arena, Image *self)
{
    Scope *scope = arena_new(arena, Scope);
    scope->self = self;
    add_image(arena, scope, self, true);
    return scope;
}

const Scope *scope_of_link(const Graph *graph, Image *image)
{
    Arena *arena = graph->context->arena;
    Scope *scope = new_scope(arena, image);
    const bool is_strict = image->kind == IMAGE_PROGRAM || image->line.forbids_undefined;
    /* GNU ld takes no symbol from a library that is not on the line: "DSO missing". */
    if (is_strict && !image->links_indirect) {
        vec_each (direct, &image->direct)
            add_image(arena, scope, *direct, false);
        return scope;
    }
    add_closure(arena, scope, image);
    if (!is_strict)
        add_needed_libraries(graph, scope);
    return scope;
}

static bool loads(Arena *arena, Image *user, const Image *library)
{
    const Images closure = image_closure(arena, user);
    return user != library && images_contain(&closure, library);
}

/* A library that only plugins link is not there until one of them is; a sibling cannot count on it.
 */
static bool is_part_of_host(const Graph *graph, const Image *library)
{
    bool has_plugin_user = false;
    vec_each (user, &graph->images) {
        if (!images_contain(&(*user)->direct, library))
            continue;
        if ((*user)->kind == IMAGE_PROGRAM)
            return true;
        has_plugin_user |= (*user)->kind == IMAGE_PLUGIN;
    }
    return !has_plugin_user;
}

/* Which program loads which plugin is decided at run time, so any of the tree's may be the host. */
static const Scope *scope_of_process(const Graph *graph, Image *guest)
{
    Arena *arena = graph->context->arena;
    Scope *scope = new_scope(arena, guest);
    add_closure(arena, scope, guest);
    vec_each (each, &graph->images) {
        Image *image = *each;
        scope->has_host |= image->kind == IMAGE_PROGRAM;
        if (image->kind == IMAGE_PROGRAM && !image->line.exports_symbols) {
            vec_each (direct, &image->direct)
                add_closure(arena, scope, *direct);
            vec_each (library, &image->libraries)
                libraries_add_once(arena, &scope->libraries, *library);
        } else if (image->kind == IMAGE_PROGRAM || loads(arena, image, guest) ||
                   (image->kind == IMAGE_LIBRARY && is_part_of_host(graph, image))) {
            add_closure(arena, scope, image);
        }
    }
    add_needed_libraries(graph, scope);
    return scope;
}

ScopeList scopes_of_users(const Graph *graph, Image *image)
{
    Arena *arena = graph->context->arena;
    ScopeList scopes = {0};
    vec_each (program, &graph->images) {
        if ((*program)->kind != IMAGE_PROGRAM || (*program)->line.allows_undefined ||
            !loads(arena, *program, image))
            continue;
        Scope *scope = new_scope(arena, image);
        scope->program = *program;
        add_closure(arena, scope, *program);
        add_needed_libraries(graph, scope);
        vec_push(arena, &scopes, scope);
    }
    if (!scopes.len)
        vec_push(arena, &scopes, scope_of_process(graph, image));
    return scopes;
}
