/* Names for the benchmark: real ones from a tree of binaries, and random mutants of them. */
#pragma once

#include "core/names.h"

/* Returns the sorted, distinct host and sm_90 symbols that the libraries under ROOTS define. */
Strings corpus_collect(Arena *arena, const Strings *roots);

/* Appends each line of the file at PATH to NAMES. */
bool corpus_read(Arena *arena, const char *path, Names *names, Error *error);
/* Shuffles NAMES with a fixed seed. */
void corpus_shuffle(Names *names);

typedef struct {
    size_t count;
    unsigned max_edits; /* a name gets from 1 to this many edits, up to a quarter of its length */
    unsigned percent_edited;
    unsigned short seed;
} Mutation;

/* Returns random picks from ORIGINALS with random edits, packed together as in a string table. */
Names corpus_mutate(Arena *arena, const Names *originals, Mutation mutation);

/* Returns COUNT names: the REAL ones, followed by mutants of them. */
Names corpus_scale(Arena *arena, const Names *real, size_t count);
