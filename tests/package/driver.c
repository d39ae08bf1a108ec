/*
 * Evaluates the queries of differential.py. Each input line is one query, with tab-separated
 * fields.
 */
#include "package/relations/conda.h"
#include "package/relations/debian.h"
#include "package/relations/pep440.h"
#include "package/relations/pep508.h"
#include "package/relations/rpm.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

static int order(Arena *arena, const char *tool, const char *a, const char *b)
{
    const int result = str_eq(tool, "packaging") ? pep440_compare(arena, a, b)
                       : str_eq(tool, "conda")   ? conda_version_compare(arena, a, b)
                       : str_eq(tool, "dpkg")    ? debian_version_compare(arena, a, b)
                                                 : rpm_version_compare(arena, a, b);
    return (result > 0) - (result < 0);
}

/* INSTALLED is a list of packages with their versions, such as "a=1.2". */
static bool is_met(Arena *arena, const char *tool, const Requirement *wanted,
                   const Strings *installed)
{
    vec_each (package, installed) {
        const char *version = str_after(*package, str_format(arena, "%s=", wanted->name));
        if (version && (!*wanted->versions ||
                        (str_eq(tool, "dpkg") ? debian_version_matches : rpm_version_matches)(
                            arena, version, wanted->versions)))
            return true;
    }
    return false;
}

static bool are_met(Arena *arena, const char *tool, const char *text, const char *packages)
{
    const Strings installed = str_split(arena, packages, " ");
    Relations relations = {0};
    (str_eq(tool, "dpkg") ? debian_read_relations
                          : rpm_read_relation)(arena, text, RELATION_REQUIRES, &relations);
    vec_each (relation, &relations) {
        bool has_one = false;
        vec_each (alternative, &relation->alternatives)
            has_one |= is_met(arena, tool, alternative, &installed);
        if (!has_one)
            return false;
    }
    return true;
}

/* FIELDS are a requirement, a version, and a build. */
static const char *read_conda(Arena *arena, const char *const *fields)
{
    const Requirement wanted = conda_read_requirement(arena, fields[0]);
    return str_format(arena, "%s %d", wanted.name,
                      conda_version_matches(arena, fields[1], wanted.versions) &&
                          (!wanted.build || fnmatch(wanted.build, fields[2], 0) == 0));
}

/* FIELDS are a requirement, a version, and then Python's minor version, a machine and an extra. */
static const char *read_python(Arena *arena, const char *const *fields)
{
    const Relation relation = pep508_read_relation(arena, fields[0]);
    Requirement *wanted = relation.alternatives.at;
    const MarkerEnvironment environment = {(unsigned)strtoul(fields[2], NULL, 10), fields[3],
                                           fields[4], false};
    strings_sort_unique(&wanted->extras);
    return str_format(
        arena, "%s [%s] %d %d", wanted->name, strings_join(arena, &wanted->extras, ","),
        pep440_matches(arena, fields[1], wanted->versions),
        !relation.marker || pep508_marker_holds(arena, relation.marker, &environment));
}

int main(void)
{
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        Arena *arena = arena_create();
        const char *fields[7];
        char *rest = line;
        array_each (field, fields)
            *field = rest ? strsep(&rest, "\t\n") : "";
        const char *tool = fields[0];
        if (str_eq(fields[1], "order"))
            printf("%d\n", order(arena, tool, fields[2], fields[3]));
        else if (str_among(tool, "dpkg rpm"))
            printf("%d\n", are_met(arena, tool, fields[2], fields[3]));
        else
            puts((str_eq(tool, "conda") ? read_conda : read_python)(arena, fields + 2));
        arena_destroy(arena);
    }
    return 0;
}
