#include "checks/predict/configured/placeholders.h"

#include "diagnose/diagnostic.h"
#include "diagnose/spelling.h"

static bool fails_with_any_objects(Arena *arena, const BuildFailure *failure)
{
    const Diagnostics diagnostics = diagnostics_parse(arena, failure->messages);
    static const DiagnosticKind kinds[] = {DIAGNOSTIC_NO_LIBRARY, DIAGNOSTIC_NO_INPUT,
                                           DIAGNOSTIC_BAD_FLAG,   DIAGNOSTIC_BAD_HOST_FLAG,
                                           DIAGNOSTIC_NO_PROGRAM, DIAGNOSTIC_GPU_UNSUPPORTED};
    array_each (kind, kinds)
        if (diagnostics_find(&diagnostics, *kind))
            return true;
    return false;
}

bool excuse_placeholder_failures(Arena *arena, const BuildResult *result)
{
    bool has_excused = false;
    vec_each (each, &result->failures) {
        BuildFailure *failure = *each;
        const bool is_link = failure->step && step_links(failure->step);
        const bool is_doubtful = is_link
                                     ? !fails_with_any_objects(arena, failure)
                                     : result->products_run.entries.len || failure->has_read_binary;
        if (is_doubtful && !failure->hindrance)
            failure->hindrance = "it may need a unit that was not compiled";
        has_excused |= is_doubtful;
    }
    return has_excused;
}

bool promote_placeholders(Promotions *promotions)
{
    const UnitList units = units_in_view(promotions->units);
    bool has_promoted = false;
    vec_each (unit, &units)
        has_promoted |=
            (*unit)->origin == ORIGIN_NONE && promote_unit(promotions, *unit, EFFORT_REDUCED);
    return has_promoted;
}

static Strings names_lacking(const Promotions *promotions, const Prediction *prediction, Map open)
{
    Arena *arena = prediction->arena;
    const UnitList units = units_in_view(promotions->units);
    Strings names = {0};
    vec_each (unit, &units) {
        const bool is_selected =
            !(*unit)->source || selection_has(&prediction->selection, (*unit)->source);
        const Binary *object = is_selected ? unit_symbols(promotions->units, *unit) : NULL;
        for (size_t i = 0; object && i < object->symbols.len; i++)
            if (symbol_is_need(&object->symbols.at[i]) &&
                map_has(&open, object->symbols.at[i].name))
                vec_push(arena, &names, object->symbols.at[i].name);
    }
    return names;
}

bool promote_definers(Promotions *promotions, const Prediction *prediction, const Map *open_names,
                      const ProductAudit *audit)
{
    Arena *arena = prediction->arena;
    Map open = {0}, definers = {0};
    vec_each (entry, &open_names->entries)
        map_add(arena, &open, entry->key);
    vec_each (finding, &audit->report->findings)
        vec_each (reference, &(*finding)->references)
            map_add(arena, &open, reference->name);
    const Strings names = names_lacking(promotions, prediction, open);
    vec_each (name, &names) {
        const SourceList sources =
            prediction_definers(prediction, spelling_of(arena, *name).identifier, "");
        vec_each (source, &sources)
            map_add(arena, &definers, (*source)->path);
    }
    const UnitList units = units_in_view(promotions->units);
    bool has_promoted = false;
    vec_each (unit, &units)
        has_promoted |= (*unit)->origin == ORIGIN_NONE && map_has(&definers, (*unit)->source) &&
                        promote_unit(promotions, *unit, EFFORT_REDUCED);
    return has_promoted || (names.len && promote_placeholders(promotions));
}
