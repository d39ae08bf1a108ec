#include "checks/predict/mend.h"

#include "base/path.h"

const char *pronoun_for(const Finding *finding)
{
    const size_t count = finding->references.len;
    return count == 1 ? "it" : count == 2 ? "both" : "them";
}

/* The variable that lists USER, or else a source beside it. */
static const Listing *nearby_listing(const Survey *survey, const char *user)
{
    const Listing *listing = is_compilable(user) ? survey_listing(survey, user) : NULL;
    const char *dir = path_dir(survey->arena, user);
    vec_each (source, &survey->sources->all)
        if (!(listing && listing->variable) && path_within((*source)->path, dir) &&
            is_compilable((*source)->path))
            listing = survey_listing(survey, (*source)->path);
    return listing && listing->variable ? listing : NULL;
}

static const char *how_to_list(const Survey *survey, const char *user, const char *definer)
{
    Arena *arena = survey->arena;
    /* A file belongs with its neighbours, where its folder builds anything. */
    const Listing *listing = str_eq(path_dir(arena, user), path_dir(arena, definer))
                                 ? NULL
                                 : nearby_listing(survey, definer);
    if (!listing)
        listing = nearby_listing(survey, user);
    if (!listing)
        return str_format(arena, "add %s to the _SOURCES of the target that needs it",
                          tree_relative(survey->tree, definer));
    const char *name = path_within(definer, path_dir(arena, listing->makefile));
    if (!name)
        name = str_format(arena, "$(top_srcdir)/%s", tree_relative(survey->tree, definer));
    return str_format(arena, "add %s to %s in %s", name, listing->variable,
                      tree_relative(survey->tree, listing->makefile));
}

void mend_unbuilt(const Survey *survey, Finding *finding, const char *user, const char *definer)
{
    Arena *arena = survey->arena;
    const Tree *tree = survey->tree;
    const Listing *listing = survey_listing(survey, definer);
    const char *part = tree_part_of(arena, tree, definer), *them = pronoun_for(finding);
    const char *file = str_eq(path_dir(arena, user), path_dir(arena, definer))
                           ? path_base(definer)
                           : tree_relative(tree, definer);
    const char *fix;
    if (part && advice_excludes(arena, &tree->advice, part)) {
        finding->why = str_format(arena, "%s defines %s, but your no-build list leaves %s out",
                                  file, them, part);
        fix = str_format(arena, "take %s out of the no-build list", part);
    } else if (listing) {
        finding->why = str_format(arena, "%s defines %s, but this configuration does not build it",
                                  file, them);
        fix = str_format(
            arena, "build %s whenever %s needs it: see the conditionals that lead to it in %s",
            path_base(definer), path_base(user), tree_relative(tree, listing->makefile));
    } else {
        finding->why =
            str_format(arena, "%s defines %s, but Makefile.am does not build it", file, them);
        fix = how_to_list(survey, user, definer);
    }
    finding->fixes = fixes_in_words(arena, fix);
}

void mend_by_linking(Arena *arena, Finding *finding, const Target *target, const char *words)
{
    finding->fixes = fixes_in_words(
        arena, str_format(arena, "add %s to %s in %s", words, target->variable, target->makefile));
}
