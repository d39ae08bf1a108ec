/* Names for the benchmark: real ones from a tree of binaries, and as many mutants as it takes. */
#pragma once

#include "core/names.h"

/* Every host and sm_90 symbol that the libraries under these folders define, once, sorted. */
Strings corpus_collect(Arena *arena, const Strings *roots);

/* The lines of a file. */
bool corpus_read(Arena *arena, const char *path, Names *names, Error *error);
/* Always into the same order. */
void corpus_shuffle(Names *names);

typedef struct {
    size_t count;
    unsigned max_edits; /* a name gets from one to this many, and a quarter of its length at most */
    unsigned percent_edited;
    unsigned short seed;
} Mutation;

/* Random picks from STEMS with random edits, in memory of their own, as in a string table. */
Names corpus_mutate(Arena *arena, const Names *originals, Mutation mutation);

/* The REAL names, and then mutants of them, COUNT in all. */
Names corpus_scale(Arena *arena, const Names *real, size_t count);
