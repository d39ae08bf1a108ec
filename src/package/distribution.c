#include "package/distribution.h"

#include "package/relations/comparison.h"
#include "package/relations/conda.h"
#include "package/relations/debian.h"
#include "package/relations/pep440.h"
#include "package/relations/pep508.h"
#include "package/relations/rpm.h"

#include <fnmatch.h>
#include <stdint.h>
#include <sys/utsname.h>

const char *distribution_key(Arena *arena, const Distribution *distribution)
{
    return distribution->format == PACKAGE_WHEEL ? pep508_name(arena, distribution->name)
                                                 : distribution->name;
}

const char *distribution_title(Arena *arena, const Distribution *distribution)
{
    return distribution->version
               ? str_format(arena, "%s %s", distribution->name, distribution->version)
               : distribution->name;
}

/* Versions */

static const struct {
    int (*compare)(Arena *arena, const char *a, const char *b);
    bool (*matches)(Arena *arena, const char *version, const char *versions);
} schemes[PACKAGE_TARBALL + 1] = {
    [PACKAGE_WHEEL] = {pep440_compare, pep440_matches},
    [PACKAGE_CONDA] = {conda_version_compare, conda_version_matches},
    [PACKAGE_DEB] = {debian_version_compare, debian_version_matches},
    [PACKAGE_RPM] = {rpm_version_compare, rpm_version_matches},
};

static const char *version_of(const Distribution *distribution)
{
    return distribution->full_version ? distribution->full_version
           : distribution->version    ? distribution->version
                                      : "0";
}

int distribution_compare(Arena *arena, const Distribution *a, const Distribution *b)
{
    return schemes[a->format].compare(arena, version_of(a), version_of(b));
}

bool requirement_accepts(Arena *arena, PackageFormat format, const Requirement *requirement,
                         const char *version)
{
    return !*requirement->versions ||
           schemes[format].matches(arena, version, requirement->versions);
}

/* An unversioned Provides satisfies a versioned requirement in rpm, but not in Debian. */
static bool provision_satisfies(Arena *arena, PackageFormat format, const Requirement *provided,
                                const Requirement *requirement)
{
    if (!str_eq(provided->name, requirement->name))
        return false;
    return *provided->versions == '='
               ? requirement_accepts(arena, format, requirement, after_operator(provided->versions))
               : format == PACKAGE_RPM || !*requirement->versions;
}

bool distribution_satisfies(Arena *arena, const Distribution *distribution,
                            const Requirement *requirement)
{
    const PackageFormat format = distribution->format;
    if (str_eq(distribution_key(arena, distribution), requirement->name) &&
        requirement_accepts(arena, format, requirement, version_of(distribution)) &&
        (!requirement->build || !distribution->build ||
         fnmatch(requirement->build, distribution->build, 0) == 0))
        return true;
    vec_each (relation, &distribution->relations)
        if (relation->kind == RELATION_PROVIDES &&
            provision_satisfies(arena, format, relation->alternatives.at, requirement))
            return true;
    return false;
}

/* Environment markers. A PythonSet has bit N set for Python 3.N. */

typedef uint32_t PythonSet;

static PythonSet pythons_of(Arena *arena, const Distribution *root)
{
    enum { OLDEST_MINOR = 8, NEWEST_MINOR = 15, SET_BITS = 32 };
    if (root->python)
        return 1U << root->python % 100 % SET_BITS;
    PythonSet pythons = 0;
    for (unsigned minor = OLDEST_MINOR; minor <= NEWEST_MINOR; minor++)
        if (!root->python_versions ||
            pep440_matches(arena, str_format(arena, "3.%u.99", minor), root->python_versions))
            pythons |= 1U << minor;
    return pythons ? pythons : 1U << NEWEST_MINOR;
}

/*
 * Returns the subset of PYTHONS for which MARKER is true. If ROOT is for any architecture, the
 * marker is evaluated for this machine's.
 */
static PythonSet pythons_where_true(Arena *arena, const char *marker, const Distribution *root,
                                    PythonSet pythons, const char *extra)
{
    struct utsname system;
    MarkerEnvironment environment = {0,
                                     root->architecture    ? root->architecture
                                     : uname(&system) == 0 ? system.machine
                                                           : "",
                                     extra, root->is_for_pypy};
    PythonSet holding = 0;
    for (PythonSet rest = pythons; rest; rest >>= 1, environment.python_minor++)
        if (rest & 1 && pep508_marker_holds(arena, marker, &environment))
            holding |= 1U << environment.python_minor;
    return holding;
}

/* Returns an extra that makes MARKER true, or NULL. It tries each word of the marker. */
static const char *extra_of(Arena *arena, const char *marker, const Distribution *root,
                            PythonSet pythons)
{
    const Strings pieces =
        strstr(marker, "extra") ? str_split(arena, marker, "'\" ()=") : (Strings){0};
    vec_each (piece, &pieces)
        if (pythons_where_true(arena, marker, root, pythons, *piece))
            return *piece;
    return NULL;
}

/* The requirements on one name that each apply to only some Python versions, taken together. */
typedef struct {
    Relation relation;
    PythonSet pythons;
} PartialRelation;

typedef VEC(PartialRelation) PartialRelations;

static void add_partial(Arena *arena, PartialRelations *partials, const Relation *relation,
                        PythonSet pythons)
{
    const Requirement *requirement = relation->alternatives.at;
    vec_each (partial, partials)
        if (str_eq(partial->relation.alternatives.at->name, requirement->name)) {
            vec_push(arena, &partial->relation.alternatives, *requirement);
            partial->pythons |= pythons;
            return;
        }
    vec_push(arena, partials,
             (PartialRelation){relation_of(arena, RELATION_REQUIRES, *requirement), pythons});
}

/*
 * A dependency that only some of the Python versions require cannot be relied on, and is omitted.
 */
Relations distribution_relations(Arena *arena, const Distribution *distribution,
                                 const Distribution *root, const Strings *extras)
{
    if (distribution->format != PACKAGE_WHEEL)
        return distribution->relations;
    const PythonSet all = pythons_of(arena, root);
    Relations relations = {0};
    PartialRelations partials = {0};
    vec_each (stated, &distribution->relations) {
        Relation relation = *stated;
        PythonSet pythons =
            relation.marker ? pythons_where_true(arena, relation.marker, root, all, "") : all;
        for (size_t i = 0; pythons != all && extras && i < extras->len; i++)
            pythons |= pythons_where_true(arena, relation.marker, root, all, extras->at[i]);
        if (relation.marker && !pythons &&
            (relation.extra = extra_of(arena, relation.marker, root, all)))
            relation.kind = RELATION_OPTIONAL;
        if (pythons == all || relation.extra)
            vec_push(arena, &relations, relation);
        else if (pythons)
            add_partial(arena, &partials, &relation, pythons);
    }
    vec_each (partial, &partials)
        if (partial->pythons == all)
            vec_push(arena, &relations, partial->relation);
    return relations;
}
