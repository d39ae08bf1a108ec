#include "source/includes.h"

#include "base/path.h"

/* Trees carry stand-ins for the system's headers, which only other systems use. */
#define SYSTEM_DIRS "sys/* net/* netinet/* arpa/* linux/* asm/*"

static bool path_ends_with(const char *path, const char *tail)
{
    const size_t length = strlen(path), tail_length = strlen(tail);
    return length > tail_length && path[length - tail_length - 1] == '/' &&
           str_eq(path + length - tail_length, tail);
}

static void add_inclusion(Sources *sources, Source *source, const Include *include, Source *header)
{
    const bool may_be_system =
        include->form == INCLUDE_ANGLED &&
        (!strchr(include->path, '/') || name_matches(include->path, SYSTEM_DIRS));
    vec_push(sources->arena, &source->inclusions, (Inclusion){include, header, !may_be_system});
    vec_push(sources->arena, &header->includers, source);
}

static Source *neighbour_of(const Sources *sources, const Source *source, const char *path)
{
    Arena *scratch = arena_create();
    const char *beside = path_join(scratch, path_dir(scratch, source->path), path);
    Source *neighbour = map_get(&sources->by_path, path_normalize(scratch, beside));
    arena_destroy(scratch);
    return neighbour;
}

/* Any file whose path ends that way may be the one that is meant. False if there is none. */
static bool add_namesakes(Sources *sources, Source *source, const Include *include,
                          const SourceList *namesakes, const char *path)
{
    while (str_starts(path, "../") || str_starts(path, "./"))
        path = strchr(path, '/') + 1;
    const size_t before = source->inclusions.len;
    vec_each (namesake, namesakes)
        if (path_ends_with((*namesake)->path, path))
            add_inclusion(sources, source, include, *namesake);
    for (size_t i = before; source->inclusions.len > before + 1 && i < source->inclusions.len; i++)
        source->inclusions.at[i].is_certain = false;
    return source->inclusions.len > before;
}

static bool resolve(Sources *sources, Source *source, const Include *include)
{
    Source *named = *include->path == '/' ? map_get(&sources->by_path, include->path) : NULL;
    if (named) { /* as in the units of a unity build */
        add_inclusion(sources, source, include, named);
        return true;
    }
    const SourceList *namesakes = map_get(&sources->by_base, path_base(include->path));
    if (!namesakes)
        return false;
    Source *neighbour = namesakes->len > 1 && include->form == INCLUDE_QUOTED
                            ? neighbour_of(sources, source, include->path)
                            : NULL;
    if (neighbour)
        add_inclusion(sources, source, include, neighbour);
    return neighbour || add_namesakes(sources, source, include, namesakes, include->path) ||
           add_namesakes(sources, source, include, namesakes, /* configure's template of it */
                         str_format(sources->arena, "%s.in", include->path));
}

/* configure often puts the name of a header into a macro. That counts if it has but one value. */
static void spell_out(const Sources *sources, Include *include)
{
    const Entity *macro = NULL;
    meaning_each (meaning, sources, include->path) {
        if (meaning->entity->kind != ENTITY_MACRO)
            continue;
        if (macro)
            return;
        macro = meaning->entity;
    }
    if (!macro)
        return;
    Lexer lexer = lexer_of_directive(&macro->spelling);
    const Token value = lexer_next(&lexer);
    /* Any other file that is included has been indexed as one that nothing includes. */
    if (value.kind == TOKEN_STRING && value.length > 4 && *value.text == '"' &&
        str_starts(value.text + value.length - 3, ".h\"")) {
        include->path = str_slice(sources->arena, value.text + 1, value.length - 2);
        include->form = *include->path == '/' ? INCLUDE_ANGLED : INCLUDE_QUOTED;
    }
}

static void follow(Sources *sources, Source *source, const Include *include)
{
    if (resolve(sources, source, include) || str_ends(include->path, "config.h"))
        return;
    source->has_lost_include |= include->form == INCLUDE_QUOTED;
    map_add(sources->arena, &sources->outside_headers, path_base(include->path));
}

void includes_resolve(Sources *sources, Source *source)
{
    vec_each (include, &source->outline.includes)
        if (include->form != INCLUDE_COMPUTED)
            follow(sources, source, include);
}

void includes_resolve_computed(Sources *sources, Source *source)
{
    vec_each (include, &source->outline.includes) {
        if (include->form != INCLUDE_COMPUTED)
            continue;
        spell_out(sources, include);
        if (include->form == INCLUDE_COMPUTED)
            source->has_computed_include = true;
        else
            follow(sources, source, include);
    }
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

bool source_sees(const Sources *sources, const Source *user, Source *header)
{
    const SourceList readers = sources_including(sources, header);
    vec_each (reader, &readers)
        if (*reader == user)
            return true;
    return false;
}
