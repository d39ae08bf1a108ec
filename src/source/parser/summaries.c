/*
 * Avoids parsing the same header for every unit, in unconfigured mode. That mode checks nothing, so
 * all that matters about a header chunk is what it declares, and which names its functions use. The
 * first unit stores such a summary with the chunk. Later units replay the summary and skip the
 * chunk's tokens.
 */
#include "source/parser/internal.h"

typedef VEC(SummaryEntry) Summary;

static const Type unknown_function = {basic_types, .kind = TYPE_FUNCTION};

static void replay_entity(Parser *p, const SummaryEntry *entry, const Token *first)
{
    const Token name = {entry->name, .file = first->file};
    Specifiers specifiers = {.storage = entry->storage,
                             .is_inline = entry->is_inline,
                             .is_uncertain = entry->is_uncertain};
    const Declarator declarator = {
        &name, entry->is_function ? &unknown_function : basic_type(TYPE_UNKNOWN),
        .attributes = {entry->attributes, .alias = entry->alias, entry->version}};
    Entity *entity =
        declare_entity(p, &specifiers, &declarator, entry->label, entry->is_definition);
    if (entry->uses) {
        SharedUses *shared = region_take(&p->region, sizeof *shared);
        *shared = (SharedUses){entity->shared_uses, entry->uses, first->file};
        entity->shared_uses = shared;
    }
}

static void replay(Parser *p, const Summary *summary)
{
    vec_each (entry, summary) {
        if (entry->kind == NAME_ENTITY)
            replay_entity(p, entry, p->token);
        else
            scope_declare(p, entry->name, entry->kind,
                          entry->is_function
                              ? &unknown_function
                              : basic_type(entry->kind == NAME_CONSTANT ? TYPE_INT : TYPE_UNKNOWN));
    }
}

/* Copies the uses that have been added to ENTITY since its list started at EARLIER. */
static const EntityUse *copy_uses(Arena *arena, const Entity *entity, const EntityUse *earlier)
{
    size_t count = 0;
    for (const EntityUse *use = entity->uses; use != earlier; use = use->next)
        count++;
    EntityUse *copies = count ? arena_array(arena, EntityUse, count) : NULL, *copy = copies;
    for (const EntityUse *use = entity->uses; use != earlier; use = use->next, copy++)
        *copy = (EntityUse){use->next == earlier ? NULL : copy + 1, .place = use->place};
    return copies;
}

static const Summary *summarize(Parser *p, const Declaration *before)
{
    Arena *arena = p->unit->shared_arena;
    Summary *summary = arena_new(arena, Summary);
    vec_each (entry, &p->summary)
        entry->uses = entry->is_definition
                          ? copy_uses(arena, p->names[entry->name].entity, entry->uses)
                          : NULL;
    for (const Declaration *each = p->last_declaration; each != before; each = each->previous)
        if (each->kind == NAME_TYPEDEF || each->kind == NAME_CONSTANT)
            vec_push(p->persistent, &p->summary,
                     (SummaryEntry){each->name, .kind = each->kind,
                                    .is_function = each->type->kind == TYPE_FUNCTION});
    *summary = (Summary){p->summary.at, .len = p->summary.len};
    vec_move(arena, summary);
    return summary;
}

void read_chunk(Parser *p, const ChunkUse *use)
{
    const Token *end = p->token + use->chunk->tokens.len;
    const Summary *summary = use->chunk->summary;
    if (summary) {
        replay(p, summary);
        move_to(p, end);
        return;
    }
    const Declaration *before = p->last_declaration;
    const DeferredDirective *directives = p->directives;
    p->summary.len = 0;
    p->is_summarizing = true;
    while (p->token < end) {
        if (p->token + 1 == end && p->class == TOKEN_IDENTIFIER) /* such as END_C_DECLS */
            advance(p);
        else
            read_or_skip(p, read_external_declaration);
    }
    p->is_summarizing = false;
    if (p->token == end && p->directives == directives)
        use->chunk->summary = summarize(p, before);
}
