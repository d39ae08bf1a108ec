/*
 * How our own threads ask the tracer about the view. A query is a readlinkat() with a folder that
 * no file descriptor can be, so it stops like any other call and needs no channel of its own. Its
 * other arguments are a ViewQuery, a buffer, and the size of that.
 */
#pragma once

enum { VIEW_QUERY_DESCRIPTOR = -0x5649 };

/* A query that fills the buffer returns the size that it needs, which may be more than it got. */
typedef enum {
    QUERY_START_RECORDING,  /* what the thread and its children read and write from now on */
    QUERY_RECORDED_INPUTS,  /* fills: a fingerprint and a path, as one string, for each */
    QUERY_RECORDED_OUTPUTS, /* fills: their paths */
    QUERY_STOP_RECORDING,
    QUERY_INPUTS_UNCHANGED, /* 1 if each input in the buffer still has its fingerprint, else 0 */
    QUERY_RACED_FILE,       /* fills: that of Provenance, if there is one */
    QUERY_EXAMINED_FILES,   /* fills: the real files that make or ninja looked up, and left alone */
    QUERY_MISSING_FILES,    /* fills: those that it looked up, and that are absent */
    QUERY_REFUSED_STAND_INS, /* fills: their numbers, each a size_t */
    QUERY_START_WATCHING, /* twice the generation, plus 1 if the watch is settled for the thread */
    QUERY_STOP_WATCHING,
} ViewQuery;

enum { FINGERPRINT_LENGTH = 32 };
