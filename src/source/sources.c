/*
 * Builds the index of a source tree. A walk of the directories lists the files, a pool of threads
 * outlines them (file_outline.c), and a last pass records which files define each name and which
 * files include each header.
 */
#include "source/sources.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/walk.h"
#include "source/header_search.h"

#include <errno.h>

static Source *add_source(Sources *sources, const char *path)
{
    Arena *arena = sources->arena;
    const bool is_template = str_ends(path, ".h.in");
    Source *source = arena_new(arena, Source);
    *source = (Source){.path = path,
                       .number = sources->all.len,
                       .is_header = is_template || is_header(path),
                       .is_compilable = is_compilable(path)};
    vec_push(arena, &sources->all, source);
    map_put(arena, &sources->by_path, path, source);
    const char *base = path_base(path);
    Strings *same_name =
        map_obtain(arena, &sources->by_name, is_template ? path_stem(arena, base) : base, Strings);
    vec_push(arena, same_name, path);
    SourceList *neighbours = map_obtain(arena, &sources->by_dir, path_dir(arena, path), SourceList);
    vec_push(arena, neighbours, source);
    return source;
}

typedef struct {
    Sources *sources;
    Strings real_roots; /* the real path of every directory that is or will be walked */
    Strings pending;
    Map followed;
} SourceWalk;

static bool is_walked(const SourceWalk *walk, const char *real)
{
    vec_each (root, &walk->real_roots)
        if (path_within(real, *root) || path_within(*root, real)) /* the second case is a loop */
            return true;
    return false;
}

/*
 * Whether to walk a symlinked directory even though its target is walked anyway. Make refers to a
 * directory by the symlink's path, so a directory with a Makefile.am is also read under the first
 * symlink that leads to it.
 */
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
    Arena *scratch = arena_create();
    Error error;
    const char *text = source->failure ? "" : file_read_text(scratch, source->path, &error);
    if (!text)
        source->failure = str_copy(arena, error.text);
    else if (!source->is_compilable || is_c_family(source->path))
        source->outline = file_outline_read(arena, text);
    arena_destroy(scratch);
}

static void read_one_source(void *data, size_t number)
{
    const Sources *sources = data;
    read_source(sources->arena, sources->all.at[number]);
}

/* Only external definitions are indexed, since headers have so many macros and declarations. */
static void index_source(Sources *sources, Source *source)
{
    Arena *arena = sources->arena;
    vec_each (entry, &source->outline.entries) {
        if (entry->kind != ENTRY_DEFINITION)
            continue;
        SourceList *definers =
            map_obtain(arena, &sources->definers, token_text(&entry->name), SourceList);
        if (!definers->len || *vec_last(definers) != source)
            vec_push(arena, definers, source);
    }
    vec_each (include, &source->outline.includes) {
        const char *path = include->is_macro
                               ? NULL
                               : header_search(&sources->by_name, source->path, include->name).path;
        Source *header = path ? map_get(&sources->by_path, path) : NULL;
        if (header)
            vec_push(arena, &header->includers, source);
    }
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
    pool_run(context->jobs, sources->all.len, read_one_source, sources);
    vec_each (source, &sources->all)
        index_source(sources, *source);
    return sources;
}

Source *sources_obtain(Sources *sources, const char *path)
{
    Source *source = map_get(&sources->by_path, path);
    if (!source) {
        source = add_source(sources, path);
        read_source(sources->arena, source);
        index_source(sources, source);
    }
    return source;
}

SourceList sources_with_definition(const Sources *sources, const char *name)
{
    const SourceList *definers = map_get(&sources->definers, name);
    return definers ? *definers : (SourceList){0};
}

const OutlineEntry *source_entry(const Source *source, Atom name, EntryKind kind)
{
    vec_each (entry, &source->outline.entries)
        if (entry->name.atom == name && entry->kind == kind)
            return entry;
    return NULL;
}

SourceList sources_including(const Sources *sources, Source *source)
{
    if (source->readers.len)
        return source->readers;
    Arena *scratch = arena_create();
    Map listed = {0};
    SourceList list = {0};
    map_add(scratch, &listed, source->path);
    vec_push(sources->arena, &list, source);
    for (size_t i = 0; i < list.len; i++)
        vec_each (includer, &list.at[i]->includers)
            if (map_add(scratch, &listed, (*includer)->path))
                vec_push(sources->arena, &list, *includer);
    arena_destroy(scratch);
    return source->readers = list;
}

static bool source_sees(const Sources *sources, const Source *user, Source *header)
{
    const SourceList readers = sources_including(sources, header);
    vec_each (reader, &readers)
        if (*reader == user)
            return true;
    return false;
}

UseSite use_site_for(const Sources *sources, const Source *user, const char *name)
{
    const Atom word = atom_of(name);
    const Token *use = file_outline_use(&user->outline, word);
    UseSite best = {use ? user : NULL, use ? use->line : 0};
    for (size_t i = 0; !use && i < sources->all.len; i++) {
        Source *source = sources->all.at[i];
        const Token *header_use =
            source->includers.len ? file_outline_use(&source->outline, word) : NULL;
        if (header_use && (!best.source || header_use->flags & TOKEN_UNDER_CUDA) &&
            source_sees(sources, user, source))
            best = (UseSite){source, header_use->line};
    }
    return best;
}

bool sources_use(const Sources *sources, const char *word)
{
    const Atom atom = atom_of(word);
    vec_each (source, &sources->all)
        if (file_outline_use(&(*source)->outline, atom))
            return true;
    return false;
}
