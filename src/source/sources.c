#include "source/sources.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/walk.h"
#include "source/expansion.h"
#include "source/includes.h"

#include <errno.h>

#define C_SOURCES ".c .cc .cpp .cxx .C .c++ .cu"
#define C_HEADERS ".h .hh .hpp .hxx .cuh"
#define C_FRAGMENTS ".inc .inl .def .tcc"
#define OTHER_SOURCES ".f .F .for .f90 .F90 .f95 .F95 .f03 .F03 .f08 .F08 .s .S .sx .m"

enum { FILES_PER_TASK = 64 };

bool is_c_family(const char *path)
{
    return str_among(path_extension(path), C_SOURCES " " C_HEADERS " " C_FRAGMENTS);
}

bool is_compilable(const char *path)
{
    return str_among(path_extension(path), C_SOURCES " " OTHER_SOURCES);
}

static Source *add_source(Sources *sources, const char *path)
{
    Arena *arena = sources->arena;
    const bool is_template = str_ends(path, ".h.in");
    Source *source = arena_new(arena, Source);
    *source = (Source){.path = path,
                       .text = "",
                       .number = sources->all.len,
                       .is_header = is_template || str_among(path_extension(path), C_HEADERS),
                       .is_compilable = is_compilable(path)};
    vec_push(arena, &sources->all, source);
    map_put(arena, &sources->by_path, path, source);
    const char *base = path_base(path);
    SourceList *namesakes = map_obtain(arena, &sources->by_base,
                                       is_template ? path_stem(arena, base) : base, SourceList);
    vec_push(arena, namesakes, source);
    SourceList *neighbours = map_obtain(arena, &sources->by_dir, path_dir(arena, path), SourceList);
    vec_push(arena, neighbours, source);
    return source;
}

typedef struct {
    Sources *sources;
    Strings real_roots; /* all that is, or will be, walked */
    Strings pending;
    Map followed;
} SourceWalk;

static bool is_walked(const SourceWalk *walk, const char *real)
{
    vec_each (root, &walk->real_roots)
        if (path_within(real, *root) || path_within(*root, real)) /* the latter is a loop */
            return true;
    return false;
}

/* Make knows a folder by the symlink's path, so one that it may enter is read there too, once. */
static bool is_built_through(SourceWalk *walk, const char *symlink, const char *real)
{
    Arena *arena = walk->sources->arena;
    const char *parent = path_real(arena, path_dir(arena, symlink));
    return parent && !path_within(parent, real) &&
           path_is_file(path_join(arena, real, "Makefile.am")) &&
           map_add(arena, &walk->followed, real);
}

static void follow_symlink(SourceWalk *walk, const char *path)
{
    Sources *sources = walk->sources;
    const char *real = path_real(sources->arena, path);
    if (!real && (errno == EACCES || is_c_family(path))) {
        const char *failure = strerror(errno);
        add_source(sources, path)->failure = failure;
    } else if (!real) {
        vec_push(sources->arena, &sources->dangling, path);
    } else if (path_is_dir(real) &&
               (is_built_through(walk, path, real) || !is_walked(walk, real))) {
        vec_push(sources->arena, &walk->real_roots, real);
        vec_push(sources->arena, &walk->pending, path);
    }
}

static WalkStep visit(const WalkEntry *entry, void *data)
{
    SourceWalk *walk = data;
    Sources *sources = walk->sources;
    if (entry->kind == WALK_UNREADABLE)
        add_source(sources, entry->path)->failure = strerror(entry->reason);
    if (*entry->name == '.' || str_eq(entry->name, "autom4te.cache"))
        return WALK_SKIP_DIR;
    if (entry->kind == WALK_SYMLINK && !path_is_file(entry->path))
        follow_symlink(walk, entry->path);
    else if (entry->kind != WALK_FILE && entry->kind != WALK_SYMLINK)
        return WALK_ON;
    else if (is_c_family(entry->name) || str_ends(entry->name, ".h.in"))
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
    if (!source->is_compilable || is_c_family(source->path))
        source->outline = outline_read(arena, source->text);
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

Identifier *sources_identifier(Sources *sources, const char *name)
{
    Identifier *identifier = map_obtain(sources->arena, &sources->identifiers, name, Identifier);
    identifier->name = name;
    return identifier;
}

/* Indexes those of SOURCE's entities that are not in the index yet. */
static void index_entities(Sources *sources, Source *source)
{
    if (!source->view) /* once it has been viewed, its place in the index is settled */
        source->is_shared = !source->is_compilable || source->includers.len;
    size_t count = 0;
    vec_each (entity, &source->outline.entities)
        count += !entity->identifier;
    Meaning *meaning = arena_array(sources->arena, Meaning, source->is_shared ? 2 * count : count);
    vec_each (entity, &source->outline.entities) {
        if (entity->identifier)
            continue;
        Identifier *identifier = entity->identifier = sources_identifier(sources, entity->name);
        identifier->is_defined |= entity->kind == ENTITY_DEFINITION;
        source->has_definition |= entity->kind == ENTITY_DEFINITION;
        identifier->is_declared |= entity->kind == ENTITY_DECLARATION;
        identifier->is_macro |= entity->kind == ENTITY_MACRO;
        *meaning = (Meaning){entity, source, identifier->meanings};
        identifier->meanings = meaning++;
        if (source->is_shared) {
            *meaning = (Meaning){entity, source, identifier->includable};
            identifier->includable = meaning++;
        }
    }
}

static void index_expansions(Sources *sources, Source *source)
{
    if (!source->outline.macro_statements.len)
        return;
    Arena *scratch = arena_create();
    View view = view_open(scratch, sources, source, &(Assumptions){0});
    expand_statements(&view);
    arena_destroy(scratch);
    index_entities(sources, source);
}

Sources *sources_read(const Context *context, const Strings *roots)
{
    Arena *arena = context->arena;
    Sources *sources = arena_new(arena, Sources);
    sources->arena = arena;
    SourceWalk walk = {.sources = sources};
    strings_append(arena, &walk.real_roots, roots);
    strings_append(arena, &walk.pending, roots);
    for (size_t i = 0; i < walk.pending.len; i++)
        walk_tree(arena, walk.pending.at[i], visit, &walk);
    pool_run(context->jobs, sources->all.len / FILES_PER_TASK + 1, read_some_sources, sources);
    vec_each (source, &sources->all)
        includes_resolve(sources, *source);
    vec_each (source, &sources->all)
        index_entities(sources, *source);
    vec_each (source, &sources->all)
        includes_resolve_computed(sources, *source);
    vec_each (source, &sources->all)
        index_expansions(sources, *source);
    return sources;
}

Source *sources_obtain(Sources *sources, const char *path)
{
    Source *source = map_get(&sources->by_path, path);
    if (!source) {
        source = add_source(sources, path);
        read_source(sources->arena, source);
        includes_resolve(sources, source);
        index_entities(sources, source);
        includes_resolve_computed(sources, source);
        index_expansions(sources, source);
    }
    return source;
}

const Meaning *sources_meanings(const Sources *sources, const char *name)
{
    const Identifier *identifier = map_get(&sources->identifiers, name);
    return identifier ? identifier->meanings : NULL;
}

const Meaning *sources_find(const Sources *sources, const char *name, EntityKind kind)
{
    meaning_each (meaning, sources, name)
        if (meaning->entity->kind == kind)
            return meaning;
    return NULL;
}

bool source_names_in_assembly(const Source *source, const char *name)
{
    const char *text = source->text;
    for (const char *at = text; at && (at = strstr(at, name)); at++) {
        const char *end = at + strlen(name);
        if (at == text || !strchr("\", ", at[-1]))
            continue;
        if (*end == '@')
            return true;
        const size_t before = (size_t)(at - text), reach = sizeof "__asm__ (\"";
        const size_t length = before < reach ? before : reach;
        if (*end == '"' && memmem(at - length, length, "asm", strlen("asm")))
            return true;
    }
    return false;
}
