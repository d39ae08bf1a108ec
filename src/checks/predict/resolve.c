#include "checks/predict/resolve.h"

#include "checks/predict/load_time.h"

typedef struct {
    ScopeFinder finder;
    Arena *arena;
    OpenReferences open;
    /* For each of the tree's libraries, from a name to the first link that misses it for it. */
    Map *blamed;
    OpenReferences deferred; /* to the loader; without a scope as yet */
} LinkPass;

static size_t revision_of(const LinkTarget *target)
{
    size_t revision = target->job_count;
    vec_each (object, &target->objects)
        revision += (*object)->revision;
    vec_each (library, &target->direct)
        revision += (*library)->revision;
    return revision;
}

/* Those that link against a library that was really made see what it really exports. */
static void show_real_exports(const LinkGraph *graph, Arena *arena, const LinkTarget *target)
{
    if (target_trial(target) != TRIAL_ACCEPTED || !target->trial.output)
        return;
    Binary *output = arena_new(arena, Binary);
    *output = *target->output->binary;
    output->symbols = target->trial.output->symbols;
    if (target->kind == TARGET_LIBRARY)
        linker_provide(graph->linker, target->output->path, output);
}

static Map named_by_linker(Arena *arena, const LinkTarget *target, bool *is_complete)
{
    Map names = {0};
    *is_complete = target_trial(target) == TRIAL_ACCEPTED;
    if (target_trial(target) != TRIAL_REFUSED)
        return names;
    bool has_stopped = false;
    vec_each (diagnostic, &target->trial.diagnostics) {
        const DiagnosticKind kind = diagnostic->kind;
        if (kind == DIAGNOSTIC_UNDEFINED || kind == DIAGNOSTIC_HIDDEN ||
            kind == DIAGNOSTIC_DSO_MISSING)
            map_add(arena, &names, diagnostic->subject);
        has_stopped |= kind == DIAGNOSTIC_DSO_MISSING || kind == DIAGNOSTIC_HIDDEN;
    }
    *is_complete = names.entries.len && !has_stopped;
    return names;
}

static void add_fatal(LinkPass *pass, OpenReference reference)
{
    const LinkTarget *library = target_of_file(reference.referrer);
    if (!library) {
        vec_push(pass->arena, &pass->open, reference);
        return;
    }
    OpenReference *first =
        map_obtain(pass->arena, &pass->blamed[library->number], reference.name, OpenReference);
    if (!first->name)
        *first = reference;
}

/* What the linker misses, and the model did not. NAMES have a value where it did. */
static void add_surprises(LinkPass *pass, LinkTarget *target, Map *names, const SymbolScope *scope)
{
    vec_each (loaded, &target->resolution.loaded) {
        vec_each (symbol, &loaded->file->binary->symbols) {
            const MapEntry *entry =
                symbol->is_defined ? NULL : map_find(names, symbol->name, strlen(symbol->name));
            if (entry && !entry->value)
                add_fatal(pass, (OpenReference){entry->key, loaded->file, scope, target,
                                                symbol->visibility == VISIBILITY_HIDDEN, true});
        }
    }
}

static void sort_out(LinkPass *pass, LinkTarget *target)
{
    bool is_complete;
    Map named = named_by_linker(pass->arena, target, &is_complete);
    const SymbolScope *scope = scope_of_link(&pass->finder, target, target);
    vec_each (undefined, &target->resolution.undefined) {
        MapEntry *entry = map_find(&named, undefined->name, strlen(undefined->name));
        const OpenReference reference = {undefined->name, undefined->referrer,  scope,
                                         target,          undefined->is_hidden, entry != NULL};
        if (entry)
            entry->value = target;
        if (entry || (undefined->is_fatal && !is_complete))
            add_fatal(pass, reference);
        else if (object_of_file(undefined->referrer) && !(undefined->is_fatal && named.entries.len))
            vec_push(pass->arena, &pass->deferred, reference);
    }
    if (named.entries.len)
        add_surprises(pass, target, &named, scope);
}

/* Under --wrap, a library needs another name than its object does. */
static const OpenReference *blame_for(Arena *arena, const Map *blamed, const LinkTarget *library,
                                      const char *name)
{
    const OpenReference *blame = map_get(blamed, name);
    if (blame || !library->job->wrapped_symbols->binary->symbols.len)
        return blame;
    const char *real = str_after(name, "__real_");
    return map_get(blamed, real ? real : str_format(arena, "__wrap_%s", name));
}

/* The references of a library that other links fail for are those of its objects. */
static void trace_to_objects(LinkPass *pass, LinkTarget *library)
{
    const Map *blamed = &pass->blamed[library->number];
    const SymbolScope **scopes =
        arena_array(pass->arena, const SymbolScope *, pass->finder.graph->targets.len);
    Map traced = {0};
    vec_each (loaded, &library->resolution.loaded) {
        if (loaded->file->binary->kind != BINARY_OBJECT)
            continue;
        vec_each (symbol, &loaded->file->binary->symbols) {
            const OpenReference *blame = symbol_is_need(symbol)
                                             ? blame_for(pass->arena, blamed, library, symbol->name)
                                             : NULL;
            if (!blame)
                continue;
            map_add(pass->arena, &traced, blame->name);
            const SymbolScope **scope = &scopes[blame->refused->number];
            if (!*scope)
                *scope = scope_of_link(&pass->finder, blame->refused, library);
            vec_push(pass->arena, &pass->open,
                     (OpenReference){blame->name, loaded->file, *scope, blame->refused,
                                     .is_confirmed = blame->is_confirmed});
        }
    }
    vec_each (entry, &blamed->entries) { /* an option can leave a need that no object has */
        const OpenReference *blame = entry->value;
        if (blame->is_confirmed && !map_has(&traced, entry->key))
            vec_push(pass->arena, &pass->open, *blame);
    }
}

static void reset_output(Arena *arena, LinkTarget *target)
{
    Binary *empty = arena_new(arena, Binary);
    *empty = (Binary){.path = target->output->path,
                      .kind = target->kind == TARGET_PROGRAM ? BINARY_PROGRAM : BINARY_SHARED};
    target->output->binary = empty;
    target->revision = 0;
}

OpenReferences resolve_targets(LinkGraph *graph, Arena *arena)
{
    LinkPass pass = {{.arena = arena, .graph = graph},
                     arena,
                     .blamed = arena_array(arena, Map, graph->targets.len)};
    vec_each (target, &graph->targets)
        reset_output(arena, *target);
    vec_each (each, &graph->in_order) {
        LinkTarget *target = *each;
        target->revision = revision_of(target);
        target->resolution = linker_resolve(graph->linker, arena, target->job, target->output);
        show_real_exports(graph, arena, target);
        sort_out(&pass, target);
    }
    vec_each (target, &graph->targets)
        if (pass.blamed[(*target)->number].entries.len)
            trace_to_objects(&pass, *target);
    OpenReferences deferred = {0};
    vec_each (reference, &pass.deferred)
        if (!map_has(&pass.blamed[reference->scope->self->number], reference->name))
            vec_push(arena, &deferred, *reference);
    add_open_at_load(&pass.finder, &deferred, &pass.open);
    return pass.open;
}
