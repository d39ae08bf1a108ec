/* Decides which failures placeholders may explain, and which placeholders need a real compile. */
#include "checks/predict/configured/placeholders.h"

#include "diagnose/symbol_name.h"
#include "diagnose/tool_output.h"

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

bool mark_placeholder_failures(Arena *arena, const BuildResult *result)
{
    bool has_marked = false;
    vec_each (each, &result->failures) {
        BuildFailure *failure = *each;
        const bool is_link = failure->step && step_links(failure->step);
        const bool may_be_ours = is_link
                                     ? !fails_with_any_objects(arena, failure)
                                     : result->products_run.entries.len || failure->has_read_binary;
        if (may_be_ours && !failure->external_cause)
            failure->external_cause = "it may need a unit that was not compiled";
        has_marked |= may_be_ours;
    }
    return has_marked;
}

void recompile_placeholders(Recompiles *recompiles)
{
    const UnitList units = units_current(recompiles->units);
    vec_each (unit, &units)
        if ((*unit)->origin == ORIGIN_NONE)
            recompile_unit(recompiles, *unit, LEVEL_REDUCED);
}

static Strings names_lacking(const Recompiles *recompiles, const Prediction *prediction,
                             Map undefined)
{
    Arena *arena = prediction->arena;
    const UnitList units = units_current(recompiles->units);
    Strings names = {0};
    vec_each (unit, &units) {
        const bool is_selected =
            !(*unit)->source || selection_has(&prediction->selection, (*unit)->source);
        const Binary *object = is_selected ? unit_symbols(recompiles->units, *unit) : NULL;
        for (size_t i = 0; object && i < object->symbols.len; i++)
            if (symbol_is_strong_reference(&object->symbols.at[i]) &&
                map_has(&undefined, object->symbols.at[i].name))
                vec_push(arena, &names, object->symbols.at[i].name);
    }
    return names;
}

void recompile_definers(Recompiles *recompiles, const Prediction *prediction,
                        const Map *undefined_names, const ProductAudit *audit)
{
    Arena *arena = prediction->arena;
    Map undefined = {0}, definers = {0};
    vec_each (entry, &undefined_names->entries)
        map_add(arena, &undefined, entry->key);
    vec_each (finding, &audit->report->findings)
        vec_each (reference, &(*finding)->references)
            map_add(arena, &undefined, reference->name);
    const Strings names = names_lacking(recompiles, prediction, undefined);
    vec_each (name, &names) {
        const SourceList sources =
            prediction_definers(prediction, parse_symbol_name(arena, *name).identifier, "");
        vec_each (source, &sources)
            map_add(arena, &definers, (*source)->path);
    }
    const UnitList units = units_current(recompiles->units);
    const size_t before = recompiles->request_count;
    vec_each (unit, &units)
        if ((*unit)->origin == ORIGIN_NONE && map_has(&definers, (*unit)->source))
            recompile_unit(recompiles, *unit, LEVEL_REDUCED);
    if (names.len && recompiles->request_count == before)
        recompile_placeholders(recompiles);
}
