#include "package/closure.h"

void closure_add(Closure *closure, Dependency dependency)
{
    Arena *arena = closure->arena;
    const Requirement *requirement = dependency.requirement;
    const char *key = dependency.entry
                          ? str_format(arena, "%s[%s]", dependency.entry->distribution->name,
                                       strings_join(arena, &requirement->extras, ","))
                          : requirement->text;
    if (map_add(arena, &closure->seen, key))
        vec_push(arena, &closure->dependencies, dependency);
}

static void resolve_all(Closure *closure, const Relations *relations, RelationKind kind,
                        const Relation *declared, Resolver *resolve, void *data)
{
    vec_each (relation, relations) {
        if (relation->kind == kind)
            resolve(data, closure, relation, declared ? declared : relation);
        if (kind == RELATION_REQUIRES && relation->alternatives.len == 1 &&
            (relation->kind == RELATION_REQUIRES || relation->kind == RELATION_CONSTRAINS))
            vec_push(closure->arena, &closure->constraints, relation->alternatives.at);
    }
}

Closure closure_walk(Arena *arena, const Distribution *root, bool with_optional, Resolver *resolve,
                     void *data)
{
    Closure closure = {arena, .root = root};
    const Relations own = distribution_relations(arena, root, root, NULL);
    resolve_all(&closure, &own, RELATION_REQUIRES, NULL, resolve, data);
    if (with_optional)
        resolve_all(&closure, &own, RELATION_OPTIONAL, NULL, resolve, data);
    for (size_t i = 0; i < closure.dependencies.len; i++) {
        const Dependency dependency = closure.dependencies.at[i];
        if (!dependency.entry)
            continue;
        const Relations relations = distribution_relations(arena, dependency.entry->distribution,
                                                           root, &dependency.requirement->extras);
        resolve_all(&closure, &relations, RELATION_REQUIRES, dependency.declared, resolve, data);
    }
    return closure;
}

/* The resolver of closure_of() */

typedef struct {
    const Catalog *given;
    PackageRecords *records;
    Map chosen; /* from the name of each package in the closure to its CatalogEntry */
} Candidates;

typedef enum { AMONG_GIVEN, AMONG_CHOSEN, AMONG_RECORDS } CandidateSource;

/* Returns the best match in SOURCE, or NULL. Skips other versions of an already chosen package. */
static CatalogEntry *find_candidate(const Candidates *candidates, const Distribution *root,
                                    const Requirement *requirement, CandidateSource source)
{
    const Catalog *catalog =
        source == AMONG_GIVEN ? candidates->given
                              : records_with(candidates->records, root->format, requirement->name);
    const CatalogEntries entries = catalog_find(catalog, root, requirement);
    vec_each (entry, &entries) {
        const CatalogEntry *chosen = map_get(&candidates->chosen, (*entry)->distribution->name);
        if (chosen == *entry || (!chosen && source != AMONG_CHOSEN))
            return *entry;
    }
    return NULL;
}

static void choose(Candidates *candidates, Closure *closure, Dependency dependency)
{
    map_put(closure->arena, &candidates->chosen, dependency.entry->distribution->name,
            dependency.entry);
    closure_add(closure, dependency);
}

/* An installer takes the first alternative, unless another was given to it or is chosen already. */
static void resolve_as_installer(void *data, Closure *closure, const Relation *relation,
                                 const Relation *declared)
{
    Candidates *candidates = data;
    const Distribution *root = closure->root;
    const Requirement *first = relation->alternatives.at;
    for (CandidateSource source = AMONG_GIVEN; source <= AMONG_RECORDS; source++)
        vec_each (requirement, &relation->alternatives) {
            CatalogEntry *entry = find_candidate(candidates, root, requirement, source);
            const bool is_substitute = source == AMONG_RECORDS && requirement != first;
            if (!entry)
                continue;
            choose(candidates, closure, (Dependency){requirement, declared, entry, is_substitute});
            if (is_substitute)
                closure_add(closure, (Dependency){first, .declared = declared});
            return;
        }
    /* A deb's name changes with its soname, so any version of it has the same libraries. */
    const Requirement any_version = {first->name, .versions = ""};
    CatalogEntry *substitute = root->format == PACKAGE_DEB
                                   ? find_candidate(candidates, root, &any_version, AMONG_RECORDS)
                                   : NULL;
    if (substitute)
        choose(candidates, closure, (Dependency){first, declared, substitute, true});
    closure_add(closure, (Dependency){first, .declared = declared});
}

Closure closure_of(const Catalog *given, PackageRecords *records, const Distribution *root,
                   bool with_optional)
{
    Candidates candidates = {given, .records = records};
    return closure_walk(records->context->arena, root, with_optional, resolve_as_installer,
                        &candidates);
}
