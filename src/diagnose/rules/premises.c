#include "diagnose/rules/rules.h"

#include "base/path.h"

#include <stdlib.h>

static void add_linked(Premises *premises, const char *name)
{
    const KnownLibrary *known = name ? library_named(name) : NULL;
    if (name)
        vec_push(premises->arena, &premises->linked, known ? known->name : name);
}

static void add_holder(Premises *premises, const Binary *binary)
{
    if (!map_has(&premises->by_path, binary->path))
        *map_obtain(premises->arena, &premises->by_path, binary->path, const Binary *) = binary;
    if (binary->kind != BINARY_ARCHIVE)
        vec_push(premises->arena, &premises->holders, binary);
    vec_each (member, &binary->members)
        add_holder(premises, member);
}

Premises premises_of(Arena *arena, const Evidence *evidence)
{
    Premises premises = {arena, evidence, evidence->in_scope.len > 0,
                         .local = local_libraries_create(arena, evidence),
                         .device_code = device_code_create(arena)};
    vec_each (name, &evidence->linked)
        add_linked(&premises, *name);
    vec_each (binary, &evidence->in_scope) {
        add_holder(&premises, *binary);
        add_linked(&premises, library_name_of_file(arena, (*binary)->path));
        if (!premises.mpi && mpi_flavour_of_library(*binary))
            premises.mpi = *binary;
    }
    return premises;
}

bool is_exact(const Need *need, const Definition *definition)
{
    const Spelling *a = &need->name, *b = &definition->name;
    return a->linkage == b->linkage && str_eq(a->readable, b->readable);
}

bool is_candidate(const Definition *definition)
{
    return definition->is_usable &&
           (definition->is_in_scope || definition->binary->kind == BINARY_OBJECT);
}

bool is_in_c_library(const Definition *definition)
{
    return name_matches(path_base(definition->binary->path), "lib[cm].so* lib[cm].a lib[cm]-*");
}

const Definition *exact_definition(const Need *need, bool in_scope)
{
    vec_each (definition, need->alike)
        if (definition->is_in_scope == in_scope && definition->is_usable &&
            !definition->symbol->is_old_version && is_exact(need, definition))
            return definition;
    return NULL;
}

static const Binary *binary_at(const Premises *premises, const char *path)
{
    const Binary *const *found = path ? map_get(&premises->by_path, path) : NULL;
    return found ? *found : NULL;
}

const Binary *referrer(const Premises *premises, const Need *need)
{
    return binary_at(premises, need->undef->file);
}

const Binary *holder_called(const Premises *premises, const char *file)
{
    const Binary *holder = binary_at(premises, file);
    for (size_t i = 0; file && !holder && i < premises->holders.len; i++)
        if (str_eq(path_base(premises->holders.at[i]->path), path_base(file)))
            holder = premises->holders.at[i];
    return holder;
}

bool binary_mentions(const Binary *binary, const char *patterns)
{
    for (size_t i = 0; binary && i < binary->symbols.len; i++)
        if (name_matches(binary->symbols.at[i].name, patterns))
            return true;
    return false;
}

const char *user_name(const Need *need)
{
    return need->undef->file ? path_base(need->undef->file) : "the code that calls it";
}

bool is_used_by_library(const Need *need)
{
    return name_matches(user_name(need), "*.so *.so.*");
}

const char *site_in(const Premises *premises, const char *path, const Spelling *name, Site site)
{
    const Evidence *evidence = premises->evidence;
    const Spelling nameless = spelling_of(premises->arena, "");
    return evidence->locate
               ? evidence->locate(evidence->locate_data, path, name ? name : &nameless, site)
               : NULL;
}

static const char *source_of(const Premises *premises, const char *path, const Spelling *name,
                             Site site)
{
    const char *place = site_in(premises, path, name, site);
    if (place)
        return place;
    const bool is_binary = name_matches(path_base(path), "*.o *.obj *.lo *.a *.lib *.so *.so.* *)");
    return is_binary || !*path_extension(path)
               ? str_format(premises->arena, "the source of %s", path_base(path))
               : path;
}

const char *user_source(const Premises *premises, const Need *need, Site site)
{
    const char *file = need->undef->file;
    return file ? source_of(premises, file, &need->name, site) : "the caller's source";
}

const char *definer_source(const Premises *premises, const Definition *definition, Site site)
{
    return source_of(premises, definition->holder->path, &definition->name, site);
}

Fix fix_in_source(Arena *arena, const char *place, const char *text)
{
    const char *colon = strrchr(place, ':');
    const unsigned line = colon ? (unsigned)strtoul(colon + 1, NULL, 10) : 0;
    const char *file = line ? str_slice(arena, place, (size_t)(colon - place)) : place;
    const bool is_file = !name_matches(file, "the?source?of?* the?caller's?source");
    return (Fix){.target = {.file = is_file ? file : NULL, .line = line}, .text = text};
}

Fix fix_by_linking(const Need *need, const char *name, Strings words)
{
    const char *target = need->undef->target ? need->undef->target : user_name(need);
    return (Fix){FIX_LINK_LIBRARY, .name = name, .words = words,
                 .target.name = need->fails_at >= STAGE_LOAD ? path_base(target) : NULL};
}
