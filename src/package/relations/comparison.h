/* Helpers for comparing versions in all formats. An order has the sign of strcmp()'s result. */
#pragma once

#include "base/str.h"

/* A deb's or rpm's version, [EPOCH:]UPSTREAM[-REVISION]. A missing part is "". */
typedef struct {
    const char *epoch, *upstream, *revision;
} VersionParts;

VersionParts version_parts(Arena *arena, const char *version);

/* Compares the numbers, of any length, at *A and *B, and advances both. A missing number is 0. */
int compare_digits(const char **a, const char **b);

/* Returns whether ORDER satisfies the operator at the start of TEXT, such as <<, <=, == or !=. */
bool operator_accepts(const char *text, int order);
/* Returns TEXT without its leading operator and the spaces after that. */
const char *after_operator(const char *text);
