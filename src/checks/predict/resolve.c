/*
 * For the core, each image is two owners of offers: one for all of its symbols, and one for those
 * that it exports. Each outside library is one more.
 */
#include "checks/predict/resolve.h"

#include "diagnose/libraries.h"
#include "source/macros.h"

#define LINKER_DEFINED                                                                             \
    "_GLOBAL_OFFSET_TABLE_ _DYNAMIC .TOC. _TLS_MODULE_BASE_ __dso_handle __start_* __stop_* "      \
    "__*_array_start __*_array_end __bss_start __ehdr_start __executable_start __etext _etext "    \
    "etext _edata edata _end end lt_*_LTX_preloaded_symbols"

typedef struct {
    Resolver *resolver;
    Arena *arena;
    Map wanted; /* the names to look for in the text */
    Names offers;
    Scopes scopes;
    VEC(const Scope *) numbered;
    size_t libraries_read;
} Round;

static uint32_t inside_of(const Image *image)
{
    return 2 * image->number;
}

static uint32_t exports_of(const Image *image)
{
    return 2 * image->number + 1;
}

static uint32_t owner_of(const Round *round, const Library *library)
{
    return 2 * (uint32_t)round->resolver->graph->images.len + library->number;
}

Resolver resolver_create(const Survey *survey, Graph *graph, bool trusts_text)
{
    return (Resolver){survey, graph, trusts_text,
                      arena_array(survey->arena, const Scope *, graph->images.len),
                      arena_array(survey->arena, ScopeList, graph->images.len)};
}

bool has_c_linkage(const Sources *sources, const char *name)
{
    meaning_each (meaning, sources, name)
        if (meaning->entity->is_extern_c)
            return true;
    return false;
}

static void offer(Round *round, const Unit *unit, const char *name, bool is_visible)
{
    vec_each (image, &round->resolver->graph->images_of_unit[unit->compile->number]) {
        vec_push(round->arena, &round->offers, name_of(name, inside_of(*image)));
        if (is_visible && export_filter_passes(&(*image)->filter, name))
            vec_push(round->arena, &round->offers, name_of(name, exports_of(*image)));
    }
}

static void offer_from_text(Round *round, const char *name)
{
    Sources *sources = round->resolver->survey->sources;
    if (sources_find(sources, name, ENTITY_MACRO)) /* it may be renamed */
        return;
    meaning_each (meaning, sources, name) {
        const Source *source = meaning->source;
        if (meaning->entity->kind != ENTITY_DEFINITION || meaning->entity->guard != GUARD_NONE ||
            (!str_ends(source->path, ".c") && !has_c_linkage(sources, name)))
            continue;
        const UnitList units = units_of_source(round->resolver->graph->units, source);
        vec_each (unit, &units) {
            if ((*unit)->object || (!round->resolver->trusts_text && !(*unit)->failure))
                continue;
            const bool hides = unit_has_flag(*unit, "*-fvisibility=hidden*") ||
                               strstr(source->text, "GCC visibility");
            offer(round, *unit, name,
                  hides ? is_marked_with(sources, name, "\"default\"")
                        : !is_marked_with(sources, name, "\"hidden\""));
        }
    }
}

static void offer_from_tree(Round *round)
{
    vec_each (unit, &round->resolver->graph->units->all) {
        if (!(*unit)->object)
            continue;
        vec_each (symbol, &(*unit)->object->symbols)
            if (symbol_is_offer(symbol))
                offer(round, *unit, symbol->name, symbol_is_export(symbol));
    }
    vec_each (entry, &round->wanted.entries)
        offer_from_text(round, entry->key);
    vec_each (image, &round->resolver->graph->images)
        vec_each (name, &(*image)->line.defined)
            vec_push(round->arena, &round->offers, name_of(*name, inside_of(*image)));
}

static void offer_from_binary(Round *round, const Binary *binary, uint32_t owner)
{
    vec_each (symbol, &binary->symbols)
        if (symbol_is_offer(symbol) && !symbol->is_old_version)
            vec_push(round->arena, &round->offers, name_of(symbol->name, owner));
    vec_each (member, &binary->members)
        offer_from_binary(round, member, owner);
}

/* Working out a scope can turn up more of them. */
static void offer_from_new_libraries(Round *round)
{
    const Libraries *all = &round->resolver->graph->outside->all;
    for (; round->libraries_read < all->len; round->libraries_read++) {
        const Library *library = all->at[round->libraries_read];
        if (library->binary)
            offer_from_binary(round, library->binary, owner_of(round, library));
    }
}

static uint32_t number_scope(Round *round, const Scope *scope)
{
    for (size_t i = round->numbered.len; i-- > 0;)
        if (round->numbered.at[i] == scope)
            return (uint32_t)i;
    VEC(uint32_t) owners = {0};
    vec_each (image, &scope->images)
        vec_push(round->arena, &owners,
                 *image == scope->self ? inside_of(*image) : exports_of(*image));
    vec_each (library, &scope->libraries)
        vec_push(round->arena, &owners, owner_of(round, *library));
    vec_push(round->arena, &round->numbered, scope);
    return scopes_add(round->arena, &round->scopes, owners.at, owners.len);
}

/* Those of WANTS that their scope does not offer. */
static Wants unmatched(Round *round, const Wants *wants)
{
    Names needs = {0};
    vec_each (want, wants)
        vec_push(round->arena, &needs, name_of(want->name, number_scope(round, want->scope)));
    offer_from_new_libraries(round);
    const uint32_t *matches = engine_match(round->resolver->survey->check->engine, round->arena,
                                           &needs, &round->offers, &round->scopes);
    Wants rest = {0};
    for (size_t i = 0; i < wants->len; i++)
        if (matches[i] == NO_MATCH && !name_matches(wants->at[i].name, LINKER_DEFINED))
            vec_push(round->arena, &rest, wants->at[i]);
    return rest;
}

static Wants in_own_links(Round *round, const Wants *wants)
{
    Resolver *resolver = round->resolver;
    Wants placed = {0};
    vec_each (want, wants) {
        const Scope **scope = &resolver->link_scopes[want->image->number];
        if (!*scope)
            *scope = scope_of_link(resolver->graph, want->image);
        vec_push(round->arena, &placed, (Want){want->name, want->image, want->member, *scope});
    }
    return placed;
}

static bool may_stay_open(const Want *want)
{
    return want->image->kind != IMAGE_PROGRAM && !want->image->line.forbids_undefined;
}

static Wants among_users(Round *round, const Wants *wants)
{
    Resolver *resolver = round->resolver;
    Wants placed = {0};
    vec_each (want, wants) {
        ScopeList *scopes = &resolver->user_scopes[want->image->number];
        if (!may_stay_open(want))
            continue;
        if (!scopes->len)
            *scopes = scopes_of_users(resolver->graph, want->image);
        vec_each (scope, scopes)
            vec_push(round->arena, &placed, (Want){want->name, want->image, want->member, *scope});
    }
    return placed;
}

Wants resolve(Resolver *resolver, const Wants *wants)
{
    Wants gaps = {0};
    if (!wants->len)
        return gaps;
    Round round = {.resolver = resolver, .arena = arena_create()};
    vec_each (want, wants)
        map_add(round.arena, &round.wanted, want->name);
    offer_from_tree(&round);
    const Wants linked = in_own_links(&round, wants), open = unmatched(&round, &linked);
    const Wants loaded = among_users(&round, &open), lacking = unmatched(&round, &loaded);
    vec_each (want, &open)
        if (!may_stay_open(want) && !want->image->line.allows_undefined)
            vec_push(resolver->survey->arena, &gaps, *want);
    vec_each (want, &lacking) { /* the first program to fail is the one that the user would see */
        const Want *last = gaps.len ? vec_last(&gaps) : NULL;
        if (!last || last->name != want->name || last->image != want->image ||
            last->member != want->member)
            vec_push(resolver->survey->arena, &gaps, *want);
    }
    arena_destroy(round.arena);
    return gaps;
}
