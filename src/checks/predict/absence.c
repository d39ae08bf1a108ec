#include "checks/predict/absence.h"

#include "base/path.h"
#include "checks/predict/definers.h"
#include "diagnose/libraries.h"

Target target_of(const Survey *survey, const Graph *graph, const Link *link)
{
    Arena *arena = survey->arena;
    const char *name = path_within(link->output, link->dir);
    const bool is_library = str_among(path_extension(link->output), ".la .a");
    const char *makefile =
        path_join(arena, mirror_original(graph->units->make->mirror, link->dir), "Makefile.am");
    return (Target){path_base(link->output),
                    str_format(arena, "%s_%s",
                               automake_name(arena, name ? name : path_base(link->output)),
                               is_library ? "LIBADD" : "LDADD"),
                    tree_relative(survey->tree, makefile)};
}

static bool mentions_definition(const Binary *object, const char *identifier)
{
    vec_each (symbol, &object->symbols)
        if (symbol->is_defined && strstr(symbol->name, identifier))
            return true;
    return false;
}

static const Unit *compiled_definer(const Resolver *resolver, const Want *gap)
{
    vec_each (unit, &resolver->graph->units->all) {
        if (!(*unit)->object)
            continue;
        vec_each (symbol, &(*unit)->object->symbols)
            if (symbol_is_offer(symbol) && str_eq(symbol->name, gap->name))
                return *unit;
    }
    return NULL;
}

static const Link *link_naming(const Graph *graph, const Unit *unit)
{
    Arena *arena = graph->context->arena;
    const Plan *plan = graph->units->make->plan;
    vec_each (link, &plan->links) {
        if (!str_eq((*link)->dir, unit->compile->dir))
            continue;
        vec_each (word, &(*link)->command)
            if (map_get(&plan->compile_of,
                        path_normalize(arena, path_join(arena, (*link)->dir, word->text))) ==
                unit->compile)
                return *link;
    }
    return NULL;
}

static Absence absence_of_unit(const Graph *graph, const Want *gap, const Unit *unit)
{
    const Images *images = &graph->images_of_unit[unit->compile->number];
    vec_each (image, images)
        if (images_contain(&gap->scope->images, *image)) /* in scope, and so hidden */
            return (Absence){ABSENCE_NONE, NULL, NULL};
    Image *image = images->len ? images->at[0] : NULL;
    const bool is_shared = image && image->kind == IMAGE_LIBRARY;
    const Link *link = is_shared ? image->link : link_naming(graph, unit);
    if (!link || (image && !is_shared && image->link == link))
        return (Absence){ABSENCE_ELSEWHERE, unit->path, image};
    return (Absence){ABSENCE_UNLINKED, mirror_original(graph->units->make->mirror, link->output),
                     is_shared ? image : NULL};
}

Absence absence_of(const Resolver *resolver, const Want *gap)
{
    const Graph *graph = resolver->graph;
    const char *identifier = identifier_of(resolver->survey->arena, gap->name);
    const UnitList in_scope = possible_definers(resolver, gap, LEAD_SPELLED);
    vec_each (unit, &in_scope) /* it is there, but static, hidden or spelled otherwise */
        if (mentions_definition((*unit)->object, identifier))
            return (Absence){ABSENCE_NONE, NULL, NULL};
    const SourceList definers =
        survey_definers(resolver->survey, identifier, gap->member->unit->path);
    if (in_scope.len && definers.len)
        return (Absence){ABSENCE_COMPILED_OUT, definers.at[0]->path, NULL};
    const Unit *unit = compiled_definer(resolver, gap);
    for (size_t i = 0; !unit && i < definers.len; i++) {
        const UnitList units = units_reaching(graph->units, definers.at[i]);
        unit = units.len && !units.at[0]->object ? units.at[0] : NULL;
    }
    /* A test's stand-in for cudaMalloc is not what its callers lack. */
    if (cuda_library_of_symbol(gap->name) ||
        (!unit && (!definers.len || library_of_symbol(gap->name))))
        return (Absence){ABSENCE_NONE, NULL, NULL};
    return unit ? absence_of_unit(graph, gap, unit)
                : (Absence){ABSENCE_UNBUILT, definers.at[0]->path, NULL};
}

static void mend_unlinked(const Resolver *resolver, Finding *finding, const Want *gap,
                          const Absence *absence)
{
    Arena *arena = resolver->survey->arena;
    const Target target = target_of(resolver->survey, resolver->graph, gap->member->link);
    const Images loaded = image_closure(arena, gap->image);
    if (absence->image)
        finding->cause = CAUSE_MISSING_LIBRARY;
    finding->why = str_format(arena, "%s defines %s, and %s does not link it",
                              path_base(absence->path), pronoun_for(finding), target.name);
    mend_by_linking(arena, finding, &target,
                    str_format(arena, "$(top_builddir)/%s",
                               tree_relative(resolver->survey->tree, absence->path)));
    if (gap->image->link->libtool && images_contain(&loaded, absence->image)) {
        vec_push(arena, &finding->details,
                 "another of its libraries does, but this Libtool does not pass that on");
        fixes_add_words(
            arena, &finding->fixes,
            "or, for all programs: sed -i 's/^link_all_deplibs=no/link_all_deplibs=yes/' libtool");
    }
}

void mend_absence(const Resolver *resolver, Finding *finding, const Want *gap,
                  const Absence *absence)
{
    const Survey *survey = resolver->survey;
    Arena *arena = survey->arena;
    const char *file = tree_relative(survey->tree, absence->path), *them = pronoun_for(finding);
    if (absence->kind == ABSENCE_UNBUILT) {
        mend_unbuilt(survey, finding, gap->member->unit->path, absence->path);
    } else if (absence->kind == ABSENCE_UNLINKED) {
        mend_unlinked(resolver, finding, gap, absence);
    } else if (absence->kind == ABSENCE_COMPILED_OUT) {
        finding->why = str_format(arena, "%s defines %s only under a condition that is false here",
                                  file, them);
        finding->fixes = fixes_in_words(arena, "put the use and the definition under the same #if");
    } else {
        finding->why =
            str_format(arena, "%s defines %s, but only for %s", file, them,
                       absence->image ? image_name(arena, absence->image) : "another target");
        finding->fixes = fixes_in_words(
            arena, str_format(arena, "move %s into a library that %s links too", path_base(file),
                              path_base(gap->member->link->output)));
    }
}

static bool opens_plugins_globally(const Graph *graph)
{
    vec_each (image, &graph->images)
        vec_each (member, &(*image)->members)
            if (member->unit->source && (strstr(member->unit->source->text, "RTLD_GLOBAL") ||
                                         strstr(member->unit->source->text, "lt_dladvise_global")))
                return true;
    return false;
}

bool may_come_from_sibling(const Graph *graph, const Absence *absence)
{
    vec_each (plugin, &graph->images)
        if ((*plugin)->kind == IMAGE_PLUGIN && images_contain(&(*plugin)->direct, absence->image))
            return opens_plugins_globally(graph);
    return false;
}
