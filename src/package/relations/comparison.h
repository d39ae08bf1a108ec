/* What the orders of versions have in common. A result is as that of strcmp(). */
#pragma once

#include "base/str.h"

/* [EPOCH:]UPSTREAM[-REVISION], as in a deb and an rpm. A part that is left out is "". */
typedef struct {
    const char *epoch, *upstream, *revision;
} VersionParts;

VersionParts version_parts(Arena *arena, const char *version);

/* Compares the numbers that *A and *B start with, however long, and moves past them. None is 0. */
int compare_digits(const char **a, const char **b);

/* Whether ORDER is what the operator at the start of TEXT asks for: <, <<, <=, =, ==, != and so on.
 */
bool operator_accepts(const char *text, int order);
/* What follows that operator and any spaces. */
const char *after_operator(const char *text);
