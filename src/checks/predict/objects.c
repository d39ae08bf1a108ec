#include "checks/predict/objects.h"

#include "diagnose/libraries.h"
#include "diagnose/spelling.h"
#include "source/macros.h"
#include "source/symbols.h"

/* A C++ name of the text meets its like under this prefix. */
#define CXX_PREFIX "C++:"

/* These look like calls, and no compile is needed to tell that they leave no symbol. */
#define SYSTEM_MACROS                                                                              \
    "__builtin_* __sync_* __atomic_* va_* FD_* S_IS* CPU_* IN6_* alloca asm offsetof _mm_* _mm256_* _mm512_* __riscv_* atomic_*_explicit *INT*_C"

/* Dead code or a folded constant may hide a real symbol's need in one unit, but hardly in several.
 */
enum { ENOUGH_REFUTATIONS = 3 };

/* How many units turned out not to have a need: of those that surely had it, and of all. */
typedef struct {
    unsigned of_sure, of_any;
} Refutations;

bool is_unmangled(const char *symbol)
{
    return str_starts(symbol, CXX_PREFIX);
}

const char *unmangled(Arena *arena, const char *identifier)
{
    return str_format(arena, CXX_PREFIX "%s", identifier);
}

const char *identifier_of(Arena *arena, const char *symbol)
{
    const char *identifier = str_after(symbol, CXX_PREFIX);
    return identifier                 ? identifier
           : str_starts(symbol, "_Z") ? spelling_of(arena, symbol).identifier
                                      : symbol;
}

static bool has_c_linkage(const Sources *sources, const Unit *unit, const char *name)
{
    if (unit->language == LANGUAGE_C)
        return true;
    meaning_each (meaning, sources, name)
        if (meaning->entity->is_extern_c ||
            (meaning->entity->kind == ENTITY_DECLARATION && !meaning->entity->is_function &&
             !meaning->entity->scope))
            return true;
    return str_eq(name, "main") || cuda_library_of_symbol(name);
}

/* Where the unit's own view does not tell the FORM, the rest of the tree may. */
static const char *symbol_for(const LinkGraph *graph, const Unit *unit, const char *name,
                              SymbolForm form)
{
    const bool is_sure =
        !str_ends(unit->path, ".c") && (form == FORM_PLAIN || form == FORM_MANGLED);
    return (is_sure ? form == FORM_PLAIN : has_c_linkage(graph->prediction->sources, unit, name))
               ? name
               : unmangled(graph->context->arena, name);
}

/* Weak, since two texts that define one name prove nothing. */
static Symbol definition(const char *name, bool is_function, bool is_hidden)
{
    return (Symbol){name, .binding = BINDING_WEAK, .is_defined = true, .is_function = is_function,
                    .visibility = is_hidden ? VISIBILITY_HIDDEN : VISIBILITY_DEFAULT};
}

static void expect_offers(const LinkGraph *graph, Arena *arena, PlannedObject *object,
                          const TextSymbols *text)
{
    Sources *sources = graph->prediction->sources;
    const Unit *unit = object->unit;
    const bool hides = unit_has_flag(unit, "*-fvisibility=hidden*") ||
                       strstr(unit->source->text, "GCC visibility");
    vec_each (offer, &text->offers) {
        if (offer->truth != TRUTH_YES)
            continue;
        const bool is_hidden = hides ? !is_marked_with(sources, offer->name, "\"default\"")
                                     : is_marked_with(sources, offer->name, "\"hidden\"");
        vec_push(arena, &object->expected,
                 definition(symbol_for(graph, unit, offer->name, offer->form),
                            offer->entity->is_function, is_hidden));
    }
}

/* C++'s calls into its own library are left to the objects. */
static void expect_needs(const LinkGraph *graph, Arena *arena, PlannedObject *object,
                         const TextSymbols *text)
{
    vec_each (need, &text->needs) {
        object->needs_device_code |= need->form == FORM_DEVICE && need->is_declared;
        if (!need->is_declared &&
            (name_matches(need->name, SYSTEM_MACROS) ||
             !has_c_linkage(graph->prediction->sources, object->unit, need->name)))
            continue;
        const char *name = symbol_for(graph, object->unit, need->name, need->form);
        vec_push(arena, &object->expected, (Symbol){name, .binding = BINDING_GLOBAL});
        if (need->truth != TRUTH_YES)
            vec_push(arena, &object->unsure_needs, name);
    }
}

static void read_text(const LinkGraph *graph, PlannedObject *object)
{
    const Unit *unit = object->unit;
    object->has_read_text = true;
    if (!is_c_family(unit->path))
        return;
    Arena *scratch = arena_create();
    const TextSymbols text =
        source_symbols(scratch, graph->prediction->sources, unit->source,
                       &(Assumptions){.flags = &unit->compile->command, .is_configured = true});
    expect_offers(graph, scratch, object, &text);
    expect_needs(graph, scratch, object, &text);
    vec_move(graph->context->arena, &object->expected);
    vec_move(graph->context->arena, &object->unsure_needs);
    arena_destroy(scratch);
}

static void show(const LinkGraph *graph, PlannedObject *object)
{
    Arena *arena = graph->context->arena;
    const Unit *unit = object->unit;
    Binary *binary = arena_new(arena, Binary);
    *binary =
        unit->object ? *unit->object : (Binary){.kind = BINARY_OBJECT, .symbols = object->expected};
    binary->path = object->file->path;
    binary->symbols.cap = binary->symbols.len;
    vec_each (symbol, &object->expected)
        if (unit->object && symbol->is_defined && is_unmangled(symbol->name))
            vec_push(arena, &binary->symbols, *symbol);
    linker_provide(graph->linker, object->file->path, binary);
    object->shown = unit->object ? unit->done : EFFORT_NONE;
    object->revision++;
}

static bool has_need(const Binary *binary, const char *name)
{
    const char *identifier = str_after(name, CXX_PREFIX);
    vec_each (symbol, &binary->symbols)
        if (symbol_is_need(symbol) &&
            (identifier ? strstr(symbol->name, identifier) != NULL : str_eq(symbol->name, name)))
            return true;
    return false;
}

static void count_refutations(LinkGraph *graph, const PlannedObject *object)
{
    vec_each (symbol, &object->expected) {
        if (symbol->is_defined || has_need(object->unit->object, symbol->name))
            continue;
        Refutations *count =
            map_obtain(graph->context->arena, &graph->refutations, symbol->name, Refutations);
        count->of_sure += !strings_contain(&object->unsure_needs, symbol->name);
        count->of_any++;
    }
}

bool need_is_refuted(const LinkGraph *graph, const PlannedObject *object, const char *name)
{
    const Refutations *count = map_get(&graph->refutations, name);
    if (!count)
        return false;
    const KnownLibrary *library = library_of_symbol(name);
    const bool may_be_symbol = is_unmangled(name) || (library && library->kind == LIBRARY_SYSTEM) ||
                               sources_find(graph->prediction->sources, name, ENTITY_DECLARATION);
    return (strings_contain(&object->unsure_needs, name) ? count->of_any : count->of_sure) >=
           (may_be_symbol ? ENOUGH_REFUTATIONS : 1);
}

void objects_refresh(LinkGraph *graph)
{
    bool is_all_compiled = true;
    vec_each (unit, &graph->units->all)
        is_all_compiled &= (*unit)->object != NULL;
    for (size_t i = 0; i < graph->units->all.len; i++) {
        PlannedObject *object = &graph->objects[i];
        const Unit *unit = object->unit;
        const bool has_new_text = unit->source && !object->has_read_text && !is_all_compiled;
        if (has_new_text)
            read_text(graph, object);
        if (unit->object && !object->shown)
            count_refutations(graph, object);
        if (has_new_text || (unit->object ? unit->done : EFFORT_NONE) != object->shown)
            show(graph, object);
    }
}

void object_assume(LinkGraph *graph, PlannedObject *object, const char *name)
{
    vec_push(graph->context->arena, &object->expected, definition(name, true, false));
    show(graph, object);
}

bool object_expects(const PlannedObject *object, const char *name, bool is_defined)
{
    vec_each (symbol, &object->expected)
        if (symbol->is_defined == is_defined && str_eq(symbol->name, name))
            return true;
    return false;
}
