/* Guesses the configure option behind an Automake conditional from the conditional's name. */
#include "checks/predict/features.h"

#include "base/file.h"
#include "base/path.h"
#include "diagnose/configure/features.h"

#define TEST_FOLDERS                                                                               \
    "test tests testing testsuite gtest fabtests unit_tests unittests example examples"

typedef struct {
    const AutomakeTarget *target;
    Conditions conditions;
} SourceUse;

typedef VEC(SourceUse) SourceUses;

static SourceUses uses_of_source(Features *features, const char *path)
{
    const Prediction *prediction = features->prediction;
    Arena *arena = prediction->arena;
    if (!features->uses.entries.len) {
        vec_each (target, &prediction->automake->targets) {
            vec_each (source, &(*target)->sources) {
                SourceUses *uses = map_obtain(arena, &features->uses, source->path, SourceUses);
                vec_push(arena, uses, (SourceUse){*target, source->conditions});
            }
        }
    }
    const SourceUses *uses =
        map_get(&features->uses, path_join(arena, prediction->tree->source_dir, path));
    return uses ? *uses : (SourceUses){0};
}

static bool is_in_test_folder(Arena *arena, const char *path)
{
    const Strings folders = str_split(arena, *path == '/' ? "" : path_dir(arena, path), "/");
    for (size_t i = 0; i < folders.len; i++) {
        const bool is_component = i >= 2 && str_eq(folders.at[i - 2], "mca");
        if (str_among(folders.at[i], TEST_FOLDERS) && !is_component)
            return true;
    }
    return false;
}

bool features_is_test(Features *features, const char *path)
{
    if (is_in_test_folder(features->prediction->arena, path))
        return true;
    const SourceUses uses = uses_of_source(features, path);
    vec_each (use, &uses)
        if (!use->target->is_optional &&
            (use->target->kind != TARGET_PROGRAM || use->target->is_installed ||
             !name_matches(path_base(use->target->path), "*test* *example* *demo* *check*")))
            return false;
    return uses.len > 0;
}

/* Prefers --disable-X: if both options exist, --with-X only gives the location of a library. */
static const char *flag_against(const Features *features, const char *path, const char *feature)
{
    static const char *const prefixes[] = {"--disable-", "--without-"};
    const Prediction *prediction = features->prediction;
    array_each (prefix, prefixes) {
        const char *flag = str_format(prediction->arena, "%s%s", *prefix, feature);
        if (configure_options_find(
                prediction->arena, prediction_options(prediction), flag,
                path_join(prediction->arena, prediction->tree->source_dir, path)))
            return flag;
    }
    return NULL;
}

/* Returns the candidate names of the features that USE depends on, innermost condition first. */
static Strings features_of_use(const Features *features, const SourceUse *use)
{
    Arena *arena = features->prediction->arena;
    Conditions levels[3] = {use->conditions, use->target->conditions};
    const char *chosen;
    automake_descent(features->prediction->automake, use->target->dir, &levels[2], &chosen);
    Strings names = {0};
    array_each (level, levels) {
        const Strings words = switch_words(arena, level->name ? level->name : "");
        if (words.len) {
            vec_push(arena, &names, strings_join(arena, &words, "-"));
            vec_push(arena, &names, strings_join(arena, &words, ""));
        }
        if (level->guard == GUARD_CUDA)
            vec_push(arena, &names, "cuda");
    }
    return names;
}

/* For a failed rule in a Makefile, returns the conditionals named after its directories. */
static Strings features_of_makefile(const Features *features, const char *path)
{
    Arena *arena = features->prediction->arena;
    Error ignored;
    const char *dir = path_dir(arena, path);
    const char *text = file_read_text(
        arena, str_format(arena, "%s/%s/Makefile.am", features->prediction->tree->source_dir, dir),
        &ignored);
    const Strings lines = str_split(arena, text ? text : "", "\n"),
                  folders = str_split(arena, dir, "/");
    Strings names = {0};
    vec_each (line, &lines) {
        const Strings words = name_matches(*line, "if?[A-Za-z]*")
                                  ? switch_words(arena, *line + strlen("if "))
                                  : (Strings){0};
        if (words.len == 1 && strings_contain(&folders, words.at[0]))
            vec_push(arena, &names, words.at[0]);
    }
    return names;
}

const char *features_flag_without(Features *features, const char *path, const char **feature)
{
    const SourceUses uses = uses_of_source(features, path);
    const Strings names = uses.len ? features_of_use(features, &uses.at[0])
                          : str_starts(path_base(path), "Makefile")
                              ? features_of_makefile(features, path)
                              : (Strings){0};
    vec_each (name, &names) {
        bool is_common = true;
        vec_each (use, &uses) {
            const Strings own = features_of_use(features, use);
            is_common &= strings_contain(&own, *name);
        }
        const char *flag = is_common ? flag_against(features, path, *name) : NULL;
        if (flag) {
            *feature = *name;
            return flag;
        }
    }
    return NULL;
}
