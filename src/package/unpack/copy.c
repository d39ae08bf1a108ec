/*
 * Decompressing a large member takes about as long as hashing and writing it, so a second thread
 * does the hashing and writing. The two threads share a ring buffer of blocks.
 */
#include "package/unpack/copy.h"

#include "base/pool.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

enum { RING_BLOCKS = 8, BLOCKS_BEFORE_THREAD = 8 };

typedef struct {
    CopyTarget target;
    atomic_int write_failure; /* an errno */
    Bytes blocks[RING_BLOCKS];
    sem_t filled, emptied;
} Copy;

bool fail_to_store(int reason, Error *error)
{
    return fail(error, "cannot be unpacked in TMPDIR: %s", strerror(reason));
}

static void put_block(Copy *copy, Bytes block)
{
    if (copy->target.digest)
        digest_add(copy->target.digest, block.data, block.size);
    for (size_t done = 0; copy->target.fd >= 0 && done < block.size && !copy->write_failure;) {
        const ssize_t count = write(copy->target.fd, block.data + done, block.size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            copy->write_failure = errno;
    }
}

static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0 && errno == EINTR)
        continue;
}

/* The second thread. An empty block tells it to stop. */
static void *put_blocks(void *data)
{
    Copy *copy = data;
    for (size_t i = 0;; i = (i + 1) % RING_BLOCKS) {
        wait_for(&copy->filled);
        if (!copy->blocks[i].size)
            return NULL;
        put_block(copy, copy->blocks[i]);
        sem_post(&copy->emptied);
    }
}

static bool copy_with_thread(Copy *copy, Stream *source, Error *error)
{
    Arena *scratch = arena_create();
    array_each (block, copy->blocks)
        block->data = arena_array(scratch, unsigned char, COPY_BLOCK_BYTES);
    sem_init(&copy->filled, 0, 0);
    sem_init(&copy->emptied, 0, RING_BLOCKS);
    const pthread_t thread = thread_start(put_blocks, copy);
    bool is_read = true;
    for (size_t i = 0, size = 1; size; i = (i + 1) % RING_BLOCKS) {
        wait_for(&copy->emptied);
        is_read = stream_fill(source, copy->blocks[i].data, COPY_BLOCK_BYTES, &size, error);
        copy->blocks[i].size = size = is_read && !copy->write_failure ? size : 0;
        sem_post(&copy->filled);
    }
    pthread_join(thread, NULL);
    sem_destroy(&copy->filled);
    sem_destroy(&copy->emptied);
    arena_destroy(scratch);
    return is_read;
}

bool copy_member(Stream *source, Bytes head, CopyTarget target, Error *error)
{
    Copy copy = {.target = target};
    put_block(&copy, head);
    for (size_t count = 1; head.size == COPY_BLOCK_BYTES && !copy.write_failure; count++) {
        if (target.may_use_thread && count == BLOCKS_BEFORE_THREAD) {
            if (!copy_with_thread(&copy, source, error))
                return false;
            break;
        }
        if (!stream_fill(source, head.data, COPY_BLOCK_BYTES, &head.size, error))
            return false;
        put_block(&copy, head);
    }
    return !copy.write_failure || fail_to_store(copy.write_failure, error);
}
