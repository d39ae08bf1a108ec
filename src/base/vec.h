/*
 * Growable arrays in an arena. A zeroed VEC is empty. Growing moves the items, and so invalidates
 * pointers to them. The macros take a pointer to the VEC, and may evaluate it more than once.
 */
#pragma once

#include "base/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *at; /* NOLINT(bugprone-macro-parentheses): a type */                                 \
        size_t len, cap;                                                                           \
    }

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Ensures the capacity for EXTRA more items. */
#define vec_reserve(arena, vec, extra)                                                             \
    ((vec)->at && (vec)->cap - (vec)->len >= (extra)                                               \
         ? (void)0                                                                                 \
         : (void)((vec)->at = vec_grow((arena), (vec)->at, (vec)->len, (extra), &(vec)->cap,       \
                                       sizeof(__typeof__(*(vec)->at)))))

#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->at) pushed_ = (__VA_ARGS__);                                            \
        vec_reserve(arena, vec, 1);                                                                \
        (vec)->at[(vec)->len++] = pushed_;                                                         \
    } while (0)

/* Copies the items into ARENA, so that VEC no longer shares them with a copy of itself. */
#define vec_move(arena, vec)                                                                       \
    ((vec)->at = vec_copy_items((arena), (vec)->at, (vec)->cap = (vec)->len,                       \
                                sizeof(__typeof__(*(vec)->at))))

/* Returns a pointer to the last item. VEC must not be empty. */
#define vec_last(vec) (&(vec)->at[(vec)->len - 1])

/* Loops over VEC with ITEM pointing at each item. The body must not push to VEC. */
#define vec_each(item, vec)                                                                        \
    for (__typeof__(*(vec)->at) *(item) = (vec)->at; (item) && (item) < (vec)->at + (vec)->len;    \
         (item)++)

/* Like vec_each(), for a C array. */
#define array_each(item, array)                                                                    \
    for (__typeof__(*(array)) *(item) = (array); (item) < (array) + COUNT_OF(array); (item)++)

#define vec_sort(vec, compare)                                                                     \
    vec_sort_items((vec)->at, (vec)->len, sizeof(__typeof__(*(vec)->at)), (compare))

/* The functions behind the macros. */
void *vec_grow(Arena *arena, const void *items, size_t len, size_t extra, size_t *cap,
               size_t item_size) __attribute__((returns_nonnull));
void *vec_copy_items(Arena *arena, const void *items, size_t len, size_t item_size);
void vec_sort_items(void *items, size_t len, size_t item_size,
                    int (*compare)(const void *, const void *));
