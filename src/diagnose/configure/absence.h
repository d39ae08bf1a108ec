/* What a failed test of a configure step has looked for in vain. */
#pragma once

#include "diagnose/configure/log.h"

typedef enum {
    ABSENT_NOTHING, /* it has failed for another reason */
    ABSENT_HEADER,
    ABSENT_LIBRARY,
    ABSENT_PROGRAM,
    ABSENT_PACKAGE, /* the text does not say which part of it */
} AbsenceKind;

typedef struct {
    AbsenceKind kind;
    const char *name;       /* "cuda.h", the NAME of -lNAME, "nvcc" or "UCX" */
    const Feature *feature; /* of which it is a main part; or NULL */
} Absence;

Absence absence_of_library(const char *name);
Absence absence_of_header(const char *name);
/* From what a compiler or a linker has printed. */
Absence absence_in_output(Arena *arena, const char *output);
/* From a test's question, or from configure's own warning or error. */
Absence absence_in_sentence(Arena *arena, const char *text);
/* From the best of those that TEST has. */
Absence absence_of_test(Arena *arena, const ConfigureTest *test);

/* Whether TEXT complains of a release, and not of an absence. */
bool speaks_of_release(const char *text);
/* The line near the end of TEXT that says that the network could not be reached, or NULL. */
const char *failed_download_in(Arena *arena, const char *text);
