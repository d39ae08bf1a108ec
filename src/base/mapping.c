#include "base/mapping.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <unistd.h>

typedef struct Mapping {
    LIST_ENTRY(Mapping) link;
    unsigned char *start;
    size_t size; /* 0 once it is unmapped */
    bool is_truncated;
    char path[];
} Mapping;

enum { PROTECTION = PROT_READ | PROT_WRITE, SHARING = MAP_PRIVATE | MAP_NORESERVE };

/*
 * These are global for the signal handler. The handler can take the lock, because no code reads a
 * mapped file while holding it.
 */
static LIST_HEAD(, Mapping) mappings;
static bool is_exiting;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool fill_with_zeros(const void *address)
{
    for (Mapping *mapping = LIST_FIRST(&mappings); mapping; mapping = LIST_NEXT(mapping, link)) {
        const size_t offset = (uintptr_t)address - (uintptr_t)mapping->start;
        if (offset < mapping->size) {
            const size_t kept = offset - offset % (size_t)getpagesize();
            mapping->is_truncated = true;
            return mmap(mapping->start + kept, mapping->size - kept, PROTECTION,
                        SHARING | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
        }
    }
    return false;
}

/* When this handler returns, the faulting read is retried. */
static void on_bus_error(int signal_number, siginfo_t *fault, void *registers)
{
    (void)registers;
    pthread_mutex_lock(&lock);
    const bool is_filled = fault->si_code == BUS_ADRERR && fill_with_zeros(fault->si_addr);
    pthread_mutex_unlock(&lock);
    if (!is_filled) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
}

static void handle_bus_errors(void)
{
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

static void unmap(void *resource)
{
    Mapping *mapping = resource;
    unsigned char *start = mapping->start;
    const size_t size = mapping->size;
    pthread_mutex_lock(&lock);
    mapping->size = 0;
    if (!mapping->is_truncated) {
        LIST_REMOVE(mapping, link);
        free(mapping);
    }
    pthread_mutex_unlock(&lock);
    if (!is_exiting)
        munmap(start, size);
}

void mappings_skip_unmap(void)
{
    is_exiting = true;
}

void *mapping_create(Arena *arena, int fd, size_t size, const char *path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, handle_bus_errors);
    void *start = mmap(NULL, size, PROTECTION, SHARING, fd, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t path_size = strlen(path) + 1;
    Mapping *mapping = malloc(sizeof *mapping + path_size);
    if (!mapping)
        die("out of memory");
    *mapping = (Mapping){.start = start, .size = size};
    memcpy(mapping->path, path, path_size);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&mappings, mapping, link);
    pthread_mutex_unlock(&lock);
    arena_defer(arena, unmap, mapping);
    return start;
}

Strings mappings_truncated(Arena *arena)
{
    Strings paths = {0};
    pthread_mutex_lock(&lock);
    for (const Mapping *mapping = LIST_FIRST(&mappings); mapping;
         mapping = LIST_NEXT(mapping, link))
        if (mapping->is_truncated)
            vec_push(arena, &paths, str_copy(arena, mapping->path));
    pthread_mutex_unlock(&lock);
    strings_sort_unique(&paths);
    return paths;
}
