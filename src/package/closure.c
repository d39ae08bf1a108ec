#include "package/closure.h"

typedef struct {
    Arena *arena;
    const Catalog *in_view;
    PackageRecords *records;
    const Distribution *root;
    Closure closure;
    Map chosen;   /* the names of the packages that are in the closure */
    Map followed; /* those, with the extras that were asked for; and the unmet requirements */
} ClosureWalk;

static void add(ClosureWalk *walk, Dependency dependency)
{
    Arena *arena = walk->arena;
    const Distribution *distribution = dependency.entry ? dependency.entry->distribution : NULL;
    const char *key = distribution ? distribution_name_with_extras(arena, distribution,
                                                                   &dependency.requirement->extras)
                                   : dependency.requirement->text;
    if (distribution)
        map_put(arena, &walk->chosen, distribution->name, dependency.entry);
    if (map_add(arena, &walk->followed, key))
        vec_push(arena, &walk->closure.dependencies, dependency);
}

static CatalogEntries on_record(const ClosureWalk *walk, const Requirement *requirement)
{
    return catalog_find(records_with(walk->records, walk->root->format, requirement->name),
                        walk->root, requirement);
}

typedef enum { AMONG_VIEW, AMONG_CHOSEN, AMONG_RECORDS } CandidateSource;

static CatalogEntry *candidate_for(const ClosureWalk *walk, const Requirement *requirement,
                                   CandidateSource source)
{
    const CatalogEntries entries = source == AMONG_VIEW
                                       ? catalog_find(walk->in_view, walk->root, requirement)
                                       : on_record(walk, requirement);
    vec_each (entry, &entries) {
        const CatalogEntry *namesake = map_get(&walk->chosen, (*entry)->distribution->name);
        if (namesake == *entry || (!namesake && source != AMONG_CHOSEN))
            return *entry;
    }
    return NULL;
}

/* A deb's name changes with the soname of its library, so another version tells what it has. */
static CatalogEntry *substitute_for(const ClosureWalk *walk, const Requirement *requirement)
{
    return walk->root->format == PACKAGE_DEB
               ? candidate_for(walk, &(Requirement){requirement->name, .versions = ""},
                               AMONG_RECORDS)
               : NULL;
}

/* An installer takes the first alternative, unless it has been given or has chosen another. */
static void follow(ClosureWalk *walk, const Relation *relation, const Relation *declared)
{
    const Requirement *first = relation->alternatives.at;
    for (CandidateSource source = AMONG_VIEW; source <= AMONG_RECORDS; source++)
        vec_each (requirement, &relation->alternatives) {
            CatalogEntry *entry = candidate_for(walk, requirement, source);
            const bool is_substitute = source == AMONG_RECORDS && requirement != first;
            if (!entry)
                continue;
            add(walk, (Dependency){requirement, declared, entry, is_substitute});
            if (is_substitute)
                add(walk, (Dependency){first, .declared = declared});
            return;
        }
    CatalogEntry *substitute = substitute_for(walk, first);
    if (substitute)
        add(walk, (Dependency){first, declared, substitute, true});
    add(walk, (Dependency){first, .declared = declared});
}

static void follow_all(ClosureWalk *walk, const Relations *relations, RelationKind kind,
                       const Relation *declared)
{
    vec_each (relation, relations) {
        if (relation->kind == kind)
            follow(walk, relation, declared ? declared : relation);
        if (kind == RELATION_REQUIRES && relation->alternatives.len == 1 &&
            (relation->kind == RELATION_REQUIRES || relation->kind == RELATION_CONSTRAINS))
            vec_push(walk->arena, &walk->closure.constraints, relation->alternatives.at);
    }
}

Closure closure_of(const Catalog *in_view, PackageRecords *records, const Distribution *root,
                   bool with_optional)
{
    Arena *arena = records->context->arena;
    ClosureWalk walk = {arena, in_view, records, .root = root};
    const Relations own = distribution_relations(arena, root, root, NULL);
    follow_all(&walk, &own, RELATION_REQUIRES, NULL);
    if (with_optional)
        follow_all(&walk, &own, RELATION_OPTIONAL, NULL);
    for (size_t i = 0; i < walk.closure.dependencies.len; i++) {
        const Dependency dependency = walk.closure.dependencies.at[i];
        if (!dependency.entry)
            continue;
        const Relations relations = distribution_relations(arena, dependency.entry->distribution,
                                                           root, &dependency.requirement->extras);
        follow_all(&walk, &relations, RELATION_REQUIRES, dependency.declared);
    }
    return walk.closure;
}
