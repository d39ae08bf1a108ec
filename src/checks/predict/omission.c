#include "checks/predict/omission.h"

#include "diagnose/mca.h"
#include "source/users.h"

bool is_registration(const char *name, const char *user_part)
{
    return !user_part && str_ends(name, "_component");
}

static bool is_in_part(const Survey *survey, const char *path, const char *part)
{
    return strstr(path, strchr(part, '-') + 1) && /* a quick way to rule most files out */
           str_compare(tree_part_of(survey->arena, survey->tree, path), part) == 0;
}

static bool is_outsider(const Survey *survey, const char *path, const char *part)
{
    const char *own = tree_part_of(survey->arena, survey->tree, path);
    return !own ||
           (!str_eq(own, part) && !advice_excludes(survey->arena, &survey->tree->advice, own));
}

/* The lists that configure fills in shrink with the flag. A library named outright does not. */
static const char *linking_makefile(const Survey *survey, const char *part)
{
    vec_each (use, &survey->automake->library_uses)
        if (is_in_part(survey, use->library, part) && is_outsider(survey, use->makefile, part))
            return use->makefile;
    return NULL;
}

static bool is_defined_only_in(const Survey *survey, const char *name, const char *part)
{
    meaning_each (meaning, survey->sources, name)
        if (meaning->entity->kind != ENTITY_DECLARATION && meaning->entity->kind != ENTITY_SEED &&
            !is_in_part(survey, meaning->source->path, part))
            return false;
    return true;
}

static const char *using_source(const Survey *survey, const BuildFacts *facts, const char *part)
{
    Strings names = {0};
    vec_each (source, &survey->sources->all) {
        if (!is_in_part(survey, (*source)->path, part))
            continue;
        vec_each (entity, &(*source)->outline.entities)
            if (entity->kind == ENTITY_DEFINITION &&
                sources_find(survey->sources, entity->name, ENTITY_DECLARATION) &&
                is_defined_only_in(survey, entity->name, part))
                vec_push(survey->arena, &names, entity->name);
    }
    const Sightings sightings = sightings_of(survey->sources, &names);
    vec_each (sighting, &sightings) {
        const char *path = sighting->source->path;
        if (is_outsider(survey, path, part) && facts->is_built(facts->data, sighting->source) &&
            !is_registration(sighting->use.name, tree_part_of(survey->arena, survey->tree, path)))
            return path;
    }
    return NULL;
}

/* Why PART cannot be left out, or NULL if it can. Other projects' switches are safe by design. */
static const char *reason_to_keep(const Survey *survey, const BuildFacts *facts, const char *part)
{
    if (!known_project_is_mca(survey->tree->advice.project))
        return NULL;
    if (mca_is_essential(survey->arena, part))
        return "its framework cannot do without it";
    const char *dependent = linking_makefile(survey, part);
    if (!dependent && facts->dependent)
        dependent = facts->dependent(facts->data, part);
    if (!dependent)
        dependent = using_source(survey, facts, part);
    return dependent
               ? str_format(survey->arena, "%s needs it", tree_relative(survey->tree, dependent))
               : NULL;
}

void advise_omissions(const Survey *survey, const BuildFacts *facts)
{
    Arena *arena = survey->arena;
    Report *report = survey->check->report;
    Advice advice = survey->tree->advice;
    Map reasons = {0};
    vec_each (each, &report->findings) {
        Finding *finding = *each;
        const char *part = finding->component;
        if (finding->severity != SEVERITY_ERROR || !part || !advice.project)
            continue;
        if (map_add(arena, &reasons, part)) {
            const char *reason = reason_to_keep(survey, facts, part);
            map_put(arena, &reasons, part, reason ? str_copy(arena, reason) : NULL);
        }
        const char *reason = map_get(&reasons, part);
        if (reason)
            vec_push(arena, &finding->details,
                     str_format(arena, "%s cannot be left out: %s", part, reason));
        else
            vec_push(arena, &advice.parts, part);
    }
    advise(report, &advice);
}
