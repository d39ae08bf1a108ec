/*
 * The bus reaches its full speed only from pinned memory, but pinning is slow and the names are
 * scattered over the host's memory. So several threads each gather names into their own small
 * pinned buffers, and send each buffer as soon as it is full.
 */
#include "core/gpu_transfer.h"

#include "base/pool.h"
#include "core/bulk.h"

enum {
    MIN_GROUP = 1 << 12,
    MAX_GROUP = 1 << 16,
    GROUPS_PER_THREAD = 4,
    WORD_BYTES = sizeof(uint64_t)
};

_Static_assert((MAX_GROUP + 1) * sizeof(uint32_t) <= STAGING_BYTES,
               "a group's starts fit a staging buffer");

/* DeviceNames.starts holds 32-bit word offsets. */
#define MAX_BATCH_BYTES ((uint64_t)UINT32_MAX * WORD_BYTES)

/* A buffered writer to consecutive device addresses. */
typedef struct {
    Gpu *gpu;
    DoubleBuffer *buffers;
    char *address;
    size_t used;
} Sender;

typedef struct {
    Gpu *gpu;
    void (*copy)(Gpu *gpu, DoubleBuffer *buffers, const void *job, size_t piece);
    const void *job;
    size_t pieces;
    atomic_size_t next;
} Transfer;

typedef struct {
    const Batch *batch;
    DeviceNames device;
} NameUpload;

typedef struct {
    char *memory;
    const char *address;
    size_t bytes;
} Fetch;

static uint32_t words_of(const Name *name)
{
    return name->length / WORD_BYTES + 1;
}

static size_t group_count(const Batch *batch)
{
    return ((size_t)batch->count + batch->group - 1) / batch->group;
}

static void measure_group(void *data, size_t begin, size_t end)
{
    const Batch *batch = data;
    size_t words = 0;
    for (size_t i = begin; i < end; i++)
        words += words_of(&batch->names[i]);
    batch->group_starts[begin / batch->group + 1] = words;
}

static void add_batches(const Gpu *gpu, Arena *arena, Batches *batches, Batch batch,
                        Overhead overhead)
{
    batch.group =
        min_u32(MAX_GROUP, max_u32(MIN_GROUP, batch.count / gpu->thread_count / GROUPS_PER_THREAD));
    const size_t groups = group_count(&batch);
    batch.group_starts = arena_array(arena, size_t, groups + 1);
    bulk_run(gpu->thread_count, batch.count, batch.group, measure_group, &batch);
    for (size_t i = 0; i < groups; i++)
        batch.group_starts[i + 1] += batch.group_starts[i];
    const uint64_t bytes = batch.group_starts[groups] * (WORD_BYTES + overhead.per_word) +
                           batch.count * (2 * sizeof(uint32_t) + overhead.per_name);
    if (batch.count == 1 || (bytes <= gpu->memory / 2 && bytes <= MAX_BATCH_BYTES)) {
        vec_push(arena, batches, batch);
        return;
    }
    const uint32_t half = batch.count / 2;
    add_batches(gpu, arena, batches, (Batch){batch.names, batch.first, half, 0, NULL}, overhead);
    add_batches(gpu, arena, batches,
                (Batch){batch.names + half, batch.first + half, batch.count - half, 0, NULL},
                overhead);
}

Batches gpu_split_batches(const Gpu *gpu, Arena *arena, const Name *names, size_t count,
                          Overhead overhead)
{
    Batches batches = {0};
    if (count && !gpu->has_failed)
        add_batches(gpu, arena, &batches, (Batch){names, 0, (uint32_t)count, 0, NULL}, overhead);
    return batches;
}

static void copy_pieces(void *data, size_t thread)
{
    Transfer *transfer = data;
    Gpu *gpu = transfer->gpu;
    gpu_enter(gpu);
    for (size_t piece; !gpu->has_failed && (piece = transfer->next++) < transfer->pieces;)
        transfer->copy(gpu, &gpu->buffers[thread], transfer->job, piece);
}

static void transfer_run(Transfer *transfer)
{
    const size_t threads = transfer->gpu->thread_count;
    pool_run((unsigned)threads, transfer->pieces < threads ? transfer->pieces : threads,
             copy_pieces, transfer);
}

/* All copies and kernels use the default stream, so a kernel waits for the preceding copies. */
static void flush(Sender *sender)
{
    Gpu *gpu = sender->gpu;
    DoubleBuffer *buffers = sender->buffers;
    const StagingBuffer full = buffers->filling;
    if (sender->used &&
        gpu_call(gpu, "copy to the device", copy_in, sender->address, full.bytes, sender->used,
                 NULL) &&
        gpu_call(gpu, "copy to the device", record_event, full.copied, NULL) &&
        gpu_call(gpu, "copy to the device", await_event, buffers->copying.copied)) {
        buffers->filling = buffers->copying;
        buffers->copying = full;
        sender->address += sender->used;
    }
    sender->used = 0;
}

static void put(Sender *sender, const char *bytes, size_t count)
{
    while (count) {
        const size_t room = STAGING_BYTES - sender->used, part = count < room ? count : room;
        memcpy(sender->buffers->filling.bytes + sender->used, bytes, part);
        sender->used += part;
        bytes += part;
        count -= part;
        if (part == room)
            flush(sender);
    }
}

static void put_name(Sender *sender, const Name *name)
{
    const size_t rest = name->length % WORD_BYTES, whole = name->length - rest;
    const uint64_t last = (uint64_t)rest << 56;
    if (sender->used + whole + WORD_BYTES < STAGING_BYTES) {
        char *place = sender->buffers->filling.bytes + sender->used;
        memcpy(place + whole, &last, WORD_BYTES);
        memcpy(place, name->text, name->length);
        sender->used += whole + WORD_BYTES;
    } else {
        put(sender, name->text, name->length);
        put(sender, (const char *)&last + rest, WORD_BYTES - rest);
    }
}

static void copy_names(Gpu *gpu, DoubleBuffer *buffers, const void *data, size_t group)
{
    const NameUpload *job = data;
    const size_t first = group * job->batch->group, start = job->batch->group_starts[group];
    const size_t count = min_u32(job->batch->group, job->batch->count - (uint32_t)first);
    const Name *names = job->batch->names + first;
    uint32_t *numbers = (void *)buffers->filling.bytes;
    numbers[0] = (uint32_t)start;
    for (size_t i = 0; i < count; i++)
        numbers[i + 1] = numbers[i] + words_of(&names[i]);
    /* The last offset is also the next group's first. Both groups write the same value. */
    flush(&(Sender){gpu, buffers, (char *)(job->device.starts + first),
                    (count + 1) * sizeof *numbers});
    if (job->device.tags) {
        numbers = (void *)buffers->filling.bytes;
        for (size_t i = 0; i < count; i++)
            numbers[i] = names[i].tag;
        flush(&(Sender){gpu, buffers, (char *)(job->device.tags + first), count * sizeof *numbers});
    }
    Sender sender = {gpu, buffers, (char *)(job->device.words + start), 0};
    for (size_t i = 0; i < count; i++) {
        if (i + FETCH_AHEAD < count)
            bulk_prefetch(names[i + FETCH_AHEAD].text, names[i + FETCH_AHEAD].length);
        put_name(&sender, &names[i]);
    }
    flush(&sender);
}

DeviceNames gpu_send_names(Gpu *gpu, Arena *arena, const Batch *batch, bool with_tags)
{
    const size_t groups = group_count(batch), numbers = (batch->count + 1) * sizeof(uint32_t);
    const NameUpload job = {batch,
                            {gpu_alloc(gpu, arena, batch->group_starts[groups] * WORD_BYTES),
                             gpu_alloc(gpu, arena, numbers),
                             with_tags ? gpu_alloc(gpu, arena, numbers) : NULL, batch->count}};
    transfer_run(&(Transfer){gpu, copy_names, &job, groups, 0});
    return job.device;
}

void gpu_copy_in(Gpu *gpu, void *address, const void *memory, size_t bytes)
{
    Sender sender = {gpu, gpu->buffers, address, 0};
    if (!gpu->has_failed)
        put(&sender, memory, bytes);
    flush(&sender);
}

void *gpu_send(Gpu *gpu, Arena *arena, const void *memory, size_t bytes)
{
    void *address = gpu_alloc(gpu, arena, bytes);
    gpu_copy_in(gpu, address, memory, bytes);
    return address;
}

static void copy_back(Gpu *gpu, DoubleBuffer *buffers, const void *data, size_t piece)
{
    const Fetch *fetch = data;
    const size_t at = piece * STAGING_BYTES;
    const size_t bytes = fetch->bytes - at < STAGING_BYTES ? fetch->bytes - at : STAGING_BYTES;
    if (gpu_call(gpu, "copy from the device", copy_out, buffers->filling.bytes, fetch->address + at,
                 bytes, NULL) &&
        gpu_call(gpu, "copy from the device", record_event, buffers->filling.copied, NULL) &&
        gpu_call(gpu, "copy from the device", await_event, buffers->filling.copied))
        memcpy(fetch->memory + at, buffers->filling.bytes, bytes);
}

void gpu_fetch(Gpu *gpu, void *memory, const void *address, size_t bytes)
{
    transfer_run(&(Transfer){gpu, copy_back, &(Fetch){memory, address, bytes},
                             (bytes + STAGING_BYTES - 1) / STAGING_BYTES, 0});
}
