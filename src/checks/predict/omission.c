#include "checks/predict/omission.h"

#include "diagnose/mca.h"
#include "source/users.h"

typedef struct {
    const Prediction *prediction;
    const BuildFacts *facts;
    Map dependents; /* from each broken part to a file outside it that needs it, or to NULL */
} Omission;

bool is_registration(const char *name, const char *user_part)
{
    return !user_part && str_ends(name, "_component");
}

static const char *part_of(const Omission *omission, const char *path)
{
    return tree_part_of(omission->prediction->arena, omission->prediction->tree, path);
}

/* Whether PART is broken, and nothing is known to need it yet. */
static bool may_go(const Omission *omission, const char *part)
{
    return part && map_has(&omission->dependents, part) && !map_get(&omission->dependents, part);
}

static void add_dependent(Omission *omission, const char *part, const char *path)
{
    const Prediction *prediction = omission->prediction;
    const char *own = part_of(omission, path);
    if (!own ||
        (!str_eq(own, part) && !advice_excludes(prediction->arena, &prediction->tree->advice, own)))
        map_put(prediction->arena, &omission->dependents, part, str_copy(prediction->arena, path));
}

/* The lists that configure fills in shrink with the flag. A library named outright does not. */
static void find_linking_makefiles(Omission *omission)
{
    vec_each (use, &omission->prediction->automake->library_uses) {
        const char *part = part_of(omission, use->library);
        if (may_go(omission, part))
            add_dependent(omission, part, use->makefile);
    }
}

static void find_using_objects(Omission *omission)
{
    const BuildFacts *facts = omission->facts;
    vec_each (entry, &omission->dependents.entries) {
        const char *path =
            facts->dependent && !entry->value ? facts->dependent(facts->data, entry->key) : NULL;
        if (path)
            entry->value = str_copy(omission->prediction->arena, path);
    }
}

static bool is_defined_only_in(const Omission *omission, const char *name, const char *part)
{
    meaning_each (meaning, omission->prediction->sources, name) {
        const EntityKind kind = meaning->entity->kind;
        if ((kind == ENTITY_DEFINITION || kind == ENTITY_LOCAL || kind == ENTITY_MACRO) &&
            str_compare(part_of(omission, meaning->source->path), part) != 0)
            return false;
    }
    return true;
}

static void find_using_sources(Omission *omission)
{
    Arena *arena = omission->prediction->arena;
    Sources *sources = omission->prediction->sources;
    Map owners = {0};
    Strings names = {0};
    vec_each (source, &sources->all) {
        const char *part = part_of(omission, (*source)->path);
        if (!may_go(omission, part))
            continue;
        vec_each (entity, &(*source)->outline.entities) {
            if (entity->kind == ENTITY_DEFINITION && map_add(arena, &owners, entity->name) &&
                sources_find(sources, entity->name, ENTITY_DECLARATION) &&
                is_defined_only_in(omission, entity->name, part)) {
                map_put(arena, &owners, entity->name, str_copy(arena, part));
                vec_push(arena, &names, entity->name);
            }
        }
    }
    const UseSites sites = uses_of(sources, &names);
    vec_each (site, &sites) {
        const char *part = map_get(&owners, site->use.name), *path = site->source->path;
        const char *own = part_of(omission, path);
        if (may_go(omission, part) && str_compare(own, part) != 0 &&
            !is_registration(site->use.name, own) &&
            omission->facts->is_built(omission->facts->data, site->source))
            add_dependent(omission, part, path);
    }
}

void keep_needed_parts(const Prediction *prediction, const BuildFacts *facts, const Strings *parts,
                       Advice *advice)
{
    Arena *arena = prediction->arena;
    /* The switches of other projects are safe by design. */
    if (!parts->len || !known_project_is_mca(advice->project))
        return;
    Omission omission = {prediction, .facts = facts};
    vec_each (part, parts)
        map_add(arena, &omission.dependents, *part);
    find_linking_makefiles(&omission);
    find_using_objects(&omission);
    find_using_sources(&omission);
    vec_each (entry, &omission.dependents.entries) {
        if (mca_is_essential(arena, entry->key))
            advice_keep(arena, advice, entry->key, "its framework cannot do without it");
        else if (entry->value)
            advice_keep(arena, advice, entry->key,
                        str_format(arena, "%s needs it",
                                   project_relative(prediction->tree->project, entry->value)));
    }
}
