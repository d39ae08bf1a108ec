#include "package/catalog.h"

#include "package/processor.h"

static void add_name(Catalog *catalog, const char *name, CatalogEntry *entry)
{
    CatalogEntries *entries = map_obtain(
        catalog->arena, &catalog->by_name[entry->distribution->format], name, CatalogEntries);
    if (!entries->len || *vec_last(entries) != entry)
        vec_push(catalog->arena, entries, entry);
}

CatalogEntry *catalog_add(Catalog *catalog, CatalogEntry entry)
{
    CatalogEntry *added = arena_new(catalog->arena, CatalogEntry);
    *added = entry;
    add_name(catalog, distribution_key(catalog->arena, entry.distribution), added);
    vec_each (relation, &entry.distribution->relations)
        if (relation->kind == RELATION_PROVIDES)
            add_name(catalog, relation->alternatives.at->name, added);
    return added;
}

CatalogEntries catalog_named(const Catalog *catalog, PackageFormat format, const char *name)
{
    const CatalogEntries *entries = map_get(&catalog->by_name[format], name);
    return entries ? *entries : (CatalogEntries){0};
}

bool distributions_share_platform(const Distribution *a, const Distribution *b)
{
    if (a->python && b->python && a->python != b->python)
        return false;
    if (!a->architecture || !b->architecture)
        return true;
    const Processor *processor = processor_named(a->architecture);
    return !a->musllinux == !b->musllinux &&
           (processor ? processor == processor_named(b->architecture)
                      : str_eq(a->architecture, b->architecture));
}

static bool is_preferred(Arena *arena, const Distribution *a, const Distribution *b,
                         const char *name)
{
    const char *first = distribution_key(arena, a), *second = distribution_key(arena, b);
    return str_eq(first, second) ? distribution_compare(arena, a, b) > 0 : str_eq(first, name);
}

CatalogEntries catalog_find(const Catalog *catalog, const Distribution *root,
                            const Requirement *requirement)
{
    Arena *arena = catalog->arena;
    const CatalogEntries named = catalog_named(catalog, root->format, requirement->name);
    CatalogEntries found = {0};
    vec_each (entry, &named) {
        const Distribution *distribution = (*entry)->distribution;
        if (!distributions_share_platform(root, distribution) ||
            !distribution_satisfies(arena, distribution, requirement))
            continue;
        vec_push(arena, &found, *entry);
        for (CatalogEntry **at = vec_last(&found);
             at > found.at &&
             is_preferred(arena, distribution, at[-1]->distribution, requirement->name);
             at--)
            at[0] = at[-1], at[-1] = *entry;
    }
    return found;
}
