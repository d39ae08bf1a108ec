#include "source/sources.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/walk.h"
#include "source/expansion.h"

#define C_SOURCES ".c .cc .cpp .cxx .C .c++ .cu"
#define C_HEADERS ".h .hh .hpp .hxx .cuh .inc .inl .def .tcc"
#define OTHER_SOURCES ".f .F .for .f90 .F90 .f95 .F95 .f03 .F03 .f08 .F08 .s .S .sx .m"

enum { FILES_PER_TASK = 64 };

bool is_c_family(const char *path)
{
    return str_among(path_extension(path), C_SOURCES " " C_HEADERS);
}

bool is_compilable(const char *path)
{
    return str_among(path_extension(path), C_SOURCES " " OTHER_SOURCES);
}

static Source *add_source(Sources *sources, const char *path)
{
    Source *source = arena_new(sources->arena, Source);
    *source = (Source){.path = path, .text = "", .number = sources->all.len};
    vec_push(sources->arena, &sources->all, source);
    map_put(sources->arena, &sources->by_path, path, source);
    return source;
}

static WalkStep visit(const WalkEntry *entry, void *data)
{
    Sources *sources = data;
    if (entry->kind == WALK_UNREADABLE)
        add_source(sources, entry->path)->failure = strerror(entry->reason);
    if (*entry->name == '.' || str_eq(entry->name, "autom4te.cache"))
        return WALK_SKIP_DIR;
    if (entry->kind != WALK_FILE && !(entry->kind == WALK_SYMLINK && path_is_file(entry->path)))
        return WALK_ON;
    if (is_c_family(entry->name) || str_ends(entry->name, ".h.in"))
        add_source(sources, entry->path);
    else if (str_eq(entry->name, "Makefile.am"))
        vec_push(sources->arena, &sources->makefiles, entry->path);
    else if (!str_among(path_extension(entry->name), ".o .lo .la .a .so .log"))
        vec_push(sources->arena, &sources->others, entry->path);
    return WALK_ON;
}

static void read_source(Arena *arena, Source *source)
{
    Error error;
    const char *text = source->failure ? "" : file_read_text(arena, source->path, &error);
    if (!text)
        source->failure = str_copy(arena, error.text);
    source->text = text ? text : "";
    if (!is_compilable(source->path) || is_c_family(source->path))
        source->outline = outline_read(arena, source->text, KEEP_CUDA_USES);
}

static void destroy_arena(void *arena)
{
    arena_destroy(arena);
}

static void read_some_sources(void *data, size_t task)
{
    const Sources *sources = data;
    Arena *arena = arena_create(); /* its own, so that threads do not queue for one lock */
    arena_defer(sources->arena, destroy_arena, arena);
    for (size_t i = task * FILES_PER_TASK; i < (task + 1) * FILES_PER_TASK && i < sources->all.len;
         i++)
        read_source(arena, sources->all.at[i]);
}

static void index_names(Sources *sources, Source *source, size_t first)
{
    Meaning *meaning = arena_array(sources->arena, Meaning, source->outline.entities.len - first);
    for (size_t i = first; i < source->outline.entities.len; i++) {
        const Entity *entity = &source->outline.entities.at[i];

        MapEntry *entry = map_entry(sources->arena, &sources->meanings, entity->name);
        *meaning = (Meaning){entity, source, entry->value};
        entry->value = meaning++;
    }
}

/* NULL if conditionals choose between several. */
static const Entity *sole_macro(const Sources *sources, const char *name)
{
    const Entity *macro = NULL;
    meaning_each (meaning, sources, name) {
        if (meaning->entity->kind == ENTITY_MACRO && macro)
            return NULL;
        if (meaning->entity->kind == ENTITY_MACRO)
            macro = meaning->entity;
    }
    return macro;
}

static void index_expansions(Sources *sources, Source *source)
{
    const size_t written = source->outline.entities.len;
    for (size_t i = 0; i < written; i++) {
        const Entity *call = &source->outline.entities.at[i];
        const Entity *macro =
            call->kind == ENTITY_SEED && call->is_function ? sole_macro(sources, call->name) : NULL;
        if (macro && macro->is_function && is_compilable(source->path))
            expansion_outline(sources->arena, macro, call, &source->outline);
    }
    index_names(sources, source, written);
}

static bool path_ends_with(const char *path, const char *tail)
{
    const size_t length = strlen(path), tail_length = strlen(tail);
    return length > tail_length && str_ends(path, tail) && path[length - tail_length - 1] == '/';
}

/* Without the compiler's flags, any file whose path ends that way may be the one that is meant. */
static void link_include(const Sources *sources, const Map *by_base, Source *includer,
                         const char *path)
{
    Arena *arena = sources->arena;
    const SourceList *candidates = map_get(by_base, path_base(path));
    if (!candidates)
        return;
    if (candidates->len > 1) {
        const char *beside = path_join(arena, path_dir(arena, includer->path), path);
        Source *neighbour = map_get(&sources->by_path, path_normalize(arena, beside));
        if (neighbour) {
            vec_push(arena, &neighbour->includers, includer);
            return;
        }
    }
    while (str_starts(path, "../") || str_starts(path, "./"))
        path = strchr(path, '/') + 1;
    vec_each (candidate, candidates)
        if (path_ends_with((*candidate)->path, path))
            vec_push(arena, &(*candidate)->includers, includer);
}

static void link_includes(Sources *sources)
{
    Map by_base = {0};
    vec_each (source, &sources->all) {
        SourceList *same =
            map_obtain(sources->arena, &by_base, path_base((*source)->path), SourceList);
        vec_push(sources->arena, same, *source);
    }
    vec_each (source, &sources->all)
        vec_each (include, &(*source)->outline.includes)
            link_include(sources, &by_base, *source, include->path);
}

Sources *sources_read(const Context *context, const Strings *roots)
{
    Sources *sources = arena_new(context->arena, Sources);
    sources->arena = context->arena;
    vec_each (root, roots)
        walk_tree(sources->arena, *root, visit, sources);
    pool_run(context->jobs, sources->all.len / FILES_PER_TASK + 1, read_some_sources, sources);
    vec_each (source, &sources->all)
        index_names(sources, *source, 0);
    vec_each (source, &sources->all)
        index_expansions(sources, *source);
    link_includes(sources);
    return sources;
}

Source *sources_obtain(Sources *sources, const char *path)
{
    Source *source = map_get(&sources->by_path, path);
    if (!source) {
        source = add_source(sources, path);
        read_source(sources->arena, source);
        index_names(sources, source, 0);
        index_expansions(sources, source);
    }
    return source;
}

const Meaning *sources_find(const Sources *sources, const char *name, EntityKind kind)
{
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == kind)
            return meaning;
    return NULL;
}

SourceList sources_including(const Sources *sources, Source *source)
{
    if (source->readers.len)
        return source->readers;
    Arena *scratch = arena_create();
    bool *is_listed = arena_array(scratch, bool, source->includers.len ? sources->all.len : 0);
    SourceList list = {0};
    vec_push(sources->arena, &list, source);

    for (size_t i = 0; i < list.len; i++) {
        vec_each (includer, &list.at[i]->includers) {
            if (*includer != source && !is_listed[(*includer)->number])
                vec_push(sources->arena, &list, *includer);
            is_listed[(*includer)->number] = true;
        }
    }
    arena_destroy(scratch);
    return source->readers = list;
}

bool source_sees(const Sources *sources, const Source *user, Source *header)
{
    const SourceList readers = sources_including(sources, header);
    vec_each (reader, &readers)
        if (*reader == user)
            return true;
    return false;
}

/* A bare word may be a macro's argument, so it matters where it stands just after a call. */
static bool adds_nothing(const Use *use, const Use *earlier, const Use *last_call)
{
    return !use->is_call && !(last_call && use->line <= last_call->line + 1) && earlier &&
           earlier->guard == use->guard && earlier->carrier == use->carrier;
}

/* Generated kernels can repeat a few dozen words millions of times, so repeats are dropped. */
void source_keep_all_uses(const Sources *sources, Source *source)
{
    if (source->has_all_uses)
        return;
    Arena *scratch = arena_create();
    const Outline whole = outline_read(scratch, source->text, KEEP_ALL_USES);
    Map latest = {0};
    const Use *last_call = NULL;
    source->outline.uses.len = 0;
    vec_each (use, &whole.uses) {
        if (adds_nothing(use, map_get(&latest, use->name), last_call))
            continue;
        map_put(scratch, &latest, use->name, use);
        last_call = use->is_call ? use : last_call;
        Use kept = *use;
        kept.name = str_copy(sources->arena, use->name);
        kept.carrier = use->carrier ? str_copy(sources->arena, use->carrier) : NULL;
        vec_push(scratch, &source->outline.uses, kept);
    }
    vec_move(sources->arena, &source->outline.uses);
    arena_destroy(scratch);
    source->has_all_uses = true;
}
