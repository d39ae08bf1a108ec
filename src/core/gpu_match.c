/*
 * Exact matches on a GPU. Each batch of definitions becomes a table, in which all references are
 * looked up.
 */
#include "core/bulk.h"
#include "core/gpu_transfer.h"

static void build_table(Gpu *gpu, Arena *arena, MatchJob *job, const Batch *definitions)
{
    const bool has_scopes = job->chains.starts;
    job->definitions = gpu_send_names(gpu, arena, definitions, has_scopes);
    job->slot_count = slots_for(definitions->count);
    job->slots = gpu_alloc(gpu, arena, job->slot_count * sizeof(Slot));
    if (has_scopes) {
        job->chains.owner_of = job->definitions.tags;
        job->chains.next = gpu_alloc(gpu, arena, definitions->count * sizeof(uint32_t));
    }
    gpu_clear(gpu, job->slots, job->slot_count * sizeof(Slot));
    gpu_run(gpu, "insert_definitions", definitions->count, job);
}

/* The table's definitions start at FIRST_DEFINITION. A match from an earlier batch is kept. */
static void look_up(Gpu *gpu, MatchJob *job, uint32_t first_definition, const Batch *references,
                    uint32_t *answers)
{
    Arena *arena = arena_create();
    uint32_t *found = first_definition ? bulk_array(arena, uint32_t, references->count) : answers;
    job->references = gpu_send_names(gpu, arena, references, job->chains.starts);
    job->answers = gpu_alloc(gpu, arena, references->count * sizeof *answers);
    gpu_run(gpu, "look_up_references", references->count, job);
    gpu_fetch(gpu, found, job->answers, references->count * sizeof *answers);
    for (uint32_t i = 0; first_definition && i < references->count; i++)
        if (answers[i] == NO_MATCH && found[i] != NO_MATCH)
            answers[i] = first_definition + found[i];
    arena_destroy(arena);
}

bool gpu_match(Gpu *gpu, const Names *references, const Names *definitions, const Scopes *scopes,
               uint32_t *answers)
{
    Arena *arena = arena_create();
    MatchJob job = {0};
    gpu_enter(gpu);
    if (scopes) {
        job.chains.starts =
            gpu_send(gpu, arena, scopes->starts.at, scopes->starts.len * sizeof(uint32_t));
        job.chains.owners =
            gpu_send(gpu, arena, scopes->owners.at, scopes->owners.len * sizeof(uint32_t));
    }
    const Overhead per_definition = {2 * sizeof(Slot) + sizeof *job.chains.next, 0};
    const Batches definition_batches =
        gpu_split_batches(gpu, arena, definitions->at, definitions->len, per_definition);
    const Batches reference_batches = gpu_split_batches(gpu, arena, references->at, references->len,
                                                        (Overhead){sizeof *answers, 0});
    vec_each (definition_batch, &definition_batches) {
        Arena *table = arena_create();
        build_table(gpu, table, &job, definition_batch);
        vec_each (batch, &reference_batches)
            look_up(gpu, &job, definition_batch->first, batch, answers + batch->first);
        arena_destroy(table);
    }
    arena_destroy(arena);
    return !gpu->has_failed;
}
