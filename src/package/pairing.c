/*
 * Each package is first resolved on its own: each requirement gets the newest given package that is
 * compatible with those chosen so far. These selections are then merged greedily into
 * installations, wherever they are compatible.
 */
#include "package/pairing.h"

#include "package/closure.h"
#include "package/scheme.h"

typedef struct Installable Installable;
typedef VEC(Installable *) Installables;

struct Installable {
    Package *package;
    const char *key;     /* its format and name */
    Relations relations; /* the relations that apply on its own platform */
    Strings binaries;    /* the installed paths of its binaries */
    Installables own;    /* the package itself, and the dependencies chosen for it */
    bool is_assigned;
};

/* Packages that can be installed together. */
typedef struct {
    Arena *arena;
    Installables members;
    Map claimed; /* from the key and the binaries of each member to its Installable */
    Catalog catalog;
    Map restrictions; /* from a name to the members' Relations that restrict it */
    VEC(const Distribution *) platforms; /* one member for each distinct platform */
} PackageSelection;

static const char *key_of(Arena *arena, PackageFormat format, const char *name)
{
    return str_format(arena, "%d %s", format, name);
}

/* Returns whether RELATION excludes OTHER, which has or provides the relation's name. */
static bool excludes(Arena *arena, const Relation *relation, const Distribution *other)
{
    const Requirement *requirement = relation->alternatives.at;
    if (relation->kind == RELATION_CONFLICTS)
        return distribution_satisfies(arena, other, requirement);
    return str_eq(distribution_key(arena, other), requirement->name) &&
           !distribution_satisfies(arena, other, requirement);
}

static bool is_restriction(const Relation *relation)
{
    return relation->alternatives.len == 1 && relation->kind != RELATION_OPTIONAL &&
           relation->kind != RELATION_PROVIDES;
}

static bool is_excluded_as(const PackageSelection *selection, const Distribution *distribution,
                           const char *name)
{
    const Relations *restrictions =
        map_get(&selection->restrictions, key_of(selection->arena, distribution->format, name));
    for (size_t i = 0; restrictions && i < restrictions->len; i++)
        if (excludes(selection->arena, &restrictions->at[i], distribution))
            return true;
    return false;
}

static bool breaks_a_relation(const PackageSelection *selection, const Installable *candidate)
{
    const Distribution *own = &candidate->package->distribution;
    vec_each (relation, &candidate->relations) {
        const char *name = relation->alternatives.at->name;
        if (relation->kind == RELATION_PROVIDES && is_excluded_as(selection, own, name))
            return true;
        const CatalogEntries members = is_restriction(relation)
                                           ? catalog_named(&selection->catalog, own->format, name)
                                           : (CatalogEntries){0};
        vec_each (member, &members)
            if (excludes(selection->arena, relation, (*member)->distribution))
                return true;
    }
    return is_excluded_as(selection, own, distribution_key(selection->arena, own));
}

static bool share_a_machine(const Distribution *a, const Distribution *b)
{
    const bool are_deb_and_rpm = a->format != b->format && package_is_for_system(a->format) &&
                                 package_is_for_system(b->format);
    return !are_deb_and_rpm && distributions_share_platform(a, b);
}

static bool is_member(const PackageSelection *selection, const Installable *candidate)
{
    return map_get(&selection->claimed, candidate->key) == candidate;
}

static bool fits(const PackageSelection *selection, const Installable *candidate)
{
    if (map_has(&selection->claimed, candidate->key))
        return is_member(selection, candidate);
    vec_each (platform, &selection->platforms)
        if (!share_a_machine(*platform, &candidate->package->distribution))
            return false;
    vec_each (path, &candidate->binaries)
        if (map_has(&selection->claimed, *path))
            return false;
    return !breaks_a_relation(selection, candidate);
}

static void add_platform(PackageSelection *selection, const Distribution *own)
{
    vec_each (other, &selection->platforms)
        if ((*other)->format == own->format && (*other)->python == own->python &&
            str_compare((*other)->architecture, own->architecture) == 0)
            return;
    vec_push(selection->arena, &selection->platforms, own);
}

static void select_package(PackageSelection *selection, Installable *candidate)
{
    Arena *arena = selection->arena;
    const Distribution *own = &candidate->package->distribution;
    if (is_member(selection, candidate))
        return;
    vec_push(arena, &selection->members, candidate);
    map_put(arena, &selection->claimed, candidate->key, candidate);
    catalog_add(&selection->catalog, (CatalogEntry){own, .package = candidate->package});
    add_platform(selection, own);
    vec_each (relation, &candidate->relations)
        if (is_restriction(relation)) {
            Relations *restrictions =
                map_obtain(arena, &selection->restrictions,
                           key_of(arena, own->format, relation->alternatives.at->name), Relations);
            vec_push(arena, restrictions, *relation);
        }
}

/* Resolving. File conflicts are ignored here, as installers let a dependency overwrite files. */

typedef struct {
    Catalog catalog;            /* of all the packages */
    Map by_path;                /* from a package's path to its Installable */
    PackageSelection selection; /* for the package that is being resolved */
} Resolution;

/* Prefers a package that is selected already. A relation that nothing satisfies is ignored. */
static void select_dependency(void *data, Closure *closure, const Relation *relation,
                              const Relation *declared)
{
    Resolution *resolution = data;
    PackageSelection *selection = &resolution->selection;
    vec_each (requirement, &relation->alternatives) {
        const CatalogEntries members =
            catalog_find(&selection->catalog, closure->root, requirement);
        if (members.len) {
            closure_add(closure, (Dependency){requirement, declared, .entry = members.at[0]});
            return;
        }
    }
    Catalog catalog = resolution->catalog;
    catalog.arena = selection->arena;
    vec_each (requirement, &relation->alternatives) {
        const CatalogEntries entries = catalog_find(&catalog, closure->root, requirement);
        vec_each (entry, &entries) {
            Installable *candidate = map_get(&resolution->by_path, (*entry)->package->path);
            if (fits(selection, candidate)) {
                select_package(selection, candidate);
                closure_add(closure, (Dependency){requirement, declared, .entry = *entry});
                return;
            }
        }
    }
}

/* Returns ROOT and the packages that an installer would choose for it. */
static Installables resolve(Arena *arena, Resolution *resolution, Installable *root)
{
    Arena *scratch = arena_create();
    resolution->selection = (PackageSelection){scratch, .catalog.arena = scratch};
    select_package(&resolution->selection, root);
    closure_walk(scratch, &root->package->distribution, false, select_dependency, resolution);
    Installables chosen = resolution->selection.members;
    vec_move(arena, &chosen);
    arena_destroy(scratch);
    return chosen;
}

/* Merging */

static bool merge(PackageSelection *selection, const Installables *more)
{
    vec_each (candidate, more)
        if (!fits(selection, *candidate))
            return false;
    vec_each (candidate, more) {
        for (size_t i = 0; !is_member(selection, *candidate) && i < (*candidate)->binaries.len; i++)
            map_add(selection->arena, &selection->claimed, (*candidate)->binaries.at[i]);
        select_package(selection, *candidate);
    }
    return true;
}

/*
 * Builds the next installation: first from the unassigned packages, then from any others that fit.
 */
static Installation next_set(Arena *arena, Installable *all, size_t count)
{
    Arena *scratch = arena_create();
    PackageSelection selection = {scratch, .catalog.arena = scratch};
    Installation set = {0};
    Map assigned_here = {0};
    for (size_t i = 0; i < count; i++)
        if (!all[i].is_assigned && (all[i].is_assigned = merge(&selection, &all[i].own))) {
            vec_push(arena, &set.packages, all[i].package);
            map_add(scratch, &assigned_here, all[i].key);
        }
    set.new_count = set.packages.len;
    for (size_t i = 0; i < count; i++)
        if (!is_member(&selection, &all[i]))
            merge(&selection, &all[i].own);
    vec_each (member, &selection.members)
        if (!map_has(&assigned_here, (*member)->key))
            vec_push(arena, &set.packages, (*member)->package);
    arena_destroy(scratch);
    return set;
}

static Installable installable_of(Arena *arena, Package *package)
{
    const Distribution *own = &package->distribution;
    const InstallScheme scheme = scheme_of(arena, package, 0);
    Installable installable = {package, key_of(arena, own->format, distribution_key(arena, own)),
                               .relations = distribution_relations(arena, own, own, NULL)};
    vec_each (member, &package->members)
        if (member->is_binary)
            vec_push(arena, &installable.binaries, scheme_place(arena, &scheme, member->name));
    return installable;
}

void packages_pair(Arena *arena, const Packages *packages, Installations *installations)
{
    Arena *scratch = arena_create();
    Installable *all = arena_array(scratch, Installable, packages->len);
    Resolution resolution = {.catalog.arena = scratch};
    for (size_t i = 0; i < packages->len; i++) {
        Package *package = packages->at[i];
        all[i] = installable_of(scratch, package);
        catalog_add(&resolution.catalog,
                    (CatalogEntry){&package->distribution, .package = package});
        map_put(scratch, &resolution.by_path, package->path, &all[i]);
    }
    for (size_t i = 0; i < packages->len; i++)
        all[i].own = resolve(scratch, &resolution, &all[i]);
    for (size_t assigned = 0; assigned < packages->len;
         assigned += vec_last(installations)->new_count)
        vec_push(arena, installations, next_set(arena, all, packages->len));
    arena_destroy(scratch);
}
