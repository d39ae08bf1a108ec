/*
 * Arenas, which hold nearly all of the program's memory. Allocations are never freed one by one:
 * destroying an arena frees all of them. Several threads may allocate from one arena.
 *
 * A function that takes an Arena allocates its result there. Most results go into the arena of the
 * run (Context.arena), and a loop with large temporary data creates an arena of its own.
 */
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

enum { HUGE_PAGE_BYTES = 2 << 20 };

Arena *arena_create(void);
/* Returns a global arena that is never destroyed, for tables that are built once per process. */
Arena *arena_for_tables(void);
/* Runs the callbacks of arena_defer(), and then frees all of the arena's memory. */
void arena_destroy(Arena *arena);

/* Returns zeroed memory for COUNT items. It never fails: the program exits if memory runs out. */
void *arena_alloc(Arena *arena, size_t count, size_t item_size) __attribute__((returns_nonnull));

#define arena_array(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define arena_new(arena, Type) arena_array(arena, Type, 1)

/* Has arena_destroy() call RELEASE(RESOURCE). The callback added last is called first. */
void arena_defer(Arena *arena, void (*release)(void *), void *resource);
