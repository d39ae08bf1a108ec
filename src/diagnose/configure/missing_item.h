/* Works out which header, library, program or package a failed configure test did not find. */
#pragma once

#include "diagnose/configure/log.h"

typedef enum {
    ABSENT_NOTHING, /* the test failed for another reason */
    ABSENT_HEADER,
    ABSENT_LIBRARY,
    ABSENT_PROGRAM,
    ABSENT_PACKAGE, /* the text names only the package, and no file of it */
} MissingItemKind;

typedef struct {
    MissingItemKind kind;
    const char *name;       /* "cuda.h", the NAME of -lNAME, "nvcc" or "UCX" */
    const Feature *feature; /* the feature that it is a main part of, or NULL */
} MissingItem;

MissingItem missing_library_item(const char *name);
MissingItem missing_header_item(const char *name);
/* Looks in the output of a compiler or a linker. */
MissingItem missing_item_in_output(Arena *arena, const char *output);
/* Looks in a test's question, or in a warning or an error of configure itself. */
MissingItem missing_item_in_sentence(Arena *arena, const char *text);
/* Looks in the test's output, question and warnings, and returns the most specific result. */
MissingItem missing_item_of_test(Arena *arena, const ConfigureTest *test);

/* Returns whether TEXT complains about a version, rather than about something missing. */
bool mentions_wrong_version(const char *text);
/* Returns the line near the end of TEXT that reports a network failure, or NULL. */
const char *failed_download_in(Arena *arena, const char *text);
