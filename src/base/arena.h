/* Memory that is handed out piecemeal and released at once. Safe to share between threads. */
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

enum { HUGE_PAGE_BYTES = 2 << 20 };

Arena *arena_create(void);
/* One that is never destroyed, for the tables that a process builds once. */
Arena *arena_for_tables(void);
void arena_destroy(Arena *arena);

/* Zeroed room for COUNT items. Running out of memory ends the program, so this never fails. */
void *arena_alloc(Arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));

#define arena_array(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define arena_new(arena, Type) arena_array(arena, Type, 1)

/* Calls RELEASE(RESOURCE) when the arena is destroyed, latest first. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);
