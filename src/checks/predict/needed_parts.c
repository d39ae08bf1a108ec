/* Searches the Makefile.am files, the objects and the sources for users of an MCA component. */
#include "checks/predict/needed_parts.h"

#include "diagnose/mca.h"

typedef struct {
    const Prediction *prediction;
    const BuildFacts *facts;
    Map dependents; /* for each broken part, an outside file that needs it, or NULL */
} DependentSearch;

bool is_registration(const char *name, const char *user_part)
{
    return !user_part && str_ends(name, "_component");
}

/* Returns true if PART is broken and no dependent has been found yet. */
static bool may_be_left_out(const DependentSearch *search, const char *part)
{
    return part && map_has(&search->dependents, part) && !map_get(&search->dependents, part);
}

static void add_dependent(DependentSearch *search, const char *part, const char *path)
{
    const Prediction *prediction = search->prediction;
    const char *own = tree_part_of(search->prediction->tree, path);
    if (!own ||
        (!str_eq(own, part) && !advice_excludes(prediction->arena, &prediction->tree->advice, own)))
        map_put(prediction->arena, &search->dependents, part, str_copy(prediction->arena, path));
}

/* Finds libraries that are linked by name. Lists that configure fills in adapt to the flag. */
static void find_linking_makefiles(DependentSearch *search)
{
    vec_each (use, &search->prediction->automake->library_uses) {
        const char *part = tree_part_of(search->prediction->tree, use->library);
        if (may_be_left_out(search, part))
            add_dependent(search, part, use->makefile);
    }
}

static void find_using_objects(DependentSearch *search)
{
    const BuildFacts *facts = search->facts;
    vec_each (entry, &search->dependents.entries) {
        const char *path =
            facts->dependent && !entry->value ? facts->dependent(facts->data, entry->key) : NULL;
        if (path)
            entry->value = str_copy(search->prediction->arena, path);
    }
}

/* A name that a broken part defines for others. */
typedef struct {
    const char *part;
    bool is_declared, is_elsewhere; /* another part also defines it, perhaps as a macro */
} PartName;

static Map names_of_parts(const DependentSearch *search)
{
    Arena *arena = search->prediction->arena;
    const SourceList *sources = &search->prediction->sources->all;
    Map names = {0};
    vec_each (source, sources) {
        const char *part = tree_part_of(search->prediction->tree, (*source)->path);
        vec_each (entry, &(*source)->outline.entries)
            if (entry->kind == ENTRY_DEFINITION && may_be_left_out(search, part) &&
                !map_has(&names, token_text(&entry->name)))
                map_obtain(arena, &names, token_text(&entry->name), PartName)->part = part;
    }
    vec_each (source, sources) {
        vec_each (entry, &(*source)->outline.entries) {
            PartName *name = map_get(&names, token_text(&entry->name));
            if (name && entry->kind == ENTRY_DECLARATION)
                name->is_declared = true;
            else if (name)
                name->is_elsewhere |=
                    str_compare(tree_part_of(search->prediction->tree, (*source)->path),
                                name->part) != 0;
        }
    }
    return names;
}

static void find_using_sources(DependentSearch *search)
{
    const Map names = names_of_parts(search);
    vec_each (entry, &names.entries) {
        const PartName *name = entry->value;
        if (!name->is_declared || name->is_elsewhere)
            continue;
        const Atom word = atom_of(entry->key);
        vec_each (source, &search->prediction->sources->all) {
            if (!file_outline_use(&(*source)->outline, word))
                continue;
            const char *own = tree_part_of(search->prediction->tree, (*source)->path);
            if (may_be_left_out(search, name->part) && str_compare(own, name->part) != 0 &&
                !is_registration(entry->key, own) &&
                search->facts->is_built(search->facts->data, *source))
                add_dependent(search, name->part, (*source)->path);
        }
    }
}

void keep_needed_parts(const Prediction *prediction, const BuildFacts *facts, const Strings *parts,
                       ConfigureAdvice *advice)
{
    Arena *arena = prediction->arena;
    /* In other projects, the configure options only disable parts that nothing else needs. */
    if (!parts->len || !known_project_is_mca(advice->project))
        return;
    DependentSearch search = {prediction, .facts = facts};
    vec_each (part, parts)
        map_add(arena, &search.dependents, *part);
    find_linking_makefiles(&search);
    find_using_objects(&search);
    find_using_sources(&search);
    vec_each (entry, &search.dependents.entries) {
        if (mca_is_essential(arena, entry->key))
            advice_mark_required(arena, advice, entry->key, "its framework requires it");
        else if (entry->value)
            advice_mark_required(
                arena, advice, entry->key,
                str_format(arena, "%s needs it", tree_relative(prediction->tree, entry->value)));
    }
}
