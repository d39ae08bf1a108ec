#include "checks/predict/tools.h"

#include "checks/predict/foresee.h"

static bool is_sole_definition(const Symbol *symbol)
{
    return symbol->is_defined && symbol->binding == BINDING_GLOBAL && !symbol->is_common &&
           !symbol->version;
}

static void check_member(const Survey *survey, const Image *image, Unit *unit, Map *definers,
                         Map *reported)
{
    Arena *arena = survey->arena;
    Diagnostics diagnostics = {0};
    vec_each (symbol, &unit->object->symbols) {
        if (!is_sole_definition(symbol))
            continue;
        const Unit *first = map_get(definers, symbol->name);
        if (!first)
            map_put(arena, definers, symbol->name, unit);
        else if (map_add(arena, reported, symbol->name))
            vec_push(arena, &diagnostics,
                     (Diagnostic){DIAGNOSTIC_DUPLICATE, STAGE_BUILD, symbol->name,
                                  tree_relative(survey->tree, first->path),
                                  .file = tree_relative(survey->tree, unit->path)});
    }
    Finding *finding = diagnostics.len
                           ? report_foreseen(survey, unit->path, diagnostics.at, diagnostics.len)
                           : NULL;
    if (finding)
        finding->when = str_format(arena, "linking %s", image_name(arena, image));
}

void check_duplicates(const Survey *survey, const Graph *graph)
{
    Map reported = {0};
    vec_each (image, &graph->images) {
        Map definers = {0};
        vec_each (member, &(*image)->members)
            if (member->unit->object && !member->is_lazy && !(*image)->line.allows_duplicates)
                check_member(survey, *image, member->unit, &definers, &reported);
    }
}
