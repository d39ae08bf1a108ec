/* For the core, each target and each outside library is one owner of offers. */
#include "checks/predict/load_time.h"

typedef struct {
    Arena *arena;
    Names needs, offers;
    Scopes scopes;
    Map owners; /* from the path of each file whose offers are listed, to its number */
    OpenReferences asked;
} LoadJoin;

static const Binary *real_output(const LinkTarget *target)
{
    return target_trial(target) == TRIAL_ACCEPTED ? target->trial.output : NULL;
}

static uint32_t owner_of(LoadJoin *join, const LinkFile *file, const Binary *binary)
{
    const uint32_t next = (uint32_t)join->owners.entries.len;
    const bool is_new = !map_has(&join->owners, file->path);
    uint32_t *owner = map_obtain(join->arena, &join->owners, file->path, uint32_t);
    if (!is_new)
        return *owner;
    for (size_t i = 0; binary && i < binary->symbols.len; i++)
        if (symbol_is_export(&binary->symbols.at[i]))
            vec_push(join->arena, &join->offers, name_of(binary->symbols.at[i].name, next));
    return *owner = next;
}

static uint32_t add_scope(LoadJoin *join, const SymbolScope *scope)
{
    VEC(uint32_t) owners = {0};
    vec_each (target, &scope->targets) {
        const Binary *real = real_output(*target);
        vec_push(join->arena, &owners,
                 owner_of(join, (*target)->output, real ? real : (*target)->output->binary));
    }
    vec_each (library, &scope->libraries)
        vec_push(join->arena, &owners, owner_of(join, *library, (*library)->binary));
    return scopes_add(join->arena, &join->scopes, owners.at, owners.len);
}

static Map needs_of(Arena *arena, const Binary *binary)
{
    Map needs = {0};
    vec_each (symbol, &binary->symbols)
        if (symbol_is_need(symbol))
            map_add(arena, &needs, symbol->name);
    return needs;
}

/* The real linker may have dropped the code that refers to a name, or defined it after all. */
static void ask(LoadJoin *join, ScopeFinder *finder, const OpenReference *first, size_t count)
{
    const Binary *real = real_output(first->scope->self);
    const Map left_open = real ? needs_of(join->arena, real) : (Map){0};
    const SymbolScopes scopes = scopes_at_load(finder, first->scope->self);
    vec_each (scope, &scopes) {
        const uint32_t number = add_scope(join, *scope);
        for (const OpenReference *reference = first; reference < first + count; reference++) {
            if (real && !map_has(&left_open, reference->name))
                continue;
            vec_push(join->arena, &join->needs, name_of(reference->name, number));
            vec_push(join->arena, &join->asked,
                     (OpenReference){reference->name, reference->referrer, *scope,
                                     .is_confirmed = real != NULL});
        }
    }
}

void add_open_at_load(ScopeFinder *finder, const OpenReferences *deferred, OpenReferences *open)
{
    LoadJoin join = {.arena = arena_create()};
    for (size_t start = 0, end; start < deferred->len; start = end) {
        for (end = start;
             end < deferred->len && deferred->at[end].scope == deferred->at[start].scope;)
            end++;
        ask(&join, finder, &deferred->at[start], end - start);
    }
    const uint32_t *matches =
        join.needs.len ? engine_match(finder->graph->prediction->check->engine, join.arena,
                                      &join.needs, &join.offers, &join.scopes)
                       : NULL;
    for (size_t i = 0; matches && i < join.asked.len; i++)
        if (matches[i] == NO_MATCH)
            vec_push(finder->arena, open, join.asked.at[i]);
    arena_destroy(join.arena);
}
