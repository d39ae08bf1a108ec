/*
 * The protocol by which cuda-probe's threads query the view. A query is a readlinkat() with an
 * impossible directory descriptor, so it stops like any other call and needs no channel of its own.
 * Its other arguments are a ViewQuery, a buffer, and the size of the buffer.
 */
#pragma once

enum { VIEW_QUERY_DESCRIPTOR = -0x5649 };

/* A query that fills the buffer returns the size that it needs, which may exceed the buffer's. */
typedef enum {
    QUERY_START_RECORDING,  /* records the accesses of the thread and its children */
    QUERY_RECORDED_INPUTS,  /* fills: for each input, its fingerprint and path as one string */
    QUERY_RECORDED_OUTPUTS, /* fills: the paths that were written */
    QUERY_STOP_RECORDING,
    QUERY_INPUTS_UNCHANGED,  /* 1 if each input in the buffer still has its fingerprint, else 0 */
    QUERY_RACED_FILE,        /* fills: Provenance.raced_file, if there is one */
    QUERY_EXAMINED_FILES,    /* fills: the unchanged real files that make or ninja looked up */
    QUERY_MISSING_FILES,     /* fills: the absent files that make or ninja looked up */
    QUERY_REFUSED_STAND_INS, /* fills: their numbers, each a size_t */
    QUERY_START_WATCHING,    /* returns twice the generation, plus 1 if it is free of races */
    QUERY_STOP_WATCHING,
} ViewQuery;

enum { FINGERPRINT_LENGTH = 32 };
